//! Drives a [`JarTask`] on tokio: gives it its events and the time, and carries out its effects.

use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{future, mem, panic};

use tokio::task::JoinSet;

use super::mailbox::{self, Mailbox, Query};
use super::throttle::THROTTLE;
use super::{Room, jobs, memory_of};
use crate::audience::{FrameMeta, Reach};
use crate::clock;
use crate::jar::Jar;
use crate::metrics::METRICS;
use crate::shares::in_place;
use crate::task::{Effect, Event, JarTask, Notice, Now, Report};

pub struct Driver {
    pub room: Arc<Room>,
    task: JarTask,
    mailbox: Mailbox,
    jobs: JoinSet<Event>,
    is_turn_due: bool,
    /// How long the generations before took.
    last_run: Duration,
    /// The area whose memory is held, while the jar has grown past what its share can hold.
    held_area: Option<u64>,
}

impl Driver {
    pub(super) fn new(room: Arc<Room>, mut mailbox: Mailbox, jar: Jar) -> Driver {
        let mut task = JarTask::new(jar, room.summary(), now());
        task.handle(Event::Title(mailbox.title.borrow_and_update().clone()), now());
        Driver {
            room,
            task,
            mailbox,
            jobs: JoinSet::new(),
            is_turn_due: true,
            last_run: Duration::ZERO,
            held_area: None,
        }
    }

    /// Drops the task, and whatever jobs it has under way.
    pub(super) fn into_mailbox(mut self) -> Mailbox {
        self.task.take_waiting().for_each(mailbox::refuse);
        self.mailbox
    }

    pub fn give(&mut self, event: Event) {
        self.task.handle(event, now());
        self.is_turn_due = true;
    }

    /// Keeps the task going until it has something to tell its host. Cancel safe.
    pub async fn next_notice(&mut self) -> Notice {
        loop {
            while let Some(effect) = self.task.next_effect() {
                if let Some(notice) = self.carry_out(effect) {
                    return notice;
                }
            }
            if mem::take(&mut self.is_turn_due) {
                self.take_turn();
            } else {
                self.wait().await;
            }
        }
    }

    /// Between terms: keeps showing the jar as it is until `work` is done.
    pub async fn idle_during<T>(&mut self, work: impl Future<Output = T>) -> T {
        tokio::select! {
            done = work => done,
            _ = self.next_notice() => unreachable!("an idle task has nothing to tell"),
        }
    }

    fn take_turn(&mut self) {
        while self.task.has_room_for_order()
            && let Ok(submission) = self.mailbox.orders.try_recv()
        {
            self.task.handle(Event::Order(submission), now());
        }
        let most_area = self.room.most_area().min(self.held_area.unwrap_or(u64::MAX));
        self.task.handle(Event::MostArea(most_area), now());
        let task = &mut self.task;
        in_place(task.is_heavy(), || while task.work(now()) {});
    }

    async fn wait(&mut self) {
        let Driver { room, task, mailbox, jobs, .. } = self;
        let event = tokio::select! {
            Some(submission) = mailbox.orders.recv(), if task.has_room_for_order() => Event::Order(submission),
            Some(done) = jobs.join_next() => match done {
                Ok(event) => event,
                Err(error) if error.is_panic() => panic::resume_unwind(error.into_panic()),
                // The runtime is shutting down.
                Err(_) => future::pending().await,
            },
            () = room.audience.frame_wanted() => Event::FrameWanted,
            Ok(()) = mailbox.title.changed() => Event::Title(mailbox.title.borrow().clone()),
            () = room.closing.cancelled(), if task.is_running_owner() => Event::Stop,
            Some(query) = mailbox.queries.recv() => return in_place(task.jar().is_large(), || answer(task, query)),
            () = sleep_until(task.wake_at()) => return self.is_turn_due = true,
        };
        self.give(event);
    }

    fn carry_out(&mut self, effect: Effect) -> Option<Notice> {
        let room = &self.room;
        match effect {
            Effect::Notice(notice) => return Some(notice),
            Effect::Answer(reply, answer) => drop(reply.send(answer)),
            Effect::Bill(bill, took) => bill(took),
            Effect::Recorded(record) => {
                room.feeds.recent_events.note(&record);
                room.placed.note(&record, self.mailbox.summary.borrow().status.running);
            }
            Effect::Announce(summary) => {
                room.audience.fit(summary.status.width, summary.status.height);
                if let Some(memory) = &mut self.mailbox.memory {
                    let has_colours = summary.tally[0] < summary.population;
                    let wanted = memory_of(summary.stepped_cells(), summary.status.rule, has_colours);
                    let before = self.held_area.unwrap_or(self.mailbox.summary.borrow().area);
                    self.held_area = memory.stretch(wanted).is_err().then_some(before);
                }
                self.mailbox.summary.send_replace(summary);
            }
            Effect::Show { meta, reach } => self.show(&meta, reach),
            Effect::Start { term, job } => {
                let room = room.clone();
                self.jobs.spawn(async move {
                    Event::Done { term, outcome: jobs::run(&room.journal, &room.name, job).await }
                });
            }
            Effect::Report(report) => self.report(report),
        }
        None
    }

    fn show(&mut self, meta: &FrameMeta, reach: Reach) {
        let began = Instant::now();
        let audience = &self.room.audience;
        let world = self.task.jar().world();
        if !in_place(audience.is_demanding(reach), || audience.show(world, meta, reach)) {
            self.task.handle(Event::FrameWanted, now());
        }
        METRICS.frame_seconds.observe(began.elapsed().as_secs_f64());
    }

    fn report(&mut self, report: Report) {
        let jar = &self.room.name;
        match report {
            Report::Obeyed => {
                METRICS.commands.inc();
            }
            Report::Ran { generations, took } => {
                METRICS.step_seconds.observe(took.as_secs_f64());
                METRICS.generations.inc_by(generations);
                self.give_way(took);
            }
            Report::CannotSave(error) => {
                tracing::error!(jar, %error, "cannot save; commands are refused until that mends");
            }
            Report::CanSaveAgain => tracing::info!(jar, "saving works again"),
            Report::OutOfStep { error, is_mismatch } => {
                METRICS.resync(if is_mismatch { "mirror_mismatch" } else { "mirror_gap" });
                tracing::debug!(jar, %error, "reading the jar from the store");
            }
        }
    }

    /// A large jar runs on a thread of its own, and so is in nobody's way. But any guest can grow many large planes.
    fn give_way(&mut self, took: Duration) {
        if self.task.jar().is_large() && !self.task.jar().shape().is_plane() {
            return;
        }
        let now = now();
        let rest = THROTTLE.lock().rest_after(took, mem::replace(&mut self.last_run, took), now.instant);
        if !rest.is_zero() {
            self.task.handle(Event::RestUntil(now.instant + rest), now);
        }
    }
}

fn answer(task: &mut JarTask, query: Query) {
    match query {
        Query::Copy(reply) => drop(reply.send(task.jar().clone())),
        Query::Overview { query, payer, reply } => drop(reply.send(payer.timed(|| task.overview(query)))),
        Query::Finds(reply) => drop(reply.send(task.jar().finds().to_vec())),
        Query::AllowanceLeft(sender, reply) => {
            let _ = reply.send(task.allowance_left(sender, now()));
        }
    }
}

fn now() -> Now {
    Now { instant: Instant::now(), unix_ms: clock::unix_ms() }
}

async fn sleep_until(deadline: Option<Instant>) {
    match deadline {
        Some(deadline) => tokio::time::sleep_until(deadline.into()).await,
        None => future::pending().await,
    }
}
