/** The drawer of patterns: the library, those kept in this browser, and a file from disk. */

import { field, fill, h, hint, key, row, section, useStyle } from "../base/dom.js";
import { matches } from "../base/text.js";
import { thumbnail } from "../glass/thumbnail.js";
import { language, objectName, t } from "../lang/index.js";
import { requestJson } from "../link/http.js";
import { ask } from "../machine/ask.js";
import { attempt } from "../machine/notices.js";
import { describe } from "../patterns/identify.js";
import { forgetPattern, keptPatterns, patternPath } from "../patterns/kept.js";
import { readRle } from "../patterns/rle.js";
import { offer, takeFile } from "../tools/workbench/intake.js";
import { shareLink } from "./share.js";

/** @import { App } from "../app.js" */
/** @import { Identity } from "../patterns/identify.js" */
/** @import { Kept } from "../patterns/kept.js" */
/**
 * @typedef {Identity & Kept & {description: string, description_tr: string, discoverer: string | null,
 *   year: number | null}} Entry
 */

/** By kind, with what moves first: a newcomer should meet a glider before a block. */
const SHELVES = ["spaceship", "gun", "oscillator", "settles", "puffer", "still life", "other"];

/** @type {Entry[] | null} */
let library = null;

/**
 * @param {HTMLElement} body
 * @param {App} app
 */
export async function mount(body, app) {
  const [entries] = await Promise.all([fetchLibrary(), useStyle("drawers/patterns.css")]);
  const search = h("input", { type: "search", id: "pattern-search", oninput: () => render() });
  const chooser = h("input", { type: "file", hidden: true, onchange: () => openChosen() });
  const shelves = h("div", { class: "column shelves" });

  async function openChosen() {
    const file = chooser.files?.[0];
    chooser.value = "";
    if (file) await attempt(takeFile(app, file));
  }

  /**
   * @param {Kept} pattern
   * @param {string[]} lines
   * @param {...HTMLElement} keys
   */
  function card({ name, rle, rule }, lines, ...keys) {
    const grid = readRle(rle);
    const text = h("span", {}, h("bdi", {}, name), ...lines.filter(Boolean).map((line) => h("small", {}, line)));
    const onclick = () => attempt(offer(app, { grid, name, rule }));
    const element = h(
      "li",
      { class: "card" },
      h("button", { type: "button", class: "pick", onclick }, thumbnail(grid), text),
      ...keys,
    );
    return { element, words: [name, ...lines].join(" ") };
  }

  /** @param {Entry} entry */
  function libraryCard(entry) {
    const facts = [describe(entry), entry.rule !== "B3/S23" && entry.rule].filter(Boolean).join(" · ");
    const credit = [entry.discoverer, entry.year].filter(Boolean).join(", ");
    const description = language() === "tr" ? entry.description_tr : entry.description;
    const named = { ...entry, name: objectName(entry.name) };
    const { element, words } = card(named, [facts, credit ? `${description} (${credit})` : description]);
    // Books and wikis have the English name.
    return { element, words: `${words} ${entry.name}` };
  }

  /** @param {Kept} pattern */
  function keptCard(pattern) {
    const { name } = pattern;
    const forget = async () => {
      if (!(await ask(t("patterns.forgetQuestion", { name }), { forget: t("patterns.forget") }))) return;
      forgetPattern(name);
      render();
      search.focus();
    };
    const share = async () => shareLink(patternPath(app.jar.name, pattern.rle));
    return card(
      pattern,
      [pattern.rule],
      key(t("patterns.linkTo", { name }), () => attempt(share()), { icon: "link", iconOnly: true }),
      key(t("patterns.forgetNamed", { name }), forget, { icon: "clear", iconOnly: true }),
    );
  }

  const shelved = SHELVES.map((shelf) => ({
    shelf,
    cards: entries.filter(({ kind }) => shelf === (SHELVES.includes(kind) ? kind : "other")).map(libraryCard),
  })).filter(({ cards }) => cards.length > 0);
  const filters = shelved.map(({ shelf }) => {
    const onclick = () => {
      only = only === shelf ? null : shelf;
      render();
    };
    return h("button", { type: "button", value: shelf, onclick }, t(`patterns.shelf.${shelf}`));
  });
  /** @type {string | null} */
  let only = null;

  function render() {
    const found = [{ shelf: "mine", cards: keptPatterns().map(keptCard) }, ...shelved].flatMap(({ shelf, cards }) => {
      const title = t(`patterns.shelf.${shelf}`);
      const items = cards
        .filter(({ words }) => matches(`${words} ${title}`, search.value))
        .map(({ element }) => element);
      if (items.length === 0 || (only ?? shelf) !== shelf) return [];
      return section(title, h("ul", { class: "column" }, ...items));
    });
    fill(shelves, ...found, found.length === 0 && hint(t("patterns.noMatch")));
    for (const filter of filters) filter.setAttribute("aria-pressed", String(filter.value === only));
  }

  const openFile = key(t("patterns.open"), () => chooser.click(), { icon: "open" });
  body.append(
    h(
      "div",
      { class: "column" },
      row(field(t("patterns.search"), search), openFile),
      h("div", { class: "filters" }, ...filters),
      hint(t("patterns.hint")),
    ),
    chooser,
    shelves,
  );
  render();
}

/** @returns {Promise<Entry[]>} */
async function fetchLibrary() {
  library ??= /** @type {Entry[]} */ ((await requestJson("/api/patterns")).patterns);
  return library;
}
