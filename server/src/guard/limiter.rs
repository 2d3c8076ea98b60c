//! Charges requests to their budgets, and counts the connections of each address.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use lifejar_protocol::{ErrorCode, Refusal};
use parking_lot::Mutex;
use tokio::sync::{OwnedMutexGuard, Semaphore};

use super::budget::{Budget, Cost, Exhausted, PER_ADDRESS, PER_CONNECTION};
use super::{Address, Rights, ServerLimits};

/// The most addresses that are remembered. Past it, newcomers are refused until some have gone quiet.
const MOST_ADDRESSES: usize = 200_000;

/// Kibibytes of uploads that one address may have in memory: two of the largest files.
const SHARE: usize = 128 << 10;

#[derive(Default)]
struct Account {
    connections: usize,
    visitors: Budgets,
    /// For keepers and members, so that a class that has used up its budget does not hold up its teacher.
    key_holders: Budgets,
    lane: Arc<tokio::sync::Mutex<()>>,
    share: Weak<Semaphore>,
}

#[derive(Default)]
struct Budgets {
    /// For commands and whatever else is asked on a WebSocket.
    messages: Budget,
    /// For all other requests. It is apart, so that one who floods them cannot stop their neighbours from drawing.
    requests: Budget,
    /// HTTP has no lasting connection, so an address's commands over it share one connection's budget.
    http_commands: Budget,
}

impl Account {
    /// The address's budget, and the payer's own if it has one.
    fn budgets<'a>(&'a mut self, payer: Payer<'a>, rights: Rights) -> (&'a mut Budget, Option<&'a mut Budget>) {
        let budgets = if rights == Rights::default() { &mut self.visitors } else { &mut self.key_holders };
        match payer {
            Payer::Connection(own) => (&mut budgets.messages, Some(own)),
            Payer::HttpCommands => (&mut budgets.messages, Some(&mut budgets.http_commands)),
            Payer::AddressCommands => (&mut budgets.messages, None),
            Payer::AddressOnly => (&mut budgets.requests, None),
        }
    }

    fn is_idle(&self, now: Instant) -> bool {
        let is_full = |budgets: &Budgets| {
            [budgets.messages, budgets.requests, budgets.http_commands].iter().all(|budget| budget.is_full(now))
        };
        let is_busy = self.connections > 0 || Arc::strong_count(&self.lane) > 1 || self.share.strong_count() > 0;
        !is_busy && is_full(&self.visitors) && is_full(&self.key_holders)
    }
}

/// Whose budget a request is charged to, beside that of its address.
pub enum Payer<'a> {
    Connection(&'a mut Budget),
    HttpCommands,
    /// For what a command runs up after its connection may have gone.
    AddressCommands,
    AddressOnly,
}

pub struct Limiter {
    limits: ServerLimits,
    accounts: Mutex<HashMap<Address, Account>>,
}

/// One open connection of an address.
pub struct ConnectionPermit {
    limiter: Arc<Limiter>,
    address: Address,
}

/// Pays for work whose cost is known only afterwards.
pub struct DeferredCharge {
    limiter: Arc<Limiter>,
    address: Address,
    rights: Rights,
    payer: Payer<'static>,
    prepaid: Cost,
    _lane: Option<OwnedMutexGuard<()>>,
}

impl Limiter {
    pub fn new(limits: ServerLimits) -> Limiter {
        Limiter { limits, accounts: Mutex::default() }
    }

    pub fn charge(&self, address: Address, payer: Payer, rights: Rights, cost: Cost) -> Result<(), Refusal> {
        if self.limits.no_rate_limits {
            return Ok(());
        }
        let cost = self.price(rights, cost);
        let now = Instant::now();
        let mut accounts = self.accounts.lock();
        let (shared, own) = open(&mut accounts, address)?.budgets(payer, rights);
        let spent = shared.spend(&PER_ADDRESS, cost, now).map_err(refusal)?;
        if let Some(own) = own {
            *own = own.spend(&PER_CONNECTION, cost, now).map_err(refusal)?;
        }
        *shared = spent;
        Ok(())
    }

    /// Adds to the cost of a request that has been let in.
    pub fn owe(&self, address: Address, payer: Payer, rights: Rights, cost: Cost) {
        let cost = self.price(rights, cost);
        let now = Instant::now();
        if let Some(account) = self.accounts.lock().get_mut(&address).filter(|_| !self.limits.no_rate_limits) {
            let (shared, own) = account.budgets(payer, rights);
            shared.owe(&PER_ADDRESS, cost, now);
            own.into_iter().for_each(|own| own.owe(&PER_CONNECTION, cost, now));
        }
    }

    /// A charge for work that is quick or shared.
    pub fn deferred_charge(self: &Arc<Self>, address: Address, rights: Rights) -> DeferredCharge {
        DeferredCharge {
            limiter: self.clone(),
            address,
            rights,
            payer: Payer::AddressOnly,
            prepaid: Cost::default(),
            _lane: None,
        }
    }

    /// A charge for a command's work, should that come to more than the estimate that was charged.
    pub fn deferred_command_charge(
        self: &Arc<Self>,
        address: Address,
        rights: Rights,
        prepaid: Cost,
    ) -> DeferredCharge {
        DeferredCharge { payer: Payer::AddressCommands, prepaid, ..self.deferred_charge(address, rights) }
    }

