import type { DdlStatements, ExistingTable, TableSwap } from "../../contracts/ddl.js";
import { type ForeignKey, type TableId, tableKey } from "../../schema.js";
import { quoting, type SqlSyntax } from "../syntax/syntax.js";
import { standardDdl } from "./standard-ddl.js";

/** DDL in standard SQL. `own` replaces the statements that a database spells otherwise. */
export function defaultStatements(syntax: SqlSyntax, own: Partial<DdlStatements> = {}): DdlStatements {
  const quote = quoting(syntax);
  const standard = standardDdl(syntax);
  const alter = (id: TableId) => `ALTER TABLE ${quote.table(id)}`;
  const addKey = (key: ForeignKey) => `${alter(key.table)} ADD ${standard.foreignKeyClause(key)}`;

  const dropKey = (key: ForeignKey) => `${alter(key.table)} DROP CONSTRAINT ${quote.name(key.name)}`;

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
    emptyTables: (tables) => tables.map((table) => `DELETE FROM ${quote.table(table.id)}`),
    deleteRows: (table, column, text) => [
      `DELETE FROM ${quote.table(table)} WHERE ${quote.name(column)} = ${quote.literal(text)}`,
    ],
    copyRows: (from, to) => standard.copyRows(from, to.id),

    // Not every database can rename an index, so they are built again.
    swapTables: (swaps) =>
      swaps.flatMap(({ old, staged, final }, at) => [
        ...keysFrom(swaps.slice(at + 1), old).flatMap((key) => statements.dropForeignKeys([key])),
        `DROP TABLE ${quote.table(old.id)}`,
        ...(staged.indexes ?? []).map(({ name }) => `DROP INDEX IF EXISTS ${quote.table({ ...staged.id, name })}`),
        `${alter(staged.id)} RENAME TO ${quote.name(final.id.name)}`,
        ...(final.indexes ?? []).flatMap((index) => standard.createIndex(final, index)),
      ]),

    dropForeignKeys: (keys) => keys.map(dropKey),
    suspendForeignKeys: (keys) => keys.map(dropKey),
    restoreForeignKeys: (keys) => keys.map(addKey),
    validateForeignKeys: () => [],
    ...own,
  };
  return statements;
}

/** The foreign keys by which these swaps' old tables refer to `parent`, and so keep it from being dropped. */
function keysFrom(swaps: readonly TableSwap[], parent: ExistingTable): ForeignKey[] {
  const children = new Set(swaps.map(({ old }) => tableKey(old.id)));
  return parent.referencedBy.filter((key) => children.has(tableKey(key.table)));
}
