//! A connection to one jar, with a mirror of its cells.

use std::time::{Duration, Instant};

use lifejar_engine::Colour;
use lifejar_protocol::{
    Ack, Ask, Encoding, ErrorCode, FrameError, Id, MAX_MESSAGE_BYTES, Refusal, Replica, Request, Role, ServerMessage,
    Status, Tally, Update, Version, Vitals, Welcome,
};
use tokio::time::{sleep, timeout};

use crate::allowance::AllowanceLeft;
use crate::link::Link;
use crate::{Error, Options};

const FIRST_BACKOFF: Duration = Duration::from_millis(200);
const LAST_BACKOFF: Duration = Duration::from_secs(5);

/// Marks the requests that the client makes by itself; the caller's count from 1.
const RESYNC: Id = Id::Number(0);

/// A connection to one jar, with a mirror of its cells.
///
/// There is no task in the background: the mirror moves, and pings are answered, only while a method is awaited. So
/// pause with [`idle`](Self::idle), not with a sleep. Every method may be cancelled, as in `select!`.
///
/// It speaks protocol 2, or 1 with a server that has no other. If the jar takes a rule or edge from a later release,
/// which it cannot predict, it connects again by itself and takes packed frames from then on.
pub struct Client {
    options: Options,
    link: Link,
    replica: Replica,
    welcome: Welcome,
    status: Status,
    vitals: Option<Vitals>,
    tally: Option<Tally>,
    allowance_left: Option<AllowanceLeft>,
    last_id: u64,
    /// The latest request on this connection, until it is answered. Answers come in order.
    unanswered: Option<Id>,
    faults: u64,
}

impl Client {
    /// Connects, waits for the first snapshot, and shows the key if there is one.
    pub async fn connect(options: Options) -> Result<Client, Error> {
        let mut client = Client::join(options).await?;
        if client.needs_packed_frames() {
            client.move_to_packed_frames().await?;
        }
        Ok(client)
    }

    async fn join(mut options: Options) -> Result<Client, Error> {
        let mut link = open_link(&options).await?;
        let mut replica = Replica::new();
        let mut welcome = None;
        while replica.picture().is_none() {
            match link.receive(&mut replica).await?? {
                Update::Message(ServerMessage::Welcome(message)) => welcome = Some(message),
                Update::Message(ServerMessage::Error(refusal)) => return Err(refusal.into()),
                _ => {}
            }
        }
        let (Some(welcome), Some(status)) = (welcome, replica.status().cloned()) else {
            return Err(FrameError::Damaged("it came before the welcome and the status").into());
        };
        // A colour that the server chose is kept for the next connection, like one that was asked for.
        if !welcome.you.colour.is_wild() {
            options.colour = Some(welcome.you.colour);
        }
        let allowance_left = welcome.allowance_left.map(AllowanceLeft::new);
        let mut client = Client {
            options,
            link,
            replica,
            welcome,
            status,
            vitals: None,
            tally: None,
            allowance_left,
            last_id: 0,
            unanswered: None,
            faults: 0,
        };
        if let Some(key) = client.options.key.clone() {
            client.send(Ask::Auth { key }).await?;
        }
        Ok(client)
    }

    /// Whether predicted frames would have it run a rule or an edge that it does not know. Protocol 1's never do.
    fn needs_packed_frames(&self) -> bool {
        self.options.frames == Encoding::Predicted
            && self.welcome.protocol > Version::One.into()
            && ["rule", "edge"].iter().any(|&field| self.status.actual.contains_key(field))
    }

    async fn move_to_packed_frames(&mut self) -> Result<(), Error> {
        tracing::debug!("this release cannot run the jar, so it moves to packed frames");
        let client = Client::join(self.options.clone().frames(Encoding::Packed)).await?;
        self.replace_with(client);
        Ok(())
    }

    /// Goes on with another client's connection.
    fn replace_with(&mut self, client: Client) {
        *self = Client { last_id: self.last_id, faults: self.faults, ..client };
    }

