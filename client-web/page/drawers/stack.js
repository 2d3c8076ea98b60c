/** The drawer that holds the stack view, and feeds it the middle of what the glass shows. */

import { throttled } from "../base/animation.js";
import { centredOn, intersect } from "../base/geometry.js";
import { crop } from "../patterns/pattern.js";
import { createStackView } from "../stack/index.js";
import { MAX_LAYERS, MAX_SIDE } from "../stack/layers.js";
import { generationsAfter } from "../stack/skipped.js";

/** @import { Picture } from "../glass/scene.js" */
/** @typedef {Picture & {follows: boolean}} Frame */

/** The view changes no more often. In a fast jar, most generations have passed through the stack unseen by then. */
const FEED_MS = 200;
const REACH = 2 * MAX_SIDE;

/** @type {import("./index.js").Mount} */
export function mount(body, { scene, recentFrames, camera, coverage }, closed) {
  // From too far away there are no cells to stack.
  if (coverage.far) camera.goTo(camera.centre, 4);
  const view = createStackView(body);
  let place = "";
  /** The last frame that was stacked, and then those that wait. @type {Frame[]} */
  let frames = [];

  function feed() {
    const newest = frames.at(-1);
    if (!newest || closed.aborted) return;
    const x = Math.round(camera.centre.x - MAX_SIDE / 2);
    const y = Math.round(camera.centre.y - MAX_SIDE / 2);
    const part = intersect(camera.visible, { x, y, width: MAX_SIDE, height: MAX_SIDE });
    const here = JSON.stringify([part, newest.view]);
    if (here !== place) {
      view.reset();
      frames = recentFrames.pictures.length > 0 ? recentFrames.pictures : [newest];
    }
    place = here;

    const isTooOld = (/** @type {Frame} */ { generation }) => generation < newest.generation - MAX_LAYERS;
    const recent = frames.slice(Math.max(0, frames.findLastIndex(isTooOld)));
    for (const [index, frame] of recent.entries()) {
      const before = recent[index - 1];
      const skipped =
        before && (frame.follows || frame.seq === before.seq) ? frame.generation - before.generation - 1 : 0;
      let generation = before?.generation;
      if (skipped > 0 && skipped <= MAX_LAYERS) {
        for (const grid of generationsAfter(before, part, skipped)) view.push(grid, ++generation);
      }
      view.push(crop(frame, part), frame.generation);
    }
    frames = [newest];
  }
  const feedSoon = throttled(feed, FEED_MS);

  /** @param {"step" | "jump"} kind */
  function take(kind) {
    const { picture } = scene;
    if (!picture) return;
    // The living picture runs on, so it is copied. Of a large one, only what can reach the stack is.
    const isLarge = picture.view.width * picture.view.height > REACH ** 2;
    const middle = { x: Math.round(camera.centre.x), y: Math.round(camera.centre.y) };
    const kept = isLarge ? intersect(picture.view, centredOn(middle, { width: REACH, height: REACH })) : picture.view;
    const grid = isLarge ? crop(picture, kept) : picture.grid.clone();
    frames.push({ ...picture, view: kept, grid, follows: kind === "step" });
    if (frames.length > MAX_LAYERS) feed();
    else feedSoon();
  }

  scene.on("picture", take, closed);
  closed.addEventListener("abort", () => view.destroy());
  take("jump");
  feed();
}
