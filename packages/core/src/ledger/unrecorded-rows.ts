import type { Ddl, Sink } from "@tableferry/sdk";
import type { StoredTable } from "./format.js";
import type { History } from "./history.js";

export type JobSink = Pick<Sink, "changes"> & { ddl: Ddl };

/** A log can't take back what a killed split has sent. Returns the tables that have such rows, and no others. */
export async function withUnrecordedRows(
  tables: readonly StoredTable[],
  history: History,
  { ddl, changes }: JobSink,
): Promise<Set<StoredTable>> {
  if (!changes?.isLog) return new Set();
  const beganEmpty = (table: StoredTable) => table.wasEmpty || history.finished(table, "create", "empty");
  const shouldBeEmpty = tables.filter((table) => beganEmpty(table) && history.rows(table.sources) === 0);
  const found = await ddl.describeTables(shouldBeEmpty.map(({ id }) => id));
  const filled = await ddl.hasRows(shouldBeEmpty.map(({ staged, id }) => staged ?? id));
  return new Set(shouldBeEmpty.filter((_, at) => filled[at] && !found[at]?.isShared));
}
