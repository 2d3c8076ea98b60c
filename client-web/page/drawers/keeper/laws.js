/** The jar's laws of nature: its rule, its edge, and what it does when life runs out. */

import { field, h, hint, row, section, setText } from "../../base/dom.js";
import { t } from "../../lang/index.js";
import { markForbidden } from "../../machine/controls.js";
import { Draft } from "../../machine/draft.js";
import { attempt } from "../../machine/notices.js";
import { ruleSwitches } from "../../machine/rule-switches.js";
import { setEdge } from "../../tools/workbench/endless.js";
import { form } from "../form.js";
import { choices, showChoice } from "../jar-fields.js";
import { ruleGallery } from "./rule-gallery.js";

const SETTINGS = /** @type {const} */ ([
  ["edge", ["torus", "dead", "plane"]],
  ["on_still", ["stop", "continue"]],
  ["on_stale", ["keep", "sow", "reseed"]],
]);

/**
 * @param {import("../../app.js").App} app
 * @param {AbortSignal} closed
 */
export function lawsSection(app, closed) {
  const { jar, deeds } = app;
  const forbidden = hint();
  const rule = h("input", { required: true, autocapitalize: "off", spellcheck: "false" });
  const gallery = ruleGallery(propose, closed);
  const draft = new Draft(rule, show);
  const switches = ruleSwitches(propose);
  const apply = h("button", { class: "key" }, t("keeper.applyRule"));
  const selects = SETTINGS.map(([setting, values]) => {
    const select = choices(`keeper.${setting}`, [...values]);
    const change = () =>
      setting === "edge" ? setEdge(app, select.value) : deeds.configure({ [setting]: select.value });
    select.onchange = () => attempt(change()).then(render);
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
    gallery.show(spelt);
    switches.show(spelt);
  }
  rule.oninput = () => propose(rule.value);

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
    form("column", applyRule, gallery.element, switches.element, row(field(t("keeper.rule"), rule), apply)),
    ...selects.map(({ setting, select }) => field(t(`keeper.${setting}`), select)),
  );
}
