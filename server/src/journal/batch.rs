//! The unit in which a jar's log is written, and in which mirrors follow it.

use lifejar_protocol::Moment;

use super::keeper::KeeperMoments;
use crate::jar::{Jar, Record, ReplayError};

/// What happened since the batch before, and where that left the jar. Running needs no record.
#[derive(Clone, Debug)]
pub struct Batch {
    pub time: u64,
    /// No client has seen, or will see before the next batch, a `seq` above this.
    pub reserved: u64,
    pub head: Moment,
    pub population: u64,
    pub checksum: u32,
    pub colour_checksum: u32,
    pub keeper: KeeperMoments,
    pub records: Vec<Record>,
}

impl Batch {
    pub fn new(jar: &mut Jar, records: Vec<Record>, reserved: u64, time: u64) -> Batch {
        Batch {
            time,
            reserved,
            head: jar.moment(),
            population: jar.population(),
            checksum: jar.checksum(),
            colour_checksum: jar.colour_checksum(),
            keeper: KeeperMoments::default(),
            records,
        }
    }

    /// Runs a jar that has had the records on to the batch's head, and checks that it came out the same.
    pub fn finish(&self, jar: &mut Jar) -> Result<(), ReplayError> {
        jar.run_to(self.head)?;
        if self.matches(jar) { Ok(()) } else { Err(ReplayError::new("replay gives other cells than it gave")) }
    }

    /// Whether the jar has the cells and colours that the batch ended with.
    pub fn matches(&self, jar: &mut Jar) -> bool {
        jar.checksum() == self.checksum && jar.colour_checksum() == self.colour_checksum
    }

    /// Roughly how large it is.
    pub fn bytes(&self) -> usize {
        size_of::<Batch>() + self.records.iter().map(Record::bytes).sum::<usize>()
    }
}
