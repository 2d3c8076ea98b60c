//! A coarse picture of a jar.

use base64::prelude::{BASE64_STANDARD, Engine};
use lifejar_engine::Rect;
use lifejar_protocol::Moment;
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::Jar;

/// How crowded each part of a jar is.
#[derive(Clone, Serialize, ToSchema)]
pub struct Overview {
    #[serde(flatten)]
    pub moment: Moment,
    /// The part that is shown. Unless a view was asked for, that is the whole jar, or all the life of a plane.
    #[serde(flatten)]
    pub region: Rect,
    /// The smallest rectangle that holds every live cell of the jar.
    live_box: Option<Rect>,
    /// The side of a block, in cells.
    pub scale: u32,
    pub columns: u32,
    pub rows: u32,
    /// Base64 of a byte for each block, row by row: 0 is empty, 255 is full, and any live cell makes at least 1.
    #[serde(serialize_with = "base64")]
    #[schema(value_type = String)]
    pub density: Vec<u8>,
    /// Where any cell has a colour: the same of each block's commonest colour, or 0 if all its cells are wild.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "base64_if_any")]
    #[schema(value_type = Option<String>)]
    pub colours: Option<Vec<u8>>,
}

/// Which overview is wanted.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct OverviewQuery {
    /// The most blocks along each side.
    pub size: u32,
    pub view: Option<Rect>,
}

/// The least that is shown of a plane, so that a lone glider is not drawn as a monument.
const LEAST_SIDE: u32 = 128;

impl Overview {
    pub fn of(jar: &mut Jar, OverviewQuery { size, view }: OverviewQuery) -> Overview {
        let whole = jar.shape().rect();
        let live_box = jar.world.live_box();
        let wanted = match view.and_then(|view| view.intersection(whole)) {
            Some(view) => view,
            None if jar.shape().is_plane() => live_box.unwrap_or(whole.centre(LEAST_SIDE, LEAST_SIDE)),
            None => whole,
        };
        let mut scale = wanted.width.max(wanted.height).div_ceil(size).next_power_of_two();
        let region = loop {
            // Blocks lie on a fixed grid, so that they do not shimmer as the view moves.
            let region = widened(wanted, scale.max(LEAST_SIDE), whole);
            if region.width.max(region.height).div_ceil(scale) <= size {
                break region;
            }
            scale *= 2;
        };
        let shade = |alive: u32| (u64::from(alive) * 255).div_ceil(u64::from(scale).pow(2)) as u8;
        let shades: Vec<u8> = jar.world.density_in(region, scale).into_iter().map(shade).collect();
        let has_colours = jar.tally()[1..].iter().any(|&cells| cells > 0);
        let colours = has_colours
            .then(|| jar.world.commonest_colours(region, scale).into_iter().map(u8::from).collect::<Vec<_>>());
        Overview {
            moment: jar.moment(),
            region,
            live_box,
            scale,
            columns: region.width.div_ceil(scale),
            rows: region.height.div_ceil(scale),
            density: shades,
            colours,
        }
    }
}

fn base64<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn base64_if_any<S: Serializer>(bytes: &Option<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
    base64(bytes.as_deref().unwrap_or_default(), serializer)
}

/// With its sides on multiples of `unit`, or on those of `whole`.
fn widened(rect: Rect, unit: u32, whole: Rect) -> Rect {
    let (x, y) = (rect.x / unit * unit, rect.y / unit * unit);
    let right = (rect.x + rect.width).next_multiple_of(unit).min(whole.width);
    let bottom = (rect.y + rect.height).next_multiple_of(unit).min(whole.height);
    Rect::new(x, y, right - x, bottom - y)
}
