// The schema changes that following a source makes on this target.

import { type Evolution, foreignKeysWith, standardDdl, tableKey } from "@tableferry/sdk";
import type { PostgresClient } from "./client.js";
import { quote, syntax } from "./syntax.js";

export function evolution(client: PostgresClient): Partial<Evolution> {
  return {
    // A table can't be altered while it has deferred constraint checks pending, so run them now.
    async prepare({ id }) {
      const table = `${quote.literal(quote.table(id))}::regclass`;
      const rows = await client.query(`SELECT DISTINCT format('%s.%I', connamespace::regnamespace, conname) AS name
        FROM pg_constraint WHERE condeferred AND ${table} IN (conrelid, confrelid)`);
      const constraints = `SET CONSTRAINTS ${rows.map((row) => row.name).join(", ")}`;
      if (rows.length > 0) await client.query(`${constraints} IMMEDIATE; ${constraints} DEFERRED`);
    },

    // Indexes are dropped with the column. `CASCADE` would drop views too.
    dropColumn: async (table, { name }) => [
      ...foreignKeysWith(table, name).map(standardDdl(syntax).dropForeignKey),
      `ALTER TABLE ${quote.table(table.id)} DROP COLUMN ${quote.name(name)}`,
    ],

    async empty({ id, options, referencedBy, denied }) {
      const truncates = !denied.includes("delete") && referencedBy.every((key) => tableKey(key.table) === tableKey(id));
      return [`${truncates ? "TRUNCATE" : "DELETE FROM"} ${options?.kind === "p" ? "" : "ONLY "}${quote.table(id)}`];
    },
  };
}
