/** What can be done to the selected cells: erase, copy, nudge and turn them. */

import { covers, modulo, whole } from "../../base/geometry.js";
import { copyText } from "../../base/transfer.js";
import { t } from "../../lang/index.js";
import { blocked } from "../../link/messages.js";
import { ask } from "../../machine/ask.js";
import { coloursOfOthers } from "../../machine/controls.js";
import { attempt, notify } from "../../machine/notices.js";
import { cellsAt, cellsIn, trimmed, turned } from "../../patterns/pattern.js";
import { writeRle } from "../../patterns/rle.js";
import { Grid } from "../../wire/grid.js";
import { MOST_CELLS } from "../edits.js";
import { Ghost } from "./ghost.js";
import { patch, rewrite } from "./rewrite.js";

/** @import { App } from "../../app.js" */
/** @import { Cell, Rect } from "../../base/geometry.js" */
/** @import { Turn } from "../../patterns/pattern.js" */
/** @typedef {Turn | Cell} Move a turn, or a step across and down */

/**
 * A selection that is being moved.
 * @typedef {object} Lift
 * @property {Rect} box where its cells are in the jar
 * @property {Move[]} moves that the jar has yet to confirm
 * @property {{grid: Grid, under: Grid, seq: number, generation: number}} [carried] its own cells, and those that it was
 *   put down on, so that it passes over its neighbours without picking them up
 */

/** Past this many of someone else's cells, erasing asks first. */
const MOST_UNASKED = 100;

/** @type {Lift | null} */
let lift = null;

/**
 * Empties the selection, whatever has moved into it by then.
 * @param {App} app
 */
export function eraseSelection(app) {
  const { jar, scene, edits, deeds } = app;
  const erased = liftOf(app);
  return deeds.alone(async () => {
    const { box } = erased;
    if (edits.obstacle) throw blocked(edits.obstacle);
    const tally = (scene.picture && cellsIn(scene.picture, box))?.tally() ?? jar.tally;
    const hits = (/** @type {number} */ colour) => tally[colour] > Math.min(MOST_UNASKED, jar.tally[colour] / 2);
    if (coloursOfOthers(jar).some(hits) && !(await ask(t("control.wipeQuestion"), { erase: t("selection.erase") }))) {
      return null;
    }
    const grid = jar.status?.running ? null : scene.picture && cellsIn(scene.picture, box);
    const occupied = grid?.occupied();
    const population = occupied?.population();
    if (population === 0) return null;
    // A patch takes its whole area from an allowance.
    if (!occupied || jar.allowance.limit === 0 || Number(population) > MOST_CELLS) return patch(app, box, null);
    const cells = cellsAt(occupied, box).map(edits.wrap);
    return edits.send({ type: "set", cells, alive: false }, [{ cells: grid ? cellsAt(grid, box) : [], alive: false }]);
  });
}

/**
 * Copies the selection, and hands it over as a ghost too, since a phone has no key for pasting.
 * @param {App} app
 * @param {boolean} cut
 */
export async function copySelection(app, cut) {
  const { editor, scene } = app;
  const { selection } = editor;
  const live = trimmed(editor.selected());
  if (!live || !selection) throw blocked(t("pattern.empty"));
  const copied = copyText(writeRle(live.grid, scene.picture?.shape.rule));
  const erased = cut ? eraseSelection(app) : null;
  const ghost = new Ghost(app, { grid: live.grid });
  ghost.placeAt({ x: selection.x + live.box.x, y: selection.y + live.box.y });
  editor.pickUp(ghost);
  if (await copied) notify(t("selection.copied"));
  await erased;
}

/**
 * Shows the selection moved. The jar hears of it at `settleSelection`, so a held key is one edit.
 * @param {App} app
 * @param {Move} move
 */
export function moveSelection(app, move) {
  const { editor, edits } = app;
  const moving = liftOf(app);
  if (edits.obstacle) throw blocked(edits.obstacle);
  const from = editor.moved ?? { box: moving.box, grid: stillCarried(app, moving)?.grid ?? editor.selected() };
  if (from.grid.population() > MOST_CELLS) throw blocked(t("edit.tooMany"));
  editor.showMoved({ box: boxAfter(app, from.box, [move]), grid: gridAfter(from.grid, [move]) });
  moving.moves.push(move);
}

