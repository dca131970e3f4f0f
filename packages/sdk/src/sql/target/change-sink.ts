// Applies a followed source's changes to an SQL target, by way of staging tables.

import { BatchBuilder } from "../../batch/batch-builder.js";
import { doneWithBatch } from "../../batch/batch-memory.js";
import type { BatchSchema, RowBatch } from "../../batch/row-batch.js";
import type { ChangeSink, ChangeTransaction, TargetChange } from "../../contracts/change-sink.js";
import type { ExistingTable } from "../../contracts/ddl.js";
import type { TransactionOptions } from "../../contracts/transaction.js";
import { isBinary } from "../../logical-type.js";
import { type TableId, tableKey } from "../../schema.js";
import type { SqlClient } from "../connection/client.js";
import { runStatements } from "../ddl/execute.js";
import { columnNamed, missingTable, schemaChangeStatements } from "../ddl/schema-change.js";
import type { LedgerTables } from "../ledger/ledger-tables.js";
import { StagedRelations } from "../staging/staged-relations.js";
import type { StagedRows } from "../staging/staged-rows.js";
import { loadStage, Stages } from "../staging/stages.js";
import type { Stage } from "../staging/staging.js";
import type { SqlSyntax } from "../syntax/syntax.js";
import type { FullTarget, TableLoad } from "./target.js";
import { whileLocked } from "./while-locked.js";

type Kind = "write" | "upsert" | "update" | "delete";
type OnUnmatched = TransactionOptions["onUnmatched"];

