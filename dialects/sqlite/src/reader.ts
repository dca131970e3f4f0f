import { BatchBuilder, type BatchSchema, type RowBatch } from "@tableferry/sdk";
import type { SqliteClient } from "./client.js";
import { type CellEncoder, cellEncoder, keepsText, needsStorageClass, type Stored, type StoredRow } from "./values.js";

/** Longer text is worth a call into the runtime. */
const SHORT_TEXT = 48;
const ZERO = 48;

export async function* read(client: SqliteClient, sql: string, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const builder = BatchBuilder.reusing(schema);
  const encoders = schema.columns.map(cellEncoder);
  const textAsItIs = schema.columns.map(keepsText);
  const allowNumbers = !schema.columns.some(needsStorageClass);
  const addRow = (row: StoredRow) => {
    for (let at = 0; at < encoders.length; at++) {
      const value = row[at] as Stored | null;
      if (typeof value === "string" && textAsItIs[at]) addText(builder, value);
      else if (typeof value === "number" && allowNumbers && isCount(value)) addCount(builder, value);
      else {
        const cell = value === null ? null : (encoders[at] as CellEncoder)(value);
        if (typeof cell === "string") addText(builder, cell);
        else builder.add(cell);
      }
    }
    builder.endRow();
    return builder.full;
  };
  for await (const _ of client.scan(sql, addRow, { allowNumbers })) yield builder.take();
  if (builder.rowCount > 0) yield builder.take();
}

function addText(builder: BatchBuilder, text: string): void {
  const { length } = text;
  if (length <= SHORT_TEXT) {
    builder.reserve(length);
    const { data, length: start } = builder;
    let bits = 0;
    for (let at = 0; at < length; at++) {
      const code = text.charCodeAt(at);
      bits |= code;
      data[start + at] = code;
    }
    if (bits < 128) {
      builder.length = start + length;
      builder.mark(start, start + length);
      return;
    }
  }
  builder.add(text);
}

/** A positive integer of 31 bits. */
const isCount = (value: number) => value > 0 && (value | 0) === value;

/** Writes the digits without making a string. */
function addCount(builder: BatchBuilder, count: number): void {
  builder.reserve(10);
  const { data, length: start } = builder;
  let end = start + 1;
  for (let rest = count | 0; rest >= 10; rest = (rest / 10) | 0) end++;
  for (let at = end - 1, rest = count | 0; at >= start; at--, rest = (rest / 10) | 0) data[at] = ZERO + (rest % 10);
  builder.length = end;
  builder.mark(start, end);
}
