/** The eight colours, as the theme has them, seen with each common kind of colour blindness. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { COLOURS, channels } from "../page/base/colour.js";

/** Machado, Oliveira and Fernandes (2009), at full severity, for linear RGB. */
const EYES = {
  typical: [1, 0, 0, 0, 1, 0, 0, 0, 1],
  protanopia: [0.152286, 1.052583, -0.204868, 0.114503, 0.786281, 0.099216, -0.003882, -0.048116, 1.051998],
  deuteranopia: [0.367322, 0.860646, -0.227968, 0.280085, 0.672501, 0.047413, -0.01182, 0.04294, 0.968881],
  tritanopia: [1.255528, -0.076749, -0.178779, -0.078411, 0.930809, 0.147602, 0.004733, 0.691367, 0.3039],
};

/** Björn Ottosson's Oklab, in which a difference of about 0.02 can just be seen. */
const TO_CONES = [0.412221, 0.536333, 0.051446, 0.211903, 0.6807, 0.107397, 0.088302, 0.281719, 0.629979];
const TO_OKLAB = [0.210454, 0.793618, -0.004072, 1.977998, -2.428592, 0.450594, 0.025904, 0.782772, -0.808676];
const LEAST_DIFFERENCE = 0.08;

const times = (matrix, [a, b, c]) => [0, 3, 6].map((at) => matrix[at] * a + matrix[at + 1] * b + matrix[at + 2] * c);
const linear = (value) => (value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4);

function seen(hex, eye) {
  const light = times(eye, channels(hex).map(linear)).map((value) => Math.min(1, Math.max(0, value)));
  return times(TO_OKLAB, times(TO_CONES, light).map(Math.cbrt));
}

const css = readFileSync(new URL("../page/style/theme.css", import.meta.url), "utf8");
const [light, dark] = css.split(':root[data-theme="dark"]');
const NAMES = ["screen-paper", "screen-wild", ...COLOURS.map((colour) => `colour-${colour}`)];

for (const [theme, rules] of Object.entries({ light, dark })) {
  test(`the colours differ from each other, from wild and from the paper, to every eye: ${theme}`, (t) => {
    const hexes = NAMES.map((name) => rules.match(`--${name}: (#\\w{6});`)[1]);
    for (const [name, eye] of Object.entries(EYES)) {
      const looks = hexes.map((hex) => seen(hex, eye));
      const pairs = looks.flatMap((look, index) =>
        looks.slice(0, index).map((other, otherIndex) => ({
          difference: Math.hypot(...look.map((value, axis) => value - other[axis])),
          names: `${NAMES[index]} and ${NAMES[otherIndex]}`,
        })),
      );
      const [closest] = pairs.sort((a, b) => a.difference - b.difference);
      const report = `${name}: ${closest.names} differ by ${closest.difference.toFixed(3)}`;
      t.diagnostic(report);
      assert.ok(closest.difference >= LEAST_DIFFERENCE, report);
    }
  });
}
