import { type LogicalType, type SqlTarget, TableferryError } from "@tableferry/sdk";
import { catalog } from "./catalog.js";
import type { PostgresClient } from "./client.js";
import { advanceSequences, createTable, statements } from "./ddl.js";
import { targetDefinitions } from "./definitions/target.js";
import { evolution } from "./evolution.js";
import { locks } from "./locks.js";
import { staging } from "./staging.js";
import { describeExisting, takenNames } from "./target/existing-tables.js";
import { sequenceWarnings } from "./target/loose-sequences.js";
import { NewNames, SYSTEM_COLUMNS } from "./target/new-names.js";
import { prerequisites } from "./target/prerequisites.js";
import { AS_REPLICA, replicaSupport } from "./target/replica-role.js";
import { writeRules } from "./target/write-rules.js";
import { logicalType, nativeType, onServer } from "./types.js";
import { load } from "./writer.js";

export function target(client: PostgresClient): SqlTarget {
  const newNames = new NewNames();
  const logicalTypes = new Map<string, LogicalType>();
  return {
    limits: {
      nameLength: { max: 63, unit: "bytes" },
      reservedColumnNames: SYSTEM_COLUMNS,
    },
    describeTables: (ids) => describeExisting(client, ids),
    takenNames: (ids) => takenNames(client, ids),
    prerequisites(tables) {
      // This is the one call that sees all the new tables, and it comes before their statements are built.
      newNames.add(tables);
      return prerequisites(client, tables);
    },

    async resolveType(name) {
      try {
        return (await catalog.describeQuery(client, `SELECT CAST(NULL AS ${name})`))[0];
      } catch (error) {
        if (TableferryError.from(error).code === "CONNECTION_LOST") throw error;
        return undefined;
      }
    },

    columnTypes: (draft) =>
      draft.columns.map((column) => {
        const name = column.native ? column.nativeType : nativeType(column.type);
        const type = logicalTypes.get(name) ?? logicalType(name, client.facts);
        logicalTypes.set(name, type);
        if (!column.native) return { nativeType: name, type };
        const collation = client.facts.collations.has(column.collation ?? "") ? column.collation : undefined;
        // What text, intervals and money hold depends on the server, and not on the type alone.
        return {
          nativeType: name,
          options: column.options,
          collation,
          type: type.kind === column.type.kind ? type : onServer(column.type, client.facts),
        };
      }),

    refuseIdentity: ({ type, nullable }) =>
      nullable || (type.kind !== "integer" && type.kind !== "decimal")
        ? "it needs a number that is never NULL"
        : undefined,

    statements: {
      ...statements,
      createTable: (table) => createTable(table, (column) => newNames.clashesWithSequence(table.id, column)),
      advanceIdentities(table) {
        for (const warning of sequenceWarnings(table)) client.options.warn(warning);
        return advanceSequences(table);
      },
    },
    definitions: targetDefinitions(client),
    locks: locks(client),
    selectShared: (columns, table, where) => `SELECT ${columns} FROM ${table} ${where} FOR SHARE`,
    begin: async ({ asReplica }) => client.beginLater(asReplica ? AS_REPLICA : ""),
    replicaSupport: () => replicaSupport(client),
    writeRules: (ids) => writeRules(client, ids),
    load: (schema) => load(client, schema),
    staging: staging(client),
    evolution: evolution(client),
  };
}
