/** One lesson's sheet: the idea, the board with its keys, and the task with its verdict. */

import { h, key } from "../base/dom.js";
import { safeInterval } from "../base/flash.js";
import { wantsCalm } from "../base/screen.js";
import { t } from "../lang/index.js";
import { ruleSwitches } from "../machine/rule-switches.js";
import { Board } from "./board.js";
import { judge } from "./course.js";

/** @import { Attempt } from "./attempt.js" */

const CALM_PACE_MS = 500;
/** A free run ends here, so that a forgotten one does not go on for ever. */
const LONGEST_RUN = 1200;

/** The four rules: a name, and a neighbourhood that shows it, in reading order. */
const RULES = { lonely: "O...O....", content: ".O.OO...O", crowded: "OO..OOO.O", birth: ".O.O....O" };

/**
 * @param {Attempt} attempt
 * @param {{onPass: () => void, onNext: (() => void) | null}} course
 */
export function createSheet(attempt, { onPass, onNext }) {
  const { lesson } = attempt;
  /** @param {string} part */
  const text = (part) => t(`lessons.${lesson.id}.${part}`);
  /** @type {(name: string, onclick: () => void, primary?: boolean) => HTMLButtonElement} */
  const press = (name, onclick, primary) => key(t(`lessons.${name}`), onclick, { primary });

  let timer = 0;
  /** Whether the verdict counts cells of the drawing, and so is untrue beside any later generation. */
  let isVerdictOfDrawing = false;
  const board = new Board(attempt, edited);
  const counters = h("p", { class: "lesson-counters" });
  const verdict = h("p", { class: "lesson-verdict", role: "status" });
  const next = onNext ? press("next", onNext, true) : h("span");
  const run = press("run", () => (timer ? halt() : play(attempt.now.generation + LONGEST_RUN)));
  const keys = [
    run,
    press("step", () => halt(() => attempt.step())),
    press("rewind", () => halt(() => attempt.rewind())),
    press("clear", () => edited(() => attempt.clear())),
  ];

  function show() {
    const { generation } = attempt.now;
    if (isVerdictOfDrawing && !attempt.isDrawing) verdict.textContent = "";
    const figures = t("lessons.counters", { generation, count: attempt.now.population() });
    // What a run leaves on the board looks as if the drawing were lost.
    const wayBack = !timer && !attempt.isDrawing && t("lessons.drawAgain");
    counters.textContent = [lesson.choosesRule && attempt.rule, figures, wayBack].filter(Boolean).join(" · ");
    run.textContent = t(timer ? "lessons.stop" : "lessons.run");
    board.paint();
  }

  /** @param {() => void} [change] */
  function halt(change) {
    clearTimeout(timer);
    timer = 0;
    change?.();
    show();
  }

  /** @param {() => void} [change] */
  function edited(change) {
    verdict.textContent = "";
    halt(change);
  }

  /** @param {number} lastGeneration */
  function play(lastGeneration) {
    attempt.step();
    const pace = safeInterval(board.changedPixels(), Math.max(lesson.paceMs, wantsCalm() ? CALM_PACE_MS : 0));
    const goesOn = attempt.now.generation < lastGeneration && attempt.before.population() > 0;
    timer = goesOn ? setTimeout(() => play(lastGeneration), pace) : 0;
    show();
  }

  function check() {
    const { passed, key: reason, figures, isOfDrawing = false } = judge(lesson, attempt.cells, attempt.rule);
    verdict.textContent = t(reason, figures);
    verdict.dataset.passed = String(passed);
    isVerdictOfDrawing = isOfDrawing;
    halt(() => attempt.rewind());
    if (!wantsCalm() && !isOfDrawing) play(lesson.showing);
    next.hidden &&= !passed;
    outcome.scrollIntoView({ block: "nearest" });
    if (passed) onPass();
  }

  const switches = ruleSwitches((rule) => edited(() => attempt.useRule(rule)));
  switches.show(attempt.rule);
  next.hidden = true;
  const heading = h("h3", { tabindex: -1 }, text("title"));
  const words = h(
    "div",
    { class: "lesson-words" },
    heading,
    h("p", { class: "lesson-idea" }, text("idea")),
    lesson.countsNeighbours && fourRules(),
    h("p", { class: "lesson-task" }, h("strong", {}, t("lessons.task")), " ", text("task")),
    lesson.choosesRule && switches.element,
  );
  const bench = h(
    "div",
    { class: "lesson-bench" },
    h("div", { class: "lesson-screen" }, board.element, counters),
    h("div", { class: "lesson-keys" }, ...keys, press("check", check, true)),
  );
  const hint = h("details", {}, h("summary", {}, t("lessons.hint")), text("hint"));
  const outcome = h("div", { class: "lesson-outcome" }, verdict, h("footer", {}, hint, next));
  const element = h("article", { class: "lesson" }, words, bench, outcome);
  show();
  return {
    element,
    heading,
    destroy() {
      clearTimeout(timer);
      board.destroy();
      element.remove();
    },
  };
}

function fourRules() {
  const cards = Object.entries(RULES).map(([name, cells]) => {
    const squares = [...cells].map((mark) => h("i", { class: mark === "O" ? "alive" : "" }));
    const words = h("span", {}, h("strong", {}, t(`lessons.rule.${name}`)), t(`lessons.rule.${name}.when`));
    return h("li", {}, h("span", { class: "lesson-nine" }, ...squares), words);
  });
  return h("ul", { class: "lesson-rules" }, ...cards);
}
