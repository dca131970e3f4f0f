import type { DuckDBAppender, DuckDBDataChunk } from "@duckdb/node-api";
import { type BatchSchema, type Column, messageOf, type RowBatch, type TableId, type TableLoad } from "@tableferry/sdk";
import type { DuckdbClient } from "./client.js";
import { prepareBatch } from "./values/prepare-batch.js";
import { badValue } from "./values/spelling.js";
import { ChunkWriter } from "./vectors/chunk-writer.js";

/** Each flush is a statement. Left to itself, an appender would collect far more than this in memory. */
const FLUSH_BYTES = 8 << 20;
/** A smaller load isn't worth stopping and starting threads for. */
const LARGE_LOAD_BYTES = 2 << 20;
const TEMPORARY: TableId = { name: "_tableferry_load" };

const isSpatial = (column: Column) => column.type.kind === "spatial";

/** Loads a table through an appender, inside the open transaction. */
export function load(client: DuckdbClient, schema: BatchSchema): TableLoad {
  let started: TableLoad | undefined;
  return {
    async write(batch) {
      started ??= await ((await canAppend(client, schema)) ? directLoad : indirectLoad)(client, schema);
      await started.write(batch);
    },
    end: async () => started?.end(),
  };
}

/** An appender takes all of a table's columns, in their order, and can't parse a geometry. */
async function canAppend(client: DuckdbClient, { table, columns }: BatchSchema): Promise<boolean> {
  const own = await client.columnNames(table);
  const matches = (column: Column, at: number) => column.name === own[at] && !isSpatial(column);
  return own.length === columns.length && columns.every(matches);
}

async function directLoad(client: DuckdbClient, { table, columns }: BatchSchema): Promise<TableLoad> {
  const appender = await client.openAppender(table);
  const writer = new ChunkWriter(columns);
  let unflushed = 0;

  function append(batch: RowBatch): void {
    writer.write(batch, (chunk) => appendChunk(appender, chunk, columns));
    unflushed += batch.byteLength;
    if (unflushed < FLUSH_BYTES) return;
    appender.flushSync();
    unflushed = 0;
  }

  return {
    async write(batch) {
      if (unflushed >= LARGE_LOAD_BYTES) await client.pauseThreads();
      await client.attempt(() => append(prepareBatch(batch, columns)));
      await client.countBytes(batch.byteLength);
    },
    end: () => client.closeAppender(appender),
  };
}

function appendChunk(appender: DuckDBAppender, chunk: DuckDBDataChunk, columns: readonly Column[]): void {
  try {
    appender.appendDataChunk(chunk);
  } catch (error) {
    // This is all that an appender says of a string that it can't cast.
    const at = /^type mismatch .* for column (\d+)$/s.exec(messageOf(error))?.[1];
    const column = columns[Number(at)];
    throw column ? badValue(column, "is out of range, or not of that type") : error;
  }
}

/** Appends each batch to a temporary table and inserts it from there, so that the other columns get their defaults. */
async function indirectLoad(client: DuckdbClient, schema: BatchSchema): Promise<TableLoad> {
  const { table, columns } = schema;
  const { quote } = client;
  const temporary = quote.table(TEMPORARY);
  const definitions = columns.map((column, at) => `c${at} ${isSpatial(column) ? "BLOB" : column.nativeType}`);
  const values = columns.map((column, at) => (isSpatial(column) ? `st_geomfromwkb(c${at})` : `c${at}`));
  return {
    async write(batch) {
      await client.query(`CREATE TEMPORARY TABLE ${temporary} (${definitions})`);
      const direct = await directLoad(client, { ...schema, table: TEMPORARY });
      await direct.write(batch);
      await direct.end();
      await client.query(
        `INSERT INTO ${quote.table(table)} (${quote.columns(columns)}) SELECT ${values} FROM ${temporary}`,
      );
      await client.query(`DROP TABLE ${temporary}`);
    },
    end: async () => {},
  };
}
