/** The census as a shelf of specimens. Picking one finds the next of its sort in the jar. */

import { fill, h, hint, key, setText } from "../base/dom.js";
import { widen } from "../base/geometry.js";
import { SURROUNDINGS } from "../glass/history.js";
import { thumbnail } from "../glass/thumbnail.js";
import { formatNumber, t } from "../lang/index.js";
import { explain, notify } from "../machine/notices.js";
import { wrapped } from "../patterns/fate.js";
import { describe } from "../patterns/identify.js";
import { readRle } from "../patterns/rle.js";
import { findsSection } from "./finds.js";
import { jarOnShelf, shelf } from "./shelf.js";

/** @import { App } from "../app.js" */
/** @import { Rect } from "../base/geometry.js" */
/** @import { Moment } from "../link/messages.js" */
/** @typedef {Rect & {apgcode: string, name: string | null, kind: string, period: number, dx: number, dy: number}} Sighting */
/** @typedef {Sighting & {count: number, rle: string | null}} Species */
/** @typedef {Moment & {kinds: Species[], objects: Sighting[], boiling: number, complete: boolean}} Census */

const RECOUNT_MS = { running: 5000, stopped: 700 };
const SPECIMEN_PIXELS = 60;

/** @type {import("./index.js").Mount} */
export async function mount(body, app, closed) {
  const { jar } = app;
  const summary = h("p", { class: "card" }, t("census.counting"));
  const specimens = h("div");
  const remarks = hint();
  /** How often each sort has been picked. @type {Map<string, number>} */
  const picks = new Map();
  let counted = "";
  let timer = 0;
  let counting = false;
  const moment = () => `${jar.replica.seq} ${jar.replica.generation}`;

  async function count() {
    if (counting) return;
    counting = true;
    clearTimeout(timer);
    const asked = moment();
    try {
      show(await jar.requestJson("/census", { signal: closed }));
      counted = asked;
    } catch (error) {
      setText(summary, explain(error));
    }
    counting = false;
    countLater(counted === asked);
  }

  /** @param {boolean} lastSucceeded */
  function countLater(lastSucceeded) {
    if (closed.aborted) return;
    const pause = RECOUNT_MS[jar.status?.running || !lastSucceeded ? "running" : "stopped"];
    timer = setTimeout(() => {
      // The jars would change places under the mouse.
      const pointedAt = matchMedia("(hover: hover)").matches && specimens.querySelector("button:hover");
      if (counted === moment() || document.hidden || pointedAt) countLater(true);
      else count();
    }, pause);
  }

  /** @param {Census} census */
  function show(census) {
    const { kinds, generation, boiling, complete } = census;
    const total = kinds.reduce((sum, species) => sum + species.count, 0);
    const found = total > 0 ? t("census.found", { count: total, generation }) : t("census.nothing", { generation });
    setText(summary, boiling > 0 ? `${found} ${t("census.boiling", { count: boiling })}` : found);
    setText(
      remarks,
      [!complete && t("census.partial"), t(total > 0 ? "census.hint" : "census.wait")].filter(Boolean).join(" "),
    );

    const pick = (/** @type {Species} */ species) => {
      const turn = picks.get(species.apgcode) ?? 0;
      picks.set(species.apgcode, turn + 1);
      showSpecimen(app, census, species, turn);
    };
    const focused = specimens.contains(document.activeElement) && document.activeElement?.id;
    fill(specimens, shelf(kinds.map((species) => specimen(species, () => pick(species)))));
    if (focused) (document.getElementById(focused) ?? body).focus({ preventScroll: true });
  }

  const finds = findsSection(app, closed);
  body.append(finds.element, summary, specimens, remarks, key(t("census.again"), count, { icon: "census" }));
  await Promise.all([count(), finds.ready]);
}

/**
 * @param {Species} species
 * @param {() => void} onclick
 */
function specimen(species, onclick) {
  const { apgcode, name, kind, count, rle } = species;
  const contents = rle ? thumbnail(readRle(rle), SPECIMEN_PIXELS) : h("span");
  const parts = jarOnShelf({
    contents,
    name: name ?? t("census.unnamed"),
    tag: `×${formatNumber(count)}`,
    note: describe(species),
  });
  const attributes = {
    type: "button",
    class: "shelved",
    id: `specimen-${apgcode}`,
    "data-kind": kind,
    title: apgcode,
    onclick,
  };
  return h("li", {}, h("button", attributes, ...parts));
}

/**
 * Shows one object of a sort on the glass, and selects it.
 * @param {App} app
 * @param {Census} census
 * @param {Species} species
 * @param {number} turn
 */
function showSpecimen({ scene, camera, editor }, census, species, turn) {
  // The census is of the living jar, so its objects may not be in a held moment.
  scene.goLive();
  const { picture } = scene;
  if (!picture) return;
  const listed = census.objects.filter(({ apgcode }) => apgcode === species.apgcode);
  const index = turn % (listed.length || 1);
  const { x, y, width, height, dx, dy, period } = listed[index] ?? species;
  // A spaceship has flown on since it was counted, and an oscillator may be in a wider phase.
  const periods = (picture.generation - census.generation) / period;
  const corner = wrapped(picture.shape, { x: x + Math.round(dx * periods), y: y + Math.round(dy * periods) }) ?? {
    x,
    y,
  };
  const box = widen({ ...corner, width, height }, periods !== 0 && period > 1 ? 1 : 0);
  camera.show(widen(box, SURROUNDINGS));
  editor.select(box);
  const name = species.name ?? species.apgcode;
  notify(t("census.showing", { name, number: index + 1, count: species.count }), { topic: "census" });
}
