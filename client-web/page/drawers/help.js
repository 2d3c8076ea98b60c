/** The drawer that explains what is happening, the rules, and the keys. */

import { h, hint, section, useStyle } from "../base/dom.js";
import { thumbnail } from "../glass/thumbnail.js";
import { t } from "../lang/index.js";
import { Grid } from "../wire/grid.js";

/** @import { App } from "../app.js" */

/** A neighbourhood for each rule, row by row, and whether its middle cell lives on. */
const RULES = [
  { rule: "birth", cells: "o.o....o.", lives: true },
  { rule: "survival", cells: ".o..o.o..", lives: true },
  { rule: "loneliness", cells: "..o.o....", lives: false },
  { rule: "crowding", cells: "o.ooo..oo", lives: false },
];

/** By the name of what they do, under `keys.`. */
const KEYS = {
  run: ["Enter"],
  step: ["Space"],
  stride: ["N"],
  goTo: ["J"],
  reset: ["R"],
  speed: ["+", "−"],
  zoom: ["[", "]"],
  fit: ["F"],
  back: ["B"],
  live: ["L"],
  cursor: ["←", "↑", "↓", "→"],
  draw: ["D"],
  drag: ["Shift", "→"],
  spark: ["A"],
  favourites: ["1", "2", "3", "4"],
  colour: ["C"],
  sign: ["M"],
  goToSign: ["G"],
  tools: ["P", "E", "S", "H"],
  rotate: ["<", ">"],
  flip: ["X", "Y"],
  nudge: ["←", "↑", "↓", "→"],
  phase: [".", ","],
  mode: ["O"],
  selectAll: ["Ctrl", "A"],
  erase: ["Del"],
  undo: ["Z"],
  clipboard: ["Ctrl", "C", "X", "V"],
  escape: ["Esc"],
  help: ["?"],
};

/**
 * @param {HTMLElement} body
 * @param {App} app
 */
export async function mount(body, { jar }) {
  await useStyle("drawers/help.css");
  const rule = jar.status?.rule ?? "B3/S23";
  const keys = Object.entries(KEYS).flatMap(([action, caps]) => [
    h("dt", {}, ...caps.map((cap) => h("kbd", {}, cap))),
    h("dd", {}, t(`keys.${action}`)),
  ]);
  body.append(
    section(t("help.what"), h("p", {}, t("help.whatText")), h("p", {}, t("help.sharedText"))),
    section(
      t("help.rules"),
      h("p", {}, t("help.rulesText")),
      h("ul", { class: "rules" }, ...RULES.map(illustrate)),
      rule !== "B3/S23" && hint(t(/^B\d*\/S\d*$/.test(rule) ? "help.otherRule" : "help.otherFamily", { rule })),
    ),
    section(t("help.hands"), h("p", {}, t("help.sparkText")), h("p", {}, t("help.handsText"))),
    section(t("help.colours"), h("p", {}, t("help.coloursText")), h("p", {}, t("help.togetherText"))),
    section(t("help.build"), h("p", {}, t("help.buildText")), h("p", {}, t("help.undoText"))),
    section(t("help.endless"), h("p", {}, t("help.endlessText")), h("p", {}, t("help.findingText"))),
    section(t("help.keys"), h("dl", { class: "keys" }, ...keys)),
  );
}

/** @param {{rule: string, cells: string, lives: boolean}} example */
function illustrate({ rule, cells, lives }) {
  const before = new Grid(3, 3);
  const after = new Grid(3, 3);
  for (const [at, cell] of [...cells].entries()) before.set(at % 3, Math.floor(at / 3), cell === "o");
  after.set(1, 1, lives);
  const picture = h("span", { "aria-hidden": "true" }, thumbnail(before, 40), "→", thumbnail(after, 40));
  return h("li", { class: "card" }, picture, t(`help.${rule}`));
}
