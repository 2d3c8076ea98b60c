//! A command's way from either door to the jar's queue: permit, charge, and do the slow parts beforehand.

use bytes::Bytes;
use lifejar_engine::format::Limits;
use lifejar_engine::{Colour, MAX_SIDE, Shape, library};
use lifejar_protocol::{Action, Command, ErrorCode, MAX_SEED, Moment, Patch, PatternSource, Refusal, Request};

use crate::app::App;
use crate::guard::Rights;
use crate::jar::{self, LoadOrder, Order, ParsedFile, PatchOrder, Sender, SenderId};
use crate::room::{PendingAnswer, memory_of};
use crate::shares::{Cost, FILES, HEAVY_COMMANDS, Payer, SNIPPETS, in_place};
use crate::shelf::Visit;
use crate::task::Timing;
use crate::why::{bad_request, unreadable};

/// The largest pattern file, once unpacked.
pub const LARGEST_FILE: u64 = 64 << 20;

/// A longer `pattern` is not looked for in the library.
const LONGEST_NAME: usize = 80;

/// A larger patch that covers over half of its jar has the cooldown of a `clear`.
const SMALL_PATCH: u64 = 1024;

/// Someone who sends commands to one jar.
pub struct Intake<'a> {
    pub app: &'a App,
    pub jar: &'a Visit,
    pub payer: &'a Payer,
    pub rights: Rights,
    pub id: SenderId,
    pub name: String,
    pub colour: Colour,
    pub timing: Timing,
}

impl Intake<'_> {
    /// Queues a command. The message that it came in has been charged for.
    pub async fn command(self, command: Command) -> Result<PendingAnswer, Refusal> {
        let order = match command {
            Command::Toggle { x, y } => Order::Toggle { x, y },
            Command::Set { cells, alive } => Order::Set { cells, alive },
            Command::Stamp { pattern, x, y, .. } => {
                Order::Stamp { pattern_file: self.pattern(Action::Stamp, pattern).await?, x, y }
            }
            Command::Start => Order::Start,
            Command::Stop => Order::Stop,
            Command::Step { count } => Order::Step { count },
            Command::Clear => Order::Clear,
            Command::Reseed(reseed) => Order::reseed(reseed, rand::random_range(0..=MAX_SEED)),
            Command::Load(load) => {
                let pattern_file = self.pattern(Action::Load, load.pattern).await?;
                Order::Load(Box::new(LoadOrder::new(pattern_file, load.x.zip(load.y), load.grow, load.adopt)))
            }
            Command::Configure(settings) => Order::Configure(settings),
            Command::Restore { seq, generation } => Order::Restore { from: Moment { seq, generation }, past: None },
            Command::Patch(Patch { x, y, width, height, pattern, .. }) => {
                let pattern_file = match pattern {
                    Some(pattern) => Some(self.pattern(Action::Patch, pattern).await?),
                    None => None,
                };
                Order::Patch(Box::new(PatchOrder { x, y, width, height, pattern_file }))
            }
            Command::Jump { generation, .. } => Order::Jump { generation, landing: None },
            _ => return Err(bad_request("this server does not know that command")),
        };
        self.submit(order).await
    }

    /// Queues a `load` of a file's raw bytes.
    pub async fn upload(self, file: Bytes, grow: bool) -> Result<PendingAnswer, Refusal> {
        let pattern_file = self.read(Action::Load, file).await?;
        self.submit(Order::Load(Box::new(LoadOrder::new(pattern_file, None, grow, true)))).await
    }

    /// A keeper may bring back the export of any jar that they may have, which can take a little over a byte a cell.
    pub fn largest_file(&self) -> u64 {
        let cells = if self.rights.keeper { self.area().max(self.app.limits.most_cells(self.rights)) } else { 0 };
        LARGEST_FILE.max(cells + cells / 16)
    }

    /// The jar has the last word, but asking first saves reading a file for nothing.
    pub fn permit(&self, action: Action) -> Result<(), Refusal> {
        jar::permit(self.jar.summary().status.policy, true, self.rights.keeper, action)
    }

    fn shape(&self) -> Shape {
        self.jar.summary().status.shape()
    }

    fn area(&self) -> u64 {
        self.jar.summary().area
    }

    /// A command's `pattern`, which may be a name from the library.
    async fn pattern(&self, action: Action, source: PatternSource) -> Result<ParsedFile, Refusal> {
        let name = as_name(&source);
        if let Some(entry) = name.and_then(library::find) {
            return self.read(action, Bytes::from_static(entry.rle.as_bytes())).await;
        }
        self.read(action, Bytes::copy_from_slice(source.as_bytes())).await.map_err(|mut refusal| {
            if let Some(name) = name.filter(|_| refusal.code == ErrorCode::BadPattern) {
                refusal.message =
                    format!("the library has no pattern called {name}, and as a file: {}", refusal.message);
                refusal.cause = refusal.cause.map(|cause| Box::new(cause.with("library_name", name)));
            }
            refusal
        })
    }

    async fn read(&self, action: Action, file: Bytes) -> Result<ParsedFile, Refusal> {
        self.permit(action)?;
        let limits = Limits::new(self.largest_file());
        let pool = if file.len() <= 4096 { &SNIPPETS } else { &FILES };
        let mut pattern_file =
            pool.run(self.payer, move || ParsedFile::read(file, &limits)).await?.map_err(unreadable)?;
        // A short file can describe a vast pattern. Refuse that here, so that it never waits in a queue.
        let live = pattern_file.pattern.live_box().unwrap_or_default();
        // It is laid out whole, unless it is loaded on a plane.
        let is_sparse = action == Action::Load && self.shape().is_plane();
        if !is_sparse && (live.area() > self.area() || live.width.max(live.height) > MAX_SIDE) {
            jar::check_area(live.width.into(), live.height.into(), self.app.limits.most_cells(self.rights))?;
        }
        let cells =
            if is_sparse { (live.area() / 8).min(16 * pattern_file.pattern.population()) } else { live.area() / 8 };
        let held = self.payer.hold(pattern_file.file.len() as u64 + cells)?;
        pattern_file.file = held.attach(pattern_file.file);
        Ok(pattern_file)
    }

    async fn submit(self, order: Order) -> Result<PendingAnswer, Refusal> {
        self.permit(order.action())?;
        let Intake { app, jar, payer, rights, timing, .. } = self;
        let is_light = order.is_light(jar.summary().stepped_cells());
        let place = timing.line.map(|_| payer.take_waiting_place(is_light)).transpose()?;
        payer.charge(cost(&order, self.area()))?;
        let turn = match order {
            _ if is_light || place.is_some() => None,
            // These were let in when their files were read.
            Order::Stamp { .. } | Order::Load(_) | Order::Patch(_) => Some(HEAVY_COMMANDS.assured_turn(payer).await),
            _ => Some(HEAVY_COMMANDS.turn(payer).await?),
        };
        // Only now does the jar show the sender's earlier changes of size.
        let shape = self.shape();
        let mut memory = payer.hold_nothing();
        let wanted_cells = match &order {
            Order::Configure(new) if new.width.or(new.height).is_some() || shape.is_plane() && new.edge.is_some() => {
                let Shape { width, height, .. } = jar::configured(shape, new)?;
                if width < shape.width || height < shape.height {
                    payer.charge(Cost { cooldown: 1.0, ..Cost::default() })?;
                }
                Some(app.limits.most_cells(rights))
            }
            Order::Load(_) => Some(app.limits.most_cells(rights)),
            // The jar has had that size before, and whoever could shrink it must be able to undo that.
            Order::Restore { .. } => Some(u64::from(MAX_SIDE).pow(2)),
            _ => None,
        };
        let reservation = wanted_cells.map(|cells| app.shelf.reserve_growth(&jar.name, cells));
        if reservation.is_some() && !jar.slot.meta().member {
            // One whose share is full can enlarge no more jars. If this one grows, whoever woke it holds that.
            memory.resize(memory_of(jar.summary().stepped_cells(), shape.rule, false))?;
        }
        let most_cells = reservation.as_ref().map_or(self.area(), |reserved| reserved.cells);
        let sender =
            Sender { id: self.id, name: Some(self.name), colour: self.colour, keeper: rights.keeper, most_cells };
        let payer = payer.clone();
        let bill = move |took| {
            payer.bill(took);
            drop((turn, place, reservation, memory));
        };
        jar.submit(order, sender, timing, Some(Box::new(bill))).await
    }
}

