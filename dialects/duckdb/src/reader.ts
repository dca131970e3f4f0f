import duckdb from "@duckdb/node-bindings";
import { BatchBuilder, type BatchSchema, type RowBatch } from "@tableferry/sdk";
import type { DuckdbClient } from "./client.js";
import { StringReader } from "./vectors/read-strings.js";

/** `syntax.select` has made every column a string in its canonical form. */
export async function* read(client: DuckdbClient, sql: string, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const builder = new BatchBuilder(schema);
  for await (const chunk of client.chunks(sql)) {
    const { rowCount } = chunk;
    const readers = schema.columns.map(
      (_, at) => new StringReader(duckdb.data_chunk_get_vector(chunk.chunk, at), rowCount),
    );
    for (let row = 0; row < rowCount; row++) {
      for (const reader of readers) reader.copy(row, builder);
      builder.endRow();
      if (!builder.full) continue;
      await client.countBytes(builder.length);
      yield builder.take();
    }
    // This frees its strings. It also keeps the garbage collector from freeing them while they are read.
    chunk.reset();
  }
  if (builder.rowCount > 0) yield builder.take();
}
