//! Drives one real [`JarTask`], as `room::driver` does, and holds all that it does against the model.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use lifejar_protocol::{ErrorCode, Moment};
use rand::prelude::*;
use tokio::sync::oneshot;

use super::coverage::count;
use super::environment::Environment;
use super::ledger::state_at;
use super::model::{MOST_AREA, Model};
use super::orders::RandomOrder;
use super::senders::{Senders, Waiting};
use super::viewers::Viewers;
use crate::jar::{Order, Record};
use crate::room::jobs;
use crate::store::StoreError;
use crate::task::{Effect, Ended, Event, JarTask, Job, Notice, Outcome, Report, Submission, Summary};

pub struct Node {
    /// `None` for a lone server.
    pub name: Option<String>,
    pub task: JarTask,
    pub role: Role,
    /// For an owner: the states that lead to the present one, saved or not.
    pub path: Vec<Model>,
    pub summary: Summary,
    pub senders: Senders,
    pub viewers: Viewers,
    /// What it has for other nodes.
    pub notices: VecDeque<Notice>,
    pub is_turn_due: bool,
    /// Its last term as owner, as the ledger counts them.
    term: u64,
    jobs: Vec<PendingJob>,
    /// It is reading the moment of a `restore`, or working out a `jump`.
    is_recalling: bool,
    is_stopping: bool,
    is_available: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Idle,
    /// An owner before its first save.
    Claiming,
    Owner,
    Mirror,
}

enum PendingJob {
    /// `reach` is how much of the path a save covers.
    Started { term: u64, job: Job, reach: usize },
    /// The task has not heard yet.
    Done { term: u64, outcome: Outcome },
}

impl Node {
    pub async fn start(name: Option<String>, env: &Environment) -> Node {
        let mut jar = env.recover().await.jar;
        let summary = Summary::new(&mut jar, None);
        let mut task = JarTask::new(jar, summary.clone(), env.now());
        task.handle(Event::MostArea(MOST_AREA), env.now());
        Node {
            name,
            task,
            role: Role::Idle,
            path: Vec::new(),
            summary,
            senders: Senders::default(),
            viewers: Viewers::default(),
            notices: VecDeque::new(),
            is_turn_due: true,
            term: 0,
            jobs: Vec::new(),
            is_recalling: false,
            is_stopping: false,
            is_available: true,
        }
    }

    /// A write that is under way may still land, with nobody left to hear of it.
    pub async fn crash(&mut self, env: &mut Environment) {
        count("crashes", true);
        if env.rng.random() && !self.jobs.is_empty() {
            let job = self.jobs.remove(0);
            self.run_job(job, env).await;
        }
        let mut viewers = mem::take(&mut self.viewers);
        viewers.reconnect();
        *self = Node { viewers, ..Node::start(self.name.clone(), env).await };
    }

    pub fn model(&self) -> &Model {
        self.path.last().unwrap()
    }

    /// Whether it is the owner whose jar the log holds.
    pub fn is_writer(&self, env: &Environment) -> bool {
        self.role == Role::Owner && env.ledger.writer == self.term
    }

    pub fn has_jobs(&self) -> bool {
        !self.jobs.is_empty()
    }

    pub fn give(&mut self, event: Event, env: &Environment) {
        match event {
            Event::Mirror { .. } => self.role = Role::Mirror,
            Event::Stop if self.role == Role::Mirror => self.role = Role::Idle,
            Event::Stop => self.is_stopping = true,
            Event::Unavailable => self.is_available = false,
            _ => {}
        }
        self.task.handle(event, env.now());
        self.is_turn_due = true;
    }

    pub async fn own(&mut self, env: &mut Environment) {
        let recovered = Box::new(env.recover().await);
        self.path = env.ledger.stored.clone();
        count("recoveries that lost commands", env.ledger.commands.last() > Some(&self.model().moment.seq));
        env.ledger.terms += 1;
        self.term = env.ledger.terms;
        self.role = Role::Claiming;
        self.is_stopping = false;
        self.give(Event::Own { recovered, node: self.name.clone() }, env);
        self.carry_out_effects(env).await;
    }

    pub fn submit(&mut self, order: RandomOrder, env: &Environment) {
        if self.task.has_room_for_order() {
            let (reply, answer) = oneshot::channel();
            self.give(
                Event::Order(Submission {
                    order: order.order.clone(),
                    sender: order.sender.clone(),
                    timing: order.timing,
                    bill: None,
                    reply,
                }),
                env,
            );
            self.senders.waiting.push_back(Waiting::new(order, answer));
        }
    }

    /// Gives commands, while saves hang, until it takes no more. That uses up its reserved `seq`s.
    pub async fn flood(&mut self, env: &mut Environment) {
        for _ in 0..2 {
            self.finish_jobs(env).await;
            while self.is_writer(env) && self.is_available && !self.is_stopping && self.task.has_room_for_order() {
                (0..200).for_each(|_| self.submit(RandomOrder::keepers(Order::Stop), env));
                self.take_turn(env).await;
            }
        }
        count("floods", self.is_writer(env));
    }

