//! Looking into a jar without holding it up: its past, its census and its overview.

use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use lifejar_engine::analysis::{self, Census, Effort};
use lifejar_protocol::{ErrorCode, Moment, Refusal};
use serde::Serialize;
use utoipa::ToSchema;

use super::Room;
use super::memo::Memo;
use crate::guard::DeferredCharge;
use crate::jar::Jar;
use crate::workers::{ANALYSIS, FILES};

#[derive(Default)]
pub(super) struct Readings {
    census: Memo<(), (Moment, Census)>,
    overview: Memo<u32, Overview>,
}

/// How crowded each part of a jar is.
#[derive(Clone, Serialize, ToSchema)]
pub struct Overview {
    seq: u64,
    generation: u64,
    width: u32,
    height: u32,
    /// The side of a block, in cells.
    scale: u32,
    columns: u32,
    rows: u32,
    /// Base64 of a byte for each block, row by row: 0 is empty, 255 is full, and any live cell makes at least 1.
    density: String,
}

impl Overview {
    /// With at most `size` blocks along each side.
    pub fn of(jar: &mut Jar, size: u32) -> Overview {
        let Moment { seq, generation } = jar.moment();
        let shape = jar.shape();
        let scale = shape.width.max(shape.height).div_ceil(size).next_power_of_two();
        let shades: Vec<u8> =
            jar.density(scale).iter().map(|alive| (alive * 255).div_ceil(scale * scale) as u8).collect();
        let width = shape.width;
        let height = shape.height;
        let density = BASE64_STANDARD.encode(shades);
        Overview {
            seq,
            generation,
            width,
            height,
            scale,
            columns: width.div_ceil(scale),
            rows: height.div_ceil(scale),
            density,
        }
    }
}

impl Room {
    /// A copy of the jar, now or at a moment of its past.
    pub async fn jar_at(&self, moment: Option<Moment>) -> Result<Jar, Refusal> {
        let _turn = FILES.turn().await?;
        let Some(moment) = moment else { return self.peek(|jar| jar.clone()).await };
        let now = self.summary();
        let mut found = self.journal.jar_at(moment, now.moment).await?;
        if found.is_none() && moment <= now.moment && moment.seq >= now.saved_seq && now.saved_seq < now.moment.seq {
            // It was in a frame, but the commands about it were still on their way to the store.
            if !self.until(Duration::from_secs(2), |later| later.saved_seq >= now.moment.seq).await {
                return Err(Refusal::new(ErrorCode::Unavailable, "that moment has not been saved yet"));
            }
            found = self.journal.jar_at(moment, now.moment).await?;
        }
        found.ok_or_else(|| {
            let Moment { seq, generation } = moment;
            let message =
                format!("the jar never reached seq {seq}, generation {generation}, or no longer remembers it");
            Refusal::new(ErrorCode::NotFound, message)
        })
    }

    /// Of those who share a census, the one who sets it off pays for it.
    pub async fn census(&self, charge: DeferredCharge) -> Result<Arc<(Moment, Census)>, Refusal> {
        let take = async {
            let turn = ANALYSIS.turn().await?;
            let jar = self.peek(|jar| jar.clone()).await?;
            let effort = CancelOnDrop(Effort::default());
            let moment = jar.moment();
            let shared = effort.0.clone();
            Ok((moment, (moment, turn.run(move || charge.run(|| analysis::census(jar.world(), &shared))).await?)))
        };
        self.readings.census.get((), self.summary().moment, take).await
    }

    pub async fn overview(&self, size: u32, charge: DeferredCharge) -> Result<Arc<Overview>, Refusal> {
        let take = self.peek(move |jar| (jar.moment(), charge.run(|| Overview::of(jar, size))));
        self.readings.overview.get(size, self.summary().moment, take).await
    }
}

/// Stops an analysis when whoever asked for it has gone.
pub struct CancelOnDrop(pub Effort);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}
