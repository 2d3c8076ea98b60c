//! Between the types that the server works with and those of the newest stored version.

use std::sync::Arc;

use lifejar_engine::{Colour, Rect, Shape};
use lifejar_protocol::{Find, Moment};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::{Checkpoint, v2};
use crate::jar::{Cells, Change, CommandRecord, Contents, Image, Motion, Record, Region, ReplayError, Tuning};
use crate::journal::Batch;
use crate::journal::keeper::KeeperMoments;

impl From<&Batch> for v2::Batch {
    fn from(batch: &Batch) -> v2::Batch {
        let Batch { time, reserved, head, population, checksum, colour_checksum, keeper, .. } = *batch;
        let records = batch.records.iter().cloned().map(v2::Record::from).collect();
        v2::Batch {
            time,
            reserved,
            head: head.into(),
            population,
            checksum,
            colour_checksum,
            keeper: keeper.into(),
            records,
        }
    }
}

impl TryFrom<v2::Batch> for Batch {
    type Error = ReplayError;

    fn try_from(stored: v2::Batch) -> Result<Batch, ReplayError> {
        let v2::Batch { time, reserved, head, population, checksum, colour_checksum, keeper, records } = stored;
        let records = records.into_iter().map(Record::try_from).collect::<Result<_, _>>()?;
        Ok(Batch {
            time,
            reserved,
            head: head.into(),
            population,
            checksum,
            colour_checksum,
            keeper: keeper.into(),
            records,
        })
    }
}

impl From<&Checkpoint> for v2::Checkpoint {
    fn from(Checkpoint { reserved, keeper, jar }: &Checkpoint) -> v2::Checkpoint {
        v2::Checkpoint {
            reserved: *reserved,
            keeper: (*keeper).into(),
            moment: jar.moment.into(),
            shape: jar.shape.into(),
            tuning: jar.tuning.into(),
            motion: match jar.motion {
                Motion::Running => v2::Motion::Running,
                Motion::Outgrown => v2::Motion::Outgrown,
                Motion::Stopped { rested, untouched } => v2::Motion::Stopped { rested, untouched },
            },
            cells: jar.cells.clone().into(),
            finds: jar.finds.iter().map(v2::Find::from).collect(),
        }
    }
}

impl TryFrom<v2::Checkpoint> for Checkpoint {
    type Error = ReplayError;

    fn try_from(stored: v2::Checkpoint) -> Result<Checkpoint, ReplayError> {
        let jar = Image {
            moment: stored.moment.into(),
            shape: stored.shape.try_into()?,
            tuning: stored.tuning.try_into()?,
            motion: match stored.motion {
                v2::Motion::Running => Motion::Running,
                v2::Motion::Outgrown => Motion::Outgrown,
                v2::Motion::Stopped { rested, untouched } => Motion::Stopped { rested, untouched },
            },
            cells: stored.cells.into(),
            finds: stored.finds.into_iter().map(Find::try_from).collect::<Result<_, _>>()?,
        };
        Ok(Checkpoint { reserved: stored.reserved, keeper: stored.keeper.into(), jar })
    }
}

impl From<Record> for v2::Record {
    fn from(record: Record) -> v2::Record {
        match record {
            Record::Command(CommandRecord { before, time, actor, colour, change, is_mass_erase }) => {
                v2::Record::Command {
                    before: before.into(),
                    time,
                    actor,
                    colour: colour.into(),
                    change: change.into(),
                    is_mass_erase,
                }
            }
            Record::Rested { at, time, extinct } => v2::Record::Rested { at: at.into(), time, extinct },
            Record::Outgrown { at, time } => v2::Record::Outgrown { at: at.into(), time },
            Record::Found { at, find } => v2::Record::Found { at: at.into(), find: find.as_ref().into() },
        }
    }
}

impl TryFrom<v2::Record> for Record {
    type Error = ReplayError;

