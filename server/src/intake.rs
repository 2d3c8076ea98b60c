//! A command's way from either door to the jar's queue: permit, charge, and do the slow parts beforehand.

use bytes::Bytes;
use lifejar_engine::format::{Limits, ReadError};
use lifejar_engine::{Colour, library};
use lifejar_protocol::{Action, Command, ErrorCode, MAX_SEED, Moment, Patch, PatternSource, Refusal, Request};

use crate::app::App;
use crate::guard::{Address, Budget, Cost, Payer, Rights};
use crate::jar::{self, LoadOrder, Order, PatchOrder, PatternFile, Sender, SenderId};
use crate::room::PendingAnswer;
use crate::shelf::Visit;
use crate::workers::{FILES, SNIPPETS, in_place};

/// The largest pattern file, once unpacked.
pub const LARGEST_FILE: u64 = 64 << 20;

/// A longer `pattern` is not looked for in the library.
const LONGEST_NAME: usize = 80;

/// Someone who sends commands to one jar.
pub struct Intake<'a> {
    pub app: &'a App,
    pub jar: &'a Visit,
    pub address: Address,
    /// A WebSocket's own budget.
    pub budget: Option<&'a mut Budget>,
    pub rights: Rights,
    pub id: SenderId,
    pub name: String,
    pub colour: Colour,
}

impl Intake<'_> {
    /// Queues a command. The message that it came in has been charged for.
    pub async fn command(mut self, command: Command) -> Result<PendingAnswer, Refusal> {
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
            _ => return Err(Refusal::new(ErrorCode::BadMessage, "this server does not know that command")),
        };
        self.submit(order).await
    }

    /// Queues a `load` of a file's raw bytes.
    pub async fn upload(mut self, file: Bytes, grow: bool) -> Result<PendingAnswer, Refusal> {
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

    pub fn charge(&mut self, cost: Cost) -> Result<(), Refusal> {
        let payer = self.budget.as_deref_mut().map_or(Payer::HttpCommands, Payer::Connection);
        self.app.limiter.charge(self.address, payer, self.rights, cost)
    }

    fn owe(&mut self, cost: Cost) {
        let payer = self.budget.as_deref_mut().map_or(Payer::HttpCommands, Payer::Connection);
        self.app.limiter.owe(self.address, payer, self.rights, cost);
    }

    fn area(&self) -> u64 {
        self.jar.summary().status.shape().area()
    }

    /// A command's `pattern`, which may be a name from the library.
    async fn pattern(&mut self, action: Action, source: PatternSource) -> Result<PatternFile, Refusal> {
        let name = as_name(&source);
        if let Some(entry) = name.and_then(library::find) {
            return self.read(action, Bytes::from_static(entry.rle.as_bytes())).await;
        }
        self.read(action, Bytes::copy_from_slice(source.as_bytes())).await.map_err(|mut refusal| {
            if let Some(name) = name.filter(|_| refusal.code == ErrorCode::BadPattern) {
                refusal.message =
                    format!("the library has no pattern called {name}, and as a file: {}", refusal.message);
            }
            refusal
        })
    }

    async fn read(&mut self, action: Action, file: Bytes) -> Result<PatternFile, Refusal> {
        self.permit(action)?;
        let estimate = Cost::reading(&file);
        self.charge(estimate)?;
        // Millions of tiny lines take ten times as long as a soup of the same size.
        let charge = self.app.limiter.deferred_command_charge(self.address, self.rights, estimate);
        let limits = Limits::new(self.largest_file());
        // Stamps have their own lane, so that a glider never waits behind an upload.
        let pool = if file.len() <= 4096 { &SNIPPETS } else { &FILES };
        let pattern_file =
            pool.run(move || charge.run(|| PatternFile::read(file, &limits))).await?.map_err(unreadable)?;
        // A short file can describe a vast pattern. Refuse that here, so that it never waits in a queue.
        let live = pattern_file.pattern.live_box().unwrap_or_default();
        let shape = self.jar.summary().status.shape();
        if live.area() > shape.area() {
            jar::check_area(live.width.into(), live.height.into(), self.app.most_cells(self.rights, shape.area()))?;
        }
        Ok(pattern_file)
    }

    async fn submit(mut self, order: Order) -> Result<PendingAnswer, Refusal> {
        self.permit(order.action())?;
        let area = self.area();
        self.charge(cost(&order, area))?;
        // The work of reading has been charged already. Were the rest refused for that, so would every retry.
        if let Order::Load(load) = &order {
            self.owe(Cost::scanning(area.max(load.pattern_file.pattern.live_box().unwrap_or_default().area())));
        }
        let most_cells = match order {
            // The jar has had that size before, and whoever could shrink it must be able to undo that.
            Order::Restore { .. } => self.app.room_for(area),
            Order::Load(_) | Order::Configure(_) => self.app.most_cells(self.rights, area),
            _ => area,
        };
        let Intake { id, name, colour, rights, .. } = self;
        self.jar.submit(order, Sender { id, name: Some(name), colour, keeper: rights.keeper, most_cells }).await
    }
}

/// The text, if it is a few words and so might be a name.
fn as_name(source: &PatternSource) -> Option<&str> {
    let PatternSource::Text(text) = source else { return None };
    let is_of_a_name = |letter: char| letter.is_alphanumeric() || " -_'’.+/".contains(letter);
    let name = text.trim();
    (name.len() <= LONGEST_NAME && name.contains(char::is_alphabetic) && name.chars().all(is_of_a_name)).then_some(name)
}

fn cost(order: &Order, area: u64) -> Cost {
    match order {
        Order::Toggle { .. } | Order::Start | Order::Stop | Order::Sow { .. } | Order::Keep(_) => Cost::default(),
        Order::Set { cells, .. } => Cost { cells: cells.len() as f64, ..Cost::default() },
        Order::Stamp { pattern_file, .. } => {
            let spread = pattern_file.pattern.live_box().unwrap_or_default().area();
            Cost { cells: pattern_file.pattern.population().max(spread / 256) as f64, ..Cost::default() }
        }
        Order::Step { count } => Cost::work(f64::from(*count) * area.max(1 << 14) as f64 / f64::from(1 << 28)),
        Order::Configure(new) if (new.width, new.height, new.edge, new.rule) == (None, None, None, None) => {
            Cost::default()
        }
        Order::Configure(_) => Cost::work(1.0 + Cost::scanning(area).work),
        Order::Clear | Order::Reseed { .. } => Cost { cooldown: 1.0, ..Cost::scanning(area) },
        Order::Load(_) => Cost { cooldown: 1.0, ..Cost::default() },
        Order::Restore { .. } => Cost { cooldown: 1.0, ..Cost::recalling(2 * area) },
        Order::Patch(patch) => {
            let population = patch.pattern_file.as_ref().map_or(0, |file| file.pattern.population());
            Cost { cells: population.max(patch.area() / 256) as f64, ..Cost::default() }
        }
    }
}

pub fn read_request(text: &str) -> Result<Request, Refusal> {
    in_place(text.len() > 64 << 10, || Request::parse(text))
}

pub fn unreadable(error: ReadError) -> Refusal {
    Refusal::new(if error.is_too_large() { ErrorCode::TooLarge } else { ErrorCode::BadPattern }, error.to_string())
}
