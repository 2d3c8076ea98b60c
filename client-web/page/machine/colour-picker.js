/** The dialog in which a visitor picks a colour, and says which colours they want to see. */

import { COLOURS } from "../base/colour.js";
import { colourName, h, hint, key, row, swatch, useStyle } from "../base/dom.js";
import { preferences } from "../base/preferences.js";
import { formatShare, t } from "../lang/index.js";
import { blocked } from "../link/messages.js";
import { showDialog } from "./ask.js";
import { playersOf, shareOf } from "./tally.js";

const VIEWS = ["all", "mine", "none"];

/**
 * Rejects with a `Refusal`.
 * @param {import("../link/jar.js").Jar} jar
 */
export async function pickColour(jar) {
  if (jar.status && !jar.status.coloured) throw blocked(t("colour.off"));
  await useStyle("machine/colour-picker.css");
  // A double click, or a held key, asks twice.
  if (document.querySelector("dialog[open]")) return;

  const answer = await showDialog(t("colour.pick"), (close) => {
    const colours = COLOURS.map((colour) => {
      const isOwn = colour === jar.ownColour;
      const players = playersOf(jar, colour) || t("colour.free");
      const choice = key("", () => close(String(colour)));
      Object.assign(choice, { ariaPressed: String(isOwn), autofocus: isOwn });
      choice.append(
        Object.assign(swatch(colour), { ariaHidden: "true" }),
        h("span", {}, h("b", {}, colourName(colour)), " ", h("small", {}, players)),
        formatShare(shareOf(jar, colour)),
      );
      return choice;
    });
    const views = VIEWS.map((view) => {
      const ariaPressed = String(view === preferences.colours);
      return Object.assign(
        key(t(`colour.show.${view}`), () => close(view)),
        { ariaPressed },
      );
    });
    return [
      h("div", { class: "colour-choices" }, ...colours),
      hint(t("colour.hint")),
      h("fieldset", { class: "colour-views" }, h("legend", {}, t("colour.show")), ...views),
      row(key(t("common.close"), () => close(""))),
    ];
  });

  if (VIEWS.includes(answer)) await preferences.choose("colours", answer);
  else if (answer) await jar.pickColour(Number(answer));
}
