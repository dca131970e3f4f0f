import {
  type Column,
  type DdlStatements,
  type Index,
  standardDdl,
  type TableId,
  type TableSchema,
} from "@tableferry/sdk";
import type { ServerFacts } from "./session.js";
import { literalPrefix, quote, quoteString, syntax } from "./syntax.js";
import { needsSurrogateKey, SURROGATE_KEY } from "./target/required-keys.js";
import { shareKeyBytes } from "./target/sizes.js";

const standard = standardDdl(syntax);
const alter = (table: Pick<TableSchema, "id">) => `ALTER TABLE ${quote.table(table.id)}`;

/** The name that a swap gives to the table which this staging table replaces, until it drops it. */
const setAside = (staged: TableId) => quote.table({ ...staged, name: `${staged.name}_old` });

/** A query for the table's rows in a catalog view. */
export const listed = (view: string, { database = "", name }: TableId, more = "") =>
  `SELECT 1 FROM information_schema.${view} WHERE table_schema = ${quote.literal(database)} AND table_name = ${quote.literal(name)}${more}`;
const hasIndex = (table: TableSchema, { name }: Index) =>
  listed("statistics", table.id, ` AND index_name = ${quote.literal(name)}`);

function defaultOf({ default: given, type, nativeType, options }: Column): string | undefined {
  if (!given) return undefined;
  if (given.kind === "expression") return `(${given.sql})`;
  if (given.kind === "now") {
    const digits = "precision" in type ? `(${type.precision || ""})` : "";
    if (type.kind === "date") return "(CURRENT_DATE)";
    if (type.kind === "interval") return `(CURRENT_TIME${digits})`;
    return options?.utc ? `(UTC_TIMESTAMP${digits})` : `CURRENT_TIMESTAMP${digits}`;
  }
  const literal = literalPrefix(type) + quoteString(given.value);
  // MySQL takes a default for these only as an expression.
  return /^(\w*(text|blob)|json)\b/.test(nativeType) ? `(${literal})` : literal;
}

function indexClause(table: TableSchema, index: Index): string {
  const members = table.columns.filter((column) => index.columns.includes(column.name));
  // A unique index gets no prefixes, since it would reject rows that differ only after them.
  const prefixes = new Map(
    index.unique ? [] : [...shareKeyBytes(members)].map(([column, length]) => [column.name, `(${length})`]),
  );
  const columns = standard.indexColumns(index, (name) => prefixes.get(name) ?? "");
  return `ADD ${index.unique ? "UNIQUE " : ""}INDEX ${quote.name(index.name)} (${columns.join(", ")})`;
}

