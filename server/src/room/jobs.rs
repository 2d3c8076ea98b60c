//! The slow work that a jar's task asks for. The server and the simulation both do it this way.

use std::time::Instant;

use lifejar_protocol::Refusal;
use tokio::time::timeout;

use crate::jar::{Jump, Landing};
use crate::journal::Journal;
use crate::metrics::METRICS;
use crate::shares::JUMPS;
use crate::task::{Job, Outcome, not_taking_orders, outcome_unknown};

/// `name` is the jar's, for the log.
pub async fn run(journal: &Journal, name: &str, job: Job) -> Outcome {
    match job {
        Job::Save(commit, acks) => {
            let began = Instant::now();
            let end = journal.append(&commit).await;
            METRICS.commit_seconds.observe(began.elapsed().as_secs_f64());
            METRICS.failed_commits.inc_by(end.is_err().into());
            for (reply, ack) in acks {
                let _ = reply.send(if end.is_ok() { Ok(ack) } else { Err(outcome_unknown()) });
            }
            Outcome::Save(commit, end)
        }
        Job::Checkpoint(position, checkpoint) => {
            if let Err(error) = journal.checkpoint(position, *checkpoint).await {
                tracing::warn!(jar = name, %error, "a checkpoint was not stored");
            }
            Outcome::Checkpoint
        }
        Job::Recall { from, now } => Outcome::Recall(journal.past(from, now).await),
        Job::Jump(jump) => Outcome::Jump(Box::new(work_out(*jump).await)),
        Job::Reread => Outcome::Reread(journal.recover().await.map(|recovered| Box::new(recovered.jar))),
    }
}

/// The jar stands still meanwhile, so the wait behind other jars' jumps counts against this one's time.
async fn work_out(jump: Jump) -> Result<Landing, Refusal> {
    let began = Instant::now();
    let turn = timeout(jump.most_time() / 2, JUMPS.servers_turn()).await.map_err(|_| not_taking_orders())?;
    turn.run(move || jump.work_out(|| began.elapsed())).await?
}

#[cfg(test)]
mod tests {
    use futures_util::future::join_all;
    use lifejar_protocol::ErrorCode;

    use super::*;
    use crate::jar::{Jar, Sender};
    use crate::shares::cores;

    #[tokio::test]
    async fn a_jump_does_not_hold_its_jar_while_others_have_every_thread() {
        let visitor = Sender { keeper: false, ..Sender::SERVER };
        let jump = || work_out(Jar::empty().unwrap().plan_jump(0, &visitor).unwrap());
        let others = join_all((0..cores()).map(|_| JUMPS.servers_turn())).await;
        assert_eq!(jump().await.unwrap_err().code, ErrorCode::Unavailable);
        drop(others);
        jump().await.unwrap();
    }
}
