import { BatchBuilder, BatchQueue, type BatchSchema, type RowBatch } from "@tableferry/sdk";
import type { PostgresClient } from "./client.js";
import { BINARY, expectTypes, travelsAsBinary } from "./copy/binary-types.js";
import { CopyOut } from "./copy/copy-out.js";
import { printsCanonically, TextRows } from "./copy/text-rows.js";
import { NO_ENCODING } from "./types.js";

export async function* read(client: PostgresClient, sql: string, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const builder = new BatchBuilder(schema);
  const raw = client.facts.encoding === NO_ENCODING;
  const binary = !raw && schema.opaque === true && schema.columns.every(travelsAsBinary);
  const csv = !raw && schema.accepted === "csv" && schema.columns.every(printsCanonically);
  const text = binary || csv ? undefined : new TextRows(builder, raw);
  const take = () => text?.take() ?? Object.assign(builder.take(), { encoding: binary ? BINARY : "csv" });
  const queue = new BatchQueue(() => copy.resume());

  /** The start of a row whose end hasn't come yet. */
  let partial: Buffer[] = [];
  function onRows(bytes: Buffer, whole: number, rows: number): void {
    if (rows > 0) {
      const start = builder.length;
      const pieces = [...partial, bytes.subarray(0, whole)];
      partial = [];
      builder.reserve(pieces.reduce((sum, piece) => sum + piece.length, 0));
      for (const piece of pieces) builder.length += piece.copy(builder.data, builder.length);
      if (text) text.scan(start);
      else builder.endUnmarkedRows(rows);
    }
    if (whole < bytes.length) partial.push(Buffer.from(bytes.subarray(whole)));
    if (!builder.full) return;
    copy.pause();
    queue.push(take());
  }

  // In a snapshot, a transaction is already open, and the snapshot ends it.
  const inSnapshot = client.inTransaction;
  if (!inSnapshot) client.beginLater();
  let statement = textCopy(sql, raw);
  if (binary) statement = `${expectTypes(schema)}; ${statement} (FORMAT binary)`;
  else if (csv) statement += " (FORMAT csv)";
  const make = (all: string) => new CopyOut(all, binary, (...rows) => queue.attempt(() => onRows(...rows)));
  const copy = await client.copy(statement, make, inSnapshot);
  yield* queue.until(client.wait(() => copy.ended).then(take));
  if (!inSnapshot) await client.query("COMMIT");
}

/** With `raw`, text comes as it is stored. Else the server would fail at a byte that isn't UTF-8, and not say where. */
function textCopy(sql: string, raw: boolean): string {
  return `COPY (${sql}) TO STDOUT${raw ? ` (ENCODING '${NO_ENCODING}')` : ""}`;
}
