//! Request and response bodies, within bounds of size, time and total memory.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use bytes::Bytes;
use futures_util::StreamExt;
use lifejar_protocol::{ErrorCode, Refusal};
use serde::de::DeserializeOwned;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, SemaphorePermit};
use tokio::time::{Instant, timeout_at};

use super::error::bad_request;

/// Kibibytes of large bodies that may be in memory at once. Uploads cannot crowd out downloads.
static INCOMING: Semaphore = Semaphore::const_new(512 << 10);
static OUTGOING: Semaphore = Semaphore::const_new(512 << 10);

/// A body up to this long needs no room, so large ones cannot crowd out commands.
const SMALL: usize = 16 << 10;

/// A body must come at [`SLOWEST`] bytes a second, and may fall this far behind that.
const GRACE: Duration = Duration::from_secs(10);
const SLOWEST: f64 = 8192.0;

/// Bytes that take up room for as long as they live.
#[derive(Default)]
struct Counted {
    bytes: Vec<u8>,
    room: Option<SemaphorePermit<'static>>,
    share: Option<OwnedSemaphorePermit>,
}

impl Counted {
    fn count(&mut self, room: &'static Semaphore, share: Option<&Arc<Semaphore>>) -> Result<(), Refusal> {
        let held = self.room.as_ref().map_or(0, SemaphorePermit::num_permits);
        let more = (self.bytes.len().saturating_sub(SMALL).div_ceil(1 << 10) - held).try_into().unwrap_or(u32::MAX);
        if let Some(share) = share {
            let greedy =
                Refusal::new(ErrorCode::RateLimited, "this address is sending other large files; try again soon");
            let mut permit = share.clone().try_acquire_many_owned(more).map_err(|_| greedy.with_retry_after(GRACE))?;
            self.share.take().into_iter().for_each(|earlier| permit.merge(earlier));
            self.share = Some(permit);
        }
        let full =
            |_| Refusal::new(ErrorCode::Unavailable, "the server is busy with other large files; try again soon");
        let mut permit = room.try_acquire_many(more).map_err(full)?;
        self.room.take().into_iter().for_each(|earlier| permit.merge(earlier));
        self.room = Some(permit);
        Ok(())
    }
}

impl AsRef<[u8]> for Counted {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// `share` is the part of the room that the sender's address may fill.
pub async fn read(body: Body, most: u64, share: Option<Arc<Semaphore>>) -> Result<Bytes, Refusal> {
    let check = |length: u64| match length <= most {
        true => Ok(()),
        false => Err(Refusal::new(ErrorCode::TooLarge, format!("the body may be up to {}", bytesize::ByteSize(most)))),
    };
    check(body.size_hint().lower())?;
    let mut deadline = Instant::now() + GRACE;
    let mut chunks = body.into_data_stream();
    let mut whole = Counted::default();
    loop {
        let next = timeout_at(deadline, chunks.next()).await.map_err(|_| bad_request("the body came too slowly"))?;
        let Some(chunk) = next.transpose().map_err(bad_request)? else { return Ok(Bytes::from_owner(whole)) };
        check((whole.bytes.len() + chunk.len()) as u64)?;
        whole.bytes.extend_from_slice(&chunk);
        whole.count(&INCOMING, share.as_ref())?;
        // A fast start earns no right to stall later.
        deadline = (deadline + Duration::from_secs_f64(chunk.len() as f64 / SLOWEST)).min(Instant::now() + GRACE);
    }
}

/// The text of a body, without the byte order mark that some editors and shells put in front.
pub fn text(bytes: &[u8]) -> Result<&str, Refusal> {
    Ok(str::from_utf8(bytes).map_err(bad_request)?.trim_start_matches('\u{feff}'))
}

pub async fn json<T: DeserializeOwned>(body: Body) -> Result<T, Refusal> {
    let bytes = read(body, SMALL as u64, None).await?;
    // Serde would also take an array, as the fields in order.
    match text(&bytes)?.trim_ascii_start() {
        object if object.starts_with('{') => serde_json::from_str(object).map_err(bad_request),
        _ => Err(bad_request("expected a JSON object")),
    }
}

/// An answer that a slow reader may keep in memory for a while.
pub fn lend(bytes: Vec<u8>) -> Result<Bytes, Refusal> {
    let mut counted = Counted { bytes, ..Counted::default() };
    counted.count(&OUTGOING, None).map(|()| Bytes::from_owner(counted))
}
