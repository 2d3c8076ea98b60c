/** Draws the editor over the cells: others' sketches, unconfirmed edits, the selection, what is in hand, and the aim. */

import { animate } from "../base/animation.js";
import { knownColour } from "../base/colour.js";
import { context2d } from "../base/dom.js";
import { contains, copiesOf, intersect, whole } from "../base/geometry.js";
import { palette, paletteEvents } from "../glass/palette.js";
import { Raster } from "../glass/raster.js";

/** @import { App } from "../app.js" */
/** @import { Cell, Point, Rect } from "../base/geometry.js" */
/** @import { Grid } from "../wire/grid.js" */

const GHOST_PIXELS = 1024;
/** In CSS pixels. */
const ARROW = { gap: 8, length: 34, barb: 9 };

/** @param {App} app */
export function mountMarks({ glass, scene, camera, editor, edits, sketches }) {
  const context = context2d(glass.overlay);
  const raster = new Raster();
  /** @type {Grid | null} */
  let rastered = null;

  /**
   * Unconfirmed cells differ in shape as well as in colour: a birth is hollow, and a death is a small dot.
   * @param {Iterable<Cell>} cells
   * @param {boolean} alive
   * @param {string} colour
   */
  function drawUnconfirmed(cells, alive, colour) {
    const { origin, scale, ratio } = camera;
    const size = Math.max(scale, ratio);
    const inset = Math.ceil(size * (alive ? 0.28 : 0.38));
    const [outer, inner] = alive ? [colour, palette().paper] : [palette().paper, colour];
    for (const [x, y] of cells) {
      const left = origin.x + x * scale;
      const top = origin.y + y * scale;
      context.fillStyle = outer;
      context.fillRect(left, top, size, size);
      context.fillStyle = inner;
      if (size > 2 * inset) context.fillRect(left + inset, top + inset, size - 2 * inset, size - 2 * inset);
    }
  }

  /**
   * @param {Rect} cells
   * @param {{colour: string, weight: number, dashed?: boolean, tint?: number}} look
   */
  function outline(cells, { colour, weight, dashed = false, tint = 0 }) {
    const { ratio, width, height } = camera;
    const [x, y, wide, high] = camera.pixelsOf(cells);
    const box = intersect(
      { x, y, width: wide, height: high },
      { x: -9, y: -9, width: width + 18, height: height + 18 },
    );
    const line = Math.round(weight * ratio);
    context.fillStyle = colour;
    context.strokeStyle = colour;
    context.globalAlpha = tint;
    context.fillRect(box.x, box.y, box.width, box.height);
    context.globalAlpha = 1;
    context.lineWidth = line;
    context.setLineDash(dashed ? [5 * ratio, 3 * ratio] : []);
    context.strokeRect(box.x - line / 2, box.y - line / 2, box.width + line, box.height + line);
  }

  /**
   * An arrow that leaves a pattern in the direction that it will go.
   * @param {Rect} box
   * @param {Point} heading
   */
  function drawHeading(box, heading) {
    const { ratio } = camera;
    const [left, top, width, height] = camera.pixelsOf(box);
    const tip = ARROW.gap + ARROW.length;
    context.save();
    context.translate(left + (width * (1 + heading.x)) / 2, top + (height * (1 + heading.y)) / 2);
    context.rotate(Math.atan2(heading.y, heading.x));
    context.scale(ratio, ratio);
    Object.assign(context, { strokeStyle: palette().own, lineWidth: 3, lineCap: "round", lineJoin: "round" });
    context.setLineDash([]);
    const { gap, barb } = ARROW;
    context.stroke(new Path2D(`M${gap} 0H${tip}M${tip - barb} ${-barb}L${tip} 0L${tip - barb} ${barb}`));
    context.restore();
  }

  /**
   * Draws something wherever it shows in the jar.
   * @param {Rect} box
   * @param {(copy: Rect) => void} paint
   */
  function aroundTheSeam(box, paint) {
    const shape = scene.picture?.shape;
    const copies = shape ? copiesOf(box, shape) : [box];
    context.save();
    if (copies.length > 1) {
      context.beginPath();
      context.rect(...camera.pixelsOf(whole(camera.jar)));
      context.clip();
    }
    for (const copy of copies) paint(copy);
    context.restore();
  }

  /** @param {{grid: Grid, box: Rect, heading?: Point | null}} pattern */
  function drawInHand({ grid, box, heading }) {
    const { own } = palette();
    if (rastered !== grid) raster.paintWhole(grid, GHOST_PIXELS, [own]);
    rastered = grid;
    context.imageSmoothingEnabled = camera.scale < 1;
    aroundTheSeam(box, (copy) => {
      outline(copy, { colour: own, weight: 1, dashed: true, tint: 0.1 });
      context.globalAlpha = 0.85;
      context.drawImage(raster.canvas, ...camera.pixelsOf(copy));
      context.globalAlpha = 1;
    });
    if (heading) drawHeading(box, heading);
  }

  function draw() {
    const { stroke, moved, inHand, aim, aimedByKeys, tool } = editor;
    const { own, mark, hands } = palette();
    context.clearRect(0, 0, camera.width, camera.height);
    for (const sketch of scene.held ? [] : sketches.others) {
      const colour = hands[knownColour(sketch.colour)];
      if (sketch.outline) outline(sketch.outline, { colour, weight: 1, dashed: true, tint: 0.08 });
      drawUnconfirmed(sketch.cells ?? [], sketch.alive ?? true, colour);
    }
    for (const { cells, alive } of edits.pending) drawUnconfirmed(cells, alive, own);
    if (stroke) drawUnconfirmed(stroke.cells.values(), stroke.alive, own);
    const selection = moved?.box ?? editor.selection;
    if (selection)
      aroundTheSeam(selection, (copy) => outline(copy, { colour: mark, weight: 2, dashed: true, tint: 0.12 }));
    const floating = moved ?? inHand;
    if (floating) {
      drawInHand(floating);
    } else if (aim && contains(whole(camera.jar), aim) && (aimedByKeys || tool !== "hand")) {
      outline({ ...aim, width: 1, height: 1 }, { colour: own, weight: aimedByKeys ? 3 : 1 });
    }
    glass.canvas.dataset.tool = editor.ghost ? "ghost" : tool;
  }

  const redraw = () => animate(draw);
  editor.on(["change", "aim"], redraw);
  edits.on("change", redraw);
  sketches.on("change", redraw);
  scene.on("held", redraw);
  camera.on("move", redraw);
  paletteEvents.on("change", () => {
    rastered = null;
    redraw();
  });
}
