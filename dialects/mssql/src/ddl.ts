import { type Column, type DdlStatements, standardDdl, type TableId, type TableSchema } from "@tableferry/sdk";
import { quote, syntax } from "./syntax.js";
import { keepingIds } from "./writer.js";

const standard = standardDdl(syntax);
const alter = (id: TableId) => `ALTER TABLE ${quote.table(id)}`;
const typeOf = (column: Column) => column.nativeType + (column.collation ? ` COLLATE ${column.collation}` : "");
const nullability = (column: Column) => (column.nullable ? "NULL" : "NOT NULL");
const { foreignKeyClause: clause, addForeignKey: addKey, dropForeignKey: dropKey } = standard;

function defaultOf(column: Column): string | undefined {
  const given = column.default;
  if (!given || given.sql !== undefined) return given?.sql;
  if (given.kind === "literal") return syntax.valueLiteral?.(given.value, column);
  return column.type.kind === "instant" ? "SYSDATETIMEOFFSET()" : "SYSDATETIME()";
}

function definition(column: Column): string {
  if (column.computedAs !== undefined) {
    const value = `CAST(${column.computedAs} AS ${column.nativeType})${column.collation ? ` COLLATE ${column.collation}` : ""}`;
    return `${quote.name(column.name)} AS ${value} PERSISTED${column.nullable ? "" : " NOT NULL"}`;
  }
  const initial = column.identity
    ? ` IDENTITY(${BigInt(column.identity.next ?? 1)}, 1)`
    : column.default && ` DEFAULT ${defaultOf(column)}`;
  return `${quote.name(column.name)} ${typeOf(column)}${initial ?? ""} ${nullability(column)}`;
}

function commentOn({ schema = "dbo", name }: TableId, text: string | undefined, column?: string): string[] {
  if (!text) return [];
  const path = ["SCHEMA", schema, "TABLE", name, ...(column ? ["COLUMN", column] : [])];
  return [
    `EXEC sp_addextendedproperty ${["MS_Description", text.slice(0, 3750), ...path].map(quote.literal).join(", ")}`,
  ];
}

function uniqueIndexes(table: TableSchema): string[] {
  return (table.indexes ?? [])
    .filter((index) => index.unique)
    .map((index) => {
      // SQL Server treats NULLs as equal in a unique index, unlike other databases, so they are filtered out.
      const nullable = table.columns.filter((column) => column.nullable && index.columns.includes(column.name));
      const filter = nullable.map((column) => `${quote.name(column.name)} IS NOT NULL`).join(" AND ");
      return standard.createIndex(table, index) + (filter && ` WHERE ${filter}`);
    });
}

export const statements = {
  // Rows are kept in key order, so a key that came later would rebuild the table.
  createTable: ({ id, columns, primaryKey, comment }) => [
    standard.createTable(id, [
      ...columns.map(definition),
      ...(primaryKey ? [`PRIMARY KEY (${quote.names(primaryKey)})`] : []),
    ]),
    ...commentOn(id, comment),
    ...columns.flatMap((column) => commentOn(id, column.comment, column.name)),
  ],
  createKeys: uniqueIndexes,

  alterTable: ({ id }, changes) =>
    changes.flatMap((change) => {
      if (change.kind === "add") {
        // Without `WITH VALUES`, a nullable column's default applies only to new rows.
        const fills = change.column.default && change.column.nullable ? " WITH VALUES" : "";
        return `${alter(id)} ADD ${definition(change.column)}${fills}`;
      }
      if (change.kind === "rename") {
        return `EXEC sp_rename ${[`${quote.table(id)}.${quote.name(change.from)}`, change.to, "COLUMN"].map(quote.literal).join(", ")}`;
      }
      const { from, to } = change;
      const altered = `${alter(id)} ALTER COLUMN ${quote.name(from.name)} ${typeOf(to)} ${nullability(to)}`;
      const constraint = from.options?.defaultName && quote.name(from.options.defaultName);
      if (!constraint) return altered;
      // A default blocks a change of type, so it is dropped and added again.
      const again = `${alter(id)} ADD CONSTRAINT ${constraint} DEFAULT ${from.default?.sql ?? "NULL"} FOR ${quote.name(from.name)}`;
      return [
        `${alter(id)} DROP CONSTRAINT ${constraint}`,
        altered,
        ...(from.type.kind === to.type.kind ? [again] : []),
      ];
    }),

  emptyTables(tables, { undoable }) {
    // A table that any key refers to can't be truncated. A refill has suspended those keys already.
    const keys = undoable ? [] : tables.flatMap((table) => table.referencedBy);
    return [
      ...keys.map(dropKey),
      ...tables.map((table) => `TRUNCATE TABLE ${quote.table(table.id)}`),
      ...keys.map(addKey),
    ];
  },

  copyRows: (from, to) =>
    standard.copyRows(from, to.id).map((sql) => {
      const columns = to.columns.filter((column) => from.columns.some(({ name }) => name === column.name));
      return keepingIds({ table: to.id, columns }, sql);
    }),

  swapTables: (swaps) => [
    ...swaps.flatMap(({ old }) => old.referencedBy.map(dropKey)),
    ...swaps.flatMap(({ old, staged, final }) => [
      `DROP TABLE ${quote.table(old.id)}`,
      `EXEC sp_rename ${quote.literal(quote.table(staged.id))}, ${quote.literal(final.id.name)}, N'OBJECT'`,
    ]),
  ],

  restoreForeignKeys: (keys) => keys.map((key) => `${alter(key.table)} WITH NOCHECK ADD ${clause(key)}`),
  // Adding the key again checks the rows, and leaves it trusted.
  validateForeignKeys: (keys) => keys.flatMap((key) => [dropKey(key), addKey(key)]),
} satisfies Partial<DdlStatements>;
