/** The lessons. Each check runs the pupil's cells and looks at what they do; none compares them with an answer. */

import { isOnlyBlocks, lifespan, recurrence } from "./measure.js";
import { holds, LessonWorld, picture } from "./world.js";

/** @import { Cell, Rect } from "../base/geometry.js" */

/**
 * @typedef {object} Verdict
 * @property {boolean} passed
 * @property {string} reason the text is `lessons.ID.REASON`
 * @property {Record<string, number>} [figures] for the text's placeholders
 * @property {boolean} [isOfDrawing] whether its figures are those of the drawing, which must then stay on the board
 */

/**
 * @typedef {object} Lesson
 * @property {string} id
 * @property {Rect} board what is shown
 * @property {Rect} [closeUp] what is shown while drawing, where the board's cells are too small for a finger
 * @property {Rect} [zone] where the pupil may draw, if not everywhere
 * @property {Rect} [target]
 * @property {Cell[]} [ringed] cells that the task is about, which cannot be changed
 * @property {boolean} [countsNeighbours] whether each cell shows its count
 * @property {boolean} [choosesRule]
 * @property {Cell[]} start
 * @property {number} showing generations played after a check
 * @property {number} paceMs
 * @property {(cells: Cell[], rule: string) => Verdict} check given at least one cell
 */

/** @type {(figures?: Verdict["figures"]) => Verdict} */
const pass = (figures) => ({ passed: true, reason: "passed", figures });
/** @type {(reason: string, figures?: Verdict["figures"]) => Verdict} */
const fail = (reason, figures) => ({ passed: false, reason, figures });
/** @type {typeof fail} */
const failAsDrawn = (reason, figures) => ({ ...fail(reason, figures), isOfDrawing: true });
/** @type {(x: number, y: number, width: number, height: number) => Rect} */
const rect = (x, y, width, height) => ({ x, y, width, height });

const SMALL_BOARD = rect(0, 0, 13, 9);
const WIDE_BOARD = rect(0, 0, 52, 36);
const WIDE_BOARD_CENTRE = rect(20, 14, 13, 9);

const [NEWBORN, SURVIVOR, CROWDED] = picture(2, 4, "O...O...O");

/** @type {Lesson} */
const rules = {
  id: "rules",
  board: rect(0, 1, 13, 7),
  ringed: [NEWBORN, SURVIVOR, CROWDED],
  countsNeighbours: true,
  start: [SURVIVOR, CROWDED, [1, 3]],
  showing: 1,
  paceMs: 700,
  check(cells) {
    const now = new LessonWorld(cells);
    const next = new LessonWorld(cells).step();
    if (!next.has(NEWBORN)) return failAsDrawn("unborn", { count: now.neighbours(NEWBORN) });
    if (!next.has(SURVIVOR)) return failAsDrawn("died", { count: now.neighbours(SURVIVOR) });
    const count = now.neighbours(CROWDED);
    if (next.has(CROWDED)) return failAsDrawn("survived", { count });
    return count < 2 ? failAsDrawn("lonely") : pass();
  },
};

/** @type {Lesson} */
const still = {
  id: "still",
  board: SMALL_BOARD,
  start: picture(2, 2, "OO", "OO"),
  showing: 4,
  paceMs: 400,
  check(cells) {
    const now = new LessonWorld(cells);
    const next = new LessonWorld(cells).step();
    const born = next.cells().filter((cell) => !now.has(cell)).length;
    const died = cells.filter((cell) => !next.has(cell)).length;
    if (born + died > 0) return fail("changes", { born, died });
    return isOnlyBlocks(cells) ? fail("blocks") : pass({ count: cells.length });
  },
};

const FEWEST_OSCILLATING = 6;

/** @type {Lesson} */
const oscillators = {
  id: "oscillators",
  board: SMALL_BOARD,
  start: picture(5, 4, "OOO"),
  showing: 16,
  paceMs: 300,
  check(cells) {
    const cycle = recurrence(cells);
    if (!cycle) return fail("never");
    if (cycle.moves) return fail("moves");
    if (cycle.period === 1) return fail("still");
    return cells.length < FEWEST_OSCILLATING ? fail("small", { count: cells.length }) : pass({ period: cycle.period });
  },
};

