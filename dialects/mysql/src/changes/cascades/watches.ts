// Works out which tables' deletes and updates reach a followed table by a cascade.

import { type ForeignKey, groupBy, type TableId, tableKey } from "@tableferry/sdk";
import { foreignKeys, oneOf, rowsByTable } from "../../catalog.js";
import type { MysqlClient } from "../../client.js";
import { cascadesAmong } from "../describe.js";
import type { TrackedTable, TrackedTables } from "../tracked-table.js";

/** A foreign key whose action reaches the followed table `child`. */
export interface Watch {
  child: TrackedTable;
  key: ForeignKey;
  /** Set if the key is further up. The cascade then passes through this table, of which the target may have no rows. */
  via?: TableId;
}

/** Whether the target has the table's rows as they are at the current position, and so can pass a cascade on. */
export function passesCascadesOn(id: TableId, tables: TrackedTables): boolean {
  const followed = tables.getEvenIfAhead(id);
  return followed !== undefined && (!followed.copiedAt || tables.hasReached(followed.copiedAt));
}

export async function findWatches(tables: TrackedTables, client: MysqlClient): Promise<Watch[]> {
  const direct = tables
    .allEvenIfAhead()
    .flatMap((child) => (child.table.cascades ?? []).map((key) => ({ child, key })));
  const keysOf = catalogKeys(tables, client);
  const watches: Watch[] = [...direct];
  for (const { child, key } of direct) {
    if (passesCascadesOn(key.references, tables)) continue;
    const reached = new Map([[JSON.stringify(key), key]]);
    for (const lower of reached.values()) {
      for (const upper of await keysOf(lower.references)) {
        const reaching = actionsThatReach(upper, lower);
        if (reaching.onDelete ?? reaching.onUpdate) reached.set(JSON.stringify(reaching), reaching);
      }
    }
    watches.push(...[...reached.values()].slice(1).map((above) => ({ child, key: above, via: key.references })));
  }
  return watches;
}

/** Warns of what the parents that aren't in the job will cost, or may hide. */
export async function warnOfOutsiders(watches: readonly Watch[], tables: TrackedTables, client: MysqlClient) {
  const { warn } = client.options;
  for (const { child, key, via } of watches) {
    if (!via || tables.getEvenIfAhead(via)) continue;
    const { name } = child.table.id;
    const route = `Changes to ${key.references.name} cascade to ${name} through ${via.name}, which isn't in the job`;
    warn(`${route}. ${name} is copied again after each of them, unless you add ${via.name}.`);
  }
  const outside = watches.filter(({ key }) => !tables.getEvenIfAhead(key.references));
  const ids = outside.map(({ key }) => key.references);
  const visible = await rowsByTable(client, ids, "1", "tables");
  for (const { child, key } of outside) {
    if (visible.has(tableKey(key.references))) continue;
    const { database, name } = key.references;
    const effect = `so a cascade through it to ${child.table.id.name} would be missed`;
    warn(`This login can't see the foreign keys of ${database}.${name}, ${effect}. Grant it SELECT on that table.`);
  }
}

/** `upper` with only those of its actions that set off an action of `lower`, which refers to its table. */
function actionsThatReach(upper: ForeignKey, lower: ForeignKey): ForeignKey {
  const referenced = lower.referencedColumns.map((name) => name.toLowerCase());
  const updateReaches = lower.onUpdate && upper.columns.some((name) => referenced.includes(name.toLowerCase()));
  const deleteReaches = upper.onDelete === "CASCADE" ? lower.onDelete : updateReaches;
  return {
    ...upper,
    onDelete: deleteReaches ? upper.onDelete : undefined,
    onUpdate: updateReaches ? upper.onUpdate : undefined,
  };
}

/**
 * Gives any table's cascading keys as they are today, and a followed table's as they are at its own position too. One
 * that is dropped before then is in neither, so `Parents` looks out for that statement.
 */
function catalogKeys(tables: TrackedTables, client: MysqlClient): (id: TableId) => Promise<ForeignKey[]> {
  const byDatabase = new Map<string | undefined, Map<string, ForeignKey[]>>();
  return async (id) => {
    if (!byDatabase.has(id.database)) {
      const keys = cascadesAmong(await foreignKeys(client, oneOf("table_schema", [id.database])));
      byDatabase.set(
        id.database,
        groupBy(keys, (key) => tables.keyOf(key.table)),
      );
    }
    const today = byDatabase.get(id.database)?.get(tables.keyOf(id)) ?? [];
    return [...today, ...(tables.getEvenIfAhead(id)?.table.cascades ?? [])];
  };
}
