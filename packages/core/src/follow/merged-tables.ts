// Source tables that go into one target table.
import { type Column, groupBy, tableKey } from "@tableferry/sdk";
import { outputsOf, type Shape } from "../job/shape/format.js";
import type { TableRules } from "../mapping/column-rules.js";
import type { SourceTable } from "../plan/source/source-table.js";
import type { Planning } from "../plan/target/planning.js";
import { routeTables } from "../plan/target/route-tables.js";
import type { TableReplica } from "./apply/table-replica.js";

/** A new table that goes into the target of a followed one. */
export interface JoiningTable {
  label: string;
  joins: TableReplica;
  /** The columns that it gives the target. */
  columns: Column[];
  rules: TableRules;
}

/** The columns that the job makes of a source table's. */
export function givenColumns(columns: readonly Column[], shape: Shape | undefined, rules: TableRules): Column[] {
  if (shape) return outputsOf(shape).map(({ column }) => column);
  return columns.filter(({ name }) => !rules.isExcluded(name, columns));
}

/** `retired` are the tables that the source has dropped. */
export function linkSiblings(
  replicas: readonly TableReplica[],
  retired: readonly Pick<TableReplica, "target">[],
): void {
  const ofRetired = new Set(retired.map(({ target }) => tableKey(target.id)));
  for (const [key, group] of groupBy(replicas, ({ target }) => tableKey(target.id))) {
    for (const replica of group) {
      replica.mergedWith = group.filter((other) => other !== replica);
      replica.sharesTarget = group.length > 1 || (ofRetired.has(key) && replica.checkpoint.keepsRows === true);
    }
  }
}

/** One for each target table, and always the same one. It stands for the table's foreign keys. */
export function oneForEachTarget<Table extends Pick<TableReplica, "checkpoint">>(tables: readonly Table[]): Table[] {
  const sorted = tables.toSorted((a, b) => (a.checkpoint.source < b.checkpoint.source ? -1 : 1));
  const firsts = [...groupBy(sorted, ({ checkpoint }) => tableKey(checkpoint.target)).values()].map(([first]) => first);
  return tables.filter((table) => firsts.includes(table));
}

/**
 * A new table that joins others is copied along with them, since a copy that is interrupted couldn't tell its own rows
 * from theirs. This marks those, and returns the new tables that join them.
 */
export function markJoined(
  fresh: readonly SourceTable[],
  replicas: readonly TableReplica[],
  shapeOf: (table: SourceTable) => Shape | undefined,
  planning: Planning,
) {
  const joining: JoiningTable[] = [];
  const { into, routes } = planning.config;
  const renames = planning.from.config.stages?.find(({ tableName }) => tableName);
  if ((into ?? routes ?? renames) === undefined || replicas.length === 0) return joining;
  const owned = replicas.filter(({ checkpoint }) => checkpoint.origin !== "shared");
  for (const { id, sources } of routeTables(fresh, planning)) {
    const joined = owned.find(({ target }) => tableKey(target.id).toLowerCase() === tableKey(id).toLowerCase());
    if (!joined) continue;
    for (const table of sources) {
      const rules = planning.rules.of(table);
      const columns = givenColumns(table.schema.columns, shapeOf(table), rules);
      joining.push({ label: table.label, joins: joined, columns, rules });
    }
    joined.checkpoint.end ??= { kind: "recopy", reason: `${sources[0]?.label} goes into the same table` };
  }
  return joining;
}
