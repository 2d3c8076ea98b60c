/** Well-known rules to choose from, each with a small soup that runs in it. */

import { h, useStyle } from "../../base/dom.js";
import { CALM_INTERVAL_MS } from "../../base/flash.js";
import { whole } from "../../base/geometry.js";
import { wantsCalm } from "../../base/screen.js";
import { cellPixels, emberPixels } from "../../glass/palette.js";
import { Raster } from "../../glass/raster.js";
import { t } from "../../lang/index.js";
import { Grid } from "../../wire/grid.js";
import { parseRule } from "../../wire/rule.js";
import { step } from "../../wire/stepper.js";

/**
 * `name` is the one that Life's literature uses in every language, and `id` finds the rule's line. The preview starts
 * from a square of soup, of `side` cells with `ratio` of them alive.
 */
const RULES = [
  { id: "life", name: "Conway’s Life", rule: "B3/S23", side: 32, ratio: 0.35 },
  { id: "highLife", name: "HighLife", rule: "B36/S23", side: 32, ratio: 0.35 },
  { id: "starWars", name: "Star Wars", rule: "345/2/4", side: 16, ratio: 0.5 },
  { id: "brain", name: "Brian’s Brain", rule: "/2/3", side: 16, ratio: 0.3 },
  { id: "dayAndNight", name: "Day & Night", rule: "B3678/S34678", side: 32, ratio: 0.5 },
  { id: "spirals", name: "Spirals", rule: "2/234/5", side: 10, ratio: 0.4 },
  { id: "tlife", name: "tlife", rule: "B3/S2-i34q", side: 32, ratio: 0.35 },
  { id: "friends", name: "Just Friends", rule: "B2-a/S12", side: 32, ratio: 0.3 },
  { id: "hexagonal", name: "Hexagonal Life", rule: "B2/S34H", side: 32, ratio: 0.3 },
  { id: "seeds", name: "Seeds", rule: "B2/S", side: 6, ratio: 0.3 },
  { id: "maze", name: "Maze", rule: "B3/S12345", side: 8, ratio: 0.5 },
  { id: "coral", name: "Coral", rule: "B3/S45678", side: 14, ratio: 0.6 },
  { id: "diamoeba", name: "Diamoeba", rule: "B35678/S5678", side: 24, ratio: 0.55 },
  { id: "morley", name: "Morley", rule: "B368/S245", side: 32, ratio: 0.4 },
  { id: "replicator", name: "Replicator", rule: "B1357/S1357", side: 3, ratio: 0.6 },
  { id: "undying", name: "Life without Death", rule: "B3/S012345678", side: 6, ratio: 0.4 },
];

/** The side of a preview's torus. */
const SIDE = 32;
/** A preview begins again after this many generations. A calm one stands still at the second number. */
const LIFETIME = 60;
const POSE = 12;

await useStyle("drawers/keeper/rule-gallery.css");

/**
 * @param {(rule: string) => void} onChoose
 * @param {AbortSignal} closed
 */
export function ruleGallery(onChoose, closed) {
  const cards = RULES.map((entry) => {
    const preview = new Preview(entry);
    const choice = h("input", { type: "radio", name: "known-rule", value: entry.rule });
    choice.onchange = () => onChoose(entry.rule);
    const words = h("span", {}, h("strong", {}, entry.name), h("small", {}, t(`gallery.${entry.id}`)));
    return { preview, choice, element: h("label", {}, choice, preview.canvas, words) };
  });
  const list = h("div", {}, ...cards.map((card) => card.element));
  const timer = setInterval(() => {
    if (!document.hidden && !wantsCalm()) for (const { preview } of cards) preview.advance();
  }, CALM_INTERVAL_MS);
  closed.addEventListener("abort", () => clearInterval(timer));

  return {
    element: h("fieldset", { class: "rule-gallery" }, h("legend", {}, t("keeper.knownRules")), list),
    /** @param {string} rule in capitals. Where it is none of the gallery's, no card is marked */
    show(rule) {
      for (const { choice } of cards) choice.checked = choice.value.toUpperCase() === rule;
    },
  };
}

class Preview {
  #raster = new Raster();
  canvas = this.#raster.canvas;
  #entry;
  #rule;
  #grid = new Grid(SIDE, SIDE);
  #generation = 0;

  /** @param {(typeof RULES)[number]} entry */
  constructor(entry) {
    this.#entry = entry;
    this.#rule = parseRule(entry.rule);
    this.canvas.ariaHidden = "true";
    this.#sow();
    this.advance(wantsCalm() ? POSE : 1);
  }

  /** @param {number} [generations] */
  advance(generations = 1) {
    if (this.#generation >= LIFETIME || this.#grid.population() === 0) this.#sow();
    const grid = this.#grid;
    step(grid, this.#rule, { wrapX: true, wrapY: true }, generations);
    this.#generation += generations;
    this.#raster.paintCells(grid, [grid, grid], whole(grid), cellPixels(1), emberPixels(this.#rule));
  }

  #sow() {
    const { side, ratio } = this.#entry;
    const margin = (SIDE - side) >> 1;
    this.#grid = new Grid(SIDE, SIDE);
    this.#generation = 0;
    for (let y = margin; y < margin + side; y++) {
      for (let x = margin; x < margin + side; x++) this.#grid.set(x, y, Math.random() < ratio);
    }
  }
}
