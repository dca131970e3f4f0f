import { withContext } from "../job/call.js";
import type { Context } from "../job/context.js";
import type { Options } from "../job/events.js";
import type { Job } from "../job/job.js";
import { validateJob } from "../job/validate-job.js";
import { estimateSizes } from "../plan/source/plan-splits.js";
import { readableTables } from "../plan/source/source-tables.js";
import { splitKeys } from "../plan/source/split-key.js";
import { endOf, withSource } from "../source/connect.js";

/** A line of `tableferry tables`. */
export interface TableSummary {
  source: string;
  primaryKey: string[];
  /** Exact for a small table, and from statistics for a large one. Absent for a topic. */
  estimatedRows?: number;
  splitBy: string[];
}

/** Lists the tables that a job would read. */
export async function tables(job: Job, options: Options = {}): Promise<TableSummary[]> {
  return withContext(options, (context) => listTables(job, context));
}

async function listTables(job: Job, context: Context): Promise<TableSummary[]> {
  const summaries: TableSummary[] = [];
  for (const pipeline of validateJob(job).pipelines) {
    const end = await endOf(pipeline.source, context.options);
    await withSource(end, context, async (source) => {
      const found = await readableTables({ ...end, source }, context, false);
      const sizes = await estimateSizes(source, found);
      for (const table of found) {
        summaries.push({
          source: table.label,
          primaryKey: table.schema.primaryKey ?? [],
          estimatedRows: end.dialect.isEndless ? undefined : sizes.get(table)?.rows,
          splitBy: splitKeys(table, source)[0]?.names ?? [],
        });
      }
    });
  }
  return summaries;
}
