//! A command's way from either door to the jar's queue: permit, charge, and do the slow parts beforehand.

use bytes::Bytes;
use lifejar_engine::format::{Limits, ReadError};
use lifejar_protocol::{Action, Command, ErrorCode, Moment, PatternSource, Refusal, Request};

use crate::app::App;
use crate::guard::{Address, Budget, Cost, Payer, Rights};
use crate::jar::{self, Cells, LoadOrder, Order, PatternFile, Sender};
use crate::room::PendingAnswer;
use crate::shelf::Visit;
use crate::workers::{FILES, SNIPPETS, in_place};

/// The largest pattern file, once unpacked.
pub const LARGEST_FILE: u64 = 64 << 20;

/// How often a `restore` looks whether the jar has come to its moment: once for each command that can be ahead of it.
const MOST_GLANCES: usize = 64;

/// Someone who sends commands to one jar.
pub struct Intake<'a> {
    pub app: &'a App,
    pub jar: &'a Visit,
    pub address: Address,
    /// A WebSocket's own budget.
    pub budget: Option<&'a mut Budget>,
    pub rights: Rights,
    pub name: String,
}

impl Intake<'_> {
    /// Queues a command. The message that it came in has been charged for.
    pub async fn command(mut self, command: Command) -> Result<PendingAnswer, Refusal> {
        let file = |pattern: PatternSource| Bytes::copy_from_slice(pattern.as_bytes());
        let order = match command {
            Command::Toggle { x, y } => Order::Toggle { x, y },
            Command::Set { cells, alive } => Order::Set { cells, alive },
            Command::Stamp { pattern, x, y, .. } => {
                Order::Stamp { pattern_file: self.read(Action::Stamp, file(pattern)).await?, x, y }
            }
            Command::Start => Order::Start,
            Command::Stop => Order::Stop,
            Command::Step { count } => Order::Step { count },
            Command::Clear => Order::Clear,
            Command::Reseed(reseed) => Order::reseed(reseed),
            Command::Load(load) => {
                let pattern_file = self.read(Action::Load, file(load.pattern)).await?;
                Order::Load(Box::new(LoadOrder::new(pattern_file, load.x.zip(load.y), load.grow, load.adopt)))
            }
            Command::Configure(settings) => Order::Configure(settings),
            Command::Restore { seq, generation } => self.fetch(Moment { seq, generation }).await?,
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

    async fn fetch(&mut self, from: Moment) -> Result<Order, Refusal> {
        self.permit(Action::Restore)?;
        self.charge(Cost::recalling(self.area()))?;
        self.app.shelf.host.catch_up(self.jar).await;
        // The moment may be that of a command which was sent just before this one, and is still in the queue.
        for _ in 0..MOST_GLANCES {
            let is_queue_empty = self.jar.waiting_orders() == 0;
            if self.jar.summary().moment.seq >= from.seq
                || self.jar.peek(|jar| jar.moment()).await? >= from
                || is_queue_empty
            {
                break;
            }
        }
        let past = self.jar.jar_at(Some(from)).await?;
        FILES.run(move || Order::Restore { from, shape: past.shape(), cells: Cells::pack(&past.cells()) }).await
    }

    async fn submit(mut self, order: Order) -> Result<PendingAnswer, Refusal> {
        self.permit(order.action())?;
        let area = self.area();
        self.charge(cost(&order, area))?;
        // The work of reading or fetching has been charged already. Were the rest refused for that, so would every retry.
        match &order {
            Order::Load(load) => {
                self.owe(Cost::scanning(area.max(load.pattern_file.pattern.live_box().unwrap_or_default().area())))
            }
            Order::Restore { shape, .. } => self.owe(Cost::scanning(shape.area())),
            _ => {}
        }
        let most_cells = match order {
            // The jar has had that size before, and whoever could shrink it must be able to undo that.
            Order::Restore { .. } => self.app.room_for(area),
            Order::Load(_) | Order::Configure(_) => self.app.most_cells(self.rights, area),
            _ => area,
        };
        self.jar.submit(order, Sender { name: Some(self.name), keeper: self.rights.keeper, most_cells }).await
    }
}

fn cost(order: &Order, area: u64) -> Cost {
    match order {
        Order::Toggle { .. } | Order::Start | Order::Stop => Cost::default(),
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
        Order::Load(_) | Order::Restore { .. } => Cost { cooldown: 1.0, ..Cost::default() },
    }
}

pub fn read_request(text: &str) -> Result<Request, Refusal> {
    in_place(text.len() > 64 << 10, || Request::parse(text))
}

pub fn unreadable(error: ReadError) -> Refusal {
    Refusal::new(if error.is_too_large() { ErrorCode::TooLarge } else { ErrorCode::BadPattern }, error.to_string())
}
