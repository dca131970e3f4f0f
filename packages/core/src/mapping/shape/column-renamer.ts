import { closestByCase } from "../../job/patterns.js";
import type { NameChange } from "../../job/shape/options.js";
import { changeName } from "../../job/shape/stage-tables.js";

/** Gives the new name for each of a table's columns. */
export function columnRenamer(columns: readonly string[], change: NameChange): (column: string) => string {
  const given = Object.entries(change.exact ?? {});
  const found = given.flatMap(([from, to]) => closestByCase(columns, String, from).map((column) => [column, to]));
  const exact = { ...Object.fromEntries(found), ...change.exact };
  return (column) => changeName(column, { ...change, exact });
}
