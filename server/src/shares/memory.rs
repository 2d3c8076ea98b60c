//! Memory that is held for someone.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;

use bytes::Bytes;
use lifejar_protocol::Refusal;

use super::{Payer, Share, Standing};
use crate::why::Why;

const MOST_IN_ALL: u64 = 3 << 30;
const GUEST_SHARE: u64 = 192 << 20;
const MEMBER_SHARE: u64 = 1 << 30;

/// This much of each holding is not counted, so a full share never keeps anyone from drawing. The caps on connections
/// bound it.
const SLIGHT: u64 = 16 << 10;

const RETRY: Duration = Duration::from_secs(5);

static IN_ALL: AtomicU64 = AtomicU64::new(0);

pub fn held_in_all() -> u64 {
    IN_ALL.load(SeqCst)
}

/// Counts against a share until it is dropped.
pub struct Held {
    share: Arc<Share>,
    counted: u64,
}

impl Payer {
    pub fn hold_nothing(&self) -> Held {
        Held { share: self.share.clone(), counted: 0 }
    }

    pub fn hold(&self, bytes: u64) -> Result<Held, Refusal> {
        let mut held = self.hold_nothing();
        held.resize(bytes).map(|()| held)
    }
}

impl Held {
    pub fn resize(&mut self, bytes: u64) -> Result<(), Refusal> {
        self.set(bytes, self.most())
    }

    /// For what is in use and has grown by itself. It may go a quarter past the share, so that those who fill a share
    /// do not at once take from their neighbours what they already have.
    pub fn stretch(&mut self, bytes: u64) -> Result<(), Refusal> {
        self.set(bytes, self.most() / 4 * 5)
    }

    /// The same bytes, which keep this held for as long as any part of them lives.
    pub fn attach(self, bytes: impl AsRef<[u8]> + Send + 'static) -> Bytes {
        Bytes::from_owner(HeldBytes { bytes, _held: self })
    }

    fn most(&self) -> u64 {
        match self.share.standing {
            Standing::Guest => GUEST_SHARE,
            Standing::Member => MEMBER_SHARE,
            Standing::Unlimited => MOST_IN_ALL,
        }
    }

    fn set(&mut self, bytes: u64, most: u64) -> Result<(), Refusal> {
        let before = self.counted;
        let wanted = bytes.saturating_sub(SLIGHT);
        if wanted == before {
            return Ok(());
        }
        let (own, all) = self.count(wanted);
        // One thing of any size fits beside little else, so whatever is within the limits on size can be done.
        let refusal = if wanted < before {
            return Ok(());
        } else if own > most && own - wanted > most / 4 {
            Refusal::from(Why::ShareFull { bytes: self.most() }).with_retry_after(RETRY)
        } else if all > MOST_IN_ALL {
            Why::ServerMemoryFull { bytes: MOST_IN_ALL }.into()
        } else {
            return Ok(());
        };
        self.count(before);
        Err(refusal)
    }

    /// Returns what the share and the server then hold.
    fn count(&mut self, counted: u64) -> (u64, u64) {
        let change = counted.wrapping_sub(self.counted);
        self.counted = counted;
        let add = |total: &AtomicU64| total.fetch_add(change, SeqCst).wrapping_add(change);
        (add(&self.share.memory), add(&IN_ALL))
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.count(0);
    }
}

struct HeldBytes<B> {
    bytes: B,
    _held: Held,
}

impl<B: AsRef<[u8]>> AsRef<[u8]> for HeldBytes<B> {
    fn as_ref(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIB: u64 = 1 << 20;

    fn guest() -> Payer {
        Payer::without_budgets(Share::new(Standing::Guest))
    }

    #[test]
    fn a_full_share_refuses_its_own_payer_alone_and_only_what_is_large() {
        let hog = guest();
        let mut first = hog.hold(100 * MIB).unwrap();
        let second = hog.hold(92 * MIB).unwrap();
        assert!(hog.hold(MIB).is_err_and(|refusal| refusal.message.contains("192.0 MiB")));
        assert!(hog.hold(SLIGHT).is_ok() && guest().hold(100 * MIB).is_ok());
        assert!(first.resize(120 * MIB).is_err() && first.stretch(120 * MIB).is_ok());
        assert!(first.stretch(160 * MIB).is_err());

        let part = second.attach(vec![0; 9]).slice(3..);
        assert!(hog.hold(MIB).is_err());
        drop(part);
        assert!(hog.hold(70 * MIB).is_ok());
    }

    #[test]
    fn one_vast_thing_fits_beside_little_else() {
        let payer = guest();
        let _little = payer.hold(40 * MIB).unwrap();
        let _vast = payer.hold(300 * MIB).unwrap();
        assert!(payer.hold(MIB).is_err());
    }
}
