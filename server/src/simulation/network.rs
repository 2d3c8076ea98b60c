//! What `cluster` does over NATS: says who should own the jar, and carries progress and orders, or loses them.

use std::collections::VecDeque;
use std::time::Duration;

use rand::prelude::*;

use super::coverage::count;
use super::environment::Environment;
use super::node::{Node, Role};
use super::orders::RandomOrder;
use crate::jar::Order;
use crate::task::{Event, Notice, Progress, Submission};

pub struct Network {
    pub nodes: Vec<Node>,
    /// The node that has the lease. The other may not know yet that it has lost it.
    holder: usize,
    progress: VecDeque<Box<Progress>>,
}

impl Network {
    pub async fn new(count: usize, env: &Environment) -> Network {
        let mut nodes = Vec::new();
        for number in 0..count {
            nodes.push(Node::start((count > 1).then(|| format!("node-{number}")), env).await);
        }
        Network { nodes, holder: 0, progress: VecDeque::new() }
    }

    pub async fn begin_terms(&mut self, env: &mut Environment) {
        let owner = self.nodes[self.holder].name.clone().unwrap_or_default();
        for (index, node) in self.nodes.iter_mut().enumerate().filter(|(_, node)| node.role == Role::Idle) {
            if index == self.holder {
                node.own(env).await;
            } else {
                node.give(Event::Mirror { owner: owner.clone() }, env);
            }
        }
    }

    /// A mirror takes its owner for dead, rightly or not.
    pub fn pass_lease(&mut self, env: &Environment) {
        if let Some(index) = self.nodes.iter().position(|node| node.role == Role::Mirror) {
            count("takeovers", true);
            self.holder = index;
            self.progress.clear();
            self.nodes[index].give(Event::Stop, env);
        }
    }

    /// Hands the mirror what is on its way, but for a share that is lost, and pings the owner.
    pub fn deliver(&mut self, loss: f64, env: &mut Environment) {
        let Some(mirror) = self.nodes.iter_mut().find(|node| node.role == Role::Mirror) else {
            return self.progress.clear();
        };
        for progress in self.progress.drain(..) {
            if env.rng.random_bool(loss) {
                count("lost progress", true);
            } else {
                // As bytes, since that is how it travels.
                let progress = postcard::from_bytes(&postcard::to_stdvec(&progress).unwrap()).unwrap();
                mirror.give(Event::Progress(progress), env);
            }
        }
        mirror.give(Event::Forwarded, env);
        self.nodes[self.holder].give(Event::Pinged, env);
    }

    /// Gives a turn to each node that needs one now.
    pub async fn take_turns(&mut self, env: &mut Environment) {
        for index in 0..self.nodes.len() {
            let node = &mut self.nodes[index];
            if node.is_turn_due || node.task.wake_at().is_some_and(|wake| wake <= env.now().instant) {
                node.take_turn(env).await;
            }
            while let Some(notice) = self.nodes[index].notices.pop_front() {
                match notice {
                    Notice::Progress(progress) if index == self.holder => self.progress.push_back(progress),
                    Notice::Forward(parcel) => self.forward(index, parcel, env),
                    _ => {}
                }
            }
        }
    }

    fn forward(&mut self, from: usize, parcel: Vec<Submission>, env: &mut Environment) {
        for submission in parcel {
            let waiting = self.nodes[from].senders.waiting.pop_front().unwrap();
            assert_eq!(submission.sender.name, waiting.order.sender.name, "an order has overtaken another");
            let owner = &mut self.nodes[self.holder];
            if owner.task.has_room_for_order() {
                count("forwarded orders", true);
                owner.give(Event::Order(submission), env);
                owner.senders.waiting.push_back(waiting);
            }
        }
    }

    /// Lets time pass, waking each node when it asks.
    pub async fn pass(&mut self, time: Duration, env: &mut Environment) {
        let end = env.now().instant + time;
        while env.now().instant < end {
            self.take_turns(env).await;
            env.wait_until(self.nodes.iter().filter_map(|node| node.task.wake_at()).fold(end, Ord::min));
        }
    }

    /// Mends the disk and the network. Then every node must take commands, and all must come to agree.
    pub async fn settle(&mut self, env: &mut Environment) {
        env.disk.set_faults(0.0);
        self.calm_down(env).await;
        let seq = self.nodes[self.holder].model().moment.seq;
        self.nodes.iter_mut().for_each(|node| node.submit(RandomOrder::keepers(Order::Stop), env));
        self.calm_down(env).await;
        let model = self.nodes[self.holder].model().clone();
        assert_eq!(model.moment.seq, seq + self.nodes.len() as u64, "a command is not taken, though all is well");
        model.check_jar(&mut env.recover().await.jar);
        for node in &mut self.nodes {
            assert!(node.senders.is_empty(), "an order is never answered");
            model.check_jar(&mut node.task.jar().clone());
            node.viewers.check_all_see(&node.summary);
        }
    }

    async fn calm_down(&mut self, env: &mut Environment) {
        let mut rounds = 0;
        while rounds < 12 || self.nodes.iter().any(|node| !node.senders.is_empty()) && rounds < 1000 {
            rounds += 1;
            self.begin_terms(env).await;
            for (index, node) in self.nodes.iter_mut().enumerate() {
                if index != self.holder && node.role != Role::Mirror {
                    node.give(Event::Stop, env);
                }
                node.finish_jobs(env).await;
                node.viewers.is_hurried = true;
                node.read_frames(env);
            }
            self.pass(Duration::from_millis(250), env).await;
            self.deliver(0.0, env);
        }
    }
}
