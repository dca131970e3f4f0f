// The statements that make a table, its keys and its comments.

import { type Column, quoting, type SqlSyntax, standardDdl, type TableSchema } from "@tableferry/sdk";
import { quote, valueLiteral } from "../syntax.js";

const NOW: Record<string, string> = { date: "current_date", time: "localtime" };

function defaultValue(column: Column): string | undefined {
  const given = column.default;
  if (!given || given.sql !== undefined) return given?.sql;
  if (given.kind === "literal") return valueLiteral(given.value, column);
  return NOW[column.type.kind] ?? "current_timestamp";
}

export function typeClause({ nativeType, collation }: Column): string {
  return collation ? `${nativeType} COLLATE ${collation}` : nativeType;
}

export function columnDefinition(column: Column): string {
  const value = defaultValue(column);
  return [
    quote.name(column.name),
    typeClause(column),
    column.computedAs && `GENERATED ALWAYS AS (${column.computedAs})`,
    value && `DEFAULT (${value})`,
    !column.nullable && "NOT NULL",
  ]
    .filter(Boolean)
    .join(" ");
}

export function createStatements(syntax: SqlSyntax) {
  const standard = standardDdl(syntax);

  return {
    /** It has no keys yet, since they are much quicker to build after the load. */
    createTable: (table: TableSchema, checks: readonly string[] = []) => [
      standard.createTable(table.id, [...table.columns.map(columnDefinition), ...checks]),
      ...standard.comments(table),
    ],

    /** It must run before any index is created, since a table that has one can't be altered. */
    addPrimaryKey: ({ id, primaryKey }: TableSchema) =>
      primaryKey ? [`ALTER TABLE ${quoting(syntax).table(id)} ADD PRIMARY KEY (${quote.names(primaryKey)})`] : [],

    createIndex: standard.createIndex,
  };
}
