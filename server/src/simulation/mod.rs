//! A jar's whole life on virtual time, with every choice drawn from one seed, held against a naive model.
//!
//! The jar's task, its jobs, the journal, the SQLite store, the frame log, the codecs and the replicas are the real
//! ones. Tokio, NATS and sockets are not: `node`, `network` and `viewers` make their moves one at a time, in an order
//! that the seed chooses. Even seeds run a lone server, and odd ones a cluster of two.
//!
//! `SIMULATION_SEED` is the first seed, `SIMULATION_SEEDS` their number, and `SIMULATION_STEPS` the length of each run.

mod coverage;
mod disk;
mod environment;
mod ledger;
mod model;
mod network;
mod node;
mod orders;
mod past;
mod senders;
mod viewers;

use std::env;
use std::time::Duration;

use rand::prelude::*;

use self::environment::Environment;
use self::network::Network;
use self::orders::RandomOrder;
use crate::jar::Jar;
use crate::task::Event;

/// Says how to repeat a run that fails.
struct Place {
    seed: u64,
    step: u64,
}

impl Drop for Place {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let Place { seed, step } = self;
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
    println!("{} steps: {:#?}", seeds * steps, coverage::counts());
    if seeds > 1 && seeds * steps >= 20_000 {
        assert_eq!(coverage::never_happened(), [""; 0]);
    }
}

async fn run(seed: u64, steps: u64) {
    let mut place = Place { seed, step: 0 };
    let env = &mut Environment::new(seed).await;
    let mut network = Network::new(1 + seed as usize % 2, env).await;
    while place.step < steps {
        place.step += 1;
        step(&mut network, env).await;
        network.take_turns(env).await;
    }
    network.settle(env).await;
}

async fn step(network: &mut Network, env: &mut Environment) {
    let index = env.rng.random_range(0..network.nodes.len());
    let node = &mut network.nodes[index];
    match env.rng.random_range(0..1000) {
        0..170 => {
            let longest = if env.rng.random_ratio(1, 25) { 8000 } else { 150 };
            let time = Duration::from_millis(env.rng.random_range(1..longest));
            network.pass(time, env).await;
        }
        170..348 => {
            let order = some_order(node.task.jar(), env);
            node.submit(order, env);
        }
        348..650 => node.advance_a_job(env).await,
        650..710 => network.begin_terms(env).await,
        710..780 => network.deliver(0.1, env),
        780..899 => node.read_frames(env),
        // Nobody reads for about as many frames as a log can hold.
        899 => {
            for _ in 0..env.rng.random_range(200..400) {
                network.nodes[index].give(Event::FrameWanted, env);
                network.pass(Duration::from_millis(10), env).await;
            }
        }
        900..930 => node.viewers.come_and_go(node.task.jar().shape(), &mut env.rng),
        930..955 => past::read(node, env).await,
        955..965 => past::page_through(node, env).await,
        965..980 => env.disk.set_faults(*[0.0, 0.0, 0.0, 0.0, 0.1, 0.5].choose(&mut env.rng).unwrap()),
        980..982 => node.give(Event::Unavailable, env),
        982..988 => network.pass_lease(env),
        988..994 => node.give(Event::Stop, env),
        994..999 => node.crash(env).await,
        _ if env.rng.random_ratio(1, 4) => {
            node.flood(env).await;
            node.crash(env).await;
        }
        _ => {}
    }
}

fn some_order(jar: &Jar, env: &mut Environment) -> RandomOrder {
    let order = match env.rng.random_range(0..60) {
        0 => RandomOrder::jump(jar.moment().generation, &mut env.rng),
        1..6 => RandomOrder::restore(past::some_moment(env), &mut env.rng),
        _ => RandomOrder::draw(jar.shape(), &mut env.rng),
    };
    order.perhaps_timed(jar, &mut env.rng)
}