    pub fn read_frames(&mut self, env: &mut Environment) {
        if self.viewers.read(&env.ledger, &mut env.rng) {
            self.give(Event::FrameWanted, env);
        }
    }

    pub async fn take_turn(&mut self, env: &mut Environment) {
        self.is_turn_due = false;
        let began = env.now().instant;
        let before = self.task.jar().moment();
        loop {
            let has_more = self.task.work(env.now());
            self.carry_out_effects(env).await;
            if self.role == Role::Owner && self.task.jar().moment() != self.model().moment {
                self.follow_tick(env);
            }
            env.spend_time();
            if !has_more {
                break;
            }
        }
        let jar = self.task.jar();
        // Generations that waited for a timed order are run first, and those that have fallen due since come next.
        let is_overdue = self.task.wake_at().is_some_and(|wake| wake + Duration::from_millis(200) <= began);
        assert!(!is_overdue || jar.moment() != before, "it would spin");
        match self.role {
            Role::Owner => self.model().check_jar(&mut jar.clone()),
            _ => env.ledger.ever[&jar.moment()].check_cells(jar),
        }
        count("time that passed during a restore", self.is_recalling && self.task.jar().is_running());
    }

    async fn carry_out_effects(&mut self, env: &mut Environment) {
        while let Some(effect) = self.task.next_effect() {
            match effect {
                Effect::Answer(reply, answer) => {
                    let _ = reply.send(answer);
                    self.senders.read_answers(&env.ledger);
                    if let Some((refused, code)) = self.senders.take_refused() {
                        self.check_refusal(&refused, code, env).await;
                    }
                }
                Effect::Recorded(record) if self.role == Role::Owner => self.follow_record(&record, env),
                Effect::Recorded(_) => count("records replayed by a mirror", true),
                Effect::Announce(summary) => {
                    self.viewers.fit(summary.status.shape());
                    self.summary = summary;
                }
                Effect::Show { meta, .. } => {
                    if !self.viewers.show(self.task.jar(), &meta, env.now().instant, &mut env.rng) {
                        self.task.handle(Event::FrameWanted, env.now());
                    }
                }
                Effect::Start { term, job } => self.start_job(term, job, env),
                Effect::Notice(Notice::Ended(ended)) => self.end_term(ended, env),
                Effect::Notice(notice) => self.notices.push_back(notice),
                Effect::Report(Report::OutOfStep { error, is_mismatch }) => {
                    assert!(!is_mismatch, "a mirror computes other cells than its owner: {error}");
                    count("mirrors out of step", true);
                }
                Effect::Report(_) | Effect::Bill(..) => {}
            }
        }
    }

    fn follow_tick(&mut self, env: &mut Environment) {
        assert!(self.model().running, "a stopped jar has run");
        assert!(!self.is_recalling, "the jar has run during a restore");
        assert!(!self.senders.awaits(self.model().moment.generation), "the jar has run past a timed order");
        self.go_on_to(self.model().tick());
        assert_eq!(self.task.jar().moment(), self.model().moment);
        env.ledger.witness(self.model());
    }

    fn follow_record(&mut self, record: &Record, env: &mut Environment) {
        if let Record::Outgrown { .. } = record {
            count("outgrown planes", true);
            return self.go_on_to(self.model().outgrown());
        }
        let Record::Command(command) = record else {
            count("stops by itself", true);
            return self.follow_tick(env);
        };
        let obeyed = self.senders.take_obeyed(&command.actor, self.model().moment.generation);
        let order = &obeyed.order;
        let next = self.expect(order).unwrap_or_else(|code| panic!("{:?} is obeyed, not {code}", order.order));
        count("jumps", matches!(order.order, Order::Jump { .. }));
        count("commands on a plane", next.shape.is_plane());
        count("restores", matches!(order.order, Order::Restore { .. }));
        count("commands to a deposed owner", !self.is_writer(env));
        env.ledger.witness_command(&next, !self.is_writer(env));
        self.senders.note_applied(obeyed, self.model().moment, next.moment);
        self.go_on_to(next);
    }

    fn go_on_to(&mut self, next: Model) {
        self.senders.note_change(self.path.last().unwrap(), &next);
        self.path.push(next);
    }

    fn expect(&self, order: &RandomOrder) -> Result<Model, ErrorCode> {
        self.model().obey(order, order.restored_moment().and_then(|from| state_at(&self.path, from)))
    }

