//! What the sender of an order may not have meant.

use lifejar_engine::Shape;
use lifejar_engine::format::Warning;
use lifejar_protocol::Cause;

use super::{Jar, LoadOrder, Order};
use crate::why::{colours_lost, other_rule};

impl Jar {
    /// Each as a sentence and as a cause. Asked before the order is obeyed.
    pub(super) fn warnings(&self, order: &Order) -> Vec<(String, Cause)> {
        let (pattern, rule) = match order {
            Order::Stamp { pattern_file, .. } => (&pattern_file.pattern, None),
            Order::Load(load) => (&load.pattern_file.pattern, load.rule),
            Order::Patch(patch) if let Some(file) = &patch.pattern_file => (&file.pattern, None),
            Order::Jump { landing: Some(landing), .. } if let Ok(landing) = &**landing => {
                return landing.has_lost_colours.then(colours_lost).into_iter().collect();
            }
            _ => return Vec::new(),
        };
        let rule = rule.unwrap_or(self.shape().rule);
        let mismatch = pattern.rule().filter(|&named| named != rule).map(|named| other_rule(named, rule));
        let placing = if let Order::Load(load) = order { placement_warning(self.shape(), load) } else { None };
        let of_the_file = pattern.detailed_warnings().iter().chain(&placing);
        mismatch.into_iter().chain(of_the_file.map(|warning| (warning.to_string(), warning.into()))).collect()
    }
}

/// Says so if a file's own position is not where it is loaded.
fn placement_warning(old: Shape, order: &LoadOrder) -> Option<Warning> {
    let pattern = &order.pattern_file.pattern;
    let live = pattern.live_box().filter(|_| !old.is_plane())?;
    // A jar that is too small either grows to this, or refuses the pattern.
    let width = order.width.unwrap_or(old.width).max(live.width);
    let height = order.height.unwrap_or(old.height).max(live.height);
    pattern.check_position(width, height, order.at, order.adopt).ok()?
}
