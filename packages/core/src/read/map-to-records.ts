import type { Column } from "@tableferry/sdk";
import type { ColumnMapping } from "../job/plan-format.js";
import type { TableRules } from "../mapping/column-rules.js";
import { forTransit, mapColumns } from "../mapping/map-columns.js";

/**
 * The mapping for `read`. Columns keep their types, so it converts nothing, but a value that isn't valid for its
 * column's type fails instead of being output.
 */
export function recordMapping(rules: TableRules, columns: readonly Column[], key: readonly string[]): ColumnMapping {
  const columnFor = (from: Column): Column => ({
    ...forTransit(from),
    type: from.type.kind === "text" ? { kind: "text" } : from.type,
  });
  const { mapping } = mapColumns(rules, columns, { table: rules.id, columnFor }, key);
  return { ...mapping, write: { ...mapping.write, key: mapping.rowKey } };
}
