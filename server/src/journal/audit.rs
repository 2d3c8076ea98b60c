//! Reading all of a jar's history, to say what of it is damaged.

use std::slice;

use lifejar_protocol::Moment;

use super::{Journal, in_turn};
use crate::shares::{REPLAYS, Turn};
use crate::store::{Mark, Position, StoreError, StoreResult};

impl Journal {
    /// One line for each fault, with what it costs.
    pub async fn audit(&self) -> StoreResult<Vec<String>> {
        let turn = &REPLAYS.servers_turn().await;
        let mut faults = Vec::new();
        let mut note = |what: String, outcome: StoreResult<()>| match outcome {
            Err(StoreError::Damaged(cause)) => {
                faults.push(format!("{what}: {cause}"));
                Ok(())
            }
            outcome => outcome,
        };
        let marks = self
            .store
            .marks(self.jar)
            .await
            .or_else(|error| note("its checkpoints".into(), Err(error)).map(|()| Vec::new()))?;
        for (index, mark) in marks.iter().enumerate().filter(|(_, mark)| !mark.is_gap()) {
            let end = marks.get(index + 1);
            let until = end.map_or(Position::MAX, |end| end.position);
            let Moment { seq, generation } = mark.moment;
            let (part, outcome) = match self.audit_checkpoint(mark, turn).await {
                Ok(()) => ("the log after", self.audit_log(mark, end, turn).await),
                damage => ("the checkpoint at", damage),
            };
            let outcome = self.unless_pruned(mark.position, until, outcome).await.map(drop);
            note(format!("{part} seq {seq}, generation {generation}"), outcome)?;
        }
        note("its present cannot be read".into(), self.recover_in(turn).await.map(drop))?;
        Ok(faults)
    }

    async fn audit_checkpoint(&self, mark: &Mark, turn: &Turn) -> StoreResult<()> {
        let is_true = self.read_checkpoint(mark, turn).await?.jar.moment == mark.moment;
        if is_true { Ok(()) } else { Err(StoreError::damaged("it is of another moment")) }
    }

    async fn audit_log(&self, start: &Mark, end: Option<&Mark>, turn: &Turn) -> StoreResult<()> {
        let span = self.span(slice::from_ref(start), end.map_or(Position::MAX, |end| end.position), turn).await?;
        let mut jar = in_turn(turn, move || span.replay()).await?.jar;
        let is_true = end.is_none_or(|end| (end.moment, end.population) == (jar.moment(), jar.population()));
        if is_true { Ok(()) } else { Err(StoreError::damaged("it does not lead to the next checkpoint")) }
    }
}
