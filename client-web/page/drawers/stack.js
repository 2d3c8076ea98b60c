/** The drawer that holds the stack view, and feeds it the middle of what the glass shows. */

import { intersect } from "../base/geometry.js";
import { crop } from "../patterns/pattern.js";
import { createStackView } from "../stack/index.js";
import { MAX_SIDE } from "../stack/layers.js";

/** @type {import("./index.js").Mount} */
export function mount(body, { scene, recentFrames, camera, coverage }, closed) {
  // From too far away there are no cells to stack.
  if (coverage.far) camera.goTo(camera.centre, 4);
  const view = createStackView(body);
  let place = "";

  function push() {
    const { picture } = scene;
    if (!picture) return;
    const x = Math.round(camera.centre.x - MAX_SIDE / 2);
    const y = Math.round(camera.centre.y - MAX_SIDE / 2);
    const part = intersect(camera.visible, { x, y, width: MAX_SIDE, height: MAX_SIDE });
    const here = JSON.stringify([part, picture.view]);
    if (here !== place) {
      view.reset();
      for (const past of recentFrames.pictures) view.push(crop(past, part), past.generation);
    }
    place = here;
    view.push(crop(picture, part), picture.generation);
  }

  scene.on("picture", push, closed);
  closed.addEventListener("abort", () => view.destroy());
  push();
}
