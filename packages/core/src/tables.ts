import { Context } from "./context.js";
import type { Options } from "./events.js";
import type { Job } from "./job.js";
import { openTables } from "./open-tables.js";
import { estimateSizes } from "./plan/plan-splits.js";
import { splitKeys } from "./plan/split-key.js";
import { validateJob } from "./validate-job.js";

/** A line of `tableferry tables`. */
export interface TableSummary {
  source: string;
  primaryKey: string[];
  /** Exact for a small table, and from statistics for a large one. */
  estimatedRows?: number;
  splitBy: string[];
}

/** Lists the tables that a job would read. */
export async function tables(job: Job, options: Options = {}): Promise<TableSummary[]> {
  const context = new Context(options);
  const summaries: TableSummary[] = [];
  for (const pipeline of validateJob(job).pipelines) {
    const { source, tables: found } = await openTables(pipeline.source, context, false);
    const sizes = await estimateSizes(source, found).finally(() => source.close());
    for (const table of found) {
      summaries.push({
        source: table.label,
        primaryKey: table.schema.primaryKey ?? [],
        estimatedRows: sizes.get(table)?.rows,
        splitBy: splitKeys(table, source)[0]?.names ?? [],
      });
    }
  }
  return summaries;
}
