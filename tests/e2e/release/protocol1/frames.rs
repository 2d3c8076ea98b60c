//! Protocol 1's frames, in JSON and binary, applied to a plain set of cells.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

type Cells = BTreeSet<(u32, u32)>;

/// A client's copy of its view.
#[derive(Default)]
pub struct Mirror {
    /// The number of the last frame.
    pub frame: Option<u64>,
    pub seq: u64,
    /// How many generations predicted frames have had it run.
    pub steps_run: u64,
    view: View,
    /// From the view's top-left.
    cells: Cells,
    wraps: bool,
    birth: u64,
    survival: u64,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct View {
    x: u32,
    y: u32,
    width: u32,
    height: u32,
}

impl Mirror {
    /// The live cells, in jar coordinates.
    pub fn cells(&self) -> Cells {
        self.cells.iter().map(|&(x, y)| (self.view.x + x, self.view.y + y)).collect()
    }

    pub fn apply_json(&mut self, frame: &Value) -> Result<()> {
        for field in ["colours", "dying"] {
            ensure!(frame.get(field).is_none(), "protocol 1 has no `{field}`");
        }
        let number = |value: &Value| value.as_u64().context("a number is missing");
        let is_snapshot = frame["type"] == "snapshot";
        self.count_frame(is_snapshot, number(&frame["frame"])?, number(&frame["seq"])?)?;
        if is_snapshot {
            let field = |name: &str| number(&frame["view"][name]).map(|number| number as u32);
            self.view = View { x: field("x")?, y: field("y")?, width: field("width")?, height: field("height")? };
            self.cells = self.listed(&frame["cells"])?;
            return Ok(());
        }
        for cell in self.listed(&frame["born"])? {
            ensure!(self.cells.insert(cell), "a live cell is born");
        }
        for cell in self.listed(&frame["died"])? {
            ensure!(self.cells.remove(&cell), "a dead cell dies");
        }
        Ok(())
    }

    pub fn apply_binary(&mut self, bytes: &[u8]) -> Result<()> {
        let input = &mut Input(bytes);
        let kind = input.byte()?;
        ensure!(kind == 1 || kind == 2, "protocol 1 has no frame of kind {kind}");
        let checksum = u32::from_le_bytes([input.byte()?, input.byte()?, input.byte()?, input.byte()?]);
        let [frame, seq, _generation, _population] = input.varints()?;
        self.count_frame(kind == 1, frame, seq)?;
        if kind == 1 {
            self.read_shape(input)?;
            self.cells = input.cell_set(self.view)?;
        } else {
            let [steps] = input.varints()?;
            ensure!(steps <= 256, "too many steps");
            for _ in 0..steps {
                self.step();
            }
            self.cells = &self.cells ^ &input.cell_set(self.view)?;
        }
        ensure!(input.0.is_empty(), "something follows the cell set");
        ensure!(self.checksum() == checksum, "the checksum differs");
        Ok(())
    }

    fn count_frame(&mut self, is_snapshot: bool, frame: u64, seq: u64) -> Result<()> {
        ensure!(is_snapshot || self.frame.map(|last| last + 1) == Some(frame), "a frame is missing");
        self.frame = Some(frame);
        self.seq = seq;
        Ok(())
    }

    /// The cells of a JSON list, each exactly two numbers.
    fn listed(&self, list: &Value) -> Result<Cells> {
        let cells: Vec<(u32, u32)> = serde_json::from_value(list.clone())?;
        let along = |at: u32, start: u32, length: u32| at.checked_sub(start).filter(|&offset| offset < length);
        let View { x: left, y: top, width, height } = self.view;
        let in_view = |(x, y)| along(x, left, width).zip(along(y, top, height)).context("a cell is outside the view");
        cells.into_iter().map(in_view).collect()
    }

