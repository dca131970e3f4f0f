import {
  type Ddl,
  type ForeignKey,
  groupBy,
  type Statement,
  spellOption,
  TableferryError,
  type TableId,
  tableKey,
} from "@tableferry/sdk";
import { encode, KEYS, type StoredTable } from "./format.js";
import { type History, keysOf, removing } from "./history.js";
import type { JobLease } from "./job-lease.js";

/** A table whose copy must start over. */
export interface Restart {
  table: StoredTable;
  reason: string;
  /** The mode overwrites earlier rows anyway, so only half-made tables are removed. */
  refresh: boolean;
  /** A killed split has sent rows that the ledger doesn't count. */
  hasUnrecordedRows: boolean;
  /** Whether a foreign key to the table will fit it again once it has been made anew. */
  willFit?(key: ForeignKey): boolean;
}

/** Removes what the job wrote to these tables, then their ledger entries. A crash in between leaves them marked. */
export async function startOver(lease: JobLease, restarts: readonly Restart[]): Promise<void> {
  // A dry run, which throws before anything is changed if a table can't be undone.
  await lease.use(({ ddl }) => planUndo(lease.history, restarts, ddl));
  const marks = restarts.map(({ table, reason }) => [KEYS.table(table.routed), encode({ ...table, stale: reason })]);
  await lease.update(Object.fromEntries(marks));
  const gone = await lease.use(async ({ ddl }) => {
    const { statements, dropped, unlinked } = await planUndo(lease.history, restarts, ddl);
    await ddl.execute(statements);
    return [...restarts.flatMap(({ table }) => keysOf(table)), ...dropped.map(KEYS.foreignKeys), ...unlinked];
  });
  await lease.update(removing(gone));
}

async function planUndo(history: History, restarts: readonly Restart[], ddl: Ddl) {
  const found = await ddl.describeTables(restarts.map(({ table }) => table.id));
  const present = restarts.flatMap((restart, at) => (found[at] ? { ...restart, existing: found[at] } : []));
  const created = new Map(
    present.filter(({ table }) => history.created(table)).map((each) => [tableKey(each.existing.id), each]),
  );
  const dropped = new Set([...created.values()].filter(({ table, refresh }) => !refresh || !history.isComplete(table)));
  // Drop the created tables that refer to a dropped one too, or they would never get their foreign keys back.
  for (const { existing } of dropped) {
    for (const key of existing.referencedBy) {
      const child = created.get(tableKey(key.table));
      if (child) dropped.add(child);
    }
  }
  const droppedKeys = new Set([...dropped].map(({ table }) => tableKey(table.id)));
  const linkSteps = (table: StoredTable) => table.steps.filter(({ parent }) => parent && droppedKeys.has(parent));
  // With full definitions, the keys that a table lacks are added again at the job's end.
  const isLinked = (table: StoredTable) => linkSteps(table).length > 0 || (table.isFull && history.created(table));
  const linked = new Set(history.tables.filter(isLinked).map(({ id }) => tableKey(id)));
  for (const { table, existing } of dropped) {
    const referring = existing.referencedBy.filter((key) => !outlivesParent(key, history, ddl));
    checkUnreferenced(table, referring, linked);
  }
  const incoming = [...dropped].flatMap(({ existing }) => existing.referencedBy);
  const dangling = [...dropped]
    .flatMap(({ existing, willFit }) => existing.referencedBy.filter((key) => !willFit?.(key)))
    .filter((key) => outlivesParent(key, history, ddl) && !droppedKeys.has(tableKey(key.table)));

  const existed = present.filter(({ table, refresh }) => !refresh && table.action !== "create");
  // Rows that were loaded for a swap are left to `dropStaging`.
  const written = existed.filter(
    ({ table, hasUnrecordedRows }) => (hasUnrecordedRows && !table.staged) || hasChanged(history, table),
  );
  const emptied = new Set(written.map(({ table }) => tableKey(table.id)));
  for (const { table, existing } of written) {
    if (!table.wasEmpty && table.action !== "truncate")
      throw cannotRestart(table, "its rows are among others that were there before");
    checkUnreferenced(table, existing.referencedBy, emptied);
  }
  const toEmpty = written.map(({ existing }) => existing);
  return {
    statements: [
      ...ddl.dropForeignKeys(incoming),
      ...(await rewriteWithout(dangling, ddl)),
      ...[...dropped].flatMap(({ table }) => (table.isFull ? (ddl.definitions ?? ddl) : ddl).dropTable(table.id)),
      ...restarts.flatMap(({ table }) => (table.staged ? dropStaging(ddl, table.staged) : [])),
      ...(toEmpty.length > 0 ? ddl.emptyTables(toEmpty, { undoable: false }) : []),
    ],
    dropped: [...dropped].map(({ table }) => table.id),
    unlinked: history.tables.flatMap(linkSteps).map(({ key }) => key),
  };
}

/** Whether the job has written rows to a table that existed before it. */
function hasChanged(history: History, table: StoredTable): boolean {
  if (table.staged) return history.began(table, "swap", "refill");
  return history.rows(table.sources) > 0;
}

/** Takes keys out of their tables' definitions. */
async function rewriteWithout(keys: readonly ForeignKey[], ddl: Ddl): Promise<Statement[]> {
  const groups = [...groupBy(keys, (key) => tableKey(key.table)).values()];
  const tables = await ddl.describeTables(groups.map(([key]) => key.table));
  return tables.flatMap((table, at) => (table && ddl.alterForeignKeys?.(table, [], groups[at] ?? [])) ?? []);
}

/** Whether the key is in a table that the job created, in an engine where it stays when its parent is dropped. */
export function outlivesParent(key: ForeignKey, history: History, ddl: Ddl): boolean {
  if (ddl.dropForeignKeys([key]).length > 0) return false;
  return history.tables.some((table) => tableKey(table.id) === tableKey(key.table) && history.created(table));
}

function checkUnreferenced(table: StoredTable, referring: readonly ForeignKey[], allowed: ReadonlySet<string>): void {
  const stray = referring.find((key) => !allowed.has(tableKey(key.table)));
  if (stray) throw cannotRestart(table, `the table ${stray.table.name} refers to it`);
}

function cannotRestart({ label }: StoredTable, why: string): TableferryError {
  const message = `${label} must start over, and what the job wrote can't be removed: ${why}`;
  const modes = `${spellOption("mode", "replace")}, truncate or upsert`;
  const byHand = "Or remove those rows yourself, and run tableferry forget.";
  const hint = `Resume with the earlier options, or use ${modes}. ${byHand}`;
  return new TableferryError("CANNOT_RESTART", message, { table: label, hint });
}

const dropStaging = (ddl: Ddl, id: TableId) => ddl.dropStagingTable?.(id) ?? ddl.dropTable(id);

export async function dropStagingTables(lease: JobLease, tables: readonly StoredTable[]): Promise<void> {
  const staged = tables.flatMap((table) => table.staged ?? []);
  if (staged.length > 0) await lease.use(async ({ ddl }) => ddl.execute(staged.flatMap((id) => dropStaging(ddl, id))));
}
