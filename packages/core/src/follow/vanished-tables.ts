// Tables that the source dropped while they were out of the stream, so that the log won't tell of it.

import { storingCheckpoints } from "../ledger/checkpoint.js";
import { KEYS, type StoredTable } from "../ledger/format.js";
import { keysOf, removing } from "../ledger/history.js";
import { dropStagingTables } from "../ledger/teardown.js";
import { CascadeGraph } from "./apply/cascade-graph.js";
import { reachesTarget } from "./apply/evolve.js";
import { markSiblings, planChange } from "./apply/plan-change.js";
import type { TableReplica } from "./apply/table-replica.js";
import type { FollowState } from "./follow-state.js";
import { alterTarget, type FollowedPipeline } from "./followed-pipeline.js";

const DROP = { kind: "drop-table" } as const;

/** Treats each such table as the job's setting for schema changes says. Returns false if there is none. */
export async function dropVanished(pipeline: FollowedPipeline, state: FollowState): Promise<boolean> {
  // A new copy of the tables that it is merged with leaves its last changes nothing to apply to.
  const isOutOfStream = (replica: TableReplica) =>
    [replica, ...replica.siblings].some(({ checkpoint }) => checkpoint.end);
  const due = state.replicas.filter((replica) => !state.today.has(replica.checkpoint.source) && isOutOfStream(replica));
  for (const table of state.abandonedCopies) await abandonCopy(table, pipeline, state);
  for (const replica of due) await dropReplica(replica, pipeline, state);
  return due.length + state.abandonedCopies.length > 0;
}

async function abandonCopy(table: StoredTable, pipeline: FollowedPipeline, { schemaPolicy }: FollowState) {
  const { lease, context } = pipeline;
  const source = table.sources[0]?.label ?? "";
  const [inTarget] = await lease.use(({ ddl }) => ddl.describeTables([table.id]));
  // A table with a checkpoint is left to `dropReplica`.
  if (inTarget && !lease.history.entries.has(KEYS.checkpoint(source))) {
    if (reachesTarget(DROP, source, schemaPolicy))
      await alterTarget(pipeline, (transaction) => transaction.applySchemaChange(table.id, DROP));
    else context.warn(`Skipped in ${source}: the table was dropped during its copy. ${table.label} may lack rows.`);
  }
  await dropStagingTables(lease, [table]);
  await lease.update(removing([...keysOf(table), KEYS.position(source)]));
}

async function dropReplica(
  replica: TableReplica,
  pipeline: FollowedPipeline,
  { schemaPolicy, replicas, keys, today }: FollowState,
) {
  const { checkpoint, target } = replica;
  // The table's keys have gone with it, so the cascades that it passed on can no longer be repeated.
  const passedCascadesOn = !keys.logsCascades && Boolean(replica.source.cascades?.length);
  const children = passedCascadesOn ? new CascadeGraph(replicas).to(replica).map(({ child }) => child.checkpoint) : [];
  const due = children.filter(({ source, end }) => !end && today.has(source));
  for (const child of due) child.end = { kind: "recopy", reason: `cascades reached it through ${checkpoint.source}` };
  const { steps, outcome } = planChange(DROP, replica, schemaPolicy);
  due.push(...markSiblings(replica, { outcome }).map((sibling) => sibling.checkpoint));
  await alterTarget(pipeline, async (transaction) => {
    for (const step of steps) await transaction.applySchemaChange(target.id, step);
  });
  const effect = `${checkpoint.label} may lack its last changes`;
  if (outcome.skipped) pipeline.context.warn(`Skipped in ${checkpoint.source}: ${outcome.skipped}. ${effect}.`);
  const skipped = checkpoint.skipped.concat(outcome.skipped ?? []);
  replica.checkpoint = { ...checkpoint, ...outcome, skipped };
  await pipeline.lease.update(storingCheckpoints([...due, replica.checkpoint]));
}
