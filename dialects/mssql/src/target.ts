import { type ExistingTable, existingTables, type SqlTarget, type TableId, tableKey } from "@tableferry/sdk";
import { forBabelfish } from "./babelfish/target.js";
import { catalog, foreignKeys, rowsOf } from "./catalog.js";
import type { MssqlClient } from "./client.js";
import { columnTypes } from "./column-types.js";
import { statements } from "./ddl.js";
import { targetDefinitions } from "./definitions/target.js";
import { evolution } from "./evolution.js";
import { locks } from "./locks.js";
import { staging } from "./staging.js";
import { quote } from "./syntax.js";
import { MAX_DECIMAL } from "./types.js";
import { load } from "./writer.js";

const RIGHTS = { insert: "INSERT", update: "UPDATE", delete: "ALTER", alter: "ALTER" } as const;

async function describeExisting(client: MssqlClient, ids: readonly TableId[]): Promise<ExistingTable[]> {
  const tables = await catalog.describeTables(client, ids);
  if (tables.length === 0) return [];
  const rights = Object.entries(RIGHTS).map(
    ([name, right]) =>
      `HAS_PERMS_BY_NAME(QUOTENAME(s.name) + '.' + QUOTENAME(o.name), 'OBJECT', '${right}') AS [${name}]`,
  );
  const grants = "(SELECT COUNT(*) FROM sys.database_permissions WHERE class = 1 AND major_id = o.object_id) AS grants";
  const facts = await rowsOf<Record<string, string | null>>(
    client,
    ids,
    [...rights, grants, "o.principal_id AS owner"].join(", "),
    "",
  );
  const allKeys = () => foreignKeys(client);
  return existingTables(tables, allKeys, (table) => {
    const [row] = facts.get(tableKey(table.id)) ?? [];
    return {
      // Views refer to a table by name, so they survive a swap.
      attachments: [...(Number(row?.grants) > 0 ? ["grants"] : []), ...(row?.owner ? ["owner"] : [])],
      denied: (Object.keys(RIGHTS) as (keyof typeof RIGHTS)[]).filter((right) => row?.[right] === "0"),
      unusable: table.options?.kind === "V" ? "a view" : undefined,
    };
  });
}

export function target(client: MssqlClient): SqlTarget {
  const own = {
    limits: {
      nameLength: { max: 128, unit: "characters" },
      tableNamesIgnoreCase: client.ignoresCase,
      columnNamesIgnoreCase: client.ignoresCase,
      indexNamesPerTable: true,
      decimal: MAX_DECIMAL,
    },
    describeTables: (ids) => describeExisting(client, ids),
    takenNames: async () =>
      (client.missingDatabase ? [] : await foreignKeys(client)).map(({ table, name }) => ({ table, name })),

    async prerequisites(tables) {
      const rows = client.missingDatabase ? [{ name: "dbo" }] : await client.query("SELECT name FROM sys.schemas");
      const fold = (name?: string | null) => (client.ignoresCase ? name?.toLowerCase() : name);
      const missing = tables
        .map(({ id }) => id.schema ?? "dbo")
        .filter((schema) => !rows.some((row) => fold(row.name) === fold(schema)));
      return { statements: [...new Set(missing)].map((schema) => `CREATE SCHEMA ${quote.name(schema)}`), problems: [] };
    },

    columnTypes,
    refuseIdentity(column, table) {
      const whole = column.type.kind === "integer" || (column.type.kind === "decimal" && !column.type.scale);
      if (!whole || column.nullable) return "it needs a whole number that is never NULL";
      return table.columns.find((each) => each.identity) === column ? undefined : "a table can have only one";
    },
    // A large insert escalates to a table lock, so two writers that each hold part of the table would deadlock.
    maxWriters: () => 1,

    statements,
    locks: locks(client),
    selectShared: (columns, table, where) => `SELECT ${columns} FROM ${table} WITH (REPEATABLEREAD) ${where}`,
    begin: async () => void (await client.run("BEGIN TRANSACTION")),
    replicaSupport: async () => ({ foreignKeys: "suspend" }),
    load: (schema) => load(client, schema),
    staging,
    evolution: evolution(client),
    definitions: targetDefinitions(client, "Latin1_General_100_CI_AS"),
  } satisfies SqlTarget;
  return client.isBabelfish ? forBabelfish(own, client) : own;
}