    /// Connects again, with the name, colour, key and view that it last had, for as long as failures are
    /// [transient](Error::is_transient). Commands are never sent again: the old connection may have applied them.
    ///
    /// If the jar has shrunk away from the view meanwhile, it gets the default one, as it would have while connected.
    pub async fn reconnect(&mut self) -> Result<(), Error> {
        let mut backoff = FIRST_BACKOFF;
        loop {
            // The jitter keeps a crowd that lost its server from coming back all at once.
            sleep(backoff.mul_f64(rand::random_range(0.5..1.0))).await;
            match Client::connect(self.options.clone()).await {
                Ok(client) => {
                    self.replace_with(client);
                    return Ok(());
                }
                Err(Error::Refused(refusal))
                    if refusal.code == ErrorCode::OutOfBounds && self.options.view.is_some() =>
                {
                    self.options.view = None;
                }
                Err(error) if !error.is_transient() => return Err(error),
                Err(Error::Refused(refusal)) => sleep(refusal.retry_after().unwrap_or_default()).await,
                Err(error) => tracing::debug!("{error}"),
            }
            backoff = LAST_BACKOFF.min(backoff * 2);
        }
    }

    /// The jar's name and epoch, and who this client is there.
    pub fn welcome(&self) -> &Welcome {
        &self.welcome
    }

    /// The jar's settings, and whether it runs.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The cells as of the last frame.
    pub fn replica(&self) -> &Replica {
        &self.replica
    }

    /// The latest vital signs, if that feed was asked for and has spoken.
    pub fn vitals(&self) -> Option<&Vitals> {
        self.vitals.as_ref()
    }

    /// How many live cells each colour has in the whole jar, if that feed was asked for and has spoken.
    pub fn tally(&self) -> Option<&Tally> {
        self.tally.as_ref()
    }

    /// The colour of the cells that this client brings to life. [`Ask::Colour`] changes it.
    pub fn colour(&self) -> Colour {
        self.welcome.you.colour
    }

    /// How many cells it may edit now, reckoned from what the server last said. `None` where no allowance binds it.
    pub fn allowance_left(&self) -> Option<u32> {
        let allowance = self.status.allowance;
        if allowance == 0 || self.welcome.you.role == Role::Keeper {
            return None;
        }
        Some(self.allowance_left.map_or(allowance, |left| left.at(Instant::now(), allowance)))
    }

    /// How many frames could not be applied. Each made the client ask for a snapshot, and means a bug somewhere.
    pub fn faults(&self) -> u64 {
        self.faults
    }

    /// Waits for the next message, and applies it to the mirror. The other methods pass over what they do not await.
    pub async fn next(&mut self) -> Result<Update, Error> {
        // An answer that is still to come would be lost with its connection.
        if self.needs_packed_frames() && self.unanswered.is_none() {
            self.move_to_packed_frames().await?;
            return Ok(Update::Snapshot);
        }
        self.receive().await
    }

    async fn receive(&mut self) -> Result<Update, Error> {
        let update = self.link.receive(&mut self.replica).await?.unwrap_or_else(|fault| {
            self.ask_for_snapshot(fault);
            Update::Ignored
        });
        match &update {
            Update::Message(ServerMessage::Status(status)) => {
                if status.allowance != self.status.allowance {
                    // A new allowance starts full.
                    self.allowance_left = None;
                }
                self.status = status.clone();
            }
            Update::Message(ServerMessage::Vitals(vitals)) => self.vitals = Some(vitals.clone()),
            Update::Message(ServerMessage::Tally(tally)) => self.tally = Some(tally.clone()),
            Update::Message(ServerMessage::Error(refusal)) if refusal.id == Some(RESYNC) => {
                return Err(Error::Network(format!("the mirror cannot be mended: {refusal}")));
            }
            Update::Message(
                ServerMessage::Ack(Ack { id, allowance_left, .. })
                | ServerMessage::Error(Refusal { id, allowance_left, .. }),
            ) => {
                if *id == self.unanswered {
                    self.unanswered = None;
                }
                if let Some(cells) = allowance_left {
                    self.allowance_left = Some(AllowanceLeft::new(*cells));
                }
            }
            _ => {}
        }
        Ok(update)
    }

