/** Tables as CSV (RFC 4180), for spreadsheets and scripts alike. */

/** @typedef {string | number | null | undefined} Value */

/** A spreadsheet runs a field that begins like this as a formula, even inside quotes. */
const FORMULA = /^[\t\r\n]|^\s*[=+\-@＝＋－＠]/;
/** Without it, Excel reads UTF-8 as the system's old code page. */
const BYTE_ORDER_MARK = "\ufeff";

/**
 * Numbers are bare, with a decimal point in every language. Text is quoted, and never begins as a formula does.
 * @template {string} Column
 * @param {readonly Column[]} columns
 * @param {Record<Column, Value>[]} rows
 */
export function writeCsv(columns, rows) {
  const lines = rows.map((row) => columns.map((column) => fieldOf(row[column])));
  return BYTE_ORDER_MARK + [columns, ...lines].map((fields) => `${fields.join(",")}\r\n`).join("");
}

/** @param {Value} value */
function fieldOf(value) {
  if (typeof value !== "string") return String(value ?? "");
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}
