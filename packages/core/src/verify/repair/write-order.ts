import type { ForeignKey } from "@tableferry/sdk";
import { stronglyConnected } from "../../plan/target/graph.js";
import { parentsAmong, type RepairedTable } from "./repaired-table.js";

export interface OrderedTable {
  table: RepairedTable;
  /** Its columns that refer to a later table, in a cycle. They stay NULL until that table's rows are there. */
  postponed: string[];
}

/** The tables with parents before their children. A cycle is opened at a foreign key that may be NULL. */
export function parentsFirst(tables: readonly RepairedTable[]): OrderedTable[] {
  const parentsOf = parentsAmong(tables);
  const keysOf = ({ target }: RepairedTable) => target.foreignKeys ?? [];
  const ordered: OrderedTable[] = [];
  for (const cycle of stronglyConnected(tables, (table) => keysOf(table).flatMap(parentsOf))) {
    const left = new Set(cycle);
    const waitingKeys = (table: RepairedTable) =>
      keysOf(table).filter((key) => parentsOf(key).some((parent) => parent !== table && left.has(parent)));
    const mayGoNext = (table: RepairedTable) => waitingKeys(table).every((key) => nullable(table, key).length > 0);
    while (left.size > 0) {
      const candidates = [...left];
      const ready = candidates.find((table) => waitingKeys(table).length === 0);
      const table = ready ?? candidates.find(mayGoNext) ?? (candidates[0] as RepairedTable);
      ordered.push({ table, postponed: [...new Set(waitingKeys(table).flatMap((key) => nullable(table, key)))] });
      left.delete(table);
    }
  }
  return ordered;
}

/** The foreign key's columns that can be NULL at first, and be set later by the row's key. */
function nullable({ target, key, compared, isKeyUnique }: RepairedTable, { columns }: ForeignKey): string[] {
  const takesNull = (name: string) => target.columns.some((column) => column.name === name && column.nullable);
  if (!isKeyUnique || key.some(takesNull)) return [];
  return columns.filter((name) => takesNull(name) && compared.includes(name));
}
