import { tableKey } from "@tableferry/sdk";
import { skipsBadRows } from "../job/job.js";
import type { RejectsPlan } from "../job/plan-format.js";
import { isAppendOnly } from "../job/shape/format.js";
import { hasMaskRules } from "../job/shape/options.js";
import { planRejects } from "../ledger/rejects-table.js";
import { forTransit } from "../mapping/map-columns.js";
import { withSource } from "../source/connect.js";
import { TableRejects } from "./apply/table-rejects.js";
import type { TableReplica } from "./apply/table-replica.js";
import type { FollowedPipeline } from "./followed-pipeline.js";

/** Gives the tables that may reject rows, or have done so, what the target holds of those. */
export async function openRejects(pipeline: FollowedPipeline, all: readonly TableReplica[], targetIsLog = false) {
  const { target, lease, context } = pipeline;
  const replicas = all.filter(({ checkpoint }) => skipsBadRows(target.config) || checkpoint.rejected);
  if (replicas.length === 0) return;
  const rejecting = replicas.map(({ checkpoint }) => ({
    id: checkpoint.target,
    label: checkpoint.label,
    startsAfresh: false,
  }));
  const { plans, tables } = await lease.use(async ({ ddl }) => {
    const planned = await planRejects(rejecting, ddl, target.config);
    if (planned.statements.length > 0) await ddl.execute(planned.statements, lease.claim);
    return planned;
  });
  const byLabels = new Map<string, TableRejects>();
  for (const replica of replicas) {
    const { source, label, target: id, table } = replica.checkpoint;
    const hasKey = !isAppendOnly(replica.shape) && (table.key ?? replica.target.primaryKey) !== undefined;
    replica.rejects = new TableRejects(
      source,
      plans.get(tableKey(id)) as RejectsPlan,
      hasKey,
      hasMaskRules(pipeline.source.config),
    );
    // A log's rejects can't be read back, so only their number is known.
    if (targetIsLog) replica.rejects.count = replica.checkpoint.rejected ?? 0;
    byLabels.set(JSON.stringify([source, label]), replica.rejects);
  }
  if (targetIsLog || !replicas.some(({ checkpoint }) => checkpoint.rejected)) return;

  await withSource(target, { signal: context.signal, warn: context.warn, isTarget: true }, async (reader) => {
    for (const table of await reader.describeTables(tables.map(({ id }) => id))) {
      if (!table) continue;
      const request = { table: table.id, options: table.options, columns: table.columns.map(forTransit) };
      for await (const batch of reader.read(request, { kind: "all" })) {
        for (const { id, source_table, target_table, row_key, row_data } of batch.rows() as Iterable<StoredRow>)
          byLabels.get(JSON.stringify([source_table, target_table]))?.know({ id, key: row_key, row: row_data });
      }
    }
  });
}

type StoredRow = Record<"id" | "source_table" | "target_table" | "row_data", string> & { row_key: string | null };
