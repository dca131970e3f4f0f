import { type BatchSchema, standardDdl, TableferryError, type TableLoad, type UpsertStatements } from "@tableferry/sdk";
import type { SqliteClient } from "./client.js";
import { quote, syntax } from "./syntax.js";
import { cellDecoder } from "./values.js";

// `OR ABORT` overrides a table's own `ON CONFLICT REPLACE` or `IGNORE`, which would lose rows in silence.

export function load(client: SqliteClient, { table, columns }: BatchSchema): TableLoad {
  const names = quote.names(columns.map((column) => column.name));
  const sql = `INSERT OR ABORT INTO ${quote.table(table)} (${names}) VALUES (${columns.map(() => "?").join(", ")})`;
  const insert = client.attempt(() => client.db.prepare(sql));
  const decoders = columns.map(cellDecoder);
  return {
    async write(batch) {
      client.withoutWaiting(() => {
        for (let row = 0; row < batch.rowCount; row++) {
          if (insert.run(decoders.map((decode) => decode(batch, row))).changes === 1) continue;
          throw new TableferryError("UNSAFE_TARGET", "a trigger on the target skipped a row", {
            hint: "Drop the trigger for the copy.",
          });
        }
      });
    },
    end: async () => {},
  };
}

const standard = standardDdl(syntax);

export const upsert: UpsertStatements = {
  stage: () => ({ name: "_tableferry_stage" }),

  create(stage, schema) {
    const { table, key, names } = standard.mergeParts(schema);
    return [
      `CREATE TEMPORARY TABLE ${quote.table(stage)} AS SELECT ${names} FROM ${table} WHERE 0`,
      // Two staged rows with one key would lose one of them.
      `CREATE UNIQUE INDEX temp._tableferry_stage_key ON ${quote.table(stage)} (${key})`,
    ];
  },

  merge(stage, schema) {
    const { table, names, values, matches } = standard.mergeParts(schema);
    const staged = quote.table(stage);
    // Keys that only a collation calls equal must clash, or two source rows could end up as one.
    const exact = (schema.key ?? []).map(quote.name).map((name) => ` AND +t.${name} = +s.${name} COLLATE BINARY`);
    const same = matches + exact.join("");
    const assignments = values.map((name) => `${name} = s.${name}`).join(", ");
    return [
      ...(values.length > 0
        ? [`UPDATE OR ABORT ${table} AS t SET ${assignments} FROM ${staged} AS s WHERE ${same}`]
        : []),
      `INSERT OR ABORT INTO ${table} (${names}) SELECT ${names} FROM ${staged} AS s WHERE NOT EXISTS (SELECT 1 FROM ${table} AS t WHERE ${same})`,
      `DROP TABLE ${staged}`,
    ];
  },
};