/**
 * Sends the moves so far as one command, once the one before has landed.
 * @param {App} app
 */
export function settleSelection(app) {
  const { editor, deeds } = app;
  const moving = lift;
  if (!moving?.moves.length || moving.box !== editor.selection) return;
  const send = async () => {
    const moves = [...moving.moves];
    if (moves.length === 0) return;
    const sent = await attempt(carry(app, moving, moves));
    moving.moves.splice(0, sent === null ? Infinity : moves.length);
    if (moving.moves.length === 0 && moving.box === editor.selection) editor.showMoved(null);
  };
  return deeds.alone(send);
}

/**
 * @param {App} app
 * @param {Lift} moving
 * @param {Move[]} moves
 */
async function carry(app, moving, moves) {
  const { shape } = app.jar.replica;
  const from = moving.box;
  const to = boxAfter(app, from, moves);
  const [x, y] = [Math.min(from.x, to.x), Math.min(from.y, to.y)];
  const width = Math.min(shape.width, Math.max(from.x + from.width, to.x + to.width) - x);
  const height = Math.min(shape.height, Math.max(from.y + from.height, to.y + to.height) - y);
  let [grid, under] = [new Grid(0, 0), new Grid(0, 0)];

  /** @param {Grid} cells of the rectangle that holds both places, which may go right round a torus */
  function change(cells) {
    /** @type {(box: Rect, put: (state: number, x: number, y: number) => number) => Grid} gives what was there */
    const exchange = (box, put) => {
      const was = new Grid(box.width, box.height);
      for (let row = 0; row < box.height; row++) {
        for (let column = 0; column < box.width; column++) {
          const [across, down] = [modulo(box.x - x + column, width), modulo(box.y - y + row, height)];
          was.setState(column, row, cells.state(across, down));
          cells.setState(across, down, put(cells.state(across, down), column, row));
        }
      }
      return was;
    };
    const carried = stillCarried(app, moving);
    const lifted = exchange(from, (_, column, row) => carried?.under.state(column, row) ?? 0);
    grid = gridAfter(carried?.grid ?? lifted, moves);
    under = exchange(to, (state, column, row) => (state === 1 ? state : grid.state(column, row) || state));
  }

  const onUndone = () => place(app, moving, from);
  const { seq, generation } = await rewrite(app, { x, y, width, height }, change, { onUndone });
  moving.carried = { grid, under, seq, generation };
  place(app, moving, to);
}

/**
 * @param {App} app
 * @param {Lift} moving
 * @param {Rect} box
 */
function place({ editor }, moving, box) {
  const isSelected = moving.box === editor.selection;
  const { moved } = editor;
  if (isSelected) editor.select(box);
  moving.box = (isSelected && editor.selection) || box;
  if (isSelected && moving.moves.length > 0) editor.showMoved(moved);
}

/** @param {App} app */
function liftOf({ editor: { selection } }) {
  if (!selection) throw blocked(t("selection.none"));
  if (lift?.box !== selection) lift = { box: selection, moves: [] };
  return lift;
}

/**
 * @param {App} app
 * @param {Lift} moving
 */
function stillCarried({ jar }, { carried }) {
  const { seq, generation } = jar.replica;
  return carried?.seq === seq && carried.generation === generation && !jar.status?.running ? carried : null;
}

/**
 * Throws a `Refusal` where the jar has no room for it there.
 * @param {App} app
 * @param {Rect} box
 * @param {Move[]} moves
 */
function boxAfter({ jar }, box, moves) {
  const to = moves.reduce(({ x, y, width, height }, move) => {
    if (Array.isArray(move)) return { x: x + move[0], y: y + move[1], width, height };
    if (move === "flipX" || move === "flipY") return { x, y, width, height };
    // Truncating, rather than rounding down, brings four turns back to the same place.
    const shift = Math.trunc((width - height) / 2);
    return { x: x + shift, y: y - shift, width: height, height: width };
  }, box);
  const { shape } = jar.replica;
  if (!covers(whole(shape), shape.edge === "torus" ? whole(to) : to)) throw blocked(t("selection.noRoom"));
  return to;
}

/**
 * @param {Grid} grid
 * @param {Move[]} moves
 */
function gridAfter(grid, moves) {
  return moves.reduce((cells, move) => (Array.isArray(move) ? cells : turned(cells, move)), grid);
}