export function sqlChangeSink(
  syntax: SqlSyntax,
  client: SqlClient,
  target: FullTarget,
  ledger: LedgerTables,
  rows: StagedRows,
): ChangeSink {
  const { evolution } = target;
  const stages = new Stages(target.staging, (statements) => rows.run(statements));
  const describe = async (id: TableId): Promise<ExistingTable | undefined> => (await target.describeTables([id]))[0];
  const apply = (statements: string[], ...used: Stage[]) =>
    rows.run([...statements, ...used.flatMap((stage) => stages.release(stage))]);

  async function staged(batch: RowBatch, slot?: number): Promise<Stage> {
    const stage = await stages.take(batch.schema, slot);
    const load = loadStage(target, stage);
    await load.write(batch);
    await load.end();
    return stage;
  }

  async function start(kind: Kind, schema: BatchSchema, onUnmatched: OnUnmatched): Promise<TableLoad> {
    if (kind === "write") return target.load(schema);
    const stage = await stages.take(schema);
    const load = loadStage(target, stage);
    let count = 0;
    const write = (batch: RowBatch) => {
      count += batch.rowCount;
      return load.write(batch);
    };
    async function end(): Promise<void> {
      await load.end();
      if (kind === "update") await reportUnmatched(stage, onUnmatched);
      // Deleting without a key reads the whole table anyway.
      const isCounted = onUnmatched && kind === "delete" && !schema.key?.length;
      const before = isCounted ? await rows.countRows(schema.table) : 0;
      await apply(await rows[kind as Exclude<Kind, "write">](stage), stage);
      const unmatched = isCounted ? count - before + (await rows.countRows(schema.table)) : 0;
      if (unmatched > 0) onUnmatched?.(schema.table);
    }
    return { ...load, write, end };
  }

  async function reportUnmatched(stage: Stage, onUnmatched: OnUnmatched): Promise<void> {
    const unmatched = onUnmatched ? await rows.countUnmatched(stage) : 0;
    if (unmatched > 0) onUnmatched?.(stage.schema.table);
  }

  async function fill(table: ExistingTable, { column: { name }, from }: Extract<TargetChange, { kind: "fill" }>) {
    const column = columnNamed(target, table, name);
    if ("column" in from) return apply(await rows.fill(table, column, columnNamed(target, table, from.column)));
    const builder = new BatchBuilder({ table: table.id, columns: [column] });
    builder.add(isBinary(column.type) ? Buffer.from(from.value, "hex") : from.value);
    builder.endRow();
    const stage = await staged(builder.finish());
    await apply(await rows.fill(table, column, stage), stage);
  }

  async function alter(id: TableId, change: TargetChange): Promise<void> {
    const table = await describe(id);
    if (!table) {
      if (change.kind === "drop-table") return;
      throw missingTable(id);
    }
    if (change.kind === "fill") return fill(table, change);
    const statements = await schemaChangeStatements(target, table, change);
    if (statements.length === 0) return;
    if (change.kind !== "empty") await rows.run(stages.dropFor(id));
    await evolution.prepare?.(table);
    await runStatements(client, statements);
  }

  async function begin(options: TransactionOptions): Promise<ChangeTransaction> {
    const fence = options.fence && { ...options.fence, step: undefined };
    const relations = new StagedRelations(syntax, client, target, stages, rows);
    let current: { kind: Kind; schema: BatchSchema; load: TableLoad } | undefined;

    async function enter(checkReferences: boolean): Promise<void> {
      await target.begin({ ...options, checkReferences });
      if (fence) await ledger.enter(fence);
      await runStatements(client, options.triggersOff?.before ?? []);
    }

    async function leave(): Promise<void> {
      await runStatements(client, options.triggersOff?.after ?? []);
      await rows.run(stages.dropSpare());
      await target.commit();
    }

    async function settle(): Promise<void> {
      const load = current?.load;
      current = undefined;
      await load?.end();
    }

    async function flush(): Promise<void> {
      await settle();
      await relations.release();
    }

    // Not every server aborts a transaction in which a statement failed, and half a change must never be committed. So
    // after one failure, every call rejects.
    let failed: Promise<never> | undefined;
    const step =
      <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
      (...args: Args): Promise<Result> =>
        failed ??
        work(...args).catch((error) => {
          failed = Promise.reject(error);
          return failed;
        });

    const taking = (kind: Kind) => {
      const take = step(async (batch: RowBatch) => {
        if (batch.rowCount === 0) return;
        if (current?.kind !== kind || current.schema !== batch.schema) {
          await settle();
          current = { kind, schema: batch.schema, load: await start(kind, batch.schema, options.onUnmatched) };
        }
        await current.load.write(batch);
      });
      doneWithBatch.add(take);
      return take;
    };

    const afterEarlierCalls = <Args extends unknown[], Result>(work: (...args: Args) => Promise<Result>) =>
      step((...args: Args) => settle().then(() => work.apply(relations, args)));

    await enter(options.checkReferences);
    return {
      write: taking("write"),
      upsert: taking("upsert"),
      update: taking("update"),
      delete: taking("delete"),
      flush: step(flush),
      related: {
        hold: afterEarlierCalls(relations.hold),
        holdMatching: afterEarlierCalls(relations.holdMatching),
        delete: afterEarlierCalls(relations.delete),
        update: afterEarlierCalls(relations.update),
        orphans: afterEarlierCalls(relations.orphans),
      },

      move: step(async (from, to) => {
        await settle();
        const both = [await staged(from), await staged(to, 1)] as const;
        await reportUnmatched(both[0], options.onUnmatched);
        await apply(await rows.move(...both), ...both);
      }),

      applySchemaChange: step(async (id, change) => {
        await flush();
        if (!evolution.ownTransaction || change.kind === "empty" || change.kind === "fill") await alter(id, change);
        else {
          await leave();
          // The server keeps running a dead client's DDL, and holds that client's lock until it ends. So the lock waits
          // for it.
          await whileLocked(target.ddlCommits ? target : {}, `alter ${tableKey(id)}`, async () => {
            await enter(false);
            await alter(id, change);
            await leave();
          });
          await enter(options.checkReferences);
        }
        return describe(id);
      }),

      commit: step(async (changes = {}) => {
        await flush();
        if (fence) await ledger.write(fence, changes);
        await leave();
      }),
      abort: () => client.close(),
    };
  }

  const { replicaSupport, writeRules } = target;
  return { ddlCommits: evolution.ownTransaction, releasesBatches: true, begin, replicaSupport, writeRules };
}