    fn try_from(stored: v2::Record) -> Result<Record, ReplayError> {
        Ok(match stored {
            v2::Record::Command { before, time, actor, colour, change, is_mass_erase } => {
                Record::Command(CommandRecord {
                    before: before.into(),
                    time,
                    actor,
                    colour: read_colour(colour)?,
                    change: change.try_into()?,
                    is_mass_erase,
                })
            }
            v2::Record::Rested { at, time, extinct } => Record::Rested { at: at.into(), time, extinct },
            v2::Record::Outgrown { at, time } => Record::Outgrown { at: at.into(), time },
            v2::Record::Found { at, find } => Record::Found { at: at.into(), find: Arc::new(find.try_into()?) },
        })
    }
}

impl From<Change> for v2::Change {
    fn from(change: Change) -> v2::Change {
        match change {
            Change::Toggle { x, y } => Self::Toggle { x, y },
            Change::Set { cells, alive } => Self::Set { cells, alive },
            Change::Stamp { cells, x, y, name } => Self::Stamp { cells: cells.into(), x, y, name },
            Change::Start => Self::Start,
            Change::Stop => Self::Stop,
            Change::Step { count } => Self::Step { count },
            Change::Clear => Self::Clear,
            Change::Reseed { width, height, ratio, seed } => Self::Reseed { width, height, ratio, seed },
            Change::Load { shape, cells, name } => Self::Load { shape: shape.into(), cells: cells.into(), name },
            Change::Configure { shape, tuning, was } => {
                let was = Box::new((was.0.into(), was.1.into()));
                Self::Configure { shape: shape.into(), tuning: tuning.into(), was }
            }
            Change::Restore { from, shape, cells } => {
                Self::Restore { from: from.into(), shape: shape.into(), cells: cells.into() }
            }
            Change::Jump { generation, cells } => Self::Jump { generation, cells: cells.into() },
            Change::Resume { seq } => Self::Resume { seq },
            Change::Patch { cells, x, y, population } => Self::Patch { cells: cells.into(), x, y, population },
            Change::Sow { cells, x, y, name } => Self::Sow { cells: cells.into(), x, y, name },
        }
    }
}

impl TryFrom<v2::Change> for Change {
    type Error = ReplayError;

    fn try_from(stored: v2::Change) -> Result<Change, ReplayError> {
        Ok(match stored {
            v2::Change::Toggle { x, y } => Self::Toggle { x, y },
            v2::Change::Set { cells, alive } => Self::Set { cells, alive },
            v2::Change::Stamp { cells, x, y, name } => Self::Stamp { cells: cells.into(), x, y, name },
            v2::Change::Start => Self::Start,
            v2::Change::Stop => Self::Stop,
            v2::Change::Step { count } => Self::Step { count },
            v2::Change::Clear => Self::Clear,
            v2::Change::Reseed { width, height, ratio, seed } => Self::Reseed { width, height, ratio, seed },
            v2::Change::Load { shape, cells, name } => {
                Self::Load { shape: shape.try_into()?, cells: cells.into(), name }
            }
            v2::Change::Configure { shape, tuning, was } => {
                let was = Box::new((was.0.try_into()?, was.1.try_into()?));
                Self::Configure { shape: shape.try_into()?, tuning: tuning.try_into()?, was }
            }
            v2::Change::Restore { from, shape, cells } => {
                Self::Restore { from: from.into(), shape: shape.try_into()?, cells: cells.into() }
            }
            v2::Change::Jump { generation, cells } => Self::Jump { generation, cells: cells.into() },
            v2::Change::Resume { seq } => Self::Resume { seq },
            v2::Change::Patch { cells, x, y, population } => Self::Patch { cells: cells.into(), x, y, population },
            v2::Change::Sow { cells, x, y, name } => Self::Sow { cells: cells.into(), x, y, name },
        })
    }
}

impl From<Cells> for v2::Cells {
    fn from(Cells { width, height, packed, colours, dying }: Cells) -> v2::Cells {
        v2::Cells::Dense { width, height, packed, colours, dying }
    }
}

impl From<v2::Cells> for Cells {
    fn from(v2::Cells::Dense { width, height, packed, colours, dying }: v2::Cells) -> Cells {
        Cells { width, height, packed, colours, dying }
    }
}

