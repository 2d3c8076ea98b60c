/** The rules of the game, which only a keeper sets: what visitors may do, their allowance, and whether there are colours. */

import { field, h, hint, key, section } from "../../base/dom.js";
import { t } from "../../lang/index.js";
import { ask } from "../../machine/ask.js";
import { attempt, notify } from "../../machine/notices.js";
import { form } from "../form.js";
import { choiceCards, FAIR_ALLOWANCE } from "../jar-fields.js";

/**
 * @param {import("../../link/jar.js").Jar} jar
 * @param {AbortSignal} ended
 */
export function gameSection(jar, ended) {
  const policy = choiceCards("policy", ["open", "draw", "watch"]);
  const allowance = h("input", { type: "number", required: true, min: 0, step: 1 });
  const coloured = h("input", { type: "checkbox" });
  const proposal = h(
    "div",
    { class: "card column", role: "status" },
    t("keeper.allowanceProposal"),
    key(t("keeper.allow", { count: FAIR_ALLOWANCE }), () => attempt(allow(FAIR_ALLOWANCE)), { primary: true }),
  );

  /** @param {Record<string, unknown>} settings */
  const configure = (settings) => jar.command({ type: "configure", ...settings });

  /** @param {number} cells a minute */
  async function allow(cells) {
    if (proposal.contains(document.activeElement)) allowance.focus();
    await configure({ allowance: cells });
    allowance.form?.reset();
    notify(t(cells > 0 ? "keeper.allowed" : "keeper.allowedAll", { count: cells }));
  }

  async function switchColours() {
    const wanted = coloured.checked;
    const losesColours = !wanted && jar.tally.slice(1).some((count) => count > 0);
    if (losesColours && !(await ask(t("keeper.uncolourQuestion"), { off: t("keeper.uncolour") }))) return;
    await configure({ coloured: wanted });
  }

  function render() {
    const { status } = jar;
    policy.value = status?.policy ?? "";
    coloured.checked = status?.coloured === true;
    // This is what an untouched field shows; it leaves typing alone.
    allowance.defaultValue = String(status?.allowance ?? 0);
    proposal.hidden = status?.policy !== "draw" || Boolean(status.allowance);
  }

  policy.element.onchange = () => attempt(configure({ policy: policy.value })).then(render);
  coloured.onchange = () => attempt(switchColours()).then(render);
  jar.on("status", render, ended);
  render();

  return section(
    t("keeper.game"),
    policy.element,
    proposal,
    form(
      "row",
      () => allow(allowance.valueAsNumber),
      field(t("keeper.allowance"), allowance),
      h("button", { class: "key" }, t("keeper.setAllowance")),
    ),
    hint(t("keeper.allowanceHint")),
    h("label", { class: "switch" }, coloured, t("keeper.coloured")),
  );
}
