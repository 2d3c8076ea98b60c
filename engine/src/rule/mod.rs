//! Rules: in which 3×3 blocks the middle cell lives on, and how long it takes to die.

mod canonical;
mod error;
mod letters;
mod map;
mod names;
mod neighbourhood;
mod spelling;
mod table;

use std::str::FromStr;

use serde::{Deserialize, Serialize};

pub use error::RuleError;
pub(crate) use neighbourhood::{Neighbourhood, Symmetry};
pub(crate) use table::{Block, CENTRE, Table, cell_at};

/// How each generation follows from the last.
///
/// | Family | Spellings |
/// |---|---|
/// | Life-like | `B3/S23`, `b3s23`, `S23/B3`, `23/3` (survival first) |
/// | Isotropic non-totalistic | `B2-a/S12` |
/// | Hexagonal, von Neumann | `B2/S34H`, `B2/S013V` |
/// | Any table | `MAP` and the table in base64 |
/// | Generations, over any of those | `345/2/4`, `B2/S345/C4` |
///
/// It also parses from a name such as `HighLife`. Rules that do the same are equal, however they were spelled.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rule {
    table: Table,
    states: u16,
    // The rest follows from the table.
    form: Form,
    neighbourhood: Neighbourhood,
    birth: u16,
    survival: u16,
}

/// The first of these that describes a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    /// Only the number of live neighbours matters.
    Totalistic,
    /// Their arrangement matters too, but not which way round it lies.
    Isotropic,
    Map,
}

impl Rule {
    /// Conway's Life, `B3/S23`.
    pub const LIFE: Rule = Rule::life_like(1 << 3, 1 << 2 | 1 << 3);

    /// Makes a Life-like rule from two masks in which bit `n` stands for `n` live neighbours.
    pub const fn new(birth: u16, survival: u16) -> Result<Rule, RuleError> {
        if (birth | survival) >> 9 != 0 {
            Err(RuleError::NeighbourCount)
        } else if birth & 1 != 0 {
            Err(RuleError::BirthOnZero)
        } else {
            Ok(Rule::life_like(birth, survival))
        }
    }

    const fn life_like(birth: u16, survival: u16) -> Rule {
        let neighbourhood = Neighbourhood::Moore;
        let table = Table::totalistic(birth, survival, neighbourhood.cells());
        Rule { table, states: 2, form: Form::Totalistic, neighbourhood, birth, survival }
    }

    /// Makes any rule from its [`table`](Self::table) and its number of [`states`](Self::states).
    pub fn from_table(table: &[u8; 64], states: u16) -> Result<Rule, RuleError> {
        Rule::of_table(map::from_bytes(table, Neighbourhood::Moore), states.into())
    }

    fn of_table(table: Table, states: u32) -> Result<Rule, RuleError> {
        if table.contains(0) {
            return Err(RuleError::BirthOnZero);
        }
        let states = u16::try_from(states).ok().filter(|states| (2..=256).contains(states)).ok_or(RuleError::States)?;
        let rule = |form, neighbourhood: Neighbourhood| {
            let [birth, survival] = [0, CENTRE].map(|centre| whole_counts(&table, centre, neighbourhood));
            Rule { table, states, form, neighbourhood, birth, survival }
        };
        let (moore, smallest) = (Neighbourhood::Moore, Neighbourhood::of(&table));
        let counts_suffice =
            |rule: &Rule| Table::totalistic(rule.birth, rule.survival, rule.neighbourhood.cells()) == table;
        let totalistic = [moore, smallest].into_iter().map(|cells| rule(Form::Totalistic, cells)).find(counts_suffice);
        Ok(match totalistic {
            Some(rule) => rule,
            None if moore.symmetries().all(|symmetry| symmetry.preserves(&table, moore)) => {
                rule(Form::Isotropic, moore)
            }
            None => rule(Form::Map, smallest),
        })
    }

    /// Bit `n` is set if a dead cell with `n` live neighbours is born, however they lie.
    ///
    /// In a hexagonal or von Neumann rule it counts those six or four. With [`survival`](Self::survival), it is the
    /// whole rule only if that [is Life-like](Self::is_life_like).
    pub const fn birth(self) -> u16 {
        self.birth
    }

    /// Bit `n` is set if a live cell with `n` live neighbours survives, however they lie.
    pub const fn survival(self) -> u16 {
        self.survival
    }

    /// Whether it has two states and only counts the eight neighbours, as every rule from [`Rule::new`] does.
    pub fn is_life_like(self) -> bool {
        self.states == 2 && self.counts_all_eight()
    }

    /// From 2 to 256. State 0 is dead and 1 alive. A cell that does not survive passes through each further one, as
    /// a [dying](crate::Dying) cell, before it is dead.
    pub const fn states(self) -> u16 {
        self.states
    }

    /// Which cells live in the next generation, unless they are dying, in the order of a `MAP` rule.
    ///
    /// Read a 3×3 block as a binary number `n`, row by row, with the north-west cell highest and 1 for alive. Its
    /// middle cell lives if bit `7 - n % 8` of byte `n / 8` is set.
    pub fn table(self) -> [u8; 64] {
        let bytes = map::to_bytes(&self.table, Neighbourhood::Moore);
        std::array::from_fn(|byte| bytes[byte])
    }

    /// How many binary digits the age of its oldest dying cell has: 0 with two states, and at most 8.
    pub const fn age_digits(self) -> usize {
        (u16::BITS - (self.states - 2).leading_zeros()) as usize
    }

    pub(crate) fn counts_all_eight(&self) -> bool {
        (self.form, self.neighbourhood) == (Form::Totalistic, Neighbourhood::Moore)
    }

    /// Whether the middle cell of a block is alive in the next generation.
    pub(crate) fn lives(&self, block: Block) -> bool {
        self.table.contains(block)
    }

    pub(crate) fn living_blocks(&self) -> Table {
        self.table
    }

    pub(crate) fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// The turns and flips after which every pattern evolves as it did.
    pub(crate) fn symmetries(&self) -> Vec<Symmetry> {
        let holds = |symmetry: &Symmetry| self.form != Form::Map || symmetry.preserves(&self.table, self.neighbourhood);
        self.neighbourhood.symmetries().filter(holds).collect()
    }
}

/// The mask of the counts at which a middle cell lives in every arrangement.
fn whole_counts(table: &Table, centre: Block, neighbourhood: Neighbourhood) -> u16 {
    let cells = neighbourhood.cells();
    let dying = table::blocks().filter(|&block| block & CENTRE == centre && !table.contains(block));
    dying.fold((2 << cells.count_ones()) - 1, |counts, block| counts & !(1 << (block & cells).count_ones()))
}

impl Default for Rule {
    fn default() -> Self {
        Rule::LIFE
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
