//! The task of a jar that is awake, as a state machine with no I/O and no clock.
//!
//! A driver gives it [`Event`]s, lets it [work](JarTask::work) until its turn is over, and carries out its [`Effect`]s.
//! There are two drivers: `room::driver` on tokio, and the simulation.
//!
//! It spends each *term* in one role. The [`owner`] orders commands, runs the jar and saves it; a [`mirror`] follows an
//! owner on another node. Between terms it is idle, and only shows the jar as it is.

mod allowances;
mod effect;
mod event;
mod mirror;
mod owner;
mod pace;
mod preparation;
mod progress;
mod publisher;
mod schedule;
mod state;

use std::time::Instant;

pub use self::effect::{Effect, Ended, Job, Notice, Report};
pub use self::event::{Answer, Bill, Event, Now, Outcome, Reply, Submission, not_taking_orders, outcome_unknown};
use self::mirror::Mirror;
use self::owner::Owner;
pub use self::progress::Progress;
pub use self::publisher::Summary;
pub use self::schedule::{MOST_SECONDS_AHEAD, Timing};
use self::state::TaskState;
use crate::jar::{Jar, Overview, OverviewQuery, SenderId};

/// The most orders that it holds, and so the most that a mirror forwards at once. Their answers fit in one message.
const MOST_ORDERS: usize = 256;

pub struct JarTask {
    state: TaskState,
    role: Role,
}

enum Role {
    Idle,
    Owner(Box<Owner>),
    Mirror(Box<Mirror>),
}

impl JarTask {
    /// An idle task. `summary` is what was last said of the jar; it goes on from that.
    pub fn new(jar: Jar, summary: Summary, now: Now) -> JarTask {
        JarTask { state: TaskState::new(jar, summary, now), role: Role::Idle }
    }

    /// Takes note of an event. This is always quick: whatever takes time is left to [`JarTask::work`].
    pub fn handle(&mut self, event: Event, now: Now) {
        let state = &mut self.state;
        match (event, &mut self.role) {
            (Event::Order(submission), _) => {
                assert!(state.orders.len() < MOST_ORDERS, "the driver gave an order that there is no room for");
                state.orders.push_back(submission);
            }
            (Event::FrameWanted, _) => state.publisher.want_frame(),
            (Event::Title(title), _) => state.publisher.set_title(title),
            (Event::MostArea(most), _) => state.jar.limit_area(most),

            (Event::Own { recovered, node }, Role::Idle) => {
                self.role = Role::Owner(Box::new(Owner::claim(state, *recovered, node, now)));
            }
            (Event::Mirror { owner }, Role::Idle) => {
                state.publisher.set_owner(false, Some(owner));
                self.role = Role::Mirror(Box::default());
            }
            (Event::Own { .. } | Event::Mirror { .. }, _) => unreachable!("a term began before the last had ended"),
            (Event::Stop, Role::Owner(owner)) => owner.stop(),
            (Event::Stop, Role::Mirror(_)) => self.end_term(),
            (Event::Unavailable, Role::Idle) => {
                state.publisher.set_owner(false, None);
                state.publisher.set_available(false);
            }
            (Event::Unavailable, _) => state.publisher.set_available(false),

            (Event::Done { term, .. }, _) if term != state.term => {}
            (Event::Done { outcome, .. }, Role::Owner(owner)) => owner.finish_job(state, outcome),
            (Event::Done { outcome, .. }, Role::Mirror(mirror)) => mirror.finish_job(outcome),
            (Event::Pinged, Role::Owner(owner)) => owner.answer_ping(now),
            (Event::RestUntil(time), Role::Owner(owner)) => owner.rest_until(time),
            (Event::Progress(progress), Role::Mirror(mirror)) => mirror.receive(*progress),
            (Event::Forwarded, Role::Mirror(mirror)) => mirror.forwarded(),
            // It was meant for a role that has ended since.
            (Event::Stop | Event::Done { .. } | Event::Pinged | Event::RestUntil(_), _) => {}
            (Event::Progress(_) | Event::Forwarded, _) => {}
        }
    }

    /// Does the next piece of a turn, such as one order or one generation. False when the turn is over.
    ///
    /// Call it again at once with the new time, which is how the task learns what each piece cost.
    pub fn work(&mut self, now: Now) -> bool {
        let state = &mut self.state;
        match &mut self.role {
            Role::Idle => {
                state.refuse_if_unavailable();
                state.publish(false, now);
                false
            }
            Role::Mirror(mirror) => mirror.work(state, now),
            Role::Owner(owner) => {
                let Some(ended) = owner.ended() else { return owner.work(state, now) || owner.ended().is_some() };
                state.refuse_waiting();
                state.emit(Effect::Notice(Notice::Ended(ended)));
                self.end_term();
                false
            }
        }
    }

    /// Effects are to be carried out in order, and before the next turn.
    pub fn next_effect(&mut self) -> Option<Effect> {
        self.state.effects.pop_front()
    }

    /// When it needs its next turn, if no event comes first.
    pub fn wake_at(&self) -> Option<Instant> {
        let for_role = match &self.role {
            Role::Idle => None,
            Role::Owner(owner) => owner.wake_at(&self.state),
            Role::Mirror(mirror) => mirror.wake_at(),
        };
        for_role.into_iter().chain(self.state.publisher.frame_due()).min()
    }

    pub fn has_room_for_order(&self) -> bool {
        self.state.orders.len() < MOST_ORDERS
    }

    /// Whether the next turn may take long enough to hold up other tasks.
    pub fn is_heavy(&self) -> bool {
        let state = &self.state;
        let cells = state.jar.stepped_cells();
        state.jar.is_large()
            || match &self.role {
                Role::Idle => false,
                Role::Owner(_) => {
                    state.schedule.holds_jar(&state.orders, &state.jar)
                        || state.orders.iter().any(|submission| !submission.order.is_light(cells))
                }
                Role::Mirror(mirror) => mirror.is_heavy(&state.jar),
            }
    }

    /// Whether it is an owner that has not been told to stop.
    pub fn is_running_owner(&self) -> bool {
        matches!(&self.role, Role::Owner(owner) if !owner.is_stopping())
    }

    #[cfg(test)]
    pub fn term(&self) -> u64 {
        self.state.term
    }

    pub fn jar(&self) -> &Jar {
        &self.state.jar
    }

    pub fn overview(&mut self, query: OverviewQuery) -> Overview {
        Overview::of(&mut self.state.jar, query)
    }

    /// The cells that a visitor may edit now, if the jar has an allowance.
    pub fn allowance_left(&self, sender: SenderId, now: Now) -> Option<u32> {
        self.state.allowances.left(sender, now.instant)
    }

    /// The orders that it has not looked at, which have certainly not been applied.
    pub fn take_waiting(&mut self) -> impl Iterator<Item = Submission> {
        self.state.orders.drain(..).chain(self.state.schedule.drain())
    }

    fn end_term(&mut self) {
        self.role = Role::Idle;
        self.state.term += 1;
    }
}
