import type { Ddl, ExistingTable, Sink } from "@tableferry/sdk";
import { KEYS, type StoredTable } from "./format.js";
import type { History } from "./history.js";

export type JobSink = Pick<Sink, "changes"> & { ddl: Ddl };

/**
 * Returns the tables whose only rows came from a killed split, which a log can't take back. That matters to a job that
 * follows changes: the source may delete those rows before the next snapshot, and no change would then remove them.
 */
export async function tablesWithUnrecordedRows(
  tables: readonly { table: StoredTable; existing: ExistingTable | undefined }[],
  history: History,
  { ddl, changes }: JobSink,
): Promise<Set<StoredTable>> {
  if (!changes?.isLog || !history.entries.has(KEYS.stream)) return new Set();
  const beganEmpty = (table: StoredTable) => table.wasEmpty || history.finished(table, "create", "empty");
  const isLoading = ({ sources }: StoredTable) => !sources.every((source) => history.isLoaded(source));
  const own = tables.flatMap(({ table, existing }) => (existing?.isShared ? [] : table));
  const shouldBeEmpty = own.filter(
    (table) => beganEmpty(table) && isLoading(table) && history.rows(table.sources) === 0,
  );
  const filled = await ddl.hasRows(shouldBeEmpty.map(({ staged, id }) => staged ?? id));
  return new Set(shouldBeEmpty.filter((_, at) => filled[at]));
}
