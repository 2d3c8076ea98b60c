//! Places for commands that wait for a generation.
//!
//! Such a command takes no turn of a pool, which it would keep from its address's other connections for up to a minute.

use std::time::Duration;

use lifejar_protocol::Refusal;
use tokio::sync::OwnedSemaphorePermit;

use super::{Payer, Standing};
use crate::why::Why;

pub(super) const PLACES: u32 = 1024;

/// A heavy command takes this many places, since all of them may fall due at once.
const HEAVY: u32 = 128;

impl Payer {
    /// The place is kept until what this returns is dropped.
    pub fn take_waiting_place(&self, is_light: bool) -> Result<Option<OwnedSemaphorePermit>, Refusal> {
        if self.share.standing == Standing::Unlimited {
            return Ok(None);
        }
        let why = Why::TooManyWaiting { light: PLACES, heavy: PLACES / HEAVY };
        let place = self.share.waiting_places.clone().try_acquire_many_owned(if is_light { 1 } else { HEAVY });
        place.map(Some).map_err(|_| Refusal::from(why).with_retry_after(Duration::from_secs(1)))
    }
}
