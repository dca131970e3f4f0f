import { type BatchSchema, type RowBatch, TableferryError, type TableLoad, TabTextEncoder } from "@tableferry/sdk";
import { arrayFromJson } from "./arrays.js";
import type { PostgresClient } from "./client.js";
import { BinaryEncoder, type Output } from "./copy/binary-encoder.js";
import { BINARY, expectTypes } from "./copy/binary-types.js";
import { CopyIn } from "./copy/copy-in.js";
import { baseType, quote } from "./syntax.js";

/** TLS and the server each hold a copy of a whole message. */
const MESSAGE_BYTES = 4 << 20;

/** One for each connection. With one for each split, a long copy would pile them up for the collector. */
const outputs = new WeakMap<PostgresClient, Output>();

/**
 * Loads with a binary `COPY` where it can. From the first batch that has a value with no quick binary form, it uses
 * text.
 */
export function load(client: PostgresClient, schema: BatchSchema): TableLoad {
  const { table, columns } = schema;
  const statement = `COPY ${quote.table(table)} (${quote.names(columns.map((column) => column.name))}) FROM STDIN`;
  const text = new TabTextEncoder(
    columns.map((column) => column.type.kind === "bytes" && !column.verbatim),
    "\\\\x",
  );
  if (!outputs.has(client)) outputs.set(client, {});
  let encoder = BinaryEncoder.for(columns, outputs.get(client));
  let current: { copy: CopyIn; binary: boolean; rows: number } | undefined;

  function asText(batch: RowBatch): Iterable<Buffer> {
    const { point } = client.facts.money;
    for (const [at, column] of columns.entries()) {
      if (column.type.kind === "array" && !column.verbatim) batch.mapText(at, arrayFromJson);
      if (point !== "." && baseType(column) === "money") batch.mapText(at, (value) => value.replace(".", point));
    }
    return text.pieces(batch);
  }

  async function start(binary: boolean) {
    const sql = binary ? `${expectTypes(schema)}; ${statement} (FORMAT binary)` : statement;
    const copy = await client.copy(sql, (all) => new CopyIn(all, binary, client.facts.pooled));
    return { copy, binary, rows: 0 };
  }

  async function end(): Promise<void> {
    if (!current) return;
    const { copy, rows } = current;
    current = undefined;
    const kept = await client.wait(() => copy.end());
    if (kept === rows) return;
    throw new TableferryError("UNSAFE_TARGET", `the server kept ${kept} of ${rows} rows`, {
      hint: "A trigger on the target skips or redirects rows. Disable it for the copy.",
    });
  }

  return {
    async write(batch) {
      const binary = batch.encoding === BINARY ? [batch.data.subarray(0, batch.byteLength)] : encoder?.encode(batch);
      if (!binary) encoder = undefined;
      if (current && current.binary !== (binary !== undefined)) await end();
      current ??= await start(binary !== undefined);
      const { copy } = current;
      current.rows += batch.rowCount;
      for (const piece of binary ?? asText(batch)) {
        for (let at = 0; at < piece.length; at += MESSAGE_BYTES)
          await client.wait(() => copy.write(piece.subarray(at, at + MESSAGE_BYTES)));
      }
    },
    end,
  };
}
