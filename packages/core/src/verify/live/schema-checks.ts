// DDL can reach the target later than the rows around it, and can outdate the plan. Both are checked during a hold.
import { TableferryError } from "@tableferry/sdk";
import { digest } from "../../ledger/format.js";
import type { History } from "../../ledger/history.js";
import { type End, openSink } from "../../source/connect.js";
import { withLog } from "../../source/source-log.js";
import type { PlannedPipeline } from "../sides.js";

/** A source table that isn't as its checkpoint describes it. `print` is equal for the same two descriptions. */
export interface UnseenChange {
  source: string;
  print: string;
}

/** A log may not carry DDL. The job then learns of it from the catalog, a moment after it has passed its position. */
export async function findUnseenChanges({ plan, setup, context }: PlannedPipeline, history: History) {
  const labels = new Set(
    plan.tables.flatMap(({ reads }) => reads.filter(({ side }) => side === "source").map(({ label }) => label)),
  );
  const checkpoints = history.checkpoints.filter(({ source }) => labels.has(source));
  const ids = checkpoints.map(({ table }) => table.id);
  const now = await withLog(setup.source, context, (changes) => changes.describe(ids));
  return checkpoints.flatMap(({ source, table }, at): UnseenChange[] =>
    JSON.stringify(table) === JSON.stringify(now[at]) ? [] : [{ source, print: digest([table, now[at]]) }],
  );
}

/** A repair by an outdated plan would write rows without their new columns. */
export async function expectPlannedColumns({ plan, setup, context }: PlannedPipeline): Promise<void> {
  const checks = plan.tables.flatMap(({ target, existing }) => (existing ? { label: target, existing } : []));
  const sink = await openSink(setup.target as End, context, true);
  const now = await sink.ddl?.describeTables(checks.map(({ existing }) => existing.id)).finally(() => sink.close?.());
  const print = (table?: (typeof checks)[number]["existing"]) =>
    JSON.stringify(table?.columns.map(({ name, nativeType }) => [name, nativeType]));
  const altered = checks.find(({ existing }, at) => print(existing) !== print(now?.[at]));
  if (!altered) return;
  throw new TableferryError(
    "SCHEMA_CHANGED",
    `the columns of ${altered.label} have changed since the comparison began`,
    {
      hint: "Run the command again.",
    },
  );
}
