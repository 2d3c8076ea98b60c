/** Colours on the machine: the tally of each colour's share, with who plays it, and the key that shows one's own. */

import { throttled } from "../base/animation.js";
import { COLOURS, WILD } from "../base/colour.js";
import { byId, colourName, fill, h, setText, swatch } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { formatNumber, formatShare, t } from "../lang/index.js";
import { attempt } from "./notices.js";

/** @import { App } from "../app.js" */
/** @import { Jar } from "../link/jar.js" */

/** Quicker than this, the figures cannot be read. */
const REDRAW_MS = 500;
const MOST_NAMES = 3;

/**
 * A colour's share of the live cells, from 0 to 1.
 * @param {Jar} jar
 * @param {number} colour
 */
export function shareOf({ tally }, colour) {
  return (tally[colour] ?? 0) / (tally.reduce((sum, count) => sum + count, 0) || 1);
}

/**
 * Who plays a colour, such as "You, Ada, Bo +2"; empty where nobody does.
 * @param {Jar} jar
 * @param {number} colour
 */
export function playersOf({ presence, you }, colour) {
  const others = presence.visitors.filter((visitor) => visitor.colour === colour && visitor.id !== you.id);
  // The isolates keep a right-to-left name from reordering the list around it.
  const names = others.map(({ name }) => `\u2068${name}\u2069`);
  if (you.colour === colour) names.unshift(t("tally.you"));
  const shown = names.slice(0, MOST_NAMES);
  // In a crowd the server names only some.
  const isAllNamed = presence.visitors.length >= presence.count;
  const more = (isAllNamed ? names.length : (presence.players?.[colour] ?? 0)) - shown.length;
  return [shown.join(", "), more > 0 && `+${formatNumber(more)}`].filter(Boolean).join(" ");
}

/** @param {{jar: Jar}} app */
export function mountTally({ jar }) {
  const board = byId("tally");

  /** @param {number} colour */
  function entry(colour) {
    const share = shareOf(jar, colour);
    const players = colour === WILD ? "" : playersOf(jar, colour);
    const item = h(
      "li",
      { "data-colour": colour, class: colour !== WILD && colour === jar.ownColour && "own" },
      swatch(colour),
      h("span", { class: players ? "players" : "players absent" }, players || colourName(colour)),
      h("b", {}, formatShare(share)),
    );
    item.style.setProperty("--share", `${100 * share}%`);
    return item;
  }

  function renderTally() {
    board.hidden = !jar.status?.coloured;
    const inPlay = COLOURS.filter((colour) => jar.tally[colour] > 0 || playersOf(jar, colour));
    inPlay.sort((a, b) => shareOf(jar, b) - shareOf(jar, a));
    fill(board, ...inPlay.map(entry), jar.tally[WILD] > 0 && entry(WILD));
  }

  jar.on(["tally", "presence"], throttled(renderTally, REDRAW_MS));
  jar.on(["you", "status"], renderTally);
  preferences.on("change", renderTally);
  renderTally();
}

/** @param {App} app */
export function mountColourKey({ jar }) {
  const colourKey = byId("pick-colour");

  function renderKey() {
    const colour = jar.ownColour;
    byId("own-swatch").dataset.colour = String(colour);
    setText(byId("own-colour"), colourName(colour));
    colourKey.title = t("colour.yours", { colour: colourName(colour) });
    colourKey.ariaLabel = colourKey.title;
  }

  colourKey.onclick = () => attempt(import("./colour-picker.js").then(({ pickColour }) => pickColour(jar)));
  jar.on(["you", "status"], renderKey);
  preferences.on("change", renderKey);
  renderKey();
}