    /// A charge for work that may be slow. An address has one at a time, so the pools serve addresses in turn, and what
    /// one piece of work ran up is known before the next is let in.
    pub async fn exclusive_charge(
        self: &Arc<Self>,
        address: Address,
        rights: Rights,
    ) -> Result<DeferredCharge, Refusal> {
        if self.limits.no_rate_limits {
            return Ok(self.deferred_charge(address, rights));
        }
        let lane = open(&mut self.accounts.lock(), address)?.lane.clone();
        let lane = lane.lock_owned().await;
        self.charge(address, Payer::AddressOnly, rights, Cost::work(0.1))?;
        Ok(DeferredCharge { _lane: Some(lane), ..self.deferred_charge(address, rights) })
    }

    /// The memory that an address may fill with uploads, in kibibytes. The upper tier may fill all that there is.
    pub fn share(&self, address: Address, rights: Rights) -> Option<Arc<Semaphore>> {
        let mut accounts = self.accounts.lock();
        let account = accounts.get_mut(&address).filter(|_| !self.limits.no_rate_limits && !rights.member)?;
        let share = account.share.upgrade().unwrap_or_else(|| Arc::new(Semaphore::new(SHARE)));
        account.share = Arc::downgrade(&share);
        Some(share)
    }

    fn price(&self, rights: Rights, cost: Cost) -> Cost {
        let factor = self.limits.budget * if rights.member { self.limits.member_budget } else { 1.0 };
        Cost { cooldown: if rights.keeper { 0.0 } else { cost.cooldown }, ..cost.discounted(factor) }
    }

    /// Counts a connection until the permit is dropped.
    pub fn admit(self: &Arc<Self>, address: Address) -> Result<ConnectionPermit, Refusal> {
        let mut accounts = self.accounts.lock();
        let account = open(&mut accounts, address)?;
        if !self.limits.no_rate_limits && account.connections >= self.limits.max_connections_per_address {
            let message = format!("this address already has {} connections", account.connections);
            return Err(Refusal::new(ErrorCode::RateLimited, message).with_retry_after(Duration::from_secs(5)));
        }
        account.connections += 1;
        Ok(ConnectionPermit { limiter: self.clone(), address })
    }

    /// Forgets the addresses that have no connection and owe nothing.
    pub fn tidy(&self) {
        let now = Instant::now();
        self.accounts.lock().retain(|_, account| !account.is_idle(now));
    }
}

impl DeferredCharge {
    /// Does the work and bills its time, whatever comes of it and even if nobody is waiting for it any more.
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        let began = Instant::now();
        let done = work();
        let cost = Cost::work((began.elapsed().as_secs_f64() * 100.0 - self.prepaid.work).max(0.0));
        self.limiter.owe(self.address, self.payer, self.rights, cost);
        done
    }
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        if let Some(account) = self.limiter.accounts.lock().get_mut(&self.address) {
            account.connections -= 1;
        }
    }
}

fn open(accounts: &mut HashMap<Address, Account>, address: Address) -> Result<&mut Account, Refusal> {
    if accounts.len() >= MOST_ADDRESSES && !accounts.contains_key(&address) {
        return Err(Refusal::new(ErrorCode::Unavailable, "the server is serving as many addresses as it can"));
    }
    Ok(accounts.entry(address).or_default())
}

fn refusal(Exhausted { cause, wait }: Exhausted) -> Refusal {
    let message = format!("{cause}; try again in {:.1} s", wait.as_secs_f64().max(0.1));
    Refusal::new(ErrorCode::RateLimited, message).with_retry_after(wait)
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use clap::{Args, Command, FromArgMatches};

    use super::*;

    fn limiter() -> Limiter {
        let defaults = ServerLimits::augment_args(Command::new("lifejar")).get_matches_from(["lifejar"]);
        Limiter::new(ServerLimits::from_arg_matches(&defaults).unwrap())
    }

    fn address(last: u8) -> Address {
        IpAddr::from([192, 0, 2, last]).into()
    }

    #[test]
    fn a_flood_of_requests_leaves_commands_key_holders_and_other_addresses_alone() {
        let limiter = limiter();
        let charge =
            |last, payer: Payer, work| limiter.charge(address(last), payer, Rights::default(), Cost::work(work));
        charge(1, Payer::AddressOnly, 1e9).unwrap();
        limiter.owe(address(1), Payer::AddressOnly, Rights::default(), Cost::work(1e9));
        limiter.tidy();
        assert!(charge(1, Payer::AddressOnly, 0.1).is_err());
        assert!(charge(1, Payer::HttpCommands, 1.0).is_ok() && charge(2, Payer::AddressOnly, 1.0).is_ok());
        let member = Rights { member: true, ..Rights::default() };
        assert!(limiter.charge(address(1), Payer::AddressOnly, member, Cost::work(1.0)).is_ok());
    }

    #[test]
    fn work_past_its_estimate_holds_up_the_next_command() {
        let limiter = Arc::new(Limiter::new(ServerLimits { budget: 1e-4, ..limiter().limits }));
        let charge = |last| limiter.charge(address(last), Payer::HttpCommands, Rights::default(), Cost::work(1e-3));
        for (last, prepaid) in [(1, 0.0), (2, 1e6)] {
            charge(last).unwrap();
            let charge = limiter.deferred_command_charge(address(last), Rights::default(), Cost::work(prepaid));
            charge.run(|| std::thread::sleep(Duration::from_millis(2)));
        }
        assert!(charge(1).is_err() && charge(2).is_ok());
    }

    #[test]
    fn the_uploads_of_one_address_draw_on_one_share() {
        let limiter = Arc::new(limiter());
        let _permits = [1, 2].map(|last| limiter.admit(address(last)).unwrap());
        let share = |last| limiter.share(address(last), Rights::default()).unwrap();
        let _all_of_it = share(1).try_acquire_many_owned(SHARE as u32).unwrap();
        assert_eq!((share(1).available_permits(), share(2).available_permits()), (0, SHARE));
    }
}
