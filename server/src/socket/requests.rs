//! What a connection's messages ask for.

use lifejar_engine::Rect;
use lifejar_protocol::{Ack, Ask, Command, ErrorCode, MAX_NAME_CHARS, Refusal, Sign, Sketch, Visitor};

use super::session::{PendingReply, Session};
use crate::audience::Subscription;
use crate::guard::{Cost, KeyHash, Payer, Rights, wrong_key};
use crate::intake::{Intake, read_request};
use crate::metrics::METRICS;
use crate::room::feeds::Sanction;
use crate::task::Answer;
use crate::{jar, text};

/// A jar's key and an API key, and one of each to spare.
const MOST_KEYS: usize = 4;

impl Session {
    /// Takes a message, and owes it an answer. False if it is refused out of hand.
    pub(super) async fn ask(&mut self, text: &str) -> bool {
        let parsed = read_request(text);
        let id = parsed.as_ref().map_or_else(|refusal| refusal.id.clone(), |request| request.id.clone());
        let cost = Cost { work: (text.len() >> 16) as f64 / 16.0, ..Cost::MESSAGE };
        let reply = match self.charge(cost).and(parsed) {
            Ok(request) => self.grant(request.ask).await,
            Err(refusal) => Err(refusal),
        };
        let taken = reply.is_ok();
        self.replies.push_back((id, reply.unwrap_or_else(|refusal| PendingReply::Ready(Box::new(Err(refusal))))));
        taken
    }

    async fn grant(&mut self, ask: Ask) -> Result<PendingReply, Refusal> {
        let mut ack = Ack::new(self.jar.summary().moment);
        match ask {
            Ask::Command(command) => return self.command(command).await,
            Ask::View(view) => return Ok(PendingReply::Snapshot(Some(view))),
            Ask::Resync { mismatch } => {
                METRICS.resync(if mismatch { "mismatch" } else { "asked" });
                return Ok(PendingReply::Snapshot(None));
            }
            Ask::Auth { key } => ack.role = Some(self.authenticate(KeyHash::of(&key))?.role()),
            Ask::Cursor { x, y } => self.jar.feeds.visitors.point(self.id, x.zip(y)),
            Ask::Colour { colour } => self.jar.feeds.visitors.set_colour(self.id, colour),
            Ask::Sign { sign, x, y } => self.sign(sign, x, y)?,
            Ask::Sketch(sketch) => self.sketch(sketch)?,
            Ask::Rename { name } => self.rename(&name)?,
            Ask::Mute { visitor, muted } => {
                self.sanction(visitor, if muted { Sanction::Mute } else { Sanction::Pardon }).await?;
            }
            Ask::Remove { visitor } => self.sanction(visitor, Sanction::Remove).await?,
            _ => return Err(Refusal::new(ErrorCode::BadMessage, "this server does not know that message")),
        }
        Ok(PendingReply::Ready(Box::new(Ok(ack))))
    }

    /// Worked out afresh each time, so that replacing or revoking a key takes effect at once.
    fn rights(&self) -> Rights {
        self.app.rights(&self.jar.slot, &self.keys)
    }

    pub(super) fn charge(&mut self, cost: Cost) -> Result<(), Refusal> {
        let rights = self.rights();
        self.app.limiter.charge(self.address, Payer::Connection(&mut self.budget), rights, cost)
    }

    /// The visitor, unless a keeper has muted them.
    fn unmuted(&self) -> Result<Visitor, Refusal> {
        let me = self.jar.feeds.visitors.with(self.id, |me| me.clone()).filter(|me| !me.muted || self.rights().keeper);
        me.ok_or_else(|| Refusal::new(ErrorCode::Forbidden, "a keeper has muted you in this jar"))
    }

    fn sign(&mut self, sign: Sign, x: u32, y: u32) -> Result<(), Refusal> {
        self.unmuted()?;
        let cell = jar::inside(self.jar.summary().status.shape(), (x.into(), y.into()))?;
        self.charge(Cost { signs: 1.0, ..Cost::default() })?;
        self.jar.feeds.visitors.sign(self.id, sign, cell);
        Ok(())
    }

    /// What lies outside the jar is left out, since a ghost may hang over the edge. Taking a sketch away is free.
    fn sketch(&mut self, mut sketch: Sketch) -> Result<(), Refusal> {
        if !sketch.is_empty() {
            self.charge(Cost { sketches: 1.0, ..Cost::default() })?;
        }
        let whole = self.jar.summary().status.shape().rect();
        sketch.cells.retain(|&(x, y)| whole.contains(x, y));
        sketch.outline = sketch.outline.and_then(|outline| outline.intersection(whole));
        self.jar.feeds.visitors.sketch(self.id, sketch);
        Ok(())
    }

    async fn command(&mut self, command: Command) -> Result<PendingReply, Refusal> {
        let poke = match &command {
            Command::Toggle { x, y } | Command::Stamp { x, y, .. } => Some((*x, *y)),
            Command::Patch(patch) => Some((patch.x, patch.y)),
            Command::Set { cells, .. } => cells.last().copied(),
            _ => None,
        };
        let poke = poke.and_then(|(x, y)| x.try_into().ok().zip(y.try_into().ok()));
        let Visitor { name, colour, .. } = self.unmuted()?;
        let rights = self.rights();
        let budget = Some(&mut self.budget);
        let intake = Intake {
            app: &self.app,
            jar: &self.jar,
            address: self.address,
            budget,
            rights,
            id: self.sender,
            name,
            colour,
        };
        let answer = intake.command(command).await?;
        self.viewing.expect_own_frame();
        Ok(PendingReply::Command(answer, poke))
    }

    pub(super) fn change_view(&mut self, view: Option<Rect>) -> Answer {
        let subscription = self.viewing.find(view)?;
        self.charge(snapshot_cost(&subscription))?;
        self.viewing.take(view, subscription);
        Ok(Ack::new(self.jar.summary().moment))
    }

    fn authenticate(&mut self, key: KeyHash) -> Result<Rights, Refusal> {
        self.charge(Cost::work(1.0))?;
        if self.app.rights(&self.jar.slot, &[key]) == Rights::default() {
            return Err(wrong_key());
        }
        self.keys.retain(|shown| *shown != key);
        self.keys.insert(0, key);
        self.keys.truncate(MOST_KEYS);
        let rights = self.rights();
        self.jar.feeds.visitors.with(self.id, |me| me.role = rights.role());
        Ok(rights)
    }

    fn rename(&mut self, name: &str) -> Result<(), Refusal> {
        self.unmuted()?;
        let blank = || Refusal::new(ErrorCode::BadMessage, "a name needs a character that can be seen");
        let name = text::tidy(name, MAX_NAME_CHARS).ok_or_else(blank)?;
        self.jar.feeds.visitors.with(self.id, |me| me.name = name);
        Ok(())
    }

    async fn sanction(&mut self, visitor: u64, sanction: Sanction) -> Result<(), Refusal> {
        self.rights().keepers_only()?;
        let found = self.app.shelf.host.sanction(&self.jar, visitor, sanction).await;
        if found { Ok(()) } else { Err(Refusal::new(ErrorCode::NotFound, "that visitor is not here")) }
    }
}

/// A view that others share costs little more than the bytes of its snapshot.
pub fn snapshot_cost(subscription: &Subscription) -> Cost {
    Cost::work(
        subscription.channel.weight() as f64 / f64::from(if subscription.is_private() { 1 << 22 } else { 1 << 24 }),
    )
}
