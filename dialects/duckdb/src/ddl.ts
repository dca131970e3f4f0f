import type { DdlStatements, SqlSyntax } from "@tableferry/sdk";
import { alter } from "./ddl/alter.js";
import { createStatements } from "./ddl/create-statements.js";

export function statements(syntax: SqlSyntax): Partial<DdlStatements> {
  const { createTable, addPrimaryKey, createIndex } = createStatements(syntax);
  return {
    createTable: (table) => createTable(table),
    createKeys: (table) => [
      ...addPrimaryKey(table),
      ...(table.indexes ?? []).filter((index) => index.unique).flatMap((index) => createIndex(table, index)),
    ],
    alterTable: (table, changes) => alter(syntax, table, changes),
  };
}
