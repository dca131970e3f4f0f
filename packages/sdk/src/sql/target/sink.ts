import { returnMemory } from "../../batch/batch-memory.js";
import type { BatchSchema } from "../../batch/row-batch.js";
import type { Sink } from "../../contracts/sink.js";
import type { SinkTransaction, TransactionOptions } from "../../contracts/transaction.js";
import type { SqlClient } from "../connection/client.js";
import { sqlDdl, sqlExpansion } from "../ddl/ddl.js";
import { executor, runStatements } from "../ddl/execute.js";
import type { SqlDialectDefinition } from "../definition.js";
import { sqlLedger } from "../ledger/ledger.js";
import { LedgerTables } from "../ledger/ledger-tables.js";
import { StagedRows } from "../staging/staged-rows.js";
import { loadStage } from "../staging/stages.js";
import { parseSinkQuery, statementsOf } from "../syntax/parse-sink-query.js";
import { sqlChangeSink } from "./change-sink.js";
import { RowLoads } from "./row-load.js";
import type { FullTarget, TableLoad } from "./target.js";

export function sqlSink<Client extends SqlClient>(
  { syntax, catalog }: SqlDialectDefinition<Client>,
  client: Client,
  target: FullTarget,
): Sink {
  const ledger = new LedgerTables(syntax, client, target);
  const { staging } = target;
  const rows = new StagedRows(syntax, client, staging);

  async function upsertLoad(schema: BatchSchema): Promise<TableLoad> {
    if (target.noTemporaryTables) return new RowLoads(syntax, client, target.bind).upsert(schema);
    const stage = { id: staging.id("_tableferry_stage", schema.table), schema, rows: 0 };
    // The stage gets a unique key, since of two staged rows with the same key one would be lost.
    await rows.run(staging.create(stage, true));
    const load = loadStage(target, stage);
    return {
      write: load.write,
      async end() {
        await load.end();
        const upsert = await rows.upsert({ ...stage, sealed: true }, true);
        await rows.run([...(staging.seal?.(stage) ?? []), ...upsert, staging.drop(stage.id)]);
      },
    };
  }

  async function begin(
    options: TransactionOptions,
    start: (schema: BatchSchema) => TableLoad | Promise<TableLoad>,
  ): Promise<SinkTransaction> {
    const { fence, triggersOff } = options;
    await target.begin(options);
    if (fence) await ledger.enter(fence);
    if (triggersOff) await runStatements(client, triggersOff.before);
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
      async commit(changes = {}) {
        await current?.load.end();
        if (triggersOff) await runStatements(client, triggersOff.after);
        if (fence) await ledger.write(fence, changes);
        await target.commit();
      },
      // A bulk load may be under way, and closing the connection is the only way to stop it that every server has.
      abort: () => client.close(),
    };
  }

  async function ledgerExists(): Promise<boolean[]> {
    const ids = ledger.schemas.map(({ id }) => id);
    if (client.missingDatabase) return ids.map(() => false);
    const found =
      (await catalog.tablesNamed?.(client, ids)) ??
      (await catalog.describeTables(client, ids)).map(({ id }) => id.name);
    return ids.map(({ name }) => found.includes(name));
  }

  const ddl = sqlDdl(syntax, client, target, executor(client, target, ledger));
  return {
    begin: (options) => begin(options, (schema) => target.load(schema)),
    upsert: { begin: (options) => begin(options, upsertLoad) },
    queries: {
      parse: (sql) => parseSinkQuery(syntax, sql),
      begin(options, { sql, places }) {
        const { pieces } = parseSinkQuery(syntax, sql);
        return begin(options, (schema) => target.loadByQuery({ pieces, places }, schema));
      },
      execute: (script, ...record) => executor(client, target, ledger, true)(statementsOf(syntax, script), ...record),
    },
    changes: target.noTemporaryTables ? undefined : sqlChangeSink(syntax, client, target, ledger, rows),
    ddl,
    expansion: sqlExpansion(ddl),
    ledger: sqlLedger(ledger, client, target, ddl, ledgerExists),
    maxWriters: target.maxDatabaseWriters,
    close: () => client.close().then(target.locks?.releaseAll),
  };
}
