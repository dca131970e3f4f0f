import { type ColumnType, existingTables, isRefusal, type SqlTarget, type TransactionOptions } from "@tableferry/sdk";
import { catalog, foreignKeys, takenNames } from "./catalog.js";
import type { DuckdbClient } from "./client.js";
import { alter } from "./ddl/alter.js";
import { statements } from "./ddl.js";
import { locks } from "./locks.js";
import { staging } from "./staging.js";
import { logicalType, MOST_DIGITS, nativeType } from "./types.js";
import { load } from "./writer.js";

const TYPE_NAME = /^[\w ]+(\([\d, ]+\))?(\[\d*\])*$/;

const FOR_SPLITS = {
  // Each split ends in a row group that isn't full, and a checkpoint would write the table again to merge those.
  max_vacuum_tasks: 0,
  // By default five row groups of each split wait in memory, uncompressed.
  write_buffer_row_group_count: 1,
};
const SET_FOR_SPLITS = Object.entries(FOR_SPLITS).map(([name, value]) => `SET GLOBAL ${name} = ${value}`);
const RESET = Object.keys(FOR_SPLITS).map((name) => `RESET GLOBAL ${name}`);

export function target(client: DuckdbClient): SqlTarget {
  async function resolveType(name: string): Promise<ColumnType | undefined> {
    if (!TYPE_NAME.test(name)) return undefined;
    const rows = await client
      .query<{ name: string }>(`SELECT typeof(CAST(NULL AS ${name})) AS name`)
      .catch((error) => (isRefusal(error) ? [] : Promise.reject(error)));
    const spelt = rows[0]?.name ?? "";
    const type = logicalType(spelt);
    return type && { nativeType: spelt, type };
  }

  async function begin({ split, checkReferences }: TransactionOptions): Promise<void> {
    if (split !== undefined) await client.query([...SET_FOR_SPLITS, "BEGIN"].join(";"));
    // Followed changes and users' own statements leave deleted rows, which that merging removes.
    else if (checkReferences) await client.query([...RESET, "BEGIN"].join(";"));
    else await client.query("BEGIN");
  }

  return {
    limits: {
      tableNamesIgnoreCase: true,
      columnNamesIgnoreCase: true,
      // One can be declared only in `CREATE TABLE`, and the rows could then not be loaded in any order.
      noForeignKeys: true,
      decimal: { precision: MOST_DIGITS, scale: MOST_DIGITS },
    },

    async describeTables(ids) {
      const tables = await catalog.describeTables(client, ids);
      const allKeys = () => foreignKeys(client);
      return existingTables(tables, allKeys, ({ options }) => (options?.kind === "view" ? { unusable: "a view" } : {}));
    },

    takenNames: () => takenNames(client),

    resolveType,

    columnTypes: (draft) =>
      draft.columns.map((column) => {
        const name = column.native ? column.nativeType : nativeType(column.type);
        const collation = column.native && name === "VARCHAR" ? column.collation : undefined;
        return { nativeType: name, type: logicalType(name) ?? column.type, collation };
      }),

    refuseIdentity: () => "DuckDB has no identity columns",

    statements: statements(client.syntax),
    locks: locks(client),
    begin,
    replicaSupport: async () => ({ foreignKeys: "check" }),
    load: (schema) => load(client, schema),
    staging: staging(client),
    evolution: {
      // DuckDB can't alter a table whose rows the transaction has updated or deleted.
      ownTransaction: true,
      dropColumn: async (table, { name }) => alter(client.syntax, table, [{ kind: "drop", name }]),
    },
  };
}
