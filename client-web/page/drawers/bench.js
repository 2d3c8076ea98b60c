/** The builder's controls in the Time drawer: Reset, step by N, and go to a generation. */

import { field, h, hint, key, row, section, setText } from "../base/dom.js";
import { t } from "../lang/index.js";
import { markForbidden } from "../machine/controls.js";
import { attempt } from "../machine/notices.js";
import { LAST_GENERATION, longestStep } from "../tools/workbench/travel.js";
import { form } from "./form.js";

/**
 * @param {import("../app.js").App} app
 * @param {AbortSignal} closed
 */
export function benchSection({ jar, deeds }, closed) {
  const stride = h("input", { type: "number", required: true, min: 1, value: deeds.stride });
  const generation = h("input", { type: "number", id: "go-to", required: true, min: 0, max: LAST_GENERATION });
  const resetKey = key(t("bench.reset"), () => attempt(deeds.reset()), { icon: "back" });
  const stepKey = h("button", { class: "key" }, t("bench.advance"));
  const goKey = h("button", { class: "key" }, t("bench.go"));
  const origin = hint();
  stride.oninput = () => {
    if (stride.validity.valid) deeds.stride = stride.valueAsNumber;
  };

  function render() {
    stride.max = String(longestStep(jar.replica.shape));
    markForbidden(resetKey, jar.forbids("restore") ?? (deeds.origin ? null : t("bench.noOrigin")));
    for (const control of [stepKey, goKey]) markForbidden(control, jar.forbids("step"));
    setText(origin, deeds.origin ? t("bench.origin", { generation: deeds.origin.generation }) : t("bench.noOrigin"));
  }
  jar.on(["status", "link", "you"], render, closed);
  deeds.on("change", render, closed);
  render();

  return section(
    t("bench.title"),
    form("row", () => deeds.step(deeds.stride), field(t("bench.stride"), stride), stepKey),
    form("row", () => deeds.goTo(generation.valueAsNumber), field(t("bench.generation"), generation), goKey),
    row(resetKey),
    origin,
  );
}
