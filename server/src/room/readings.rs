//! Looking into a jar without holding it up: its past, its census, its finds and its overview.

use std::sync::Arc;
use std::time::Duration;

use lifejar_engine::analysis::{self, Census, Effort};
use lifejar_protocol::{Find, Moment, Refusal};

use super::memo::Memo;
use super::{Query, Room};
use crate::jar::{Jar, Overview, OverviewQuery, SenderId, no_such_moment};
use crate::shares::{ANALYSIS, Payer, Turn};
use crate::why::Why;

#[derive(Default)]
pub(super) struct Readings {
    census: Memo<(), (Moment, Census)>,
    overview: Memo<OverviewQuery, Overview>,
}

impl Room {
    /// A copy of the jar as it is now.
    pub async fn copy(&self) -> Result<Jar, Refusal> {
        self.ask(Query::Copy).await
    }

    /// A copy of the jar, now or at a moment of its past.
    pub async fn jar_at(&self, moment: Option<Moment>, turn: &Turn) -> Result<Jar, Refusal> {
        let Some(moment) = moment else { return self.copy().await };
        let now = self.summary();
        let mut found = self.journal.jar_at(moment, now.moment, turn).await?;
        if found.is_none() && moment <= now.moment && moment.seq >= now.saved_seq && now.saved_seq < now.moment.seq {
            // It was in a frame, but the commands about it were still on their way to the store.
            if !self.until(Duration::from_secs(2), |later| later.saved_seq >= now.moment.seq).await {
                return Err(Why::NotSavedYet.into());
            }
            found = self.journal.jar_at(moment, now.moment, turn).await?;
        }
        found.ok_or_else(|| no_such_moment(moment))
    }

    /// Of those who share a census, the one who sets it off pays for it.
    pub async fn census(&self, payer: &Payer) -> Result<Arc<(Moment, Census)>, Refusal> {
        // The turn comes first, or all would wait for the census of one who has a long queue of their own.
        let turn = ANALYSIS.turn(payer).await?;
        let take = async {
            let jar = self.copy().await?;
            let effort = CancelOnDrop(Effort::default());
            let moment = jar.moment();
            let shared = effort.0.clone();
            Ok((moment, (moment, turn.run(move || analysis::census(jar.world(), &shared)).await?)))
        };
        self.readings.census.get((), self.summary().moment, take).await
    }

    pub async fn overview(&self, query: OverviewQuery, payer: &Payer) -> Result<Arc<Overview>, Refusal> {
        let take = async {
            let overview = self.ask(|reply| Query::Overview { query, payer: payer.clone(), reply }).await?;
            Ok((overview.moment, overview))
        };
        self.readings.overview.get(query, self.summary().moment, take).await
    }

    pub async fn finds(&self) -> Result<Vec<Find>, Refusal> {
        self.ask(Query::Finds).await
    }

    /// The cells that a visitor may edit now. `None` if the jar has no allowance, or cannot say.
    pub async fn allowance_left(&self, sender: SenderId) -> Option<u32> {
        if self.summary().status.allowance == 0 {
            return None;
        }
        self.ask(|reply| Query::AllowanceLeft(sender, reply)).await.ok()?
    }
}

/// Stops an analysis when whoever asked for it has gone.
pub struct CancelOnDrop(pub Effort);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
