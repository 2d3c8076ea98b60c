//! Why a rule was refused.

use serde_json::{Map, Value};

/// Why a rule was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// Empty space would come alive.
    #[error("rules with B0 are not supported")]
    BirthOnZero,
    /// A cell has only eight neighbours, or six or four.
    #[error("a neighbour count must be from 0 to 8, or to 6 in a hexagonal rule and to 4 in a von Neumann one")]
    NeighbourCount,
    /// No longer given: such rules run.
    #[error("non-totalistic rules (isotropic or MAP) are not supported")]
    NonTotalistic,
    /// No longer given: such rules run.
    #[error("Generations rules are not supported")]
    Generations,
    /// Cells have further states, as in `WireWorld`.
    #[error("rule tables and multistate rules other than Generations are not supported")]
    Multistate,
    /// A family with neighbourhoods of its own, such as Larger than Life. Holds its name.
    #[error("{0} rules are not supported")]
    Neighbourhood(&'static str),
    /// A bounded grid follows the rule, as in `B3/S23:T30,20`.
    #[error("a grid's size and topology cannot be part of the rule here: give width, height and edge separately")]
    GridSuffix,
    /// Not a rule that is known here.
    #[error("unknown rule: expected one such as B3/S23, B2-a/S12, 345/2/4 or HighLife; rule tables are not supported")]
    Malformed,
    /// A letter follows a count that has no such arrangement, as in `B1a/S23`.
    #[error("{count}{letter} is no arrangement of neighbours: that count has no such letter")]
    Letter {
        /// The number of live neighbours.
        count: u32,
        /// The letter after it.
        letter: char,
    },
    /// A Generations rule has too few or too many states.
    #[error("a Generations rule has from 2 to 256 states")]
    States,
    /// What follows `MAP` is no table.
    #[error("MAP must be followed by 86, 22 or 6 characters of base64")]
    Map,
}

impl RuleError {
    /// Every word that [`cause`](Self::cause) gives. Later releases add more.
    pub const CAUSES: &[&str] = &[
        "rule_b0",
        "rule_count",
        "rule_family",
        "rule_multistate",
        "rule_grid",
        "rule_unknown",
        "rule_letter",
        "rule_states",
        "rule_map",
    ];

    /// A word for the cause that never changes, such as `rule_b0`.
    pub fn cause(&self) -> &'static str {
        match self {
            RuleError::BirthOnZero => "rule_b0",
            RuleError::NeighbourCount => "rule_count",
            RuleError::NonTotalistic | RuleError::Generations | RuleError::Neighbourhood(_) => "rule_family",
            RuleError::Multistate => "rule_multistate",
            RuleError::GridSuffix => "rule_grid",
            RuleError::Malformed => "rule_unknown",
            RuleError::Letter { .. } => "rule_letter",
            RuleError::States => "rule_states",
            RuleError::Map => "rule_map",
        }
    }

    /// The numbers and texts that the message has in it, by name.
    pub fn values(&self) -> Map<String, Value> {
        let family = |name: &str| Map::from_iter([("family".to_owned(), name.into())]);
        match *self {
            RuleError::NonTotalistic => family("non-totalistic"),
            RuleError::Generations => family("Generations"),
            RuleError::Neighbourhood(name) => family(name),
            RuleError::Letter { count, letter } => {
                Map::from_iter([("count".to_owned(), count.into()), ("letter".to_owned(), letter.to_string().into())])
            }
            _ => Map::new(),
        }
    }
}
