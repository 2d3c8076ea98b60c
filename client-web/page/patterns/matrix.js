/** The JSON matrix that the Setup drawer takes. */

import { t } from "../lang/index.js";
import { blocked } from "../link/messages.js";

/**
 * Checks a matrix before the jar is stopped for it, so that a typing mistake costs nobody anything.
 * @param {string} text
 * @returns {{rows: unknown[][], width: number, height: number}} the size reaches as far as the live cells do
 */
export function readMatrix(text) {
  let rows;
  try {
    rows = JSON.parse(text);
  } catch {
    throw blocked(t("matrix.notJson"));
  }
  if (!Array.isArray(rows) || !rows.every(Array.isArray)) throw blocked(t("matrix.notRows"));
  let width = 0;
  let height = 0;
  for (const [y, row] of rows.entries()) {
    const bad = row.findIndex((value) => ![0, 1, false, true].includes(value));
    if (bad >= 0) throw blocked(t("matrix.badValue", { row: y + 1, column: bad + 1 }));
    width = Math.max(width, row.findLastIndex(Boolean) + 1);
    if (row.some(Boolean)) height = y + 1;
  }
  return { rows, width, height };
}
