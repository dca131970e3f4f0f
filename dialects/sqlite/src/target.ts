import { existingTables, type SqlTarget, spellOption, TableferryError } from "@tableferry/sdk";
import { catalog, foreignKeys, schemaObjects } from "./catalog.js";
import type { SqliteClient } from "./client.js";
import { statements } from "./ddl.js";
import { targetDefinitions } from "./definitions/target.js";
import { evolution } from "./evolution.js";
import { locks } from "./locks.js";
import { staging } from "./staging.js";
import { isBuiltInCollation } from "./syntax.js";
import { declaredHint, heldType, nativeType } from "./types.js";
import { load, loadByQuery } from "./writer.js";

export function target(client: SqliteClient): SqlTarget {
  return {
    limits: { tableNamesIgnoreCase: true, columnNamesIgnoreCase: true },
    maxDatabaseWriters: 1,
    noComments: true,

    async describeTables(ids) {
      const tables = await catalog.describeTables(client, ids);
      const allKeys = () => foreignKeys(client);
      return existingTables(tables, allKeys, (table) => ({
        columns: table.columns.map((column) => ({
          ...column,
          type: heldType(column.nativeType),
          nullable: column.nullable && !column.options?.inPrimaryKey,
          unchecked: undefined,
        })),
        // Views refer to a table by name, so they survive a swap.
        attachments: table.options?.kind === "table" ? [] : ["module"],
        unusable: table.options?.kind === "view" ? "a view" : undefined,
      }));
    },

    takenNames: async () => (await schemaObjects(client)).map(({ owner, name }) => ({ table: { name: owner }, name })),

    prerequisites: async (tables) => ({
      statements: [],
      problems: tables.filter(({ id }) => /^sqlite_/i.test(id.name)).map(({ id }) => reservedName(id.name)),
    }),

    async resolveType(name) {
      const hint = /^[\w ]+(\([\d, ]+\))?$/.test(name) ? declaredHint(name) : undefined;
      if (!hint) return undefined;
      // Our own spellings keep digits and JSON from being turned into floats.
      const declared = hint.kind === "decimal" || hint.kind === "json" ? nativeType(hint) : name.toUpperCase();
      return { nativeType: declared, type: heldType(declared) };
    },

    columnTypes: (draft) =>
      draft.columns.map((column) => {
        let declared = column.native ? column.nativeType : nativeType(column.type);
        // A sole primary key spelt `INTEGER` would become the rowid, which holds only integers.
        const onlyKey = draft.primaryKey?.length === 1 && draft.primaryKey[0] === column.name;
        if (onlyKey && /^integer$/i.test(declared) && column.type.kind !== "integer" && !column.chosen)
          declared = "INT";
        const builtIn = column.native && isBuiltInCollation(column.collation);
        return { nativeType: declared, type: heldType(declared), collation: builtIn ? column.collation : undefined };
      }),

    refuseIdentity: (column, { primaryKey = [] }) =>
      /^integer$/i.test(column.nativeType) && primaryKey.length === 1 && primaryKey[0] === column.name
        ? undefined
        : "SQLite numbers only a primary key that is one 64-bit integer",

    statements,
    definitions: targetDefinitions(client),
    locks: locks(client),
    async begin({ checkReferences }) {
      await client.query(`PRAGMA foreign_keys = ${checkReferences ? "ON" : "OFF"}`);
      await client.query("BEGIN IMMEDIATE");
    },
    replicaSupport: async () => ({ foreignKeys: "bypass" }),
    load: (schema) => load(client, schema),
    loadByQuery: (query, schema) => loadByQuery(client, query, schema),
    staging: staging(client),
    evolution: evolution(client),
  };
}

function reservedName(table: string): TableferryError {
  return new TableferryError("NAME_CLASH", `${table} can't be created: SQLite reserves names that start with sqlite_`, {
    table,
    hint: `Copy it under another name with ${spellOption("into")}, or leave it out with ${spellOption("exclude")}.`,
  });
}
