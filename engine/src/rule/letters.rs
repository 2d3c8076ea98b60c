//! Alan Hensel's letters for the arrangements of a cell's live neighbours, as in `B2-a/S12`.

use super::Neighbourhood;
use super::table::Block;

/// Every letter that some count has.
pub(super) const LETTERS: &str = "aceijknqrtwyz";

/// For 0 to 4 neighbours: each letter, and one way round that its cells can lie.
const ARRANGEMENTS: [&[(char, Block)]; 5] = [
    &[],
    &[('c', 0b100_000_000), ('e', 0b010_000_000)],
    &[
        ('a', 0b110_000_000),
        ('c', 0b101_000_000),
        ('e', 0b010_100_000),
        ('i', 0b010_000_010),
        ('k', 0b100_001_000),
        ('n', 0b100_000_001),
    ],
    &[
        ('a', 0b110_100_000),
        ('c', 0b101_000_100),
        ('e', 0b010_101_000),
        ('i', 0b111_000_000),
        ('j', 0b110_001_000),
        ('k', 0b100_001_010),
        ('n', 0b110_000_100),
        ('q', 0b110_000_001),
        ('r', 0b110_000_010),
        ('y', 0b101_000_010),
    ],
    &[
        ('a', 0b111_100_000),
        ('c', 0b101_000_101),
        ('e', 0b010_101_010),
        ('i', 0b110_000_110),
        ('j', 0b110_001_010),
        ('k', 0b110_001_100),
        ('n', 0b111_000_100),
        ('q', 0b110_100_001),
        ('r', 0b110_101_000),
        ('t', 0b111_000_010),
        ('w', 0b110_001_001),
        ('y', 0b110_000_101),
        ('z', 0b110_000_011),
    ],
];

/// The letters of a count from 0 to 8 in alphabetical order, each with one block that it stands for.
pub(super) fn arrangements(count: u32) -> impl Iterator<Item = (char, Block)> + Clone {
    // Past four, a letter says where the dead neighbours are.
    let (fewer, inverted) = if count > 4 { (8 - count, Neighbourhood::Moore.cells()) } else { (count, 0) };
    ARRANGEMENTS[fewer as usize].iter().map(move |&(letter, block)| (letter, block ^ inverted))
}
