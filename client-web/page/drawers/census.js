/** The census as a shelf of specimens. Picking one finds the next of its sort in the jar. */

import { h, hint, key, row, setText } from "../base/dom.js";
import { widen } from "../base/geometry.js";
import { SURROUNDINGS } from "../glass/history.js";
import { thumbnail } from "../glass/thumbnail.js";
import { formatNumber, objectName, t } from "../lang/index.js";
import { explain, notify } from "../machine/notices.js";
import { wrapped } from "../patterns/fate.js";
import { describe } from "../patterns/identify.js";
import { readRle } from "../patterns/rle.js";
import { knownRule } from "../wire/rule.js";
import { csvKey } from "./csv-key.js";
import { findsSection } from "./finds.js";
import { jarOnShelf, shelf } from "./shelf.js";

/** @import { App } from "../app.js" */
/** @import { Rect } from "../base/geometry.js" */
/** @import { Moment } from "../link/messages.js" */
/** @typedef {Rect & {apgcode: string, name: string | null, kind: string, period: number, dx: number, dy: number}} Sighting */
/** @typedef {Sighting & {count: number, rle: string | null}} Species */
/**
 * @typedef {Moment & {kinds: Species[], objects: Sighting[], boiling: number, propped: number, complete: boolean}} Census
 */

const RECOUNT_MS = { running: 5000, stopped: 700 };
const SPECIMEN_PIXELS = 60;
const COLUMNS = /** @type {const} */ (["apgcode", "name", "kind", "period", "count"]);

/** @type {import("./index.js").Mount} */
export async function mount(body, app, closed) {
  const { jar } = app;
  const summary = h("p", { class: "card" }, t("census.counting"));
  const specimens = shelf([]);
  const remarks = hint();
  /** How often each sort has been picked. @type {Map<string, number>} */
  const picks = new Map();
  /** By apgcode, in the order of the shelf. @type {Map<string, ReturnType<typeof specimen>>} */
  const shelved = new Map();
  /** @type {Census | null} */
  let latest = null;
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
      latest = await jar.requestJson("/census", { signal: closed });
      render();
      counted = asked;
    } catch (error) {
      setText(summary, await explain(error));
    }
    counting = false;
    countLater(counted === asked);
  }

  /** @param {boolean} lastSucceeded */
  function countLater(lastSucceeded) {
    if (closed.aborted) return;
    const pause = RECOUNT_MS[jar.status?.running || !lastSucceeded ? "running" : "stopped"];
    timer = setTimeout(() => {
      if (counted === moment() || document.hidden) countLater(true);
      else count();
    }, pause);
  }

  /** @param {string} apgcode */
  function pick(apgcode) {
    const species = latest?.kinds.find((kind) => kind.apgcode === apgcode);
    if (!latest || !species) return notify(t("census.noneLeft"), { topic: "census" });
    const turn = picks.get(apgcode) ?? 0;
    picks.set(apgcode, turn + 1);
    showSpecimen(app, latest, species, turn);
  }

  function render() {
    if (!latest) return;
    const { kinds, complete } = latest;
    const isCounted = (knownRule(jar.replica.shape.rule)?.states ?? 2) === 2;
    setText(summary, isCounted ? summarise(latest) : t("census.notInGenerations"));
    const advice = isCounted
      ? [!complete && t("census.partial"), t(kinds.length > 0 ? "census.hint" : "census.wait")]
      : [];
    setText(remarks, advice.filter(Boolean).join(" "));

    const counts = new Map(kinds.map((species) => [species.apgcode, species.count]));
    for (const species of kinds.filter(({ apgcode }) => !shelved.has(apgcode))) {
      const item = specimen(species, () => pick(species.apgcode));
      shelved.set(species.apgcode, item);
      specimens.append(item.element);
    }
    for (const [apgcode, { tag }] of shelved) setText(tag, `×${formatNumber(counts.get(apgcode) ?? 0)}`);
    // The counts change under the mouse, but the jars keep their places until it has left.
    if (matchMedia("(hover: hover)").matches && specimens.matches(":hover")) return;
    for (const apgcode of shelved.keys()) if (!counts.has(apgcode)) shelved.delete(apgcode);
    arrange(kinds.flatMap(({ apgcode }) => shelved.get(apgcode)?.element ?? []));
  }

  /** @param {HTMLElement[]} items */
  function arrange(items) {
    const { children } = specimens;
    if (items.length === children.length && items.every((item, at) => item === children[at])) return;
    const focused = specimens.contains(document.activeElement) && document.activeElement?.id;
    specimens.replaceChildren(...items);
    if (focused) (document.getElementById(focused) ?? body).focus({ preventScroll: true });
  }

  specimens.addEventListener("pointerleave", () => setTimeout(render));
  const finds = findsSection(app, closed);
  const table = () => latest && { name: `${jar.name}-${latest.generation}-census`, rows: latest.kinds };
  const keys = row(key(t("census.again"), count, { icon: "census" }), csvKey(COLUMNS, table));
  body.append(finds.element, summary, specimens, remarks, keys);
  await Promise.all([count(), finds.ready]);
}

/** @param {Census} census */
function summarise({ kinds, generation, boiling, propped }) {
  const count = kinds.reduce((sum, species) => sum + species.count, 0);
  const sentences = [
    count > 0 && t("census.found", { count, generation }),
    count === 0 && propped === 0 && t("census.nothing", { generation }),
    propped > 0 && t("census.propped", { count: propped }),
    boiling > 0 && t("census.boiling", { count: boiling }),
  ];
  return sentences.filter(Boolean).join(" ");
}

/**
 * @param {Species} species
 * @param {() => void} onclick
 */
function specimen(species, onclick) {
  const { apgcode, name, kind, rle } = species;
  const tag = h("span");
  const contents = rle ? thumbnail(readRle(rle), SPECIMEN_PIXELS) : h("span");
  const parts = jarOnShelf({
    contents,
    name: objectName(name) ?? t("census.unnamed"),
    tag,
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
  return { element: h("li", {}, h("button", attributes, ...parts)), tag };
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
  const name = objectName(species.name) ?? species.apgcode;
  notify(t("census.showing", { name, number: index + 1, count: species.count }), { topic: "census" });
}
