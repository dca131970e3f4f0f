// Changes a table's columns. DuckDB can't alter a table that has an index, nor a column of a key, so those are rebuilt.

import {
  type Column,
  type ColumnChange,
  quoting,
  type SqlSyntax,
  standardDdl,
  type TableSchema,
} from "@tableferry/sdk";
import { renameIn, usesOf } from "../catalog/printed-statements.js";
import { detailsOf } from "../catalog/table-details.js";
import { printed } from "../values/printing.js";
import { columnDefinition, createStatements, typeClause } from "./create-statements.js";

export type Alteration = ColumnChange | { kind: "drop"; name: string };

/** Alters the table in place where DuckDB can, and otherwise rebuilds it. */
export function alter(syntax: SqlSyntax, table: TableSchema, changes: readonly Alteration[]): string[] {
  // A rebuilt table would lose these. So it is left to DuckDB, which may refuse.
  const mustStay = detailsOf(table).referenced || table.foreignKeys?.length || table.triggers?.length;
  if (!mustStay && changes.some((change) => needsRebuild(table, change))) return rebuild(syntax, table, changes);
  return changes.flatMap((change) => alterInPlace(syntax, table, change));
}

function needsRebuild(table: TableSchema, change: Alteration): boolean {
  const { checks, expressionIndexes } = detailsOf(table);
  const hasIndexes = Boolean(table.indexes?.length) || expressionIndexes.length > 0;
  // DuckDB fills the column by an update unless the default is a constant, and can't check updated rows for NULL.
  if (change.kind === "add") return !change.column.nullable;
  if (change.kind === "rename") return hasIndexes;
  // Even a key on later columns is in the way of a drop.
  if (change.kind === "drop") return hasIndexes || table.primaryKey !== undefined || checks.length > 0;
  return hasIndexes || table.primaryKey?.includes(change.from.name) === true;
}

function alterInPlace(syntax: SqlSyntax, { id }: TableSchema, change: Alteration): string[] {
  const quote = quoting(syntax);
  const { comments } = standardDdl(syntax);
  const table = `ALTER TABLE ${quote.table(id)}`;
  switch (change.kind) {
    case "add":
      return [`${table} ADD COLUMN ${columnDefinition(change.column)}`, ...comments({ id, columns: [change.column] })];
    case "drop":
      return [`${table} DROP COLUMN ${quote.name(change.name)}`];
    case "rename":
      return [`${table} RENAME COLUMN ${quote.name(change.from)} TO ${quote.name(change.to)}`];
    case "change": {
      const { from, to } = change;
      const column = `${table} ALTER COLUMN ${quote.name(from.name)}`;
      const retyping = `${column} SET DATA TYPE ${typeClause(to)} USING ${converted(quote.name(from.name), from, to)}`;
      return [
        ...(from.nativeType === to.nativeType ? [] : [retyping]),
        ...(from.nullable === to.nullable ? [] : [`${column} ${to.nullable ? "DROP" : "SET"} NOT NULL`]),
      ];
    }
  }
}

/** A value that becomes text is spelt as a copy would spell it. */
function converted(name: string, from: Column, to: Column): string {
  return to.type.kind === "text" ? printed(name, from) : name;
}

/** The changes are made to an empty copy with no keys, so that DuckDB itself carries a new name into checks. */
function rebuild(syntax: SqlSyntax, table: TableSchema, changes: readonly Alteration[]): string[] {
  const quote = quoting(syntax);
  const { createTable, addPrimaryKey, createIndex } = createStatements(syntax);
  const dropped = changes.flatMap((change) => (change.kind === "drop" ? change.name : []));
  const survives = (columns: readonly string[]) => !columns.some((name) => dropped.includes(name));
  const renames = new Map(changes.flatMap((change) => (change.kind === "rename" ? [[change.from, change.to]] : [])));
  const newName = (name: string) => renames.get(name) ?? name;
  const retyped = new Map(
    changes.flatMap((change) => (change.kind === "change" ? [[change.from.name, change.to]] : [])),
  );

  const { id, primaryKey, indexes = [] } = table;
  const { checks, uniqueConstraints, expressionIndexes } = detailsOf(table);
  const columns = table.columns.map((column) => ({
    ...column,
    computedAs: column.generated ? column.options?.expression : undefined,
  }));
  const copy = { ...table, id: { ...id, name: "_tableferry_rebuilt" }, columns };
  const keptChecks = checks.filter((check) => survives(check.columns)).map(({ sql }) => sql);

  const stored = columns.filter(({ name, generated }) => !generated && survives([name]));
  const names = quote.names(stored.map(({ name }) => newName(name)));
  const values = stored.map((column) => converted(quote.name(column.name), column, retyped.get(column.name) ?? column));

  const keptKey = primaryKey && survives(primaryKey) ? primaryKey.map(newName) : undefined;
  const keptIndexes = indexes
    .filter((index) => survives(index.columns))
    .map((index) => ({ ...index, columns: index.columns.map(newName) }));
  const constraints = keptIndexes.filter(({ name }) => uniqueConstraints.includes(name));
  const keptExpressions = expressionIndexes
    .filter(({ keys }) => dropped.every((name) => usesOf(name, keys).length === 0))
    .map(({ name, unique, keys }) => {
      const head = `CREATE ${unique ? "UNIQUE " : ""}INDEX ${quote.name(name)} ON ${quote.table(id)}`;
      return `${head} ${[...renames].reduce(renameIn, keys)}`;
    });

  return [
    ...createTable(copy, keptChecks),
    ...changes.flatMap((change) => alterInPlace(syntax, copy, change)),
    `INSERT INTO ${quote.table(copy.id)} (${names}) SELECT ${values.join(", ")} FROM ${quote.table(id)}`,
    `DROP TABLE ${quote.table(id)}`,
    `ALTER TABLE ${quote.table(copy.id)} RENAME TO ${quote.name(id.name)}`,
    ...addPrimaryKey({ ...table, primaryKey: keptKey }),
    ...constraints.map((index) => `ALTER TABLE ${quote.table(id)} ADD UNIQUE (${quote.names(index.columns)})`),
    ...keptIndexes.filter((index) => !constraints.includes(index)).flatMap((index) => createIndex(table, index)),
    ...keptExpressions,
  ];
}
