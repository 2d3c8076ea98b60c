/** The stack view: recent generations piled up in 3D, where still lifes are pillars and gliders slanting trails. */

import { h, useStyle } from "../base/dom.js";
import { clamp } from "../base/geometry.js";
import { preferences } from "../base/preferences.js";
import { keepSharp, wantsCalm } from "../base/screen.js";
import { formatNumber, t } from "../lang/index.js";
import { OrbitCamera } from "./camera.js";
import { Crossfader } from "./crossfader.js";
import { Cubes } from "./cubes.js";
import { Layers, MAX_LAYERS } from "./layers.js";
import { attachOrbit } from "./orbit.js";
import { paintStack } from "./paint.js";

/** @import { Grid } from "../wire/grid.js" */
/** @import { Contents } from "./paint.js" */

/**
 * @typedef {object} StackView
 * @property {(grid: Grid, generation: number) => void} push copies a generation, up to 256 cells square, onto the top
 * @property {() => void} reset forgets the layers
 * @property {() => void} destroy
 */

const MIN_DEPTH = 30;
const FIRST_DEPTH = 60;
const SWOOP_MS = 1400;

useStyle("stack/stack.css");

/**
 * @param {HTMLElement} container which the view fills
 * @returns {StackView}
 */
export function createStackView(container) {
  const cubes = Cubes.create(() => crossfader.viewChanged());
  if (!cubes) return unavailable(container);

  const camera = new OrbitCamera();
  const live = new Layers();
  /** @type {Layers | null} What is shown while paused. The live stack keeps growing meanwhile. */
  let paused = null;
  /** @type {Contents} */
  let contents = { layers: [], depth: FIRST_DEPTH, width: 1, height: 1, byColour: false };
  /** @type {number | null} When the opening move of the camera ends; null once it has. */
  let swoopEnd = wantsCalm() ? null : performance.now() + SWOOP_MS;

  const { root, canvas, caption, depth, depthText, pause, home } = build();
  const crossfader = new Crossfader(canvas, {
    advance() {
      const stack = paused ?? live;
      const layers = stack.newest(depth.valueAsNumber);
      const byColour = preferences.colours !== "none" && layers.some(({ coloured }) => coloured);
      contents = { layers, depth: depth.valueAsNumber, width: stack.width || 1, height: stack.height || 1, byColour };
      root.classList.toggle("by-colour", byColour);
      caption.textContent = describe(contents);
    },
    paint(pen, now) {
      if (swoopEnd !== null) {
        camera.swoop(clamp(1 - (swoopEnd - now) / SWOOP_MS, 0, 1));
        if (now < swoopEnd) crossfader.viewChanged();
        else swoopEnd = null;
      }
      paintStack(pen, { contents, camera, cubes, host: root });
    },
  });

  const cameraMoved = () => {
    swoopEnd = null;
    crossfader.viewChanged();
  };
  attachOrbit(canvas, camera, cameraMoved);
  home.addEventListener("click", () => {
    camera.swoop(1);
    cameraMoved();
  });
  depth.addEventListener("input", () => {
    depthText.textContent = formatNumber(depth.valueAsNumber);
    crossfader.contentsChanged();
  });
  pause.addEventListener("click", () => {
    paused = paused ? null : live.frozen();
    pause.textContent = t(paused ? "stack.resume" : "stack.pause");
    crossfader.contentsChanged();
  });

  container.append(root);
  const stopWatching = keepSharp(canvas, () => crossfader.viewChanged());
  crossfader.contentsChanged();
  return {
    push(grid, generation) {
      live.push(grid, generation);
      if (!paused) crossfader.contentsChanged();
    },
    reset() {
      live.clear();
      crossfader.contentsChanged();
    },
    destroy() {
      stopWatching();
      crossfader.stop();
      cubes.destroy();
      root.remove();
    },
  };
}

function build() {
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": t("stack.canvas") });
  const caption = h("p", { class: "stack-caption" });
  const depth = h("input", { type: "range", min: MIN_DEPTH, max: MAX_LAYERS, step: 10, value: FIRST_DEPTH });
  const depthText = h("span", { "aria-hidden": "true" }, formatNumber(FIRST_DEPTH));
  const pause = h("button", { type: "button" }, t("stack.pause"));
  const home = h("button", { type: "button" }, t("stack.home"));
  const legend = ["fresh", "steady", "lively"].map((kind) => h("li", { class: `stack-${kind}` }, t(`stack.${kind}`)));
  const root = h(
    "div",
    { class: "stack-view" },
    canvas,
    h("div", { class: "stack-key" }, caption, h("ul", {}, ...legend)),
    h("div", { class: "stack-controls" }, pause, h("label", {}, t("stack.depth"), depth, depthText), home),
  );
  return { root, canvas, caption, depth, depthText, pause, home };
}

/** @param {Contents} contents */
function describe({ layers }) {
  if (layers.length < 2) return t("stack.waiting");
  return t("stack.range", { from: layers[layers.length - 1].generation, to: layers[0].generation });
}

/**
 * @param {HTMLElement} container
 * @returns {StackView}
 */
function unavailable(container) {
  const root = h(
    "div",
    { class: "stack-view" },
    h("p", { class: "stack-missing", role: "status" }, t("stack.unavailable")),
  );
  container.append(root);
  return { push() {}, reset() {}, destroy: () => root.remove() };
}
