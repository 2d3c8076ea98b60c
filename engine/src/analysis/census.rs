//! Counts and locates the objects in a world.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::cells::{CellList, Point};
use super::effort::WorkMeter;
use super::lookahead::{PlaneLookahead, WorldLookahead};
use super::objects::{Object, Scan, Scanner, Space, count_by_apgcode};
use super::{Effort, Kind};
use crate::format::{self, About, Format};
use crate::{Bitmap, Edge, Plane, Rect, Rule, Shape, World, library};

/// The longest period that is recognised. The common ones all divide it.
const HORIZON: u64 = 240;
const MAX_SIGHTINGS: usize = 5_000;
const MAX_SPECIES: usize = 500;
/// Larger objects come without a picture.
const MAX_PICTURE_SIDE: u64 = 128;
/// Even in a sparse world, no more area is scanned than this for each cell that the effort lets be listed.
const AREA_PER_CELL: u64 = 32;
/// On a plane the trail of each cell is listed too, and a glider's is many times its cells.
const PLANE_CELL_COST: u64 = 8;

/// What lives in a world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Census {
    /// Apgcode to count.
    pub census: BTreeMap<String, u64>,
    /// The 500 commonest sorts of object, commonest first.
    pub kinds: Vec<Species>,
    /// Where the 5,000 rarest objects are, rarest first.
    pub objects: Vec<Sighting>,
    /// Live cells that have not settled.
    pub boiling: u64,
    /// Live cells that have settled, but only because they lean on a dead edge or reach round the torus.
    pub propped: u64,
    /// The part that was counted: the whole world, or the centre of one that is too large for the effort.
    pub region: Rect,
    /// Whether the whole world was counted to the end. In a Generations rule nothing is counted.
    pub complete: bool,
}

/// One sort of object in a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Species {
    /// The first of them in the world, which speaks for all.
    #[serde(flatten)]
    pub example: Sighting,
    /// How many there are.
    pub count: u64,
    /// The example's cells, unless it is over 128 cells across.
    pub rle: Option<String>,
}

/// One object in a [`Census`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Sighting {
    /// Its code, the same in every phase and orientation.
    pub apgcode: String,
    /// Its name in the library.
    pub name: Option<&'static str>,
    /// Still life, oscillator or spaceship.
    pub kind: Kind,
    /// The generations after which it repeats.
    pub period: u64,
    /// How far right it moves in one period.
    pub dx: i64,
    /// How far down it moves in one period.
    pub dy: i64,
    /// Its bounding box now. On a torus this may run past the right or bottom edge, and then wraps.
    #[serde(flatten)]
    pub place: Rect,
}

/// Separates a world's cells into objects as apgsearch would, and counts apart what has not settled.
pub fn census(world: &World, effort: &Effort) -> Census {
    let shape = world.shape();
    let Counted { scan, region, corner, propped } =
        if shape.is_plane() { scan_plane(world, effort) } else { scan_bounded(world, effort) };
    let finished = scan.finished.is_ok() && shape.rule.states() == 2;

    let census = count_by_apgcode(&scan.objects);
    let mut objects: Vec<(u64, &Object)> = scan.objects.iter().map(|it| (census[it.orbit.apgcode()], it)).collect();
    objects.sort_by_key(|&(count, object)| (count, object.orbit.apgcode()));
    let sighting = |object| Sighting::new(object, shape, corner);
    let mut examples: Vec<_> =
        objects.chunk_by(|a, b| a.1.orbit.apgcode() == b.1.orbit.apgcode()).map(|same| same[0]).collect();
    examples.sort_by_key(|&(count, _)| Reverse(count));
    let species = |(count, object)| Species { example: sighting(object), count, rle: picture(object, shape.rule) };
    Census {
        kinds: examples.into_iter().take(MAX_SPECIES).map(species).collect(),
        objects: objects.iter().take(MAX_SIGHTINGS).map(|&(_, object)| sighting(object)).collect(),
        census,
        boiling: scan.loose.len() as u64 - propped,
        propped,
        region,
        complete: region == shape.rect() && finished,
    }
}

struct Counted {
    scan: Scan,
    region: Rect,
    /// The cell from which the scan's places count.
    corner: (u32, u32),
    propped: u64,
}

