import { type ErrorCode, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { TableComparison } from "../job/verify-result.js";
import { BucketBalance, type UnevenBucket } from "./bucket-balance.js";
import { type Differences, findDifferences } from "./find-differences.js";
import { inParallel, type ResultOf, type Scanner, scanTasks } from "./scanner.js";
import type { TableCheck, VerifyPlan } from "./verify-plan.js";

/** After one of these errors, every further scan would fail the same way, perhaps each after a long wait. */
const STOPPING: ErrorCode[] = ["CONNECTION_FAILED", "AUTHENTICATION_FAILED", "TOO_MANY_CONNECTIONS", "NO_SNAPSHOT"];

/** Looks into a table whose digests differ. */
export type FindDifferences = (
  table: TableCheck,
  uneven: readonly UnevenBucket[],
  rows: Pick<TableComparison, "sourceRows" | "targetRows">,
) => Promise<Differences>;

interface Progress {
  table: TableCheck;
  result: TableComparison;
  uneven: UnevenBucket[];
}

/**
 * Reads both sides once into digests, and reads again only the tables whose digests differ. A table that can't be
 * read has the status `failed`, and doesn't stop the others.
 */
export async function compareTables(
  plan: VerifyPlan,
  scanner: Scanner,
  context: Context,
  find: FindDifferences = (table, uneven) => findDifferences(table, uneven, plan.rowsPerRound, scanner, context),
): Promise<TableComparison[]> {
  const all = plan.tables.map((table): Progress => ({ table, result: emptyComparison(table), uneven: [] }));
  let stopped: TableferryError | undefined;
  async function attempt(result: TableComparison, work: () => Promise<void>): Promise<void> {
    context.throwIfAborted();
    try {
      if (stopped) throw stopped;
      if (!result.error) await work();
    } catch (thrown) {
      context.throwIfAborted();
      const error = TableferryError.from(thrown);
      if (STOPPING.includes(error.code)) stopped = error;
      result.error ??= error.about(result.target).toJSON();
    }
  }

  await inParallel(digestScans(all, scanner), scanner.width, ([result, scan]) => attempt(result, scan));

  // One table at a time, so that only one round's hashes are held.
  for (const { table, result, uneven } of all.filter((each) => each.uneven.length > 0)) {
    await attempt(result, async () => {
      Object.assign(result, await find(table, uneven, result));
      if (result.missing + result.extra + result.changed > 0) return;
      context.warn(`${table.target} or its source was written to during the comparison, and they ended up the same.`);
    });
  }
  return all.map(({ table, result }) => ({ ...result, status: statusOf(result, table) }));
}

/** Yields the scans lazily, so that only the tables being read hold a digest in memory. */
function* digestScans(all: readonly Progress[], scanner: Scanner): Generator<[TableComparison, () => Promise<void>]> {
  for (const progress of all) {
    const { table, result } = progress;
    const tasks = scanTasks(table, { kind: "digest", buckets: table.buckets });
    const balance = new BucketBalance(table.buckets);
    let left = tasks.length;
    for (const task of tasks) {
      const scan = async () => {
        const digest = (await scanner.scan(task)) as ResultOf<"digest">;
        balance.add(task.side, digest);
        if (digest.rejected) result.rejected = (result.rejected ?? 0) + digest.rejected;
        left--;
        if (left > 0) return;
        result.sourceRows = balance.rows("source");
        result.targetRows = balance.rows("target");
        progress.uneven = balance.uneven();
      };
      yield [result, scan];
    }
  }
}

function emptyComparison({ sources, target, columns, keyLength, schemaDifferences }: TableCheck): TableComparison {
  const source = sources.join(", ");
  const key = columns.slice(0, keyLength).map((column) => column.target.name);
  const none = { missing: 0, extra: 0, changed: 0, examples: [] };
  return { source, target, status: "same", sourceRows: 0, targetRows: 0, key, ...none, schemaDifferences };
}

export function statusOf(result: TableComparison, { allowExtra }: TableCheck): TableComparison["status"] {
  if (result.error) return "failed";
  const { missing, extra, changed, schemaDifferences } = result;
  return missing + changed + (allowExtra ? 0 : extra) + schemaDifferences.length > 0 ? "different" : "same";
}
