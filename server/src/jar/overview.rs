//! A coarse picture of a whole jar.

use base64::prelude::{BASE64_STANDARD, Engine};
use lifejar_protocol::Moment;
use serde::{Serialize, Serializer};
use utoipa::ToSchema;

use super::Jar;

/// How crowded each part of a jar is.
#[derive(Clone, Serialize, ToSchema)]
pub struct Overview {
    #[serde(flatten)]
    pub moment: Moment,
    width: u32,
    height: u32,
    /// The side of a block, in cells.
    scale: u32,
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

impl Overview {
    /// With at most `size` blocks along each side.
    pub fn of(jar: &mut Jar, size: u32) -> Overview {
        let shape = jar.shape();
        let scale = shape.width.max(shape.height).div_ceil(size).next_power_of_two();
        let shade = |alive: u32| (alive * 255).div_ceil(scale * scale) as u8;
        let shades: Vec<u8> = jar.world.density(scale).into_iter().map(shade).collect();
        let has_colours = jar.tally()[1..].iter().any(|&cells| cells > 0);
        let colours =
            has_colours.then(|| jar.world.commonest_colours(scale).into_iter().map(u8::from).collect::<Vec<_>>());
        Overview {
            moment: jar.moment(),
            width: shape.width,
            height: shape.height,
            scale,
            columns: shape.width.div_ceil(scale),
            rows: shape.height.div_ceil(scale),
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
