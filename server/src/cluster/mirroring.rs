//! A term as a jar's mirror: carry the owner's progress to the jar's task, and that task's orders to the owner.

use std::sync::Arc;

use futures_util::StreamExt;
use tokio::task::JoinSet;

use super::forwarding::Unanswered;
use super::lease::Holder;
use super::watchdog::{self, CatchUp};
use super::wire::{self, News};
use super::{Cluster, PAUSE, forwarding};
use crate::room::Driver;
use crate::task::{Event, Notice};

impl Cluster {
    /// Follows an owner until the room closes or the owner's term ends. True if the owner is gone without a word.
    pub(super) async fn mirror(
        &self,
        driver: &mut Driver,
        owner: &Holder,
        catch_up: &Arc<CatchUp>,
    ) -> anyhow::Result<bool> {
        let room = driver.room.clone();
        let mut news = driver.idle_during(self.broker.client.subscribe(owner.news())).await?;
        let mut pinging = JoinSet::new();
        let mut forwarding: JoinSet<Option<Unanswered>> = JoinSet::new();
        let mut awaiting_late = JoinSet::new();
        pinging.spawn(watchdog::watch(self.broker.clone(), self.health.clone(), owner.pings(), catch_up.clone()));
        driver.give(Event::Mirror { owner: owner.node.clone() });
        let is_gone = loop {
            tokio::select! {
                () = room.closing.cancelled() => break Ok(false),
                () = self.health.until_bad() => break Err(anyhow::anyhow!("NATS is away")),
                _ = pinging.join_next() => break Ok(true),
                Some(sent) = forwarding.join_next() => {
                    if let Ok(Some(unanswered)) = sent {
                        awaiting_late.spawn(unanswered.wait());
                    }
                    driver.give(Event::Forwarded);
                }
                Some(_) = awaiting_late.join_next() => {}
                message = news.next() => match message.map(|message| wire::decode(&message.payload)) {
                    Some(Some(News::Progress(progress))) => driver.give(Event::Progress(progress)),
                    Some(None) => {}
                    Some(Some(News::Farewell)) | None => break Ok(false),
                },
                notice = driver.next_notice() => if let Notice::Forward(parcel) = notice {
                    forwarding.spawn(forwarding::send(self.broker.clone(), owner.orders(), parcel));
                },
            }
        };
        driver.give(Event::Stop);
        if let Ok(false) = is_gone {
            // An owner that leaves in good order has answered, but the answer may be behind its farewell.
            let last_answers = async {
                if let Some(Ok(Some(unanswered))) = forwarding.join_next().await {
                    unanswered.wait().await;
                }
                awaiting_late.join_all().await
            };
            let _ = driver.idle_during(tokio::time::timeout(PAUSE * 5, last_answers)).await;
        }
        is_gone
    }
}
