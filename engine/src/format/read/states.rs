//! What the states of a file's cells mean in its rule.

use super::lines::after_word;
use crate::format::{ReadError, Universe, cause};

/// In a History or Super rule, a cell that never changes and kills those around it.
const BOUNDARY: u64 = 6;

/// What ends the name of a rule whose further states only mark cells, and how many states it has.
const MARKED: [(&str, u64); 2] = [("History", 7), ("Super", 26)];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum States {
    #[default]
    Two,
    /// With their number.
    Generations(u64),
    /// Odd states are alive and even ones dead, as in `LifeHistory`.
    Marked { family: &'static str, count: u64 },
}

impl States {
    /// Reads a rule and grid as a file gives them. A History or Super rule becomes its base rule.
    pub fn with_universe(text: &str) -> Result<(States, Universe), ReadError> {
        let (rule, grid) = text.split_once(':').unwrap_or((text, ""));
        let marked = MARKED.into_iter().find_map(|(family, count)| {
            let (base, end) = rule.split_at_checked(rule.trim_end().len().checked_sub(family.len())?)?;
            after_word(end, family).map(|_| (base, States::Marked { family, count }))
        });
        let Some((base, states)) = marked else {
            let universe: Universe = text.parse()?;
            let count = universe.rule.states();
            return Ok((if count == 2 { States::Two } else { States::Generations(count.into()) }, universe));
        };
        match format!("{base}:{grid}").parse::<Universe>()? {
            universe if universe.rule.states() == 2 => Ok((states, universe)),
            _ => text.parse().map(|universe| (states, universe)),
        }
    }

    /// What a cell in this state of the file is here: 0 for dead, 1 for alive, and more for dying.
    pub fn meaning(self, state: u64) -> Result<u8, ReadError> {
        match self {
            _ if state < 2 => Ok(state as u8),
            States::Two => Err(ReadError::new(cause::STATE).quoting(&state.to_string())),
            States::Generations(count) | States::Marked { count, .. } if state >= count => {
                Err(ReadError::new(cause::STATE_PAST_RULE).with("state", state).with("states", count))
            }
            States::Generations(_) => Ok(state as u8),
            States::Marked { .. } if state == BOUNDARY => Err(ReadError::new(cause::STATE_BOUNDARY)),
            States::Marked { .. } => Ok(state as u8 % 2),
        }
    }
}

/// The state that a capital from `A` to `X` stands for, on a page of 24 states that a small letter before it names.
pub(super) fn lettered(page: u8, capital: u8) -> u64 {
    24 * u64::from(page) + u64::from(capital - b'A') + 1
}
