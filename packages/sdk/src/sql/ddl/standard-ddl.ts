import type { ExistingTable, Statement } from "../../contracts/ddl.js";
import { type Column, type ForeignKey, type Index, type TableId, type TableSchema, tableKey } from "../../schema.js";
import { limit, quoting, type SqlSyntax, valueLiteral } from "../syntax/syntax.js";
import { formatTablePath } from "../syntax/table-path.js";

const NOW: Record<string, string> = { date: "CURRENT_DATE", time: "CURRENT_TIME" };

/** The statements and clauses that most databases spell alike. */
export function standardDdl(syntax: SqlSyntax) {
  const quote = quoting(syntax);
  const sameKey = (left: string, right: string, pairs: readonly (readonly [string, string])[]) =>
    pairs.map(([a, b]) => `${left}.${quote.name(a)} = ${right}.${quote.name(b)}`).join(" AND ");
  const indexColumns = (index: Index, suffix: (column: string) => string = () => "") =>
    index.columns.map((name) => quote.name(name) + suffix(name) + (index.descending?.includes(name) ? " DESC" : ""));
  const action = (event: string, rule: string | undefined) =>
    !rule || (rule === "RESTRICT" && syntax.noRestrict) ? "" : ` ON ${event} ${rule}`;
  const foreignKeyClause = (key: ForeignKey) =>
    `CONSTRAINT ${quote.name(key.name)} FOREIGN KEY (${quote.names(key.columns)}) ` +
    `REFERENCES ${quote.table(key.references)} (${quote.names(key.referencedColumns)})` +
    action("DELETE", key.onDelete) +
    action("UPDATE", key.onUpdate);

  return {
    indexColumns,

    /** A column's name, type, default and `NOT NULL`. */
    columnDefinition(column: Column): string {
      const given = column.default;
      const now = NOW[column.type.kind] ?? "CURRENT_TIMESTAMP";
      const initial = given && ` DEFAULT ${given.kind === "literal" ? valueLiteral(syntax, given.value, column) : now}`;
      return `${quote.name(column.name)} ${column.nativeType}${initial ?? ""}${column.nullable ? "" : " NOT NULL"}`;
    },

    createTable: (id: TableId, parts: readonly string[]) =>
      `CREATE TABLE ${quote.table(id)} (\n  ${parts.join(",\n  ")}\n)`,

    createIndex: (table: TableSchema, index: Index) => [
      `CREATE ${index.unique ? "UNIQUE " : ""}INDEX ${quote.name(index.name)} ON ${quote.table(table.id)} (${indexColumns(index).join(", ")})`,
    ],

    foreignKeyClause,
    addForeignKey: (key: ForeignKey) => `ALTER TABLE ${quote.table(key.table)} ADD ${foreignKeyClause(key)}`,
    dropForeignKey: (key: ForeignKey) =>
      `ALTER TABLE ${quote.table(key.table)} DROP CONSTRAINT ${quote.name(key.name)}`,

    /** `COMMENT ON` for the table and for each of these columns, where they have a comment. */
    comments({ id, comment, columns }: Pick<TableSchema, "id" | "comment" | "columns">): string[] {
      const on = (what: string, text?: string) => (text ? [`COMMENT ON ${what} IS ${quote.literal(text)}`] : []);
      return [
        ...on(`TABLE ${quote.table(id)}`, comment),
        ...columns.flatMap((column) => on(`COLUMN ${quote.table(id)}.${quote.name(column.name)}`, column.comment)),
      ];
    },

    /** A check for rows that violate the foreign key. */
    checkForeignKey(key: ForeignKey): Statement {
      const pairs = key.columns.map((name, at) => [key.referencedColumns[at] ?? name, name] as const);
      const set = key.columns.map((name) => `c.${quote.name(name)} IS NOT NULL`).join(" AND ");
      const parent = `SELECT 1 FROM ${quote.table(key.references)} AS p WHERE ${sameKey("p", "c", pairs)}`;
      const [from, to] = [key.table, key.references].map((id) => formatTablePath(syntax, id));
      return {
        check: `SELECT 1 FROM ${quote.table(key.table)} AS c WHERE ${set} AND NOT EXISTS (${parent}) ${limit(syntax, 1)}`,
        problem: `rows of ${from} refer by ${key.columns.join(", ")} to rows that ${to} doesn't have`,
      };
    },

    dropTable: (id: TableId) => [`DROP TABLE IF EXISTS ${quote.table(id)}`],

    copyRows(from: TableSchema, to: TableId, modifier = "") {
      const names = quote.columns(from.columns);
      return [`INSERT INTO ${quote.table(to)} (${names}) ${modifier}SELECT ${names} FROM ${quote.table(from.id)}`];
    },
  };
}

/** The foreign keys that include this column of the table: its own, and those that refer to it. */
export function foreignKeysWith(table: ExistingTable, column: string): ForeignKey[] {
  const own = (table.foreignKeys ?? []).filter((key) => key.columns.includes(column));
  const isOwn = (key: ForeignKey) => tableKey(key.table) === tableKey(table.id) && key.columns.includes(column);
  return [...own, ...table.referencedBy.filter((key) => key.referencedColumns.includes(column) && !isOwn(key))];
}
