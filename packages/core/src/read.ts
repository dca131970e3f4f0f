import { type Row, type RowBatch, TableferryError } from "@tableferry/sdk";
import { Context } from "./context.js";
import type { Options } from "./events.js";
import { BatchFitter } from "./fit/batch-fitter.js";
import type { Job } from "./job.js";
import { jsonLines } from "./json-lines.js";
import { openTables } from "./open-tables.js";
import { rowKey } from "./plan/split-key.js";
import { paced, rateLimit } from "./run/rate-limit.js";
import { validateJob } from "./validate-job.js";

/** A row and the path of its table. */
export interface ReadRecord {
  table: string;
  input: Row;
}

/** The rows of a job's sources, one table after another. Leaving the loop stops the query. */
export async function* read(job: Job, options: Options = {}): AsyncGenerator<ReadRecord> {
  for await (const [table, batch] of batches(job, options)) {
    for (const input of batch.rows()) yield { table, input };
  }
}

/** The same records as JSON Lines, many lines at a time. */
export async function* readJsonLines(job: Job, options: Options = {}): AsyncGenerator<string> {
  for await (const [table, batch] of batches(job, options)) yield jsonLines(table, batch);
}

async function* batches(job: Job, options: Options): AsyncGenerator<[string, RowBatch]> {
  const valid = validateJob(job);
  const context = new Context(options);
  const limit = rateLimit(valid);
  for (const pipeline of valid.pipelines) {
    const { source, tables } = await openTables(pipeline.source, context, true);
    try {
      for (const table of tables) {
        const { label, request } = table;
        // A value that isn't of its column's type must fail, and not be printed as if it were.
        const columns = request.columns.map((column) =>
          column.type.kind === "text" ? { ...column, type: { kind: "text" as const } } : column,
        );
        const write = { table: request.table, columns };
        const fitter = new BatchFitter({
          source: label,
          read: request,
          write,
          onBadValue: [],
          rowKey: rowKey(table),
          checkReferences: true,
        });
        try {
          for await (const batch of paced(source.read(request, { kind: "all" }), limit, context.signal))
            yield [label, fitter.apply(batch)];
        } catch (error) {
          context.throwIfAborted();
          throw TableferryError.from(error).about(label);
        }
      }
    } finally {
      await source.close();
    }
  }
}