fn scan_bounded(world: &World, effort: &Effort) -> Counted {
    let shape = world.shape();
    let (region, bitmap) = affordable_part(world, effort);
    let size = Point::from((region.width, region.height));
    let wraps = region == shape.rect() && shape.edge == Edge::Torus;
    let space = if wraps { Space::Torus(size) } else { Space::Walled(size) };
    let cells: CellList = bitmap.cells().collect();
    let mut lookahead = WorldLookahead::new(part_of(world, region, &bitmap), bitmap);
    let scan = Scanner::new(shape.rule, space).scan(&cells, &mut lookahead, HORIZON, &mut WorkMeter::new(effort));
    let finished = scan.finished.is_ok() && shape.rule.states() == 2;
    let propped = if finished { lookahead.count_recurring(&scan.loose, space) } else { 0 };
    Counted { scan, region, corner: (region.x, region.y), propped }
}

/// The whole plane, or a square about its origin with as many cells as the effort can follow.
fn scan_plane(world: &World, effort: &Effort) -> Counted {
    let shape = world.shape();
    let mut squares: Vec<_> =
        world.regions().into_iter().map(|square| (square, world.read(square).population())).collect();
    let mut region = shape.rect();
    while squares.iter().map(|(_, population)| population).sum::<u64>() > effort.cells / PLANE_CELL_COST {
        region = region.centre(region.width / 512 * 256, region.height / 512 * 256);
        squares.retain(|(square, _)| region.contains(square.x, square.y));
    }
    let mut plane = Plane::new(shape.rule);
    for (square, _) in squares {
        plane.paste(&world.read(square), square.x.into(), square.y.into());
    }
    let cells = CellList::of(&plane);
    let mut lookahead = PlaneLookahead::new(plane);
    let scan =
        Scanner::new(shape.rule, Space::Plane).scan(&cells, &mut lookahead, HORIZON, &mut WorkMeter::new(effort));
    Counted { scan, region, corner: (0, 0), propped: 0 }
}

impl Sighting {
    fn new(Object { orbit, at }: &Object, shape: Shape, (left, top): (u32, u32)) -> Sighting {
        let size = orbit.phases[0].size();
        let x = (left + at.x as u32) % shape.width;
        let y = (top + at.y as u32) % shape.height;
        Sighting {
            apgcode: orbit.apgcode().to_owned(),
            name: library::name_of(orbit.apgcode()),
            kind: orbit.kind(),
            period: orbit.period(),
            dx: orbit.shift.x,
            dy: orbit.shift.y,
            place: Rect::new(x, y, size.x as u32, size.y as u32),
        }
    }
}

fn picture(object: &Object, rule: Rule) -> Option<String> {
    let cells = Some(&object.orbit.phases[0]).filter(|cells| cells.diameter() <= MAX_PICTURE_SIDE)?;
    let mut rle = Vec::new();
    format::write(&mut rle, Format::Rle, &cells.to_bitmap(), &About::new(rule)).ok()?;
    String::from_utf8(rle).ok()
}

/// The whole world, or as much of its centre as the effort allows.
fn affordable_part(world: &World, effort: &Effort) -> (Rect, Bitmap) {
    let shape = world.shape();
    let mut side = shape.width.max(shape.height);
    loop {
        let (width, height) = (shape.width.min(side), shape.height.min(side));
        let region = Rect::new((shape.width - width) / 2, (shape.height - height) / 2, width, height);
        let cells = (region.area() <= effort.cells * AREA_PER_CELL).then(|| world.read(region));
        if let Some(cells) = cells.filter(|cells| cells.population() <= effort.cells) {
            return (region, cells);
        }
        side = side * 3 / 4;
    }
}

/// A copy of the world, or a walled world of the `cells` in a `region` of it.
pub(super) fn part_of(world: &World, region: Rect, cells: &Bitmap) -> World {
    let shape = Shape { width: region.width, height: region.height, edge: Edge::Dead, ..world.shape() };
    match World::new(shape) {
        Ok(mut part) if region != world.shape().rect() => {
            part.paste(cells, 0, 0);
            part.paste_dying(&world.read_dying(region), 0, 0);
            part
        }
        _ => world.clone(),
    }
}