    async fn check_refusal(&self, refused: &Waiting, code: ErrorCode, env: &Environment) {
        let order = &refused.order;
        let from = order.restored_moment();
        let is_justified = match code {
            ErrorCode::Unavailable => {
                self.role != Role::Owner
                    || self.is_stopping
                    || !self.is_available
                    || from.is_some()
                    || !self.is_writer(env)
            }
            _ if refused.has_missed(self.model(), code) => {
                count("timed commands that were too late", code == ErrorCode::TooLate);
                true
            }
            ErrorCode::RateLimited => {
                count("commands past an allowance", true);
                self.model().is_rationed(order)
            }
            ErrorCode::NotFound if !self.is_writer(env) => from.is_some(),
            ErrorCode::NotFound if env.has_forgotten(from.unwrap()).await => true,
            ErrorCode::TooLarge if self.model().shape.is_plane() && self.might_overfill(order) => true,
            _ => self.expect(order).err() == Some(code),
        };
        assert!(is_justified, "{:?} is refused as {code}", order.order);
        count("refused commands", true);
    }

    /// The jar reckons with the worst: that each tile which an edit touches is new. A run may also swell and shrink again.
    fn might_overfill(&self, order: &RandomOrder) -> bool {
        let slack = if matches!(order.order, Order::Set { .. }) { 8 } else { 4 } * 64 * 32;
        matches!(order.order, Order::Step { .. } | Order::Jump { .. })
            || self.model().area() + slack > MOST_AREA
            || self.expect(order).is_ok_and(|next| next.area() > MOST_AREA)
    }

    fn end_term(&mut self, ended: Ended, env: &mut Environment) {
        if ended == Ended::Stopped && self.is_available && self.is_writer(env) {
            assert_eq!(env.ledger.stored.len(), self.path.len(), "the jar is put away with something unsaved");
            env.ledger.is_closed = true;
        }
        count("fenced owners", ended == Ended::Fenced);
        self.role = Role::Idle;
        self.is_recalling = false;
        self.give(Event::Unavailable, env);
    }

    fn start_job(&mut self, term: u64, job: Job, env: &Environment) {
        match &job {
            Job::Save(commit, _) if self.role == Role::Claiming => self.resume_at(commit.batch.head, env),
            Job::Recall { .. } | Job::Jump(_) => self.is_recalling = true,
            _ => {}
        }
        self.jobs.push(PendingJob::Started { term, job, reach: self.path.len() });
    }

    fn resume_at(&mut self, moment: Moment, env: &Environment) {
        let mut next = self.model().clone();
        count("clean restarts", env.ledger.is_closed);
        if moment != next.moment {
            assert!(!env.ledger.is_closed, "a clean restart has moved the jar from {:?}", next.moment);
            next.moment.seq = moment.seq;
            next.cause = None;
            next.replaced_at = moment.seq;
            self.path.push(next);
        }
    }

    /// Does one of the jobs that have been started, or tells the task of one that is done.
    pub async fn advance_a_job(&mut self, env: &mut Environment) {
        if self.jobs.is_empty() {
            return;
        }
        match self.jobs.remove(env.rng.random_range(0..self.jobs.len())) {
            PendingJob::Done { term, outcome } => self.report(term, outcome, env).await,
            started => {
                let done = self.run_job(started, env).await;
                self.jobs.push(done);
            }
        }
    }

    pub async fn finish_jobs(&mut self, env: &mut Environment) {
        while self.has_jobs() {
            self.advance_a_job(env).await;
        }
        self.take_turn(env).await;
    }

    async fn run_job(&mut self, pending: PendingJob, env: &mut Environment) -> PendingJob {
        let PendingJob::Started { term, job, reach } = pending else { return pending };
        let end = env.disk.end();
        let outcome = match job {
            // The real clock would keep a run from repeating itself.
            Job::Jump(jump) => Outcome::Jump(Box::new(jump.work_out(|| Duration::ZERO))),
            job => jobs::run(&env.journal, "simulated", job).await,
        };
        let has_landed = env.disk.end() != end;
        if has_landed {
            env.ledger.store(self.term, &self.path[..reach]);
        }
        match &outcome {
            Outcome::Save(_, Err(StoreError::Unavailable(_))) => {
                count("failed saves", true);
                count("failed saves that had landed", has_landed);
            }
            Outcome::Save(_, Err(StoreError::Damaged(cause)))
            | Outcome::Recall(Err(StoreError::Damaged(cause)))
            | Outcome::Reread(Err(StoreError::Damaged(cause))) => panic!("{cause}"),
            Outcome::Checkpoint => count("checkpoints", true),
            _ => {}
        }
        self.senders.read_answers(&env.ledger);
        PendingJob::Done { term, outcome }
    }

    async fn report(&mut self, term: u64, outcome: Outcome, env: &mut Environment) {
        match &outcome {
            Outcome::Save(_, end) => {
                self.is_available = end.is_ok();
                let may_run = end.is_ok() || self.name.is_none() && !matches!(end, Err(StoreError::Conflict));
                if self.role == Role::Claiming && may_run {
                    self.role = Role::Owner;
                    env.ledger.witness(self.model());
                }
            }
            Outcome::Recall(_) | Outcome::Jump(_) if term == self.task.term() => self.is_recalling = false,
            _ => {}
        }
        self.give(Event::Done { term, outcome }, env);
        self.carry_out_effects(env).await;
    }
}
