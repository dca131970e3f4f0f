// Prepares tables that must be copied again, because the log can't say what they hold or the job asks for it.
import { spellOption, TableferryError, type TableId, tableKey } from "@tableferry/sdk";
import type { SchemaChangeBehavior } from "../job/job.js";
import { type Checkpoint, storingCheckpoints } from "../ledger/checkpoint.js";
import { encode, KEYS } from "../ledger/format.js";
import { removing } from "../ledger/history.js";
import { isRefresh } from "../plan/target/resume-view.js";
import { mustBeRefilled } from "../plan/target/save-modes.js";
import { withSource } from "../source/connect.js";
import { withLog } from "../source/source-log.js";
import { linkedGroups } from "./apply/assign-writers.js";
import { stop } from "./apply/evolve.js";
import type { Interruption } from "./apply/interruption.js";
import type { CopyRound } from "./first-copy.js";
import type { FollowState } from "./follow-state.js";
import type { FollowedPipeline } from "./followed-pipeline.js";
import { alterColumnsForRecopy } from "./recopy-columns.js";

/** For `restart`: marks every table to be copied again, and releases the source's log until then. */
export async function restartStream({ source, target, lease, context }: FollowedPipeline, state: FollowState) {
  const { checkpoints } = lease.history;
  const { name } = state.stream;
  const refresh = isRefresh(target.config.mode ?? "create") || source.config.changesOnly;
  const table = state.replicas.find(({ checkpoint }) => checkpoint.origin === "shared")?.checkpoint.label;
  if (table !== undefined && !refresh) {
    const message = `${table} can't start over, because its rows are among others that were there before`;
    const hint = `Use ${spellOption("mode", "replace")}, truncate or upsert.`;
    throw new TableferryError("CANNOT_RESTART", message, { table, hint });
  }
  const end = {
    kind: "recopy" as const,
    reason: `${spellOption("restart")} asks for it`,
    forced: true,
    isRestart: true,
  };
  const marks = storingCheckpoints(checkpoints.map((checkpoint) => ({ ...checkpoint, end })));
  await lease.update({ ...(refresh ? removing(Object.keys(marks)) : marks), [KEYS.stream]: encode({ name }) });
  await withLog(source, context, (changes) => changes.release({ name }));
}

/**
 * A source that defers a unique key logs rows that are duplicates for a time. Where those don't fit one batch, no order
 * of writing satisfies the target's key, so the table is copied again. Any other error is thrown again.
 */
export async function recopyInstead(
  thrown: unknown,
  pipeline: FollowedPipeline,
  state: FollowState,
): Promise<Interruption> {
  const { code, table: source = "" } = TableferryError.from(thrown);
  const replica = state.replicas.find(({ checkpoint }) => checkpoint.source === source);
  if (code !== "CONSTRAINT_VIOLATION" || replica?.checkpoint.origin !== "created") throw thrown;
  const [table] = await withSource(pipeline.source, pipeline.context, (each) =>
    each.describeTables([replica.source.id]),
  );
  const index = table?.indexes?.find(({ deferrable }) => deferrable);
  if (!index) throw thrown;
  return {
    kind: "recopy",
    source,
    reason: `its rows were duplicates for a time, as the source's ${index.name} allows`,
  };
}

/**
 * Prepares the next tables that must be copied again. Tables linked by foreign keys are copied together, because the
 * keys hold only between rows from the same snapshot.
 */
export async function prepareRecopy(pipeline: FollowedPipeline, state: FollowState): Promise<CopyRound | undefined> {
  const { lease, context } = pipeline;
  const { behavior } = state.schemaPolicy;
  const present = state.replicas.filter(({ checkpoint }) => state.today.has(checkpoint.source));
  const due = linkedGroups(present).groups.filter((group) => group.some(({ checkpoint }) => checkpoint.end));
  const appliesAllChanges = behavior === "evolve" || behavior === "try_evolve";
  const rounds = due.map((group) => {
    const cause = group.find(({ checkpoint }) => checkpoint.end)?.checkpoint as Checkpoint;
    const end = cause.end as Checkpoint["end"] & { kind: "recopy" };
    const mayDiscard = appliesAllChanges || end.forced === true;
    for (const { checkpoint } of group) {
      checkpoint.end ??= { ...end, reason: `it is linked with ${cause.source}` };
      checkMayEmpty(checkpoint, mayDiscard, behavior);
    }
    const allCreated = group.every(({ checkpoint }) => checkpoint.origin === "created");
    return { group, mayDiscard, replaces: mayDiscard && allCreated };
  });
  const [first] = rounds;
  if (!first) return undefined;
  const chosen = rounds.filter(({ replaces }) => replaces === first.replaces);
  const checkpoints = chosen.flatMap(({ group }) => group.map(({ checkpoint }) => checkpoint));
  // The marks are stored first, since a table whose columns have been altered can no longer take its old changes.
  await lease.update(storingCheckpoints(checkpoints));
  // The staging tables of an interrupted copy may refer to the group's tables, and are no reason to refill.
  const staged = lease.history.tables.flatMap((table) => table.staged ?? []);
  for (const { group, mayDiscard, replaces } of chosen) {
    const inGroup = new Set([...group.map(({ target }) => target.id), ...staged].map(tableKey));
    const isInGroup = (id: TableId) => inGroup.has(tableKey(id));
    const swaps = replaces && !group.some(({ target }) => mustBeRefilled(target, isInGroup));
    for (const replica of group) {
      const { source, end } = replica.checkpoint;
      if (end?.kind === "recopy" && !end.forced) context.warn(`Copying ${source} again, because ${end.reason}.`);
      const mayConvert = appliesAllChanges || replica.checkpoint.origin === "created";
      await alterColumnsForRecopy(replica, state, pipeline, { mayDiscard, swaps, mayConvert });
    }
  }
  await lease.update(storingCheckpoints(checkpoints));
  const joining = state.joining.filter(({ joins }) => checkpoints.includes(joins.checkpoint));
  return {
    labels: [...checkpoints.map(({ source }) => source), ...joining.map(({ label }) => label)],
    mode: first.replaces ? "replace" : "truncate",
  };
}

function checkMayEmpty(checkpoint: Checkpoint, mayDiscard: boolean, behavior: SchemaChangeBehavior): void {
  const { end, origin, label, leftover, keepsRows } = checkpoint;
  const need = `it must be copied again, because ${end?.kind === "recopy" ? end.reason : ""}`;
  if (origin === "shared") {
    const hint = `Run with ${spellOption("restart")} and ${spellOption("mode", "truncate")}, replace or upsert.`;
    throw stop(checkpoint, `${need}, and ${label} has rows of others`, hint);
  }
  // Such a log has no snapshot, and may no longer hold the rows that the target has.
  if (checkpoint.offsets && !(end?.kind === "recopy" && end.isRestart)) {
    const hint = `Pass ${spellOption("restart")} to empty ${label} and read the log again from the source's start option.`;
    throw stop(checkpoint, `${need}, and its log may no longer have all its rows`, hint);
  }
  if (mayDiscard) return;
  const hint = `Run once with ${spellOption("schemaChanges", "evolve")}, which copies it again.`;
  if (behavior === "exception") throw stop(checkpoint, need, hint);
  if (keepsRows || leftover.length > 0)
    throw stop(checkpoint, `${need}, which would lose what ${label} has kept`, `Save that. ${hint}`);
}
