import type { DdlStatements, ExistingTable, TargetLimits } from "../../contracts/ddl.js";
import { type ForeignKey, type TableId, tableKey } from "../../schema.js";
import { quoting, type SqlSyntax } from "../syntax/syntax.js";
import { standardDdl } from "./standard-ddl.js";

/** DDL in standard SQL. `own` replaces the statements that a database spells otherwise. */
export function defaultStatements(
  syntax: SqlSyntax,
  own: Partial<DdlStatements> = {},
  limits: Partial<TargetLimits> = {},
): DdlStatements {
  const quote = quoting(syntax);
  const standard = standardDdl(syntax);
  const alter = (id: TableId) => `ALTER TABLE ${quote.table(id)}`;
  const { addForeignKey: addKey, dropForeignKey: dropKey } = standard;
  const alterable = (keys: readonly ForeignKey[]) => (limits.noForeignKeys ? [] : keys);

  const definition = standard.columnDefinition;

  const statements: DdlStatements = {
    createTable: ({ id, columns, primaryKey }) => [
      standard.createTable(id, [
        ...columns.map(definition),
        ...(primaryKey ? [`PRIMARY KEY (${quote.names(primaryKey)})`] : []),
      ]),
    ],
    createKeys: (table) =>
      (table.indexes ?? []).filter((index) => index.unique).flatMap((index) => standard.createIndex(table, index)),
    createIndex: standard.createIndex,
    addForeignKey: (key) => [addKey(key)],
    advanceIdentities: () => [],

    alterTable: ({ id }, changes) =>
      changes.flatMap((change) => {
        if (change.kind === "add") return `${alter(id)} ADD COLUMN ${definition(change.column)}`;
        if (change.kind === "rename")
          return `${alter(id)} RENAME COLUMN ${quote.name(change.from)} TO ${quote.name(change.to)}`;
        const { from, to } = change;
        const column = `${alter(id)} ALTER COLUMN ${quote.name(from.name)}`;
        return [
          ...(from.nativeType === to.nativeType ? [] : [`${column} SET DATA TYPE ${to.nativeType}`]),
          ...(from.nullable === to.nullable ? [] : [`${column} ${to.nullable ? "DROP" : "SET"} NOT NULL`]),
        ];
      }),

    dropTable: standard.dropTable,
    emptyTables: (tables) => childrenFirst(tables).map((table) => `DELETE FROM ${quote.table(table.id)}`),
    deleteRows: (table, column, text) => [
      `DELETE FROM ${quote.table(table)} WHERE ${quote.name(column)} = ${quote.literal(text)}`,
    ],
    copyRows: (from, to) => standard.copyRows(from, to.id),

    // Not every database can rename an index, so they are built again.
    swapTables: (swaps) => [
      ...childrenFirst(swaps.map(({ old }) => old)).flatMap((old, at, ordered) => [
        ...keysFrom(ordered.slice(at + 1), old).flatMap((key) => statements.dropForeignKeys([key])),
        `DROP TABLE ${quote.table(old.id)}`,
      ]),
      ...swaps.flatMap(({ staged, final }) => [
        ...(staged.indexes ?? []).map(({ name }) => `DROP INDEX IF EXISTS ${quote.table({ ...staged.id, name })}`),
        `${alter(staged.id)} RENAME TO ${quote.name(final.id.name)}`,
        ...(final.indexes ?? []).flatMap((index) => standard.createIndex(final, index)),
      ]),
    ],

    dropForeignKeys: (keys) => alterable(keys).map(dropKey),
    suspendForeignKeys: (keys) => alterable(keys).map(dropKey),
    restoreForeignKeys: (keys) => alterable(keys).map(addKey),
    validateForeignKeys: () => [],
    ...own,
  };
  return statements;
}

/** The foreign keys by which these tables refer to `parent`, and so keep it from being dropped. */
function keysFrom(tables: readonly ExistingTable[], parent: ExistingTable): ForeignKey[] {
  const children = new Set(tables.map(({ id }) => tableKey(id)));
  return parent.referencedBy.filter((key) => children.has(tableKey(key.table)));
}

/** Each table comes after those that refer to it, since their foreign keys may still be in force. */
function childrenFirst(tables: readonly ExistingTable[]): ExistingTable[] {
  const waiting = new Map(tables.map((table) => [tableKey(table.id), table]));
  function withChildren(key: string): ExistingTable[] {
    const table = waiting.get(key);
    waiting.delete(key);
    return table ? [...table.referencedBy.flatMap((link) => withChildren(tableKey(link.table))), table] : [];
  }
  return tables.flatMap(({ id }) => withChildren(tableKey(id)));
}
