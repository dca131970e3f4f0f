import { BatchBuilder, BatchQueue, type BatchSchema, type RowBatch } from "@tableferry/sdk";
import type { PostgresClient } from "./client.js";
import { BINARY, expectTypes, travelsAsBinary } from "./copy/binary-types.js";
import { CopyOut } from "./copy/copy-out.js";
import { HugeRow } from "./copy/huge-row.js";
import { printsCanonically, TextRows } from "./copy/text-rows.js";
import { NO_ENCODING } from "./types.js";

export async function* read(client: PostgresClient, sql: string, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const builder = BatchBuilder.reusing(schema);
  const raw = client.facts.encoding === NO_ENCODING;
  const binary = !raw && schema.opaque === true && schema.columns.every(travelsAsBinary);
  const csv = !raw && schema.accepted === "csv" && schema.columns.every(printsCanonically);
  const text = binary || csv ? undefined : new TextRows(builder, raw);
  const take = () => text?.take() ?? Object.assign(builder.take(), { encoding: binary ? BINARY : "csv" });
  const queue = new BatchQueue(() => copy.resume());

  /** Where the row that hasn't ended yet starts in the builder. */
  let rowStart = 0;
  let hugeRow: HugeRow | undefined;
  function append(bytes: Buffer, toCome: number): void {
    builder.reserve(bytes.length + toCome);
    builder.length += bytes.copy(builder.data, builder.length);
  }

  function endRows(bytes: Buffer, rows: number): void {
    const taken = hugeRow?.add(bytes) ?? 0;
    if (hugeRow) rowStart = builder.length;
    hugeRow = undefined;
    append(bytes.subarray(taken), 0);
    if (text) text.scan(rowStart);
    else builder.endUnmarkedRows(rows);
    if (builder.full) {
      copy.pause();
      queue.push(take());
    }
    rowStart = builder.length;
  }

  function onRows(bytes: Buffer, whole: number, rows: number, left: number): void {
    if (rows > 0) endRows(bytes.subarray(0, whole), rows);
    const rest = bytes.subarray(whole);
    if (text) hugeRow ??= HugeRow.start(builder, rest.length + left);
    if (hugeRow) hugeRow.add(rest);
    else append(rest, left);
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
