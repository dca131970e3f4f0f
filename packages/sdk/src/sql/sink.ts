import { returnMemory } from "../batch-memory.js";
import type { BatchSchema } from "../row-batch.js";
import type { Sink, SinkTransaction, TransactionOptions } from "../sink.js";
import type { SqlClient } from "./client.js";
import { sqlDdl, sqlExpansion } from "./ddl.js";
import type { FullTarget, TableLoad } from "./definition.js";
import type { SqlSyntax } from "./syntax.js";

export function sqlSink(syntax: SqlSyntax, client: SqlClient, target: FullTarget): Sink {
  async function stagedLoad(schema: BatchSchema): Promise<TableLoad> {
    const stage = target.upsert.stage(schema.table);
    for (const sql of target.upsert.create(stage, schema)) await client.query(sql);
    const load = target.load({ ...schema, table: stage });
    return {
      write: (batch) => load.write(batch),
      async end() {
        await load.end();
        for (const sql of target.upsert.merge(stage, schema)) await client.query(sql);
      },
    };
  }

  async function begin(
    options: TransactionOptions,
    start: (schema: BatchSchema) => TableLoad | Promise<TableLoad>,
  ): Promise<SinkTransaction> {
    await target.begin(options);
    let current: { schema: BatchSchema; load: TableLoad } | undefined;
    return {
      async write(batch) {
        if (current?.schema !== batch.schema) {
          await current?.load.end();
          current = { schema: batch.schema, load: await start(batch.schema) };
        }
        await current.load.write(batch);
        returnMemory(batch);
      },
      async commit() {
        await current?.load.end();
        await client.query("COMMIT");
      },
      // A bulk load may be under way, and closing is the one way out of it that every server has.
      abort: () => client.close(),
    };
  }

  const ddl = sqlDdl(syntax, client, target);
  return {
    begin: (options) => begin(options, (schema) => target.load(schema)),
    upsert: { begin: (options) => begin(options, stagedLoad) },
    ddl,
    expansion: sqlExpansion(ddl),
    maxWriters: target.maxDatabaseWriters,
    close: () => client.close(),
  };
}