export function columnDefinition(column: Column, facts: ServerFacts): string {
  const { srid, onUpdate, invisible } = column.options ?? {};
  return [
    `${quote.name(column.name)} ${column.nativeType}`,
    column.collation && `COLLATE ${column.collation}`,
    column.computedAs && `GENERATED ALWAYS AS (${column.computedAs}) STORED`,
    // MariaDB's generated columns always take NULL.
    !(column.computedAs && facts.mariadb) && (column.nullable ? "NULL" : "NOT NULL"),
    srid && !facts.mariadb && `SRID ${srid}`,
    column.default && `DEFAULT ${defaultOf(column)}`,
    onUpdate,
    invisible,
    column.identity && "AUTO_INCREMENT",
    column.comment && `COMMENT ${quoteString([...column.comment].slice(0, 1024).join(""))}`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** `Ddl.execute` runs these with `foreign_key_checks` off, so foreign keys are checked by our own queries. */
export function statements(facts: ServerFacts): Partial<DdlStatements> {
  const definition = (column: Column) => columnDefinition(column, facts);

  return {
    createTable(table) {
      const counted = table.columns.find((column) => column.identity && column.name !== table.primaryKey?.[0]);
      const parts = [
        ...table.columns.map(definition),
        // InnoDB keeps rows in key order, so a key that came later would rebuild the table.
        ...(table.primaryKey ? [`PRIMARY KEY (${quote.names(table.primaryKey)})`] : []),
        ...(needsSurrogateKey(table, facts) ? [SURROGATE_KEY] : []),
        ...(counted ? [`INDEX _auto_increment (${quote.name(counted.name)})`] : []),
      ];
      const comment = table.comment ? ` COMMENT ${quoteString([...table.comment].slice(0, 2048).join(""))}` : "";
      return [
        {
          sql: `${standard.createTable(table.id, parts)} ENGINE InnoDB ROW_FORMAT DYNAMIC CHARACTER SET utf8mb4${comment}`,
          done: listed("tables", table.id),
        },
      ];
    },

    createKeys(table) {
      const uniques = table.indexes?.filter((index) => index.unique) ?? [];
      const sql = `${alter(table)} ${uniques.map((index) => indexClause(table, index)).join(", ")}`;
      return uniques.slice(0, 1).map((first) => ({ sql, done: hasIndex(table, first) }));
    },

    createIndex: (table, index) => [
      { sql: `${alter(table)} ${indexClause(table, index)}`, done: hasIndex(table, index) },
    ],

    // If the server checked the rows itself, it would copy the table for each key.
    addForeignKey: (key) => [
      standard.checkForeignKey(key),
      {
        sql: standard.addForeignKey(key),
        done: listed(
          "table_constraints",
          key.table,
          ` AND constraint_type = 'FOREIGN KEY' AND constraint_name = ${quote.literal(key.name)}`,
        ),
      },
    ],
    dropForeignKeys: (keys) =>
      keys.map((key) => `${alter({ id: key.table })} DROP FOREIGN KEY ${quote.name(key.name)}`),

    advanceIdentities(table, known) {
      // Loading already moves the counter past the data. In a table that existed before, setting it could lower it.
      const mayLower = table.options?.engine && !known?.isAhead;
      const next = mayLower ? undefined : table.columns.find((column) => column.identity)?.identity?.next;
      return next && BigInt(next) > 1n ? [`${alter(table)} AUTO_INCREMENT = ${BigInt(next)}`] : [];
    },

    alterTable(table, changes) {
      const clauses = changes.map((change) => {
        if (change.kind === "add") return `ADD COLUMN ${definition(change.column)}`;
        if (change.kind === "rename") return `RENAME COLUMN ${quote.name(change.from)} TO ${quote.name(change.to)}`;
        const { from, to } = change;
        const kept = from.type.kind === to.type.kind ? from : { comment: from.comment };
        const { type, nativeType, nullable, collation } = to;
        return `MODIFY COLUMN ${definition({ ...kept, name: from.name, type, nativeType, nullable, collation })}`;
      });
      return [`${alter(table)} ${clauses.join(", ")}`];
    },

    emptyTables: (tables, { undoable }) =>
      tables.map(
        (table) => `${undoable || table.referencedBy.length > 0 ? "DELETE FROM" : "TRUNCATE"} ${quote.table(table.id)}`,
      ),

    dropStagingTable: (id) => [`DROP TABLE IF EXISTS ${quote.table(id)}, ${setAside(id)}`],

    swapTables(swaps) {
      const aside = swaps.map(({ staged }) => setAside(staged.id));
      const staging = swaps.slice(0, 1).map(({ staged }) => listed("tables", staged.id));
      const moves = swaps.map(({ old, staged }, at) => {
        const name = quote.table(old.id);
        return `${name} TO ${aside[at]}, ${quote.table(staged.id)} TO ${name}`;
      });
      return [
        `DROP TABLE IF EXISTS ${aside.join(", ")}`,
        { sql: `RENAME TABLE ${moves.join(", ")}`, done: `SELECT 1 FROM DUAL WHERE NOT EXISTS (${staging})` },
        `DROP TABLE IF EXISTS ${aside.join(", ")}`,
      ];
    },

    suspendForeignKeys: () => [],
    restoreForeignKeys: () => [],
    validateForeignKeys: (keys) => keys.map(standard.checkForeignKey),
  };
}
