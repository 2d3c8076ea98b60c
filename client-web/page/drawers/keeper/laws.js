/** The jar's laws of nature: its rule, its edge, and what it does when life runs out. */

import { field, h, hint, row, section, setText } from "../../base/dom.js";
import { t } from "../../lang/index.js";
import { markForbidden } from "../../machine/controls.js";
import { Draft } from "../../machine/draft.js";
import { attempt } from "../../machine/notices.js";
import { ruleSwitches } from "../../machine/rule-switches.js";
import { form } from "../form.js";
import { choices, showChoice } from "../jar-fields.js";

/** Rules with names, which Life's literature uses in every language. */
const KNOWN_RULES = {
  "B3/S23": "Conway’s Life",
  "B36/S23": "HighLife",
  "B3678/S34678": "Day & Night",
  "B2/S": "Seeds",
  "B3/S12345": "Maze",
  "B3/S45678": "Coral",
  "B35678/S5678": "Diamoeba",
  "B368/S245": "Morley",
  "B1357/S1357": "Replicator",
  "B3/S012345678": "Life without Death",
};

const SETTINGS = /** @type {const} */ ([
  ["edge", ["torus", "dead"]],
  ["on_still", ["stop", "continue"]],
  ["on_stale", ["keep", "sow", "reseed"]],
]);

/**
 * @param {import("../../app.js").App} app
 * @param {AbortSignal} closed
 */
export function lawsSection({ jar, deeds }, closed) {
  const forbidden = hint();
  const rule = h("input", { required: true, autocapitalize: "characters", spellcheck: "false" });
  const options = Object.entries(KNOWN_RULES).map(([value, name]) => h("option", { value }, name));
  const known = h("select", {}, h("option", { value: "", disabled: true }, t("keeper.otherRule")), ...options);
  const draft = new Draft(rule, show);
  const switches = ruleSwitches(propose);
  const apply = h("button", { class: "key" }, t("keeper.applyRule"));
  const selects = SETTINGS.map(([setting, values]) => {
    const select = choices(`keeper.${setting}`, [...values]);
    select.onchange = () => attempt(deeds.configure({ [setting]: select.value })).then(render);
    return { setting, select };
  });

  /**
   * Everyone's jar changes only when the rule is applied.
   * @param {string} text
   */
  function propose(text) {
    draft.typed = true;
    show(text);
  }

  /** @param {string} text a rule, for all three controls */
  function show(text) {
    const spelt = text.trim().toUpperCase();
    rule.value = text;
    known.value = Object.hasOwn(KNOWN_RULES, spelt) ? spelt : "";
    switches.show(spelt);
  }
  rule.oninput = () => propose(rule.value);
  known.onchange = () => propose(known.value);

  function render() {
    const { status } = jar;
    const why = jar.forbids("configure");
    setText(forbidden, why ?? "");
    markForbidden(apply, why);
    if (!status) return;
    for (const { setting, select } of selects) {
      showChoice(select, status[setting]);
      markForbidden(select, why);
    }
    draft.follow(status.rule);
  }
  jar.on(["status", "link", "you"], render, closed);
  render();

  async function applyRule() {
    const sent = rule.value;
    await deeds.configure({ rule: sent.trim() });
    if (rule.value === sent) draft.settle();
  }
  return section(
    t("keeper.laws"),
    forbidden,
    form(
      "column",
      applyRule,
      field(t("keeper.knownRules"), known),
      switches.element,
      row(field(t("keeper.rule"), rule), apply),
    ),
    ...selects.map(({ setting, select }) => field(t(`keeper.${setting}`), select)),
  );
}
