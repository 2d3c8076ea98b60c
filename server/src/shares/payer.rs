//! Whom a piece of work is for.

use std::collections::HashMap;
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use lifejar_protocol::Refusal;
use parking_lot::Mutex;
use tokio::sync::Semaphore;

use super::{Budget, Cost, waiting};

static SERVER: LazyLock<Arc<Share>> = LazyLock::new(|| Share::new(Standing::Unlimited));

/// An address, or the server itself, with the budgets that this work draws on. It is cheap to clone.
#[derive(Clone)]
pub struct Payer {
    pub(super) share: Arc<Share>,
    /// The address's, and a connection's if there is one.
    budgets: [Option<Arc<Budget>>; 2],
    price: Price,
}

/// What a payer holds at one time.
pub struct Share {
    pub(super) standing: Standing,
    pub(super) memory: AtomicU64,
    /// By the name of the pool: the threads that it may take there.
    pub(super) lanes: Mutex<HashMap<&'static str, Arc<Semaphore>>>,
    pub(super) waiting_places: Arc<Semaphore>,
}

/// How large a share is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Guest,
    Member,
    Unlimited,
}

/// What someone is let off.
#[derive(Clone, Copy)]
pub struct Price {
    /// Their budgets are this many times as large.
    pub factor: f64,
    pub has_cooldown: bool,
}

impl Share {
    pub fn new(standing: Standing) -> Arc<Share> {
        let waiting_places = Arc::new(Semaphore::new(waiting::PLACES as usize));
        Arc::new(Share { standing, memory: AtomicU64::new(0), lanes: Mutex::default(), waiting_places })
    }
}

impl Payer {
    pub fn new(share: Arc<Share>, shared: Arc<Budget>, own: Option<Arc<Budget>>, price: Price) -> Payer {
        Payer { share, budgets: [Some(shared), own], price }
    }

    /// One who takes turns with the others, but is never billed.
    pub fn without_budgets(share: Arc<Share>) -> Payer {
        Payer { share, budgets: [None, None], price: Price { factor: 1.0, has_cooldown: false } }
    }

    /// For work that nobody has asked for.
    pub fn server() -> Payer {
        Payer::without_budgets(SERVER.clone())
    }

    /// Takes a cost from every budget, or from none.
    pub fn charge(&self, cost: Cost) -> Result<(), Refusal> {
        let cooldown = if self.price.has_cooldown { cost.cooldown } else { 0.0 };
        let cost = Cost { cooldown, ..cost.discounted(self.price.factor) };
        Budget::spend_all(self.budgets.iter().flatten().map(Arc::as_ref), cost, Instant::now())
    }

    /// Refuses while the time that has been billed is overdrawn.
    pub fn check_time(&self) -> Result<(), Refusal> {
        self.charge(Cost::ANY_TIME)
    }

    /// Bills time that has been spent, which delays what comes after it.
    pub fn bill(&self, time: Duration) {
        for budget in self.budgets.iter().flatten() {
            budget.owe(Cost::time(time).discounted(self.price.factor), Instant::now());
        }
    }
}
