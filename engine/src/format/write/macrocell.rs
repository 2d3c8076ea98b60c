//! Writes HashLife's tree as Golly's macrocell format, without unfolding it.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use foldhash::fast::RandomState;

use super::{About, Out, write_note};
use crate::format::{Grid, MACROCELL_CENTRE, Universe};
use crate::hashlife::{EMPTY, Id, LEAF_LEVEL, Store, Tree};
use crate::kernel::Leaf;
use crate::{Bitmap, Plane};

/// The level of the file's own leaves, which are smaller than HashLife's.
const BLOCK_LEVEL: u8 = 3;

/// Writes a bitmap as macrocell, centred as Golly centres a bounded grid. The rule must have two states.
pub fn write_macrocell(out: &mut impl Write, cells: &Bitmap, about: &About) -> io::Result<()> {
    let (width, height) = (cells.width(), cells.height());
    let mut plane = Plane::new(about.rule);
    plane.paste(cells, -i64::from(width / 2) - MACROCELL_CENTRE.0, -i64::from(height / 2) - MACROCELL_CENTRE.1);
    let memory = (1 << 20) + 2 * plane.bytes();
    let tree = Tree::of_tiles(plane.tiles(), &about.rule, memory, memory).or(Err(io::ErrorKind::OutOfMemory))?;
    write_tree(out, &tree, about.edge.map(|edge| Grid { width, height, edge }), about)
}

pub(crate) fn write_tree(out: &mut dyn Write, tree: &Tree, grid: Option<Grid>, about: &About) -> io::Result<()> {
    if about.rule.states() > 2 {
        return Err(io::Error::other("macrocell is written only for rules with two states"));
    }
    let mut out: Out = BufWriter::with_capacity(1 << 16, out);
    writeln!(out, "[M2] (lifejar)\n#R {}", Universe { rule: about.rule, grid })?;
    write_note(&mut out, "#G ", Some(about.total_generation()).filter(|&generation| generation > 0))?;
    write_note(&mut out, "#N ", about.name.as_ref())?;
    about.write_comments(&mut out)?;
    let mut writer = TreeWriter { out, store: &tree.store, lines: HashMap::default(), nodes: HashMap::default() };
    writer.node(tree.root, tree.level)?;
    writer.out.flush()
}

/// What a line says. Lines are numbered from 1, and 0 is empty space.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Line {
    /// A byte for each row.
    Block([u8; 8]),
    Branch(u8, [u32; 4]),
}

struct TreeWriter<'a> {
    out: Out<'a>,
    store: &'a Store,
    lines: HashMap<Line, u32, RandomState>,
    nodes: HashMap<Id, u32, RandomState>,
}

impl TreeWriter<'_> {
    fn node(&mut self, node: Id, level: u8) -> io::Result<u32> {
        if let Some(&number) = self.nodes.get(&node).or((node == EMPTY).then_some(&0)) {
            return Ok(number);
        }
        let number = if level == LEAF_LEVEL {
            self.part_of_leaf(&self.store.leaf(node), level, 0, 0)?
        } else {
            let [nw, ne, sw, se] = self.store.children(node).map(|child| self.node(child, level - 1));
            self.line(Line::Branch(level, [nw?, ne?, sw?, se?]))?
        };
        self.nodes.insert(node, number);
        Ok(number)
    }

    fn part_of_leaf(&mut self, leaf: &Leaf, level: u8, left: u32, top: u32) -> io::Result<u32> {
        if level == BLOCK_LEVEL {
            return self.line(Line::Block(std::array::from_fn(|y| (leaf.row(top + y as u32) >> left) as u8)));
        }
        let half = 1 << (level - 1);
        let [nw, ne, sw, se] = [(0, 0), (half, 0), (0, half), (half, half)]
            .map(|(x, y)| self.part_of_leaf(leaf, level - 1, left + x, top + y));
        self.line(Line::Branch(level, [nw?, ne?, sw?, se?]))
    }

    /// The number of a line, which is written if it is new.
    fn line(&mut self, line: Line) -> io::Result<u32> {
        if matches!(line, Line::Block([0, 0, 0, 0, 0, 0, 0, 0]) | Line::Branch(_, [0, 0, 0, 0])) {
            return Ok(0);
        }
        let next = self.lines.len() as u32 + 1;
        let number = *self.lines.entry(line).or_insert(next);
        match line {
            _ if number != next => {}
            Line::Block(rows) => self.write_block(rows)?,
            Line::Branch(level, [nw, ne, sw, se]) => writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?,
        }
        Ok(number)
    }

    /// Dead cells at the end of a row, and empty rows at the end, are left out.
    fn write_block(&mut self, rows: [u8; 8]) -> io::Result<()> {
        let height = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
        for &row in &rows[..height] {
            let cells: [u8; 8] = std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
            self.out.write_all(&cells[..8 - row.leading_zeros() as usize])?;
            self.out.write_all(b"$")?;
        }
        writeln!(self.out)
    }
}