    fn ask_for_snapshot(&mut self, fault: FrameError) {
        let is_bug = !self.needs_packed_frames();
        if is_bug {
            tracing::warn!("asking for a snapshot: {fault}");
            self.faults += 1;
        }
        let ask = Ask::Resync { mismatch: is_bug && fault == FrameError::Mismatch };
        self.link.queue(Request { id: Some(RESYNC), ask }.to_json());
    }

    /// Sends a request without waiting. Its answer comes through [`next`](Self::next), with the id returned here.
    pub async fn post(&mut self, ask: impl Into<Ask>) -> Result<Id, Error> {
        self.last_id += 1;
        let id = Id::Number(self.last_id);
        let text = Request { id: Some(id.clone()), ask: ask.into() }.to_json();
        if text.len() > MAX_MESSAGE_BYTES {
            let message = format!("the message has {} bytes, and may have {MAX_MESSAGE_BYTES}", text.len());
            return Err(Refusal::new(ErrorCode::TooLarge, message).into());
        }
        self.link.queue(text);
        self.unanswered = Some(id.clone());
        self.link.flush().await?;
        Ok(id)
    }

    /// Sends a request and waits for its answer. The mirror may not show the effect yet: see [`reach`](Self::reach).
    pub async fn send(&mut self, ask: impl Into<Ask>) -> Result<Ack, Error> {
        let ask = ask.into();
        let is_about_client = matches!(ask, Ask::View(_) | Ask::Rename { .. } | Ask::Colour { .. } | Ask::Auth { .. });
        let to_remember = is_about_client.then(|| ask.clone());
        let id = Some(self.post(ask).await?);
        loop {
            match self.receive().await? {
                Update::Message(ServerMessage::Ack(ack)) if ack.id == id => {
                    if let Some(ask) = to_remember {
                        self.remember(ask, &ack);
                    }
                    return Ok(ack);
                }
                Update::Message(ServerMessage::Error(refusal)) if refusal.id == id => return Err(refusal.into()),
                _ => {}
            }
        }
    }

    /// Keeps what an accepted request has changed about this client, also for the next connection.
    fn remember(&mut self, ask: Ask, ack: &Ack) {
        match ask {
            Ask::View(view) => self.options.view = Some(view),
            Ask::Rename { name } => {
                self.welcome.you.name = name.clone();
                self.options.name = Some(name);
            }
            Ask::Colour { colour } => {
                self.welcome.you.colour = colour;
                self.options.colour = Some(colour);
            }
            Ask::Auth { key } => {
                self.welcome.you.role = ack.role.unwrap_or(self.welcome.you.role);
                self.options.key = Some(key);
            }
            _ => {}
        }
    }

    /// As [`send`](Self::send), but where the server says how long to wait, waits that long and asks again.
    pub async fn send_patiently(&mut self, ask: impl Into<Ask>) -> Result<Ack, Error> {
        let ask = ask.into();
        loop {
            match self.send(ask.clone()).await {
                Err(Error::Refused(refusal)) if let Some(wait) = refusal.retry_after() => self.idle(wait).await?,
                answer => return answer,
            }
        }
    }

    /// Follows the jar until the condition holds.
    pub async fn until(&mut self, mut holds: impl FnMut(&Client) -> bool) -> Result<(), Error> {
        while !holds(self) {
            self.next().await?;
        }
        Ok(())
    }

    /// Follows the jar until the mirror includes the command with this `seq`.
    pub async fn reach(&mut self, seq: u64) -> Result<(), Error> {
        self.until(|client| client.replica.stamp().seq >= seq).await
    }

    /// Follows the jar for this long.
    pub async fn idle(&mut self, duration: Duration) -> Result<(), Error> {
        timeout(duration, self.until(|_| false)).await.unwrap_or(Ok(()))
    }

    /// Says goodbye. Dropping a client also ends its connection.
    pub async fn close(self) {
        self.link.close().await;
    }
}

/// A server refuses a protocol that it does not speak with HTTP 400.
async fn open_link(options: &Options) -> Result<Link, Error> {
    match Link::open(&options.socket_url_for(Version::Two)).await {
        Err(Error::Refused(refusal)) if refusal.code == ErrorCode::BadMessage => {
            Link::open(&options.socket_url_for(Version::One)).await
        }
        opened => opened,
    }
}
