//! Speeds and directions in words.

use super::period::gcd;

/// How fast something travels, and where to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Velocity {
    /// As a fraction of c, one cell a generation: `c/4`, `2c/7`, or `(2,1)c/6` for an oblique course.
    pub speed: String,
    /// The nearest of sixteen compass points, north being up: `west`, `south-east`, `north-north-west`.
    pub direction: String,
}

impl Velocity {
    /// The velocity of a shift by `dx`, `dy` every `period` generations. `None` for what stays in place.
    pub fn new(period: u64, dx: i64, dy: i64) -> Option<Velocity> {
        let (across, down) = (dx.unsigned_abs(), dy.unsigned_abs());
        if across.max(down) == 0 {
            return None;
        }
        let common = gcd(period, gcd(across, down));
        let (long, short) = (across.max(down) / common, across.min(down) / common);
        let cells = match long {
            _ if short != 0 && short != long => format!("({long},{short})"),
            1 => String::new(),
            _ => long.to_string(),
        };
        let speed = if period == common { format!("{cells}c") } else { format!("{cells}c/{}", period / common) };
        let vertical = if dy < 0 { "north" } else { "south" };
        let horizontal = if dx < 0 { "west" } else { "east" };
        let main = if across > down { horizontal } else { vertical };
        let direction = match short {
            0 => main.to_owned(),
            _ if short == long => format!("{vertical}-{horizontal}"),
            _ => format!("{main}-{vertical}-{horizontal}"),
        };
        Some(Velocity { speed, direction })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn velocities_are_written_as_the_literature_writes_them() {
        let text = |period, dx, dy| Velocity::new(period, dx, dy).map(|v| format!("{} {}", v.speed, v.direction));
        assert_eq!(text(4, 1, -1).unwrap(), "c/4 north-east");
        assert_eq!(text(4, -2, 0).unwrap(), "c/2 west");
        assert_eq!(text(7, 0, 2).unwrap(), "2c/7 south");
        assert_eq!(text(6, -1, -2).unwrap(), "(2,1)c/6 north-north-west");
        assert_eq!(text(1, 1, 0).unwrap(), "c east");
        assert_eq!(text(2, 0, 0), None);
    }
}
