/** A short course in Life, on a private grid that the jar never hears of. */

import { h, useStyle } from "../base/dom.js";
import { recall, remember } from "../base/storage.js";
import { formatNumber, t } from "../lang/index.js";
import { Attempt } from "./attempt.js";
import { COURSE } from "./course.js";
import { createSheet } from "./sheet.js";

useStyle("lessons/lessons.css");

const stored = () => recall("lessons", /** @type {string[]} */ ([]));
const passed = new Set(stored());
/** Drawings and the open lesson outlast a mount, so that closing the drawer loses nothing. */
const attempts = COURSE.map((lesson) => new Attempt(lesson));
let open = Math.max(
  0,
  COURSE.findIndex(({ id }) => !passed.has(id)),
);

/** @param {HTMLElement} container */
export function mountLessons(container) {
  const stops = COURSE.map((_, index) =>
    h("button", { type: "button", onclick: () => turnTo(index) }, formatNumber(index + 1)),
  );
  const tally = h("p", { class: "lessons-tally" });
  const path = h("nav", { "aria-label": t("lessons.list") }, ...stops);
  const root = h("div", { class: "lessons" }, path, tally);
  /** @type {ReturnType<typeof createSheet> | undefined} */
  let sheet;

  function showProgress() {
    for (const [index, { id }] of COURSE.entries()) {
      const name = { number: index + 1, title: t(`lessons.${id}.title`) };
      const stop = stops[index];
      stop.title = t(passed.has(id) ? "lessons.stop.passed" : "lessons.stop.open", name);
      stop.setAttribute("aria-label", stop.title);
      stop.setAttribute("aria-current", index === open ? "step" : "false");
      stop.classList.toggle("passed", passed.has(id));
    }
    const count = COURSE.filter(({ id }) => passed.has(id)).length;
    tally.textContent = t(count === COURSE.length ? "lessons.finished" : "lessons.tally", {
      count,
      all: COURSE.length,
    });
  }

  /** @param {number} index */
  function turnTo(index) {
    open = index;
    sheet?.destroy();
    sheet = createSheet(attempts[index], {
      onPass() {
        // Another tab may have passed others meanwhile.
        for (const id of [...stored(), COURSE[index].id]) passed.add(id);
        remember("lessons", [...passed]);
        showProgress();
      },
      onNext: index + 1 < COURSE.length ? () => turnTo(index + 1).heading.focus() : null,
    });
    root.append(sheet.element);
    showProgress();
    return sheet;
  }

  container.append(root);
  turnTo(open);
  return {
    destroy() {
      sheet?.destroy();
      root.remove();
    },
  };
}
