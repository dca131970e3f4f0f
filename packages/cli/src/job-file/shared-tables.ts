// Core plans each pipeline by itself, so two that fill one table would both create it, or both empty it.
import { type Job, type Options, plan, TableferryError, type TablePlan } from "@tableferry/core";
import { groupBy } from "@tableferry/sdk";
import { withoutCursors, withoutTables } from "./describe-source.js";
import type { Copy, Settings } from "./wiring.js";

export type CopyJob = Settings & { pipelines: Copy[] };

/**
 * Leaves the save mode of a shared table to the first pipeline that fills it, and lets the others append. `creations`
 * make the shared tables that are missing, and must run before the job.
 */
export async function shareTables(job: CopyJob, options: Options): Promise<{ job: CopyJob; creations: Job[] }> {
  const urls = job.pipelines.flatMap(({ target }) => (target.query === undefined ? target.url : []));
  if (job.follow || new Set(urls).size === urls.length) return { job, creations: [] };
  const { tables, pipelines: ends } = await plan(job, { ...options, onEvent: undefined });
  const placeOf = ({ pipeline, target }: TablePlan) => JSON.stringify([ends[pipeline]?.target, target]);
  const written = tables.filter(({ pipeline }) => job.pipelines[pipeline]?.target.query === undefined);
  const writers = groupBy(written, placeOf);
  const writersOf = (table: TablePlan) => writers.get(placeOf(table)) ?? [table];
  const isLater = (table: TablePlan) => writersOf(table).some(({ pipeline }) => pipeline < table.pipeline);
  const isFirst = (table: TablePlan) =>
    !isLater(table) && writersOf(table).some(({ pipeline }) => pipeline > table.pipeline);

  const creations: Job[] = [];
  const byPipeline = groupBy(written, ({ pipeline }) => pipeline);
  const pipelines = job.pipelines.map((copy, at) => {
    const own = byPipeline.get(at) ?? [];
    const isMissing = (table: TablePlan) =>
      isFirst(table) && writersOf(table).every(({ action }) => action === "create");
    const others = own.filter((table) => !isMissing(table)).map(({ source }) => source);
    if (others.length < own.length) creations.push(creationOf(copy, others, `${ends[at]?.job?.id ?? at}-tables`));
    const later = own.filter(isLater);
    const { mode } = copy.target;
    if (later.length === 0 || (mode !== "truncate" && mode !== "replace")) return copy;
    if (later.length < own.length) throw cannotEmpty(later[0] as TablePlan);
    return { ...copy, target: { ...copy.target, mode: "append" as const } };
  });
  return { job: { ...job, pipelines }, creations };
}

/** It has a name of its own, so that it isn't taken for a run of the job itself. */
function creationOf({ source, target }: Copy, others: string[], name: string): Job {
  // A route must match a table, so with routes the other tables are made too.
  const excluded = target.routes ? [] : others;
  return {
    name,
    schemaOnly: true,
    source: withoutTables(withoutCursors(source), excluded),
    target: { ...target, mode: "append", customSql: undefined },
  };
}

function cannotEmpty({ target }: TablePlan): TableferryError {
  const message = `two sources fill ${target}, and the second would remove the rows of the first`;
  const hint = "Give the second source's other tables a source block of their own, or append.";
  return new TableferryError("INVALID_JOB", message, { hint });
}
