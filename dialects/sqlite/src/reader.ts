import { BatchBuilder, type BatchSchema, type RowBatch } from "@tableferry/sdk";
import type { SqliteClient } from "./client.js";
import { cellEncoder } from "./values.js";

export async function* read(client: SqliteClient, sql: string, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const builder = new BatchBuilder(schema);
  const encoders = schema.columns.map(cellEncoder);
  const addRow = (row: unknown[]) => {
    for (const [at, encode] of encoders.entries()) {
      const value = row[at] as Parameters<typeof encode>[0] | null;
      builder.add(value === null ? null : encode(value));
    }
    builder.endRow();
    return builder.full;
  };
  for await (const _ of client.scan(sql, addRow)) yield builder.take();
  if (builder.rowCount > 0) yield builder.take();
}
