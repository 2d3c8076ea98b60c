//! What a connection's messages ask for.

use lifejar_engine::Rect;
use lifejar_protocol::{Ack, Ask, Command, MAX_NAME_CHARS, Refusal, Sign, Sketch, Visitor};

use super::session::{PendingReply, Session};
use crate::guard::{KeyHash, Purpose, Rights, wrong_key};
use crate::intake::{Intake, read_request};
use crate::metrics::METRICS;
use crate::room::feeds::Sanction;
use crate::shares::{Cost, Payer};
use crate::shelf::JarMeta;
use crate::task::{Answer, Timing};
use crate::why::{Why, bad_request};
use crate::{clock, jar, text};

/// A jar's key and an API key, and one of each to spare.
const MOST_KEYS: usize = 4;

impl Session {
    /// Takes a message, and owes it an answer. False if it is refused out of hand.
    pub(super) async fn ask(&mut self, text: &str, payer: &Payer) -> bool {
        let parsed = read_request(text);
        let id = parsed.as_ref().map_or_else(|refusal| refusal.id.clone(), |request| request.id.clone());
        let reply = match payer.charge(Cost::MESSAGE).and(parsed) {
            Ok(request) => self.grant(request.ask, payer).await,
            Err(refusal) => Err(refusal),
        };
        let taken = reply.is_ok();
        self.replies.push_back((id, reply.unwrap_or_else(|refusal| PendingReply::Ready(Box::new(Err(refusal))))));
        taken
    }

    async fn grant(&mut self, ask: Ask, payer: &Payer) -> Result<PendingReply, Refusal> {
        let mut ack = Ack::new(self.jar.summary().moment);
        match ask {
            Ask::Command(command) => return self.command(command, None, payer).await,
            Ask::Timed { at, command, .. } => return self.command(command, Some(at), payer).await,
            Ask::View(view) => return Ok(PendingReply::Snapshot(Some(view))),
            Ask::Resync { mismatch } => {
                METRICS.resync(if mismatch { "mismatch" } else { "asked" });
                return Ok(PendingReply::Snapshot(None));
            }
            Ask::Auth { key } => ack.role = Some(self.authenticate(KeyHash::of(&key), payer).await?.role()),
            Ask::Cursor { x, y } => self.jar.feeds.visitors.point(self.id, x.zip(y)),
            Ask::Colour { colour } => self.jar.feeds.visitors.set_colour(self.id, colour),
            Ask::Sign { sign, x, y } => self.sign(sign, (x, y), payer)?,
            Ask::Sketch(sketch) => self.sketch(sketch, payer)?,
            Ask::Rename { name } => self.rename(&name)?,
            Ask::Mute { visitor, muted } => self.sanction(visitor, muted.then_some(Sanction::Mute)).await?,
            Ask::Remove { visitor } => self.sanction(visitor, Some(Sanction::Remove)).await?,
            _ => return Err(bad_request("this server does not know that message")),
        }
        Ok(PendingReply::Ready(Box::new(Ok(ack))))
    }

    /// Worked out afresh each time, so that replacing or revoking a key takes effect at once.
    fn rights(&self) -> Rights {
        self.app.rights(&self.jar.slot, &self.keys)
    }

    pub(super) fn payer(&self) -> Result<Payer, Refusal> {
        self.app.limiter.payer(self.address, self.rights(), Purpose::Messages(&self.budget))
    }

    /// The visitor, unless a keeper has muted them.
    fn unmuted(&self) -> Result<Visitor, Refusal> {
        let me = self.jar.feeds.visitors.with(self.id, |me| me.clone()).filter(|me| !me.muted || self.rights().keeper);
        Ok(me.ok_or(Why::Muted)?)
    }

    fn sign(&mut self, sign: Sign, (x, y): (u32, u32), payer: &Payer) -> Result<(), Refusal> {
        self.unmuted()?;
        let cell = jar::inside(self.jar.summary().status.shape(), (x.into(), y.into()))?;
        payer.charge(Cost { signs: 1.0, ..Cost::default() })?;
        self.jar.feeds.visitors.sign(self.id, sign, cell);
        Ok(())
    }

