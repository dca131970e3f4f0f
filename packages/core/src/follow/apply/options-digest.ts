import type { LoggedTable } from "@tableferry/sdk";
import { outputsOf, shapeFacts } from "../../job/shape/format.js";
import { digest } from "../../ledger/format.js";
import type { TableRules } from "../../mapping/column-rules.js";
import type { TableShapes } from "../../mapping/shape/table-shapes.js";

/** A digest of the options that decide a followed table's values. Its checkpoint stores it. */
export function optionsDigest(table: LoggedTable, rules: TableRules, shapes: TableShapes | undefined): string {
  const { names, isExcluded, chosenType } = rules;
  const { columns } = table;
  // Rules that don't go with the table's columns can't be those with which it was copied.
  if (shapes?.fits(table) === false) return digest(null);
  const shape = shapes?.of(table);
  const included = shape
    ? outputsOf(shape).map(({ column }) => column)
    : columns.filter(({ name }) => !isExcluded(name, columns));
  const written = included.map((column) => [names.fromSource(column.name), chosenType(column)?.nativeType]).sort();
  return digest(shape ? [written, shapeFacts(shape)] : written);
}
