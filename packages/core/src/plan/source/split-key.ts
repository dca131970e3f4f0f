import { type Column, type Source, uniqueKeys } from "@tableferry/sdk";
import { findColumn } from "../../job/patterns.js";
import type { SourceTable } from "./source-table.js";

export type SplitKey =
  | { kind: "columns"; names: string[]; columns: Column[]; indexed: boolean; unique: boolean; chosen: boolean }
  | { kind: "physical"; names: string[] };

/** The ways to split a table, best first. */
export function splitKeys({ entry, splittable, request }: SourceTable, source: Source): SplitKey[] {
  if (!source.splits) return [];
  const { primaryKey, indexes = [] } = splittable;
  const uniques = uniqueKeys(splittable);

  if (entry.partitionColumn !== undefined) {
    const column = findColumn(splittable, entry.partitionColumn);
    const indexed = [primaryKey, ...indexes.map((index) => index.columns)].some((names) => names?.[0] === column.name);
    const unique = uniques.some((names) => names.length === 1 && names[0] === column.name);
    return [{ kind: "columns", names: [column.name], columns: [column], indexed, unique, chosen: true }];
  }

  const keys = uniques.map((names) => {
    const columns = names.map((name) => findColumn(splittable, name));
    return { kind: "columns", names, columns, indexed: true, unique: true, chosen: false } as const;
  });
  const rank = (key: (typeof keys)[number]) => {
    if (key.names === primaryKey) return 0;
    return key.columns.some((column) => column.nullable) ? 2 : 1;
  };
  const position = source.splits.physical?.name(request);
  return [
    ...keys.sort((a, b) => rank(a) - rank(b)),
    ...(position ? [{ kind: "physical" as const, names: [position] }] : []),
  ];
}

/** The columns that identify a row in messages. */
export function rowKey({ schema }: SourceTable): string[] {
  return uniqueKeys(schema)[0] ?? [];
}
