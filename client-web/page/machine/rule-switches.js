/** Two rows of switches that spell a rule: the neighbour counts for a birth, and for survival. */

import { h, useStyle } from "../base/dom.js";
import { t } from "../lang/index.js";

useStyle("machine/rule-switches.css");

/** @param {(rule: string) => void} onChange given a rule such as `B3/S23` */
export function ruleSwitches(onChange) {
  const rows = ["birth", "survival"].map((part) => {
    const boxes = [..."012345678"].map((value) => h("input", { type: "checkbox", value, "aria-label": value }));
    const switches = boxes.map((box) => h("label", {}, box, h("span", {}, box.value)));
    return { boxes, element: h("fieldset", {}, h("legend", {}, t(`switches.${part}`)), ...switches) };
  });
  // With B0 all empty space would come alive at once.
  rows[0].boxes[0].disabled = true;

  function onchange() {
    const [birth, survival] = rows.map(({ boxes }) => boxes.map((box) => (box.checked ? box.value : "")).join(""));
    onChange(`B${birth}/S${survival}`);
  }

  return {
    element: h("div", { class: "rule-switches", onchange }, ...rows.map((row) => row.element)),
    /** @param {string} rule where it is spelt in another way, all switches are off */
    show(rule) {
      const digits = /^B([1-8]*)\/S([0-8]*)$/.exec(rule)?.slice(1) ?? ["", ""];
      for (const [index, { boxes }] of rows.entries()) {
        for (const box of boxes) box.checked = digits[index].includes(box.value);
      }
    },
  };
}
