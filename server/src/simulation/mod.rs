//! A jar's whole life on virtual time, with every choice drawn from one seed, held against a naive model.
//!
//! The jar, pace, recorder, journal, SQLite store, frame log, codecs and replicas are the real ones. Tasks and sockets
//! are not: `node` and `viewers` make their moves one at a time, in an order that the seed chooses.
//!
//! `SIMULATION_SEED` is the first seed, `SIMULATION_SEEDS` their number, and `SIMULATION_STEPS` the length of each run.

mod disk;
mod ledger;
mod model;
mod node;
mod past;
mod viewers;
mod wishes;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env;
use std::time::Duration;

use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use self::node::Node;
use self::viewers::Viewers;
use self::wishes::Wish;

/// Its stream is the same on every platform.
type Dice = Xoshiro256PlusPlus;

/// A set of runs in which one of these never happened has not tested it.
const MUST_HAPPEN: [&str; 17] = [
    "acknowledged commands",
    "refused commands",
    "stops by itself",
    "checkpoints",
    "failed saves",
    "failed saves that had landed",
    "fenced owners",
    "crashes",
    "recoveries that lost commands",
    "clean restarts",
    "moments read",
    "moments forgotten",
    "timeline events",
    "json deltas",
    "packed deltas",
    "predicted deltas",
    "lagged viewers",
];

thread_local! {
    static TALLY: RefCell<BTreeMap<String, usize>> = RefCell::default();
}

fn count(what: impl Into<String>, times: impl Into<usize>) {
    TALLY.with_borrow_mut(|tally| *tally.entry(what.into()).or_default() += times.into());
}

/// Says how to repeat a run that fails.
struct Progress {
    seed: u64,
    step: u64,
}

impl Drop for Progress {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let Progress { seed, step } = self;
            eprintln!("To repeat this: SIMULATION_SEED={seed} SIMULATION_SEEDS=1 SIMULATION_STEPS={step}");
        }
    }
}

#[tokio::test(flavor = "multi_thread", worker_threads = 1)]
async fn replicas_and_history_agree_with_a_naive_model() {
    let setting = |name, usual| env::var(name).map_or(usual, |text| text.parse().expect(name));
    let first = setting("SIMULATION_SEED", 0);
    let seeds = setting("SIMULATION_SEEDS", 8);
    let steps = setting("SIMULATION_STEPS", 2500);
    for seed in first..first + seeds {
        run(seed, steps).await;
    }
    let tally = TALLY.take();
    println!("{} steps: {tally:#?}", seeds * steps);
    if seeds * steps >= 20_000 {
        assert_eq!(MUST_HAPPEN.iter().find(|&&what| tally.get(what).is_none_or(|&times| times == 0)), None);
    }
}

async fn run(seed: u64, steps: u64) {
    let mut progress = Progress { seed, step: 0 };
    let dice = &mut Dice::seed_from_u64(seed);
    let mut node = Node::begin(dice).await;
    let mut viewers = Viewers::default();
    while progress.step < steps {
        progress.step += 1;
        step(&mut node, &mut viewers, dice).await;
        node.check_jar();
    }
    node.settle().await;
    viewers.settle(&mut node);
}

async fn step(node: &mut Node, viewers: &mut Viewers, dice: &mut Dice) {
    match dice.random_range(0..1000) {
        0..200 => {
            let longest = if dice.random_ratio(1, 20) { 30_000 } else { 150 };
            node.pass(Duration::from_millis(dice.random_range(1..longest)), dice);
        }
        200..380 => node.obey(Wish::draw(node.ledger.now(), dice), dice),
        380..450 => node.start_saving(),
        450..560 => node.finish_saving().await,
        560..590 => node.finish_checkpoint().await,
        590..750 => viewers.show(node, dice),
        750..899 => viewers.read(node, dice),
        // Nobody reads for about as many frames as a log can hold.
        899 => (0..dice.random_range(200..400)).for_each(|_| {
            node.pass(Duration::from_millis(10), dice);
            viewers.show(node, dice);
        }),
        900..930 => viewers.come_and_go(node, dice),
        930..955 => drop(past::read(node, dice).await),
        955..965 => past::restore(node, dice).await,
        965..975 => past::page_through(node, dice).await,
        975..990 => node.disk.set_faults(*[0.0, 0.0, 0.0, 0.1, 0.5].choose(dice).unwrap()),
        990..996 => {
            node.crash(dice).await;
            viewers.reconnect();
        }
        996..999 => {
            node.restart().await;
            viewers.reconnect();
        }
        _ if dice.random_ratio(1, 6) => {
            node.flood(dice).await;
            node.crash(dice).await;
            viewers.reconnect();
        }
        _ => {}
    }
}
