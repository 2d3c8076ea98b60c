//! The slow work that a jar's task asks for. The server and the simulation both do it this way.

use std::time::Instant;

use crate::journal::Journal;
use crate::metrics::METRICS;
use crate::shares::JUMPS;
use crate::task::{Job, Outcome, outcome_unknown};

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
        Job::Jump(jump) => {
            let work_out = move || {
                let began = Instant::now();
                jump.work_out(|| began.elapsed())
            };
            Outcome::Jump(Box::new(JUMPS.servers_turn().await.run(work_out).await.flatten()))
        }
        Job::Reread => Outcome::Reread(journal.recover().await.map(|recovered| Box::new(recovered.jar))),
    }
}
