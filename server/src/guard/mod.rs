//! What makes the server safe to leave on the internet: keys, accounts, origins and caps.
//!
//! What a jar's policy allows is judged by the jar itself, in `jar::policy`.

mod address;
mod gate;
mod keyring;
mod keys;
mod limiter;
mod origin;
mod public_url;
mod rights;

use lifejar_engine::MAX_SIDE;

pub use self::address::{Address, Proxies};
pub use self::gate::{Connection, Gate};
pub use self::keyring::{ApiKey, Keyring};
pub use self::keys::{KeyHash, generate_key};
pub use self::limiter::{ConnectionPermit, Limiter, Purpose};
pub use self::origin::{Origin, Origins, is_this_machine};
pub use self::public_url::PublicUrl;
pub use self::rights::{Makers, Rights, wrong_key};

/// The limits that the operator sets.
#[derive(Clone, Copy, Debug, clap::Args)]
#[command(next_help_heading = "Limits")]
pub struct ServerLimits {
    /// Lift rate, budget and connection limits, for load tests and trusted networks; size limits and policy stay
    #[arg(long, env = "LIFEJAR_NO_RATE_LIMITS", value_parser = clap::builder::BoolishValueParser::new())]
    pub no_rate_limits: bool,

    /// Multiply everyone's budgets by this
    #[arg(long, env = "LIFEJAR_BUDGET", value_name = "FACTOR", default_value_t = 1.0, value_parser = factor)]
    pub budget: f64,

    /// Multiply the budgets of API key holders by this as well
    #[arg(long, env = "LIFEJAR_MEMBER_BUDGET", value_name = "FACTOR", default_value_t = 10.0, value_parser = factor)]
    pub member_budget: f64,

    /// Who may make or fork a jar
    #[arg(long, env = "LIFEJAR_NEW_JARS", value_name = "WHO", value_enum, default_value_t)]
    pub new_jars: Makers,

    /// Anyone may make a jar with as many cells as a square of this side
    #[arg(long, env = "LIFEJAR_GUEST_SIDE", value_name = "CELLS", default_value_t = 1024)]
    pub guest_side: u32,

    /// The same for API key holders
    #[arg(long, env = "LIFEJAR_MEMBER_SIDE", value_name = "CELLS", default_value_t = MAX_SIDE)]
    pub member_side: u32,

    /// The most jars that may exist
    #[arg(long, env = "LIFEJAR_MAX_JARS", value_name = "N", default_value_t = 5000)]
    pub max_jars: usize,

    /// The most cells in all jars together
    #[arg(long, env = "LIFEJAR_MAX_CELLS", value_name = "N", default_value_t = 1 << 32)]
    pub max_cells: u64,

    /// The most connections at once
    #[arg(long, env = "LIFEJAR_MAX_CONNECTIONS", value_name = "N", default_value_t = 20_000)]
    pub max_connections: usize,

    /// The most connections from one address or IPv6 /64
    #[arg(long, env = "LIFEJAR_MAX_CONNECTIONS_PER_ADDRESS", value_name = "N", default_value_t = 2000)]
    pub max_connections_per_address: usize,
}

impl ServerLimits {
    /// The most cells that someone may give one jar.
    pub fn most_cells(&self, rights: Rights) -> u64 {
        let side = match rights {
            Rights { operator: true, .. } => MAX_SIDE,
            Rights { member: true, .. } => self.member_side,
            _ => self.guest_side,
        };
        u64::from(side).pow(2)
    }

    /// The most area that a plane may have. A member's is also bound by what their share of memory holds in colour.
    pub fn most_plane_area(&self, member: bool) -> u64 {
        (16 * self.most_cells(Rights { member, ..Rights::default() })).min(1 << 29)
    }
}

fn factor(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|factor| (0.01..=1e6).contains(factor)).ok_or("expected a number from 0.01 to 1000000")
}