/// The text, if it is a few words and so might be a name.
fn as_name(source: &PatternSource) -> Option<&str> {
    let PatternSource::Text(text) = source else { return None };
    let is_of_a_name = |letter: char| letter.is_alphanumeric() || " -_'’.+/".contains(letter);
    let name = text.trim();
    (name.len() <= LONGEST_NAME && name.contains(char::is_alphabetic) && name.chars().all(is_of_a_name)).then_some(name)
}

/// What is known beforehand. The time that an order takes is billed afterwards, and here only checked.
fn cost(order: &Order, jar_area: u64) -> Cost {
    let cells = |cells: u64| Cost { cells: cells as f64, ..Cost::default() };
    match order {
        Order::Set { cells: listed, .. } => cells(listed.len() as u64),
        Order::Stamp { pattern_file, .. } => cells(pattern_file.pattern.population()),
        Order::Patch(patch) => {
            let population = patch.pattern_file.as_ref().map_or(0, |file| file.pattern.population());
            let replaces_most = patch.area() > (jar_area / 2).max(SMALL_PATCH);
            Cost { cooldown: replaces_most.into(), ..cells(population.max(patch.area() / 16)) }
        }
        Order::Step { .. } => Cost::ANY_TIME,
        Order::Clear | Order::Reseed { .. } | Order::Restore { .. } | Order::Jump { .. } => {
            Cost { cooldown: 1.0, ..Cost::ANY_TIME }
        }
        Order::Load(_) => Cost { cooldown: 1.0, ..Cost::default() },
        Order::Toggle { .. } | Order::Start | Order::Stop | Order::Configure(_) => Cost::default(),
        Order::Sow { .. } | Order::Keep(_) => Cost::default(),
    }
}

pub fn read_request(text: &str) -> Result<Request, Refusal> {
    in_place(text.len() > 64 << 10, || Request::parse(text))
}
