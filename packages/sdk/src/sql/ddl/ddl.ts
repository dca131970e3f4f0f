// Builds a sink's `Ddl` and its schema expansion from an SQL target.

import type { Ddl, ExistingTableSchemaExpansionSupport, TableDraft } from "../../contracts/ddl.js";
import { TableferryError } from "../../errors/error.js";
import { type Column, type TableId, type TableSchema, tableKey } from "../../schema.js";
import type { SqlClient } from "../connection/client.js";
import { evaluateEach } from "../connection/evaluate-each.js";
import { inOrderOf } from "../source/source.js";
import { limit, quoting, type SqlSyntax } from "../syntax/syntax.js";
import type { FullTarget } from "../target/target.js";

export function sqlDdl(syntax: SqlSyntax, client: SqlClient, target: FullTarget, execute: Ddl["execute"]): Ddl {
  const { limits } = target;
  const key = (id: TableId) => (limits.tableNamesIgnoreCase ? tableKey(id).toLowerCase() : tableKey(id));
  return {
    ...target.statements,
    location: client.location,
    missingDatabase: client.missingDatabase,
    limits,
    atomic: !target.ddlCommits,
    describeTables: async (ids) => inOrderOf(ids, ids.length > 0 ? await target.describeTables(ids) : [], key),
    async hasRows(ids) {
      const { name, table } = quoting(syntax);
      const probe = (id: TableId) =>
        `(SELECT COUNT(*) FROM (SELECT 1 AS ${name("one")} FROM ${table(id)} ${limit(syntax, 1)}) ${name("head")})`;
      return (await evaluateEach(syntax, client, ids.map(probe))).map((count) => {
        if (count instanceof TableferryError) throw count;
        return count !== "0";
      });
    },
    definitions: target.definitions,
    takenNames: target.takenNames,
    resolveType: target.resolveType,
    maxWriters: target.maxWriters,
    prerequisites: target.prerequisites,
    design: (draft) => design(target, draft),
    execute,
  };
}

function design(target: FullTarget, draft: TableDraft): ReturnType<Ddl["design"]> {
  const leftBehind: string[] = [];
  const types = target.columnTypes(draft);
  const columns = draft.columns.map((from, at): Column => {
    const { name, nullable, identity, comment } = from;
    const { type, nativeType, collation, options } = types[at] ?? from;
    if (from.native && from.collation && from.collation !== collation) {
      leftBehind.push(`collation ${from.collation} of ${name}, which the target lacks`);
    }
    return { name, type, nativeType, collation, options, nullable, identity, comment, default: from.default };
  });
  const table: TableSchema = { ...draft, columns };

  for (const column of columns) {
    const noIdentity = column.identity && target.refuseIdentity?.(column, table);
    if (noIdentity) {
      leftBehind.push(`identity of ${column.name}: ${noIdentity}`);
      column.identity = undefined;
    }
  }
  if (target.noComments && (table.comment || columns.some((column) => column.comment))) {
    leftBehind.push("comments, which the target has no place for");
  }
  if (target.limits.noForeignKeys) {
    for (const { name } of draft.foreignKeys ?? []) {
      leftBehind.push(`foreign key ${name}, because the target can't add one to a table`);
    }
    table.foreignKeys = [];
  }
  return { table, leftBehind };
}

export function sqlExpansion(ddl: Ddl): ExistingTableSchemaExpansionSupport {
  return {
    getExistingTableSchema: async (tableId) => (await ddl.describeTables([tableId]))[0],
    normalizeToTargetDataType(tableId, columnName, pipelineDataType, existingTargetSchema) {
      // The other columns matter, since they count towards the same limits on a key's and a row's size.
      const others = existingTargetSchema.columns.filter((column) => column.name !== columnName);
      const columns = [
        { name: columnName, type: pipelineDataType, nativeType: "", nullable: true },
        ...others.map((column) => ({ ...column, native: true, chosen: true })),
      ];
      return ddl.design({ ...existingTargetSchema, id: tableId, columns }).table.columns[0]?.type ?? pipelineDataType;
    },
    isColumnNameCaseSensitive: () => !ddl.limits.columnNamesIgnoreCase,
  };
}
