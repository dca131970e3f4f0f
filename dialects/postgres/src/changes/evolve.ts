// Works out schema changes by comparing a table's columns before and after, since the log carries no DDL.

import { isDeepStrictEqual } from "node:util";
import type { Column, LoggedTable, SchemaChange } from "@tableferry/sdk";
import type { UserType } from "../catalog/user-types.js";
import { type ColumnMark, DOUBTS, type Marks, marksOf, type TableState, withMarks } from "./storage.js";
import { fillOf } from "./tuples.js";

export const KEY_CHANGED = "its key or its replica identity changed";
export const ALTERED_REPEATEDLY = "its columns were altered several times, and the catalog no longer shows how";

/** A column, with its number and type in the catalog. */
export interface Marked {
  column: Column;
  mark: ColumnMark;
}

export interface TableUpdate {
  table: LoggedTable;
  changes: SchemaChange[];
}

/** The table's columns by column number. */
export function markedColumns(table: LoggedTable): Map<number, Marked> {
  return new Map(
    marksOf(table).columns.map((mark, at) => [mark.number, { mark, column: table.columns[at] as Column }]),
  );
}

/**
 * The schema changes that turn the known table into one with the columns `next`, or else the reason to copy it again.
 * `marks` are the known table's, with their storage fields brought up to `now`.
 */
export function evolve(
  known: LoggedTable,
  marks: Marks,
  next: readonly Marked[],
  now: TableState,
): TableUpdate | string {
  const old = markedColumns(known);
  const keyNumbers = (table: LoggedTable) =>
    [...markedColumns(table)].flatMap(([number, { column }]) => (table.key?.includes(column.name) ? number : []));
  if (!isDeepStrictEqual(keyNumbers(known), keyNumbers(now.table))) return KEY_CHANGED;
  if (now.parts.some((part) => !part.identified)) return KEY_CHANGED;
  if (now.parts.some((part) => !part.logged)) return "one of its partitions isn't logged";

  const kept = new Set(next.map(({ mark }) => mark.number));
  const dropped = [...old.values()].filter(({ mark }) => !kept.has(mark.number));
  const renames = new Map<string, string>();
  const later: SchemaChange[] = [];
  for (const { column, mark } of next) {
    const was = old.get(mark.number);
    if (!was) {
      const attribute = now.attributes[mark.number - 1];
      if (mark.number <= marks.highest) return `its column ${column.name} is no longer generated`;
      if (!attribute || attribute.dropped) return ALTERED_REPEATEDLY;
      later.push({ kind: "add", column, fill: attribute.missing === null ? null : fillOf(column, attribute.missing) });
      continue;
    }
    if (was.column.name !== column.name) renames.set(was.column.name, column.name);
    const from = { ...was.column, name: column.name };
    if (lostLabel(from, column)) return `a label of the enum in its column ${column.name} was renamed`;
    if (was.mark.type !== mark.type) {
      if (marks.doubt) return DOUBTS[marks.doubt];
      if (!readsAlike(from, column)) return `its column ${column.name} now reads its values as ${column.nativeType}`;
    }
    // Only labels change within one type. Any other difference is in how an earlier version described it.
    const mayDiffer = was.mark.type !== mark.type || JSON.stringify(column.type).includes('"kind":"enum"');
    const typeOf = ({ nativeType, type, nullable }: Column) =>
      JSON.stringify([nativeType, mayDiffer && type, nullable]);
    if (typeOf(from) !== typeOf(column)) later.push({ kind: "retype", from, to: column });
  }

  const key = known.key?.map((name) => renames.get(name) ?? name);
  const changes: SchemaChange[] = dropped.map(({ column }) => ({ kind: "drop", name: column.name }));
  while (renames.size > 0) {
    const free = [...renames].find(([, to]) => !renames.has(to));
    if (!free) return "its columns swapped their names";
    changes.push({ kind: "rename", from: free[0], to: free[1] });
    renames.delete(free[0]);
  }
  const table = { ...known, columns: next.map(({ column }) => column), ...(key && { key }) };
  const highest = Math.max(marks.highest, ...kept);
  return {
    table: withMarks(table, { ...marks, columns: next.map(({ mark }) => mark), highest }),
    changes: [...changes, ...later],
  };
}

/**
 * Whether both types read the stored bytes as the same value. Some, such as `integer` and `oid`, can be exchanged
 * without a rewrite though they don't.
 */
function readsAlike({ type: from }: Column, { type: to }: Column): boolean {
  if (from.kind === "integer" && to.kind === "integer") return from.signed === to.signed;
  if (from.kind === "other" || to.kind === "other") return from.kind === "text" || to.kind === "text";
  return from.kind === to.kind || [from, to].every(({ kind }) => kind === "timestamp" || kind === "instant");
}

/** Whether an enum label was renamed. Labels can be added anywhere, but never dropped or moved. */
function lostLabel(from: Column, to: Column): boolean {
  const needs = (column: Column): UserType[] => JSON.parse(column.options?.needs ?? "[]");
  return needs(from).some(({ name, labels }) => {
    const present = needs(to).find((type) => type.name === name)?.labels;
    return (
      labels &&
      present &&
      !isDeepStrictEqual(
        labels,
        present.filter((label) => labels.includes(label)),
      )
    );
  });
}
