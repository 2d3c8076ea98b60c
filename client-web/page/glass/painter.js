/** Draws the jar on the glass: its paper, the overview where cells are missing, the cells, the grid and the rim. */

import { context2d } from "../base/dom.js";
import { covers, intersect, isPlane, ORIGIN, whole } from "../base/geometry.js";
import { preferences } from "../base/preferences.js";
import { knownRule } from "../wire/rule.js";
import { cellPixels, emberPixels, palette } from "./palette.js";
import { Raster } from "./raster.js";

/** @import { Rect } from "../base/geometry.js" */
/** @import { Grid } from "../wire/grid.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Coverage } from "./coverage.js" */
/** @import { Overview } from "./overview.js" */
/** @import { Picture } from "./scene.js" */

/** Cell sizes, in CSS pixels, from which cells stand apart, and from which the grid shows. */
const GAPS_FROM = 4;
const GRID_FROM = 9;

export class Painter {
  #context;
  #camera;
  #cells = new Raster();
  #coarse = new Raster();
  /** @type {{overview: Overview, inks: string[]} | null} */
  #coarseOf = null;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Camera} camera
   */
  constructor(canvas, camera) {
    this.#context = context2d(canvas);
    this.#camera = camera;
  }

  /**
   * @param {Picture} picture
   * @param {Grid[]} earlier
   * @param {number} fade
   * @param {Coverage} coverage
   */
  paint(picture, earlier, fade, { far, overviews }) {
    const overview = overviews?.glass;
    const context = this.#context;
    const camera = this.#camera;
    context.clearRect(0, 0, camera.width, camera.height);
    this.#fillPaper(camera.visible);
    const part = intersect(camera.visible, picture.view);
    if (overview && (far || !covers(picture.view, camera.visible))) this.#drawOverview(overview);
    if (!far && part.width > 0 && part.height > 0) this.#drawCells(picture, earlier, fade, part);
    this.#drawRim(picture.shape.edge);
    if (isPlane(camera.jar)) this.#drawAxes();
  }

  /** @param {Rect} cells */
  #fillPaper(cells) {
    this.#context.fillStyle = palette().paper;
    this.#context.fillRect(...this.#camera.pixelsOf(cells));
  }

  /** @param {Overview} overview */
  #drawOverview(overview) {
    const inks = palette().cells.live;
    if (this.#coarseOf?.overview !== overview || this.#coarseOf.inks !== inks) {
      this.#coarse.paintOverview(overview, inks);
    }
    this.#coarseOf = { overview, inks };
    const visible = intersect(this.#camera.visible, overview);
    const { x, y, scale } = overview;
    // A lone block, which may be all that shows of a far colony, would be smoothed away.
    this.#context.imageSmoothingEnabled = !isPlane(this.#camera.jar);
    this.#context.drawImage(
      this.#coarse.canvas,
      (visible.x - x) / scale,
      (visible.y - y) / scale,
      visible.width / scale,
      visible.height / scale,
      ...this.#camera.pixelsOf(visible),
    );
  }

  /**
   * @param {Picture} picture
   * @param {Grid[]} earlier
   * @param {number} fade
   * @param {Rect} part
   */
  #drawCells({ view, grid, shape }, earlier, fade, part) {
    const context = this.#context;
    const { scale, cellSize, ratio } = this.#camera;
    const shift = Math.max(0, Math.ceil(Math.log2(1 / scale)));
    // Whole words across, and whole blocks down, so that a block holds the same cells wherever the camera is.
    const x = (part.x - view.x) & ~31;
    const y = ((part.y - view.y) >> shift) << shift;
    const width = (part.x + part.width - view.x - x + 31) & ~31;
    const local = { x, y, width, height: part.y + part.height - view.y - y };
    if (shift === 0) this.#cells.paintCells(grid, earlier, local, cellPixels(fade), emberPixels(knownRule(shape.rule)));
    else this.#cells.paintDensity(grid, local, shift, palette().cells.live);

    const { canvas } = this.#cells;
    const drawn = { x: view.x + x, y: view.y + y, width: canvas.width << shift, height: canvas.height << shift };
    const [left, top, ...size] = this.#camera.pixelsOf(drawn);
    /** @type {(opacity: number, smooth: boolean, offset?: number) => void} */
    const draw = (opacity, smooth, offset = 0) => {
      context.globalAlpha = opacity;
      context.imageSmoothingEnabled = smooth;
      context.drawImage(canvas, left + offset, top + offset, ...size);
      context.globalAlpha = 1;
    };
    this.#fillPaper(part);
    // An LCD's pixels cast a shadow on the mirror behind them.
    if (!preferences.dark && cellSize >= GRID_FROM) draw(0.16, false, Math.round(Math.min(3, cellSize / 8) * ratio));
    draw(1, shift > 0);
    if (cellSize >= GAPS_FROM) {
      this.#drawLines(part, cellSize >= GRID_FROM ? palette().grid : palette().paper);
      // Phosphor bleeds a little light.
      if (preferences.dark) draw(0.3, true);
    }
  }

  /**
   * A line along the right and the bottom of each cell.
   * @param {Rect} part
   * @param {string} colour
   */
  #drawLines(part, colour) {
    const context = this.#context;
    const { scale, ratio } = this.#camera;
    const thickness = Math.max(1, Math.round(Math.min(scale / 14, 2 * ratio)));
    const [left, top, width, height] = this.#camera.pixelsOf(part);
    context.fillStyle = colour;
    for (let x = scale; x <= width; x += scale) context.fillRect(left + x - thickness, top, thickness, height);
    for (let y = scale; y <= height; y += scale) context.fillRect(left, top + y - thickness, width, thickness);
  }

  /** Two faint lines through the origin: on bare ground nothing else tells where one is. */
  #drawAxes() {
    const context = this.#context;
    const { width, height, ratio } = this.#camera;
    const [x, y] = this.#camera.pixelsOf({ x: ORIGIN, y: ORIGIN, width: 0, height: 0 }).map(Math.round);
    const line = Math.round(ratio);
    context.fillStyle = palette().ink;
    context.globalAlpha = 0.14;
    context.fillRect(x - line, 0, line, height);
    context.fillRect(0, y - line, width, line);
    context.globalAlpha = 1;
  }

  /** @param {string} edge a dashed rim can be crossed; a solid one is a wall */
  #drawRim(edge) {
    const context = this.#context;
    const camera = this.#camera;
    const line = Math.round(camera.ratio);
    const [x, y, width, height] = camera.pixelsOf(whole(camera.jar));
    // Dashing a rim that is mostly off the glass would take long.
    const near = { x: -20, y: -20, width: camera.width + 40, height: camera.height + 40 };
    const rim = intersect(
      { x: x - 2.5 * line, y: y - 2.5 * line, width: width + 5 * line, height: height + 5 * line },
      near,
    );
    context.save();
    context.strokeStyle = palette().ink;
    context.globalAlpha = 0.45;
    context.lineWidth = line;
    context.setLineDash(edge === "torus" ? [4 * line, 4 * line] : []);
    context.strokeRect(rim.x, rim.y, rim.width, rim.height);
    context.restore();
  }
}
