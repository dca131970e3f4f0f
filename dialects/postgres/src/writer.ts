import { once } from "node:events";
import {
  type BatchSchema,
  standardDdl,
  TableferryError,
  type TableLoad,
  TabTextEncoder,
  type UpsertStatements,
} from "@tableferry/sdk";
import { from as copyFrom } from "pg-copy-streams";
import { arrayFromJson } from "./arrays.js";
import type { PostgresClient } from "./client.js";
import { baseType, quote, syntax } from "./syntax.js";

export function load(client: PostgresClient, { table, columns }: BatchSchema): TableLoad {
  const names = quote.names(columns.map((column) => column.name));
  const stream = client.copy(copyFrom(`COPY ${quote.table(table)} (${names}) FROM STDIN`));
  const hex = columns.map((column) => column.type.kind === "bytes" && !column.verbatim);
  const encoder = new TabTextEncoder(hex, "\\\\x");
  const { point } = client.facts.money;
  let rows = 0;
  let sent: Promise<void> = Promise.resolve();

  return {
    async write(batch) {
      for (const [at, column] of columns.entries()) {
        if (column.type.kind === "array" && !column.verbatim) batch.mapText(at, arrayFromJson);
        if (point !== "." && baseType(column) === "money") batch.mapText(at, (text) => text.replace(".", point));
      }
      const text = encoder.encode(batch);
      // One batch is on its way while the next is read and encoded.
      await client.wait(() => sent);
      sent = new Promise((resolve) => stream.write(text, () => resolve()));
      rows += batch.rowCount;
    },
    async end() {
      await client.wait(() => once(stream.end(), "finish"));
      if (stream.rowCount !== rows) {
        throw new TableferryError("UNSAFE_TARGET", `the server kept ${stream.rowCount} of ${rows} rows`, {
          hint: "A trigger on the target skips or redirects rows. Disable it for the copy.",
        });
      }
    },
  };
}

const standard = standardDdl(syntax);

export const upsert: UpsertStatements = {
  stage: () => ({ schema: "pg_temp", name: "_tableferry_stage" }),

  create(stage, schema) {
    const { table, names } = standard.mergeParts(schema);
    return [`CREATE TEMPORARY TABLE ${quote.table(stage)} AS SELECT ${names} FROM ${table} WITH NO DATA`];
  },

  merge(stage, schema) {
    const { table, key, names, values, matches } = standard.mergeParts(schema);
    const staged = quote.table(stage);
    const row = (alias: string) => `ROW(${values.map((name) => `${alias}.${name}`).join(", ")})::record`;
    const assignments = values.map((name) => `${name} = s.${name}`).join(", ");
    // `*<>` compares stored bytes, so it works for every type, and an unchanged row isn't written again.
    const update = `UPDATE ${table} AS t SET ${assignments} FROM ${staged} AS s WHERE ${matches} AND ${row("t")} *<> ${row("s")}`;
    return [
      // Two staged rows with one key would lose one of them.
      `ALTER TABLE ${staged} ADD PRIMARY KEY (${key}); ANALYZE ${staged} (${key})`,
      `${values.length > 0 ? `WITH updated AS (${update}) ` : ""}INSERT INTO ${table} (${names}) OVERRIDING SYSTEM VALUE
       SELECT ${names} FROM ${staged} AS s WHERE NOT EXISTS (SELECT FROM ${table} AS t WHERE ${matches});
       DROP TABLE ${staged}`,
    ];
  },
};
