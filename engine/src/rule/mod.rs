//! Life-like rules: which neighbour counts give birth, and which let a cell survive.

mod spelling;

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// A Life-like rule such as `B3/S23`.
///
/// It parses from any usual spelling: `B3/S23`, `b3s23`, `S23/B3`, `23/3` (survival first) or a name such as `HighLife`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule {
    birth: u16,
    survival: u16,
}

/// Why a rule was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RuleError {
    /// Empty space would come alive.
    #[error("rules with B0 are not supported")]
    BirthOnZero,
    /// A cell has only eight neighbours.
    #[error("a neighbour count must be from 0 to 8")]
    NeighbourCount,
    /// The arrangement of the neighbours matters, as in `B2-a/S12`.
    #[error("non-totalistic rules (isotropic or MAP) are not supported")]
    NonTotalistic,
    /// Cells fade through further states, as in `345/2/4`.
    #[error("Generations rules are not supported: cells have only two states here")]
    Generations,
    /// Cells have further states, as in `LifeHistory`.
    #[error("multistate rules are not supported: cells have only two states here")]
    Multistate,
    /// The neighbours are not the eight adjacent cells. Holds the name of the family.
    #[error("{0} rules are not supported: the neighbourhood must be the eight adjacent cells")]
    Neighbourhood(&'static str),
    /// A bounded grid follows the rule, as in `B3/S23:T30,20`.
    #[error("a grid's size and topology cannot be part of the rule here: give width, height and edge separately")]
    GridSuffix,
    /// Not a rule that is known here.
    #[error(
        "unknown rule: expected one such as B3/S23, 23/3 or HighLife; multistate and table rules are not supported"
    )]
    Malformed,
}

impl RuleError {
    /// Every word that [`cause`](Self::cause) gives. Later releases add more.
    pub const CAUSES: &[&str] =
        &["rule_b0", "rule_count", "rule_family", "rule_multistate", "rule_grid", "rule_unknown"];

    /// A word for the cause that never changes, such as `rule_b0`.
    pub fn cause(&self) -> &'static str {
        match self {
            RuleError::BirthOnZero => "rule_b0",
            RuleError::NeighbourCount => "rule_count",
            RuleError::NonTotalistic | RuleError::Generations | RuleError::Neighbourhood(_) => "rule_family",
            RuleError::Multistate => "rule_multistate",
            RuleError::GridSuffix => "rule_grid",
            RuleError::Malformed => "rule_unknown",
        }
    }

    /// The numbers and texts that the message has in it, by name.
    pub fn values(&self) -> Map<String, Value> {
        let family = match self {
            RuleError::NonTotalistic => "non-totalistic",
            RuleError::Generations => "Generations",
            RuleError::Neighbourhood(family) => family,
            _ => return Map::new(),
        };
        Map::from_iter([("family".to_owned(), family.into())])
    }
}

impl Rule {
    /// Conway's Life, `B3/S23`.
    pub const LIFE: Rule = Rule { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Makes a rule from two masks in which bit `n` stands for `n` live neighbours.
    pub const fn new(birth: u16, survival: u16) -> Result<Rule, RuleError> {
        if (birth | survival) >> 9 != 0 {
            Err(RuleError::NeighbourCount)
        } else if birth & 1 != 0 {
            Err(RuleError::BirthOnZero)
        } else {
            Ok(Rule { birth, survival })
        }
    }

    /// Bit `n` is set if a dead cell with `n` live neighbours is born.
    pub const fn birth(self) -> u16 {
        self.birth
    }

    /// Bit `n` is set if a live cell with `n` live neighbours survives.
    pub const fn survival(self) -> u16 {
        self.survival
    }
}

impl Default for Rule {
    fn default() -> Self {
        Rule::LIFE
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits =
            |mask: u16| ('0'..='8').zip(0..).filter(|(_, n)| mask >> n & 1 == 1).map(|(c, _)| c).collect::<String>();
        write!(f, "B{}/S{}", digits(self.birth), digits(self.survival))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        spelling::parse(text)
    }
}

impl TryFrom<String> for Rule {
    type Error = RuleError;

    fn try_from(text: String) -> Result<Self, RuleError> {
        text.parse()
    }
}

impl From<Rule> for String {
    fn from(rule: Rule) -> String {
        rule.to_string()
    }
}
