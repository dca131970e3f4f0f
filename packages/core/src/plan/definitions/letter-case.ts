// Whether text compares with or without case, on each side.

import type { Reading } from "@tableferry/expression";
import { type Column, type Definition, type Expressions, type TableSchema, uniqueKeys } from "@tableferry/sdk";

export function ignoresCase(column: Column, side: Expressions | undefined): boolean {
  const reading = side?.reading as Reading | undefined;
  return column.type.kind === "text" && reading?.collation(column).ignoresCase === true;
}

/** The columns of the table's unique and foreign keys. */
export function keyColumns(table: TableSchema, definitions: readonly Definition[]): Set<string> {
  const others = definitions.flatMap(({ rule }) => (rule?.form === "index" && rule.unique ? rule.parts : []));
  return new Set([
    ...uniqueKeys(table).flat(),
    ...(table.foreignKeys ?? []).flatMap((key) => key.columns),
    ...others.flatMap((part) => ("column" in part ? part.column : [])),
  ]);
}

/** The columns that compare case differently in the target: one definition for the keys, and one for the others. */
export function caseDifferences(
  table: TableSchema,
  definitions: readonly Definition[],
  columnOf: (name: string) => Column | undefined,
  sides: { source: Expressions | undefined; target: Expressions | undefined },
): Definition[] {
  if (!sides.source || !sides.target) return [];
  const keyed = keyColumns(table, definitions);
  const kindOf = (from: Column) => {
    const to = columnOf(from.name);
    const folds = ignoresCase(from, sides.source);
    if (from.type.kind !== "text" || to?.type.kind !== "text" || folds === ignoresCase(to, sides.target))
      return undefined;
    if (!folds) return "case-sensitive comparison";
    return keyed.has(from.name) ? "case-insensitive key" : "case-insensitive comparison";
  };
  const kinds = table.columns.map(kindOf);
  return [...new Set(kinds)].flatMap((kind) => {
    const names = table.columns.filter((_, at) => kinds[at] === kind).map(({ name }) => name);
    const [inSource, inTarget] = kind === "case-sensitive comparison" ? ["heeds", "ignores"] : ["ignores", "heeds"];
    const neverCarried = `in these columns the source ${inSource} the case of letters, and the target ${inTarget} it`;
    return kind ? { kind, name: names.join(", "), affects: "behaviour" as const, table: table.id, neverCarried } : [];
  });
}
