/** Paints a lesson's board. */

import { palette } from "../glass/palette.js";
import { holds } from "./world.js";

/** @import { Attempt } from "./attempt.js" */
/** @import { Cell, Rect } from "../base/geometry.js" */

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Attempt} attempt
 * @param {Cell | null} cursor
 */
export function paintBoard(pen, { lesson, view, now, before, isDrawing }, cursor) {
  const colours = palette();
  const { width, height } = pen.canvas;
  const side = width / view.width;
  const hair = Math.round(devicePixelRatio);

  /**
   * A rectangle of cells in whole pixels, less a margin.
   * @type {(rect: Rect, margin: number) => [number, number, number, number]}
   */
  const pixels = (rect, margin) => {
    const left = Math.round((rect.x - view.x) * side);
    const right = Math.round((rect.x + rect.width - view.x) * side);
    const top = Math.round(((rect.y - view.y) * height) / view.height);
    const bottom = Math.round(((rect.y + rect.height - view.y) * height) / view.height);
    return [left + margin, top + margin, right - left - 2 * margin - hair, bottom - top - 2 * margin - hair];
  };
  /** @type {(rect: Rect, colour: string, dashes: number[], radius?: number) => void} */
  const outline = (rect, colour, dashes, radius = 0) => {
    pen.strokeStyle = colour;
    pen.lineWidth = 2 * hair;
    pen.setLineDash(dashes.map((length) => length * hair));
    pen.beginPath();
    pen.roundRect(...pixels(rect, radius ? -2 * hair : hair), radius);
    pen.stroke();
  };

  pen.fillStyle = colours.grid;
  pen.fillRect(0, 0, width, height);
  pen.font = `bold ${Math.round(side * 0.46)}px ui-monospace, Menlo, Consolas, monospace`;
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  for (let y = view.y; y < view.y + view.height; y++) {
    for (let x = view.x; x < view.x + view.width; x++) {
      const alive = now.has([x, y]);
      const was = before.has([x, y]);
      const barred = isDrawing && lesson.zone && !holds(lesson.zone, [x, y]);
      const box = pixels(single([x, y]), 0);
      if (alive) pen.fillStyle = was ? colours.ink : colours.born;
      else pen.fillStyle = was ? colours.glow : barred ? colours.void : colours.paper;
      pen.fillRect(...box);

      const count = lesson.countsNeighbours ? now.neighbours([x, y]) : 0;
      if (count === 0 && !(alive && lesson.countsNeighbours)) continue;
      pen.fillStyle = alive ? colours.paper : colours.ink;
      pen.globalAlpha = alive ? 1 : 0.7;
      pen.fillText(String(count), box[0] + box[2] / 2, box[1] + box[3] * 0.54);
      pen.globalAlpha = 1;
    }
  }

  if (lesson.zone && isDrawing) outline(lesson.zone, colours.ink, [5, 4]);
  if (lesson.target) {
    const [left, top, across, down] = pixels(lesson.target, 0);
    outline(lesson.target, colours.mark, []);
    for (const radius of [0.35, 1, 1.65]) {
      pen.beginPath();
      pen.arc(left + across / 2, top + down / 2, radius * side, 0, 2 * Math.PI);
      pen.stroke();
    }
  }
  for (const cell of lesson.ringed ?? []) outline(single(cell), colours.mark, [], side / 4);
  if (cursor && isDrawing) outline(single(cursor), colours.mark, [3, 2]);
}

/** @param {Cell} cell */
function single([x, y]) {
  return { x, y, width: 1, height: 1 };
}
