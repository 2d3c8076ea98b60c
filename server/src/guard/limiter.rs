//! Each address's budgets, share and connections, from which the payer of a request is made.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use lifejar_protocol::Refusal;
use parking_lot::Mutex;

use super::{Address, Rights, ServerLimits};
use crate::shares::{Budget, FRAMES_PER_ADDRESS, PER_ADDRESS, PER_CONNECTION, Payer, Price, Share, Standing};
use crate::why::Why;

/// The most addresses that are remembered. Past it, newcomers are refused until some have gone quiet.
const MOST_ADDRESSES: usize = 200_000;

/// What a budget is for. They are apart, so that one who floods one of them leaves their neighbours the others.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    /// Whatever is asked on the WebSocket that has this budget of its own.
    Messages(&'a Arc<Budget>),
    /// HTTP has no lasting connection, so an address's commands over it share one connection's budget.
    HttpCommands,
    /// All other requests.
    Requests,
    /// Making the frames of its views.
    Frames,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum BudgetName {
    Messages,
    HttpCommands,
    Requests,
    Frames,
}

/// Each part is made when it is first needed, and dropped once it is as good as new.
#[derive(Default)]
struct Account {
    connections: usize,
    /// By whether it is for members.
    shares: HashMap<bool, Arc<Share>>,
    /// Keepers and members have their own, so that a class that has used up its budget does not hold up its teacher.
    budgets: HashMap<(BudgetName, bool), Arc<Budget>>,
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

impl Limiter {
    pub fn new(limits: ServerLimits) -> Limiter {
        Limiter { limits, accounts: Mutex::default() }
    }

    pub fn payer(&self, address: Address, rights: Rights, purpose: Purpose) -> Result<Payer, Refusal> {
        let mut accounts = self.accounts.lock();
        let account = open(&mut accounts, address)?;
        let standing = match rights {
            _ if self.limits.no_rate_limits => Standing::Unlimited,
            Rights { member: true, .. } => Standing::Member,
            _ => Standing::Guest,
        };
        let share = account.shares.entry(rights.member).or_insert_with(|| Share::new(standing)).clone();
        if self.limits.no_rate_limits {
            return Ok(Payer::without_budgets(share));
        }
        let mut budget = |name, quotas| {
            let has_key = rights != Rights::default();
            account.budgets.entry((name, has_key)).or_insert_with(|| Arc::new(Budget::new(quotas))).clone()
        };
        let (shared, own) = match purpose {
            Purpose::Messages(own) => (budget(BudgetName::Messages, &PER_ADDRESS), Some(own.clone())),
            Purpose::HttpCommands => {
                (budget(BudgetName::Messages, &PER_ADDRESS), Some(budget(BudgetName::HttpCommands, &PER_CONNECTION)))
            }
            Purpose::Requests => (budget(BudgetName::Requests, &PER_ADDRESS), None),
            Purpose::Frames => (budget(BudgetName::Frames, &FRAMES_PER_ADDRESS), None),
        };
        let factor = self.limits.budget * if rights.member { self.limits.member_budget } else { 1.0 };
        Ok(Payer::new(share, shared, own, Price { factor, has_cooldown: !rights.keeper }))
    }

    /// Counts a connection until the permit is dropped.
    pub fn admit(self: &Arc<Self>, address: Address) -> Result<ConnectionPermit, Refusal> {
        let mut accounts = self.accounts.lock();
        let account = open(&mut accounts, address)?;
        if !self.limits.no_rate_limits && account.connections >= self.limits.max_connections_per_address {
            let why = Why::TooManyConnections { count: account.connections };
            return Err(Refusal::from(why).with_retry_after(Duration::from_secs(5)));
        }
        account.connections += 1;
        Ok(ConnectionPermit { limiter: self.clone(), address })
    }

    /// Forgets the addresses that have no connection, hold nothing and owe nothing.
    pub fn tidy(&self) {
        let now = Instant::now();
        self.accounts.lock().retain(|_, account| {
            account.shares.retain(|_, share| Arc::strong_count(share) > 1);
            account.budgets.retain(|_, budget| Arc::strong_count(budget) > 1 || !budget.is_full(now));
            account.connections > 0 || !account.shares.is_empty() || !account.budgets.is_empty()
        });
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
        return Err(Why::ServerFullOfAddresses { most: MOST_ADDRESSES }.into());
    }
    Ok(accounts.entry(address).or_default())
}

#[cfg(test)]
mod tests {
    use std::net::IpAddr;

    use clap::{Args, Command, FromArgMatches};

    use super::*;

    const VISITOR: Rights = Rights { operator: false, member: false, keeper: false };
    const KEEPER: Rights = Rights { keeper: true, ..VISITOR };

    fn limiter() -> Limiter {
        let defaults = ServerLimits::augment_args(Command::new("lifejar")).get_matches_from(["lifejar"]);
        Limiter::new(ServerLimits::from_arg_matches(&defaults).unwrap())
    }

    fn payer(limiter: &Limiter, last: u8, rights: Rights, purpose: Purpose) -> Payer {
        limiter.payer(IpAddr::from([192, 0, 2, last]).into(), rights, purpose).unwrap()
    }

    #[test]
    fn a_flood_of_requests_leaves_commands_key_holders_and_other_addresses_alone() {
        let limiter = limiter();
        (0..2).for_each(|_| payer(&limiter, 1, VISITOR, Purpose::Requests).bill(Duration::from_secs(3600)));
        limiter.tidy();
        let has_time = |last, rights, purpose| payer(&limiter, last, rights, purpose).check_time().is_ok();
        assert!(!has_time(1, VISITOR, Purpose::Requests));
        assert!(has_time(1, VISITOR, Purpose::HttpCommands) && has_time(1, VISITOR, Purpose::Frames));
        assert!(has_time(1, KEEPER, Purpose::Requests) && has_time(2, VISITOR, Purpose::Requests));
    }

    #[test]
    fn a_jars_key_which_anyone_can_get_brings_no_second_share() {
        let limiter = limiter();
        let _most_of_it = payer(&limiter, 1, VISITOR, Purpose::Frames).hold(190 << 20).unwrap();
        limiter.tidy();
        let has_room = |last, rights| payer(&limiter, last, rights, Purpose::Requests).hold(10 << 20).is_ok();
        assert!(!has_room(1, VISITOR) && !has_room(1, KEEPER));
        assert!(has_room(2, VISITOR) && has_room(1, Rights { member: true, ..VISITOR }));
    }
}
