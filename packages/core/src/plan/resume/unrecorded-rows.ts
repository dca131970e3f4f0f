import type { Ddl, Sink } from "@tableferry/sdk";
import type { StoredTable } from "../../ledger/format.js";
import type { ResumeView } from "../target/resume-view.js";

export type JobSink = Pick<Sink, "changes"> & { ddl: Ddl };

/**
 * Returns the tables whose only rows came from a killed split, which a log can't take back. The source may have deleted
 * those rows since, and no change would then remove them. Cancelling them also cancels what others have written, so
 * they are looked for only if the job follows changes, or its mode cancels all earlier rows anyway.
 */
export async function tablesWithUnrecordedRows(
  tables: readonly StoredTable[],
  resume: ResumeView,
  { ddl, changes }: JobSink,
): Promise<Set<StoredTable>> {
  const { history, follows, mode } = resume;
  if (!changes?.isLog || !(follows || mode === "replace" || mode === "truncate")) return new Set();
  const beganEmpty = (table: StoredTable) => table.wasEmpty || history.finished(table, "create", "empty");
  const isLoading = ({ sources }: StoredTable) => !sources.every((source) => history.isLoaded(source));
  const own = tables.filter(({ id }) => !resume.actual(id)?.isShared);
  const shouldBeEmpty = own.filter(
    (table) => beganEmpty(table) && isLoading(table) && history.rows(table.sources) === 0,
  );
  const filled = await ddl.hasRows(shouldBeEmpty.map(({ staged, id }) => staged ?? id));
  return new Set(shouldBeEmpty.filter((_, at) => filled[at]));
}
