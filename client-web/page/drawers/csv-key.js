import { key } from "../base/dom.js";
import { download } from "../base/transfer.js";
import { writeCsv } from "../export/csv.js";
import { t } from "../lang/index.js";

/**
 * A key that downloads what a drawer shows, as a table.
 * @template {string} Column
 * @param {readonly Column[]} columns
 * @param {() => {name: string, rows: Record<Column, import("../export/csv.js").Value>[]} | null} table null while there is none
 */
export function csvKey(columns, table) {
  /** @param {MouseEvent} event a double click is one download */
  function save({ detail }) {
    const shown = detail < 2 && table();
    if (shown) download(new Blob([writeCsv(columns, shown.rows)], { type: "text/csv" }), `${shown.name}.csv`);
  }
  return key(t("save.csv"), save, { icon: "save" });
}
