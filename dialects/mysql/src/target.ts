import { existingTables, type SqlTarget, TableferryError, type TableId } from "@tableferry/sdk";
import { catalog, foreignKeys, oneOf } from "./catalog.js";
import type { MysqlClient } from "./client.js";
import { columnTypes } from "./column-types.js";
import { statements } from "./ddl.js";
import { targetDefinitions } from "./definitions/target.js";
import { evolution } from "./evolution.js";
import { locks } from "./locks.js";
import { staging } from "./staging.js";
import { quote } from "./syntax.js";
import { missingKey } from "./target/required-keys.js";
import { deniedOn } from "./target/rights.js";
import { isTransactional } from "./target/storage-engine.js";
import { catalogSpelling, logicalType, maxDecimal } from "./types.js";
import { load } from "./writer.js";

export function target(client: MysqlClient): SqlTarget {
  const { facts } = client;
  const databasesOf = (ids: readonly TableId[]) => [...new Set(ids.map((id) => id.database))];
  let checksReferences: boolean | undefined;

  return {
    limits: {
      nameLength: { max: 64, unit: "characters" },
      tableNamesIgnoreCase: facts.tableNamesIgnoreCase,
      columnNamesIgnoreCase: true,
      indexNamesPerTable: true,
      decimal: maxDecimal(facts.mariadb),
    },

    async describeTables(ids) {
      const tables = await catalog.describeTables(client, ids);
      if (tables.length === 0) return [];
      const incoming = () => foreignKeys(client, oneOf("referenced_table_schema", databasesOf(ids)));
      const found = tables.map((table) => table.id);
      const denied = {
        insert: await deniedOn(client, "insert", found),
        delete: await deniedOn(client, "delete", found),
      };
      return existingTables(tables, incoming, (table) => ({
        // Grants and views refer to a table by name, so they survive a swap.
        attachments: table.extras?.filter((extra) => /^(partitioning|the history)/.test(extra)) ?? [],
        denied: (["insert", "delete"] as const).filter((right) => denied[right].has(table.id)),
        unusable: table.options?.engine ? undefined : "a view",
        nonTransactional: !isTransactional(table),
      }));
    },

    async takenNames(ids) {
      const keys = await foreignKeys(client, oneOf("table_schema", databasesOf(ids)));
      return keys.map(({ table, name }) => ({ table, name }));
    },

    async prerequisites(tables) {
      const databases = databasesOf(tables.map((table) => table.id));
      if (databases.includes(undefined)) {
        const hint = "End the URL with a database: mysql://user@host/database.";
        return {
          statements: [],
          problems: [new TableferryError("INVALID_URL", "the target URL names no database", { hint })],
        };
      }
      const present = (await client.query<{ Database: string }>("SHOW DATABASES")).map((row) => row.Database);
      const missing = databases.filter((name) => name !== client.location.database && !present.includes(name ?? ""));
      const create = (name = "") => `CREATE DATABASE IF NOT EXISTS ${quote.name(name)} CHARACTER SET utf8mb4`;
      const problems = [
        ...(await deniedOn(
          client,
          "create",
          tables.map((table) => table.id),
        )),
      ].map(
        (id) =>
          new TableferryError("PERMISSION_DENIED", `this login can't create ${id.database}.${id.name}`, {
            hint: `Run GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, ALTER, DROP, INDEX, REFERENCES ON ${quote.name(id.database ?? "")}.* TO the login.`,
          }),
      );
      problems.push(...tables.flatMap((table) => missingKey(table, facts)));
      return { statements: missing.map(create), problems };
    },

    async resolveType(name) {
      const nativeType = catalogSpelling(name);
      const wellFormed = /^\w+(\([\d,]+\)|\('[^'\\]*'(, ?'[^'\\]*')*\))?( unsigned)?$/.test(nativeType);
      const type = wellFormed ? logicalType(nativeType, undefined, facts) : undefined;
      return type && { nativeType, type };
    },

    columnTypes: (draft) => columnTypes(draft, facts),

    refuseIdentity(column, table) {
      if (column.type.kind !== "integer" || column.nullable) return "it needs an integer that is never NULL";
      return table.columns.find((each) => each.identity) === column ? undefined : "a table can have only one";
    },

    maxWriters: (table) =>
      facts.locksAutoIncrement && table.columns.some((column) => column.identity) ? 1 : undefined,
    statements: statements(facts),

    definitions: targetDefinitions(client),
    ddlCommits: true,
    locks: locks(client),
    selectShared: (columns, table, where) => `SELECT ${columns} FROM ${table} ${where} LOCK IN SHARE MODE`,
    async begin({ checkReferences }) {
      if (checksReferences !== checkReferences)
        await client.query(`SET foreign_key_checks = ${Number(checkReferences)}`);
      checksReferences = checkReferences;
      await client.query("START TRANSACTION");
    },
    replicaSupport: async () => ({ foreignKeys: "bypass" }),
    load: (schema) => load(client, schema),
    staging: staging(client),
    evolution: evolution(client),
  };
}