    /// What lies outside the jar is left out, since a ghost may hang over the edge. Taking a sketch away is free.
    fn sketch(&mut self, mut sketch: Sketch, payer: &Payer) -> Result<(), Refusal> {
        if !sketch.is_empty() {
            payer.charge(Cost { sketches: 1.0, ..Cost::default() })?;
        }
        let whole = self.jar.summary().status.shape().rect();
        sketch.cells.retain(|&(x, y)| whole.contains(x, y));
        sketch.outline = sketch.outline.and_then(|outline| outline.intersection(whole));
        self.jar.feeds.visitors.sketch(self.id, sketch);
        Ok(())
    }

    async fn command(&mut self, command: Command, at: Option<u64>, payer: &Payer) -> Result<PendingReply, Refusal> {
        let poke = match &command {
            Command::Toggle { x, y } | Command::Stamp { x, y, .. } => Some((*x, *y)),
            Command::Patch(patch) => Some((patch.x, patch.y)),
            Command::Set { cells, .. } => cells.last().copied(),
            _ => None,
        };
        let poke = poke.and_then(|(x, y)| x.try_into().ok().zip(y.try_into().ok()));
        let Visitor { name, colour, .. } = self.unmuted()?;
        let rights = self.app.current_rights(&self.jar.slot, &self.keys).await?;
        let timing = Timing { at, line: (at.is_some() || self.awaits_generation()).then_some(self.id) };
        // A timed command may wait for a minute, and the frames meanwhile are not its own.
        let own_frame = self.viewing.expect_own_frame().filter(|_| at.is_none());
        let intake = Intake { app: &self.app, jar: &self.jar, payer, rights, id: self.sender, name, colour, timing };
        let answer = intake.command(command).await?;
        Ok(PendingReply::Command { answer, poke, is_timed: at.is_some(), _own_frame: own_frame })
    }

    pub(super) fn change_view(&mut self, view: Option<Rect>) -> Answer {
        self.payer()?.check_time()?;
        self.show(view)?;
        Ok(Ack::new(self.jar.summary().moment))
    }

    /// Starts afresh with a snapshot: of another view, or of the present one.
    pub(super) fn show(&mut self, view: Option<Rect>) -> Result<(), Refusal> {
        let frames_payer = self.app.limiter.payer(self.address, self.rights(), Purpose::Frames)?;
        let subscription = self.viewing.find(view, frames_payer)?;
        self.viewing.take(view, subscription, self.payer()?);
        Ok(())
    }

    async fn authenticate(&mut self, key: KeyHash, payer: &Payer) -> Result<Rights, Refusal> {
        payer.charge(Cost::KEY)?;
        if self.app.current_rights(&self.jar.slot, &[key]).await? == Rights::default() {
            return Err(wrong_key());
        }
        self.keys.retain(|shown| *shown != key);
        self.keys.insert(0, key);
        self.keys.truncate(MOST_KEYS);
        let rights = self.rights();
        self.jar.feeds.visitors.set_role(self.id, rights.role(), revocable(rights, &self.keys));
        Ok(rights)
    }

    fn rename(&mut self, name: &str) -> Result<(), Refusal> {
        self.unmuted()?;
        let name = text::tidy(name, MAX_NAME_CHARS).ok_or(Why::BlankName)?;
        self.jar.feeds.visitors.with(self.id, |me| me.name = name);
        Ok(())
    }

    /// `None` pardons.
    async fn sanction(&mut self, visitor: u64, sanction: Option<Sanction>) -> Result<(), Refusal> {
        let shelf = &self.app.shelf;
        self.app.current_rights(&self.jar.slot, &self.keys).await?.keepers_only()?;
        let offender = shelf.host.sanction(&self.jar, visitor, sanction).await;
        let offender = offender.ok_or(Why::NoSuchVisitor)?;
        let Some(device) = offender.device else { return Ok(()) };
        let record = |meta: &mut JarMeta| {
            meta.sanctions.set(device, &offender.name, sanction, clock::unix_ms());
            Ok(())
        };
        shelf.change_meta(&self.jar.slot, record).await
    }
}

/// The keys by which someone is a keeper only until the jar's key is replaced.
pub(super) fn revocable(rights: Rights, keys: &[KeyHash]) -> Vec<KeyHash> {
    if rights.keeper && !rights.operator { keys.to_vec() } else { Vec::new() }
}
