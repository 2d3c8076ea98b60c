//! The one spelling in which a rule is printed: Golly's.

use std::fmt;

use super::table::{Block, CENTRE};
use super::{Form, Rule, letters, map};

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let states = self.states;
        let (birth, survival, suffix) = match self.form {
            Form::Totalistic => (digits(self.birth), digits(self.survival), self.neighbourhood.suffix()),
            Form::Isotropic => (self.lettered(0, self.birth), self.lettered(CENTRE, self.survival), ""),
            Form::Map if states == 2 => return write!(f, "MAP{}", map::spell(&self.table, self.neighbourhood)),
            Form::Map => return write!(f, "MAP{}/{states}", map::spell(&self.table, self.neighbourhood)),
        };
        if states == 2 {
            write!(f, "B{birth}/S{survival}{suffix}")
        } else {
            write!(f, "{survival}/{birth}/{states}{suffix}")
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

fn digits(counts: u16) -> String {
    (0..=8).filter(|count| counts >> count & 1 == 1).map(|count| count.to_string()).collect()
}

impl Rule {
    /// The part for a middle cell that is dead or alive. `whole` are the counts that need no letters.
    fn lettered(&self, centre: Block, whole: u16) -> String {
        let spell_count = |count: u32| {
            let letters_where = |lives: bool| -> String {
                let chosen = letters::arrangements(count).filter(|(_, block)| self.lives(block | centre) == lives);
                chosen.map(|(letter, _)| letter).collect()
            };
            match (letters_where(true), letters_where(false)) {
                _ if whole >> count & 1 == 1 => count.to_string(),
                (with, _) if with.is_empty() => with,
                (with, without) if without.len() + 1 < with.len() => format!("{count}-{without}"),
                (with, _) => format!("{count}{with}"),
            }
        };
        (0..=8).map(spell_count).collect()
    }
}