    fn read_shape(&mut self, input: &mut Input) -> Result<()> {
        let [jar_width, jar_height, edge, birth, survival] = input.varints()?;
        ensure!([jar_width, jar_height].iter().all(|side| (1..=16_384).contains(side)), "protocol 1 has no such size");
        ensure!(edge <= 1, "protocol 1 has no edge {edge}");
        ensure!(birth % 2 == 0 && birth.max(survival) < 1 << 9, "protocol 1 has no such rule");
        let [x, y, width, height] = input.varints()?;
        ensure!(x + width <= jar_width && y + height <= jar_height, "the view is not inside the jar");
        self.view = View { x: x as u32, y: y as u32, width: width as u32, height: height as u32 };
        self.wraps = edge == 0 && (width, height) == (jar_width, jar_height);
        self.birth = birth;
        self.survival = survival;
        Ok(())
    }

    fn step(&mut self) {
        let along = |at: u32, by: i64, side: u32| {
            let moved = i64::from(at) + by;
            (self.wraps || (0..side.into()).contains(&moved)).then(|| moved.rem_euclid(side.into()) as u32)
        };
        let mut neighbours: BTreeMap<(u32, u32), u32> = self.cells.iter().map(|&cell| (cell, 0)).collect();
        for &(x, y) in &self.cells {
            for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
                if let Some(cell) = along(x, dx, self.view.width).zip(along(y, dy, self.view.height)) {
                    *neighbours.entry(cell).or_default() += 1;
                }
            }
        }
        neighbours.retain(|cell, count| {
            let counts = if self.cells.contains(cell) { self.survival } else { self.birth };
            counts >> *count & 1 == 1
        });
        self.cells = neighbours.into_keys().collect();
        self.steps_run += 1;
    }

    fn checksum(&self) -> u32 {
        let mut words = BTreeMap::<u32, u32>::new();
        for &(x, y) in &self.cells {
            *words.entry(y * 512 + x / 32 + 1).or_default() |= 1 << (x % 32);
        }
        let mut sum = 0u32;
        for (place, word) in words {
            let mixed = (word ^ place.wrapping_mul(0x9E37_79B1)).wrapping_mul(0x85EB_CA6B);
            let mixed = (mixed ^ mixed >> 15).wrapping_mul(0xC2B2_AE35);
            sum = sum.wrapping_add(mixed ^ mixed >> 13);
        }
        sum
    }
}

/// What is left of a binary frame.
struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn byte(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().context("the frame is cut short")
    }

    fn varint(&mut self) -> Result<u64> {
        let mut value = 0;
        for place in 0..8 {
            let byte = self.byte()?;
            value |= u64::from(byte & 0x7f) << (7 * place);
            if byte < 0x80 && value < 1 << 53 {
                return Ok(value);
            }
        }
        bail!("a number is too large")
    }

    fn varints<const N: usize>(&mut self) -> Result<[u64; N]> {
        let mut values = [0; N];
        for value in &mut values {
            *value = self.varint()?;
        }
        Ok(values)
    }

    /// The bits that are set in the next byte.
    fn mask(&mut self) -> Result<Vec<u32>> {
        let byte = self.byte()?;
        Ok((0..8).filter(|bit| byte >> bit & 1 == 1).collect())
    }

    fn cell_set(&mut self, view: View) -> Result<Cells> {
        let cells = match self.byte()? {
            0 => self.gaps(view)?,
            1 => self.masks(view)?,
            coding => bail!("protocol 1 has no coding {coding}"),
        };
        ensure!(cells.iter().all(|&(x, y)| x < view.width && y < view.height), "a cell is outside the view");
        Ok(cells)
    }

    fn gaps(&mut self, view: View) -> Result<Cells> {
        let mut cells = Cells::new();
        let mut index = 0;
        for _ in 0..self.varint()? {
            index += u32::try_from(self.varint()?)?;
            cells.insert((index % view.width, index / view.width));
            index += 1;
        }
        Ok(cells)
    }

    fn masks(&mut self, view: View) -> Result<Cells> {
        let mut cells = Cells::new();
        let tiles_across = view.width.div_ceil(64);
        for group in (0..tiles_across * view.height.div_ceil(8)).step_by(8) {
            for tile in self.mask()?.into_iter().map(|tile| group + tile) {
                let (left, top) = (tile % tiles_across * 64, tile / tiles_across * 8);
                for block in self.mask()? {
                    for row in self.mask()? {
                        cells.extend(self.mask()?.into_iter().map(|column| (left + block * 8 + column, top + row)));
                    }
                }
            }
        }
        Ok(cells)
    }
}
