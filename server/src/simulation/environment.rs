//! What all the nodes of a run share: chance, time, the store, and the account of what has truly happened.

use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_engine::World;
use lifejar_protocol::Moment;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::disk::{Disk, unless_unavailable};
use super::ledger::Ledger;
use super::model::Model;
use super::orders;
use crate::jar::{Jar, Tuning};
use crate::journal::{Journal, Recovered, Retention};
use crate::store::{JarId, Store};
use crate::task::Now;

const JAR: JarId = 7;

pub struct Environment {
    /// Its stream is the same on every platform.
    pub rng: Xoshiro256PlusPlus,
    pub disk: Arc<Disk>,
    pub journal: Journal,
    pub ledger: Ledger,
    /// Virtual time is `epoch` plus `elapsed`.
    epoch: Instant,
    pub elapsed: Duration,
}

impl Environment {
    pub async fn new(seed: u64) -> Environment {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        let disk = Arc::new(Disk::new(rng.random()));
        let shape = orders::shape(&mut rng);
        let mut retention =
            Retention { age: Duration::from_secs(rng.random_range(1..100)), bytes: rng.random_range(0..1 << 18) };
        if seed.is_multiple_of(3) {
            // Only a history that is long and tight gets thinned.
            retention = Retention { age: Duration::from_secs(3600), bytes: 0 };
        }
        let journal = Journal::new(disk.clone(), JAR, "simulated", retention);
        journal.begin(Jar::new(World::new(shape).unwrap(), 0, Tuning::default()), 0).await.unwrap();
        let ledger = Ledger::new(Model::new(shape));
        Environment { rng, disk, journal, ledger, epoch: Instant::now(), elapsed: Duration::ZERO }
    }

    pub fn now(&self) -> Now {
        Now { instant: self.epoch + self.elapsed, unix_ms: self.elapsed.as_millis() as u64 }
    }

    pub fn wait_until(&mut self, time: Instant) {
        self.elapsed = self.elapsed.max(time - self.epoch);
    }

    /// Lets the time pass that a piece of a turn takes. Now and then that is more than a turn should.
    pub fn spend_time(&mut self) {
        let longest = if self.rng.random_ratio(1, 100) { 30_000 } else { 400 };
        self.elapsed += Duration::from_micros(self.rng.random_range(10..longest));
    }

    /// The stored jar, which must be as the ledger says.
    pub async fn recover(&self) -> Recovered {
        loop {
            if let Some(mut recovered) = unless_unavailable(self.journal.recover().await) {
                self.ledger.stored.last().unwrap().check_jar(&mut recovered.jar);
                return recovered.with_replay_time(Duration::from_millis(3));
            }
        }
    }

    /// The oldest moment that is still kept.
    pub async fn oldest(&self) -> Moment {
        self.disk.sound.marks(JAR).await.unwrap()[0].moment
    }

    /// The moments that have been forgotten or thinned out lie strictly inside these.
    pub async fn gaps(&self) -> Vec<(Option<Moment>, Moment)> {
        let marks = self.disk.sound.marks(JAR).await.unwrap();
        let gaps = marks.windows(2).filter(|pair| pair[0].is_gap()).map(|pair| (Some(pair[0].moment), pair[1].moment));
        gaps.chain([(None, marks[0].moment)]).collect()
    }

    pub async fn has_forgotten(&self, moment: Moment) -> bool {
        self.gaps().await.iter().any(|&(after, before)| after < Some(moment) && moment < before)
    }
}