const GLIDER_TARGET = rect(12, 0, 7, 5);
const GLIDER_FLIGHT = 56;

/** @type {Lesson} */
const gliders = {
  id: "gliders",
  board: rect(0, 0, 19, 13),
  zone: rect(2, 6, 6, 6),
  target: GLIDER_TARGET,
  start: picture(3, 7, ".O.", "..O", "OOO"),
  showing: GLIDER_FLIGHT,
  paceMs: 110,
  check(cells) {
    if (!recurrence(cells)?.moves) return fail("grounded");
    for (const world = new LessonWorld(cells); world.generation <= GLIDER_FLIGHT; world.step()) {
      if (world.cells().some((cell) => holds(GLIDER_TARGET, cell))) return pass({ generation: world.generation });
    }
    return fail("missed");
  },
};

const GUN_BOARD = rect(0, 0, 42, 24);
const GUN_PERIOD = 30;
const GLIDER_CELLS = 5;

/** @type {Lesson} */
const guns = {
  id: "guns",
  board: GUN_BOARD,
  closeUp: rect(0, 1, 21, 12),
  zone: rect(1, 3, 7, 8),
  // Bill Gosper's gun of 1970, less the block at its left end.
  start: picture(
    13,
    2,
    "..............O...........",
    "............O.O...........",
    "..OO......OO............OO",
    ".O...O....OO............OO",
    "O.....O...OO..............",
    "O...O.OO....O.O...........",
    "O.....O.......O...........",
    ".O...O....................",
    "..OO......................",
  ),
  showing: 6 * GUN_PERIOD,
  paceMs: 60,
  check(cells) {
    const world = new LessonWorld(cells).step(9 * GUN_PERIOD);
    const onBoard = () => String(world.cells().filter((cell) => holds(GUN_BOARD, cell)));
    const shape = onBoard();
    const population = world.population();
    world.step(GUN_PERIOD);
    return onBoard() === shape && world.population() === population + GLIDER_CELLS ? pass() : fail("broken");
  },
};

const METHUSELAH = { cells: 7, generations: 100 };

/** @type {Lesson} */
const methuselahs = {
  id: "methuselahs",
  board: WIDE_BOARD,
  closeUp: WIDE_BOARD_CENTRE,
  start: picture(25, 17, "OOO", ".O."),
  showing: METHUSELAH.generations,
  paceMs: 60,
  check(cells) {
    if (cells.length > METHUSELAH.cells) return failAsDrawn("large", { count: cells.length });
    const generation = lifespan(cells, METHUSELAH.generations);
    if (generation >= METHUSELAH.generations) return pass({ count: cells.length });
    if (generation === 0) return fail("calm");
    return fail(cells.length < METHUSELAH.cells ? "settles" : "settlesAtLimit", { generation });
  },
};

const BLOOM = { cells: 4, generation: 15, population: 100 };

/** @type {Lesson} */
const worlds = {
  id: "worlds",
  board: WIDE_BOARD,
  closeUp: WIDE_BOARD_CENTRE,
  choosesRule: true,
  start: picture(25, 17, "OO.", "..O"),
  showing: BLOOM.generation,
  paceMs: 250,
  check(cells, rule) {
    if (cells.length > BLOOM.cells) return failAsDrawn("large", { count: cells.length });
    const count = new LessonWorld(cells, rule).step(BLOOM.generation).population();
    return count < BLOOM.population ? fail("few", { count }) : pass({ count });
  },
};

export const COURSE = [rules, still, oscillators, gliders, guns, methuselahs, worlds];

/**
 * @param {Lesson} lesson
 * @param {Cell[]} cells
 * @param {string} rule
 * @returns {Omit<Verdict, "reason"> & {key: string}} `key` names the text that says why
 */
export function judge(lesson, cells, rule) {
  if (cells.length === 0) return { passed: false, key: "lessons.empty" };
  const { reason, ...verdict } = lesson.check(cells, rule);
  return { ...verdict, key: `lessons.${lesson.id}.${reason}` };
}

/** @type {(lesson: Lesson, cell: Cell) => boolean} */
export function mayDraw({ zone, closeUp, board, ringed = [] }, cell) {
  return holds(zone ?? closeUp ?? board, cell) && !ringed.some(([x, y]) => x === cell[0] && y === cell[1]);
}