impl From<Contents> for Vec<v2::Region> {
    fn from(contents: Contents) -> Vec<v2::Region> {
        contents.0.iter().cloned().map(|Region { x, y, cells }| v2::Region { x, y, cells: cells.into() }).collect()
    }
}

impl From<Vec<v2::Region>> for Contents {
    fn from(regions: Vec<v2::Region>) -> Contents {
        Contents(regions.into_iter().map(|v2::Region { x, y, cells }| Region { x, y, cells: cells.into() }).collect())
    }
}

impl From<Moment> for v2::Moment {
    fn from(Moment { seq, generation }: Moment) -> v2::Moment {
        v2::Moment { seq, generation }
    }
}

impl From<v2::Moment> for Moment {
    fn from(v2::Moment { seq, generation }: v2::Moment) -> Moment {
        Moment { seq, generation }
    }
}

impl From<KeeperMoments> for v2::KeeperMoments {
    fn from(KeeperMoments { command, work }: KeeperMoments) -> v2::KeeperMoments {
        v2::KeeperMoments { command: command.map(Into::into), work: work.map(Into::into) }
    }
}

impl From<v2::KeeperMoments> for KeeperMoments {
    fn from(v2::KeeperMoments { command, work }: v2::KeeperMoments) -> KeeperMoments {
        KeeperMoments { command: command.map(Into::into), work: work.map(Into::into) }
    }
}

impl From<Shape> for v2::Shape {
    fn from(Shape { width, height, edge, rule }: Shape) -> v2::Shape {
        v2::Shape { width, height, edge: edge.to_string(), rule: rule.to_string() }
    }
}

impl TryFrom<v2::Shape> for Shape {
    type Error = ReplayError;

    fn try_from(v2::Shape { width, height, edge, rule }: v2::Shape) -> Result<Shape, ReplayError> {
        Ok(Shape { width, height, edge: read_word(edge)?, rule: read_word(rule)? })
    }
}

impl From<Tuning> for v2::Tuning {
    fn from(Tuning { rate, policy, on_still, on_stale, coloured, allowance }: Tuning) -> v2::Tuning {
        v2::Tuning {
            rate,
            policy: policy.to_string(),
            on_still: on_still.to_string(),
            on_stale: on_stale.to_string(),
            coloured,
            allowance,
        }
    }
}

impl TryFrom<v2::Tuning> for Tuning {
    type Error = ReplayError;

    fn try_from(stored: v2::Tuning) -> Result<Tuning, ReplayError> {
        let v2::Tuning { rate, policy, on_still, on_stale, coloured, allowance } = stored;
        Ok(Tuning {
            rate,
            policy: read_word(policy)?,
            on_still: read_word(on_still)?,
            on_stale: read_word(on_stale)?,
            coloured,
            allowance,
        })
    }
}

impl From<&Find> for v2::Find {
    fn from(find: &Find) -> v2::Find {
        v2::Find {
            apgcode: find.apgcode.clone(),
            name: find.name.clone(),
            kind: find.kind.to_string(),
            period: find.period,
            colour: find.colour.into(),
            moment: find.moment.into(),
            time: find.time,
            place: [find.place.x, find.place.y, find.place.width, find.place.height],
        }
    }
}

impl TryFrom<v2::Find> for Find {
    type Error = ReplayError;

    fn try_from(stored: v2::Find) -> Result<Find, ReplayError> {
        let [x, y, width, height] = stored.place;
        let mut find = Find::new(stored.apgcode, stored.moment.into(), stored.time, Rect { x, y, width, height });
        find.name = stored.name;
        find.kind = read_word(stored.kind)?;
        find.period = stored.period;
        find.colour = read_colour(stored.colour)?;
        Ok(find)
    }
}

fn read_word<T: DeserializeOwned>(word: String) -> Result<T, ReplayError> {
    T::deserialize(word.into_deserializer()).map_err(|error: value::Error| ReplayError::new(error))
}

fn read_colour(number: u8) -> Result<Colour, ReplayError> {
    Colour::try_from(number).map_err(ReplayError::new)
}
