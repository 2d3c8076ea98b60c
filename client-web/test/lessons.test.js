import assert from "node:assert/strict";
import { test } from "node:test";
import en from "../page/lang/en/drawers.js";
import { Attempt } from "../page/lessons/attempt.js";
import { COURSE, judge, mayDraw } from "../page/lessons/course.js";
import { lifespan } from "../page/lessons/measure.js";
import { LIFE, picture } from "../page/lessons/world.js";

const lessonNamed = (id) => COURSE.find((lesson) => lesson.id === id);
const at = (x, y, rows) => picture(x, y, ...rows.split(" "));

/** Each case is the verdict's reason, the cells drawn on a cleared board, the figures expected and the rule. */
const CASES = {
  rules: [
    ["passed", [...at(1, 3, "OOO.O.O.OOO"), [10, 5]]],
    ["passed", at(1, 3, "O...OOO.OOO ..O.....O.O O.......OOO")],
    ["unborn", at(1, 3, "OO..O.O.OOO"), { count: 2 }],
    ["unborn", at(1, 3, "OOO O.."), { count: 4 }],
    ["died", at(1, 3, "OOO.O"), { count: 1 }],
    ["died", at(1, 3, "OOO.OOO ....O.."), { count: 4 }],
    ["survived", at(1, 3, "OOO.O.O.OOO"), { count: 3 }],
    ["lonely", at(1, 3, "OOO.O.O.O")],
  ],
  still: [
    ["passed", at(5, 3, ".O. O.O .O."), { count: 4 }],
    ["passed", at(0, 0, ".OO. O..O .OO."), { count: 6 }],
    ["passed", at(2, 2, "OO....OO. OO....O.O .......O."), { count: 9 }],
    ["passed", at(2, 2, "OO.. O..O ..OO"), { count: 6 }],
    ["blocks", at(2, 2, "OO.OO OO.OO")],
    ["changes", at(2, 2, "OOO"), { born: 2, died: 2 }],
    ["changes", at(2, 2, "OO O."), { born: 1, died: 0 }],
    // The board's edge is no wall: this blinker turns beyond it.
    ["changes", at(0, 0, "OOO"), { born: 2, died: 2 }],
  ],
  oscillators: [
    ["passed", at(5, 4, "OOO. .OOO"), { period: 2 }],
    ["passed", at(2, 2, "OO.. OO.. ..OO ..OO"), { period: 2 }],
    ["passed", at(0, 0, "OOO....OOO"), { period: 2 }],
    ["passed", at(1, 3, "..O....O.. OO.OOOO.OO ..O....O.."), { period: 15 }],
    ["small", at(2, 2, "O O O"), { count: 3 }],
    ["still", at(2, 2, ".OO. O..O .OO.")],
    ["moves", at(2, 2, ".O..O O.... O...O OOOO.")],
    ["never", at(2, 2, "OOOOOO")],
    ["never", at(1, 4, "OOOOOOOOOO")],
  ],
  gliders: [
    ["passed", at(3, 7, "OOO ..O .O.")],
    ["passed", at(2, 6, ".OO O.O ..O")],
    ["passed", at(5, 9, "OO. .OO O..")],
    ["missed", at(3, 7, "OOO O.. .O.")],
    ["missed", at(2, 7, "O..O. ....O O...O .OOOO")],
    ["grounded", at(3, 7, "OOO")],
    // An R-pentomino's debris reaches far, but it is no spaceship.
    ["grounded", at(5, 6, ".OO OO. .O.")],
  ],
  guns: [
    ["passed", at(3, 6, "OO OO")],
    ["passed", at(3, 6, "OO O.")],
    ["passed", at(3, 6, ".O OO")],
    ["broken", at(1, 3, "OO OO")],
    ["broken", at(5, 6, "OO OO")],
    ["broken", at(3, 6, "OOO")],
  ],
  methuselahs: [
    ["passed", at(25, 16, "O.. OOO .O."), { count: 5 }],
    ["passed", at(22, 16, ".O..... ...O... OO..OOO"), { count: 7 }],
    ["passed", at(22, 16, "OOO O.O O.O"), { count: 7 }],
    ["passed", at(22, 16, "......O. OO...... .O...OOO"), { count: 7 }],
    ["calm", at(22, 16, "OO OO")],
    ["calm", at(22, 16, ".O. ..O OOO")],
    ["settlesAtLimit", at(22, 16, "OO...OO OO...O.")],
    ["settles", at(22, 16, "OO"), { generation: 1 }],
    ["large", at(20, 14, ".OO.......OO OO........OO .O.........."), { count: 9 }],
  ],
  worlds: [
    ["passed", at(25, 17, "OO. ..O"), undefined, "B23/S23"],
    ["passed", at(25, 17, "O"), undefined, "B1/S012345678"],
    ["passed", at(25, 17, "O"), { count: 416 }, "B1357/S1357"],
    ["few", at(25, 17, "OO OO"), { count: 4 }, "B36/S23"],
    ["few", at(25, 17, "O"), { count: 0 }, "B2/S"],
    ["large", at(25, 17, "OOOOO"), { count: 5 }, "B1/S1"],
  ],
};

for (const lesson of COURSE) {
  test(`${lesson.id}: right answers pass, and wrong ones are told why`, () => {
    for (const [reason, cells, figures, rule = LIFE] of CASES[lesson.id]) {
      const attempt = new Attempt(lesson);
      attempt.clear();
      for (const cell of cells) {
        assert.ok(mayDraw(lesson, cell), `a pupil cannot draw ${cell}`);
        attempt.draw(cell, true);
      }
      const verdict = judge(lesson, attempt.cells, rule);
      assert.equal(verdict.key, `lessons.${lesson.id}.${reason}`, JSON.stringify(cells));
      assert.equal(verdict.passed, reason === "passed");
      if (figures) assert.deepEqual(verdict.figures, figures);
      const placeholders = (en[verdict.key].match(/(?<=\{)\w+/g) ?? []).sort();
      assert.deepEqual(placeholders, Object.keys(verdict.figures ?? {}).sort());
    }
  });

  test(`${lesson.id}: neither the opening position nor an empty board passes`, () => {
    assert.equal(judge(lesson, lesson.start, LIFE).passed, false);
    assert.deepEqual(judge(lesson, [], LIFE), { passed: false, key: "lessons.empty" });
  });
}

test("the diehard lasts its known 130 generations", () => {
  assert.equal(lifespan(at(22, 16, "......O. OO...... .O...OOO"), 140), 130);
});

test("ringed cells and those outside the zone cannot be changed", () => {
  for (const [id, cell] of [
    ["rules", [2, 4]],
    ["gliders", [13, 2]],
  ]) {
    const attempt = new Attempt(lessonNamed(id));
    attempt.draw(cell, true);
    assert.deepEqual(attempt.cells, lessonNamed(id).start);
  }
});

test("playback leaves the drawing as it was", () => {
  const attempt = new Attempt(lessonNamed("oscillators"));
  attempt.step();
  assert.deepEqual(attempt.now.cells(), at(6, 3, "O O O"));
  attempt.rewind();
  assert.deepEqual(attempt.now.cells(), at(5, 4, "OOO"));
});
