import {
  type Column,
  type ColumnChange,
  type DdlStatements,
  standardDdl,
  type TableSchema,
  withUtcOffset,
} from "@tableferry/sdk";
import { columnClauses, type Edit, editsWithoutKeys, endOfColumns, endOfDefinitions } from "./create-statement.js";
import { rebuild } from "./rebuild.js";
import { quote, syntax } from "./syntax.js";
import { affinity } from "./types.js";

const standard = standardDdl(syntax);
const NOW: Record<string, string> = {
  date: "CURRENT_DATE",
  time: "CURRENT_TIME",
  instant: "(CURRENT_TIMESTAMP || '+00:00')",
};

function defaultOf({ default: given, type }: Column): string | undefined {
  if (given?.kind !== "literal") return NOW[type.kind] ?? "CURRENT_TIMESTAMP";
  if (given.sql !== undefined) return given.sql;
  if (["boolean", "integer", "float"].includes(type.kind)) return given.value.replace("Infinity", "9e999");
  return (
    (type.kind === "bytes" ? "X" : "") +
    quote.literal(type.kind === "instant" ? withUtcOffset(given.value) : given.value)
  );
}

function definition(column: Column): string {
  return [
    quote.name(column.name),
    column.nativeType,
    !column.nullable && "NOT NULL",
    column.identity && "PRIMARY KEY AUTOINCREMENT",
    column.collation && `COLLATE ${column.collation}`,
    column.default && `DEFAULT ${defaultOf(column)}`,
    column.computedAs && `GENERATED ALWAYS AS (${column.computedAs}) STORED`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** Raises a table's AUTOINCREMENT counter to the number that it has last `used`. */
export function settingCounter(table: string, used: bigint): string[] {
  const name = quote.literal(table);
  return [
    `UPDATE sqlite_sequence SET seq = max(seq, ${used}) WHERE name = ${name}`,
    `INSERT INTO sqlite_sequence SELECT ${name}, ${used} WHERE NOT EXISTS (SELECT 1 FROM sqlite_sequence WHERE name = ${name})`,
  ];
}

/** `Ddl.execute` runs these with `foreign_keys` off, so foreign keys are checked by our own queries. */
export const statements: Partial<DdlStatements> = {
  // SQLite can't add a primary or a foreign key later.
  createTable: (table) => [
    standard.createTable(table.id, [
      ...table.columns.map(definition),
      ...(table.primaryKey && !table.columns.some((column) => column.identity)
        ? [`PRIMARY KEY (${quote.names(table.primaryKey)})`]
        : []),
      ...(table.foreignKeys ?? []).map(standard.foreignKeyClause),
    ]),
  ],

  addForeignKey: (key) => [standard.checkForeignKey(key)],

  alterForeignKeys(table, add, drop) {
    const statement = table.options?.statement ?? "";
    const added = add.map((key) => `, ${standard.foreignKeyClause(key)}`).join("");
    return rebuild(table, [...editsWithoutKeys(statement, drop), [endOfDefinitions(statement), added]]);
  },

  advanceIdentities(table) {
    // Loading moves the counter past the data, and a table without AUTOINCREMENT has none.
    const next = table.options?.kind ? undefined : table.columns.find((column) => column.identity)?.identity?.next;
    return next && BigInt(next) > 1n ? settingCounter(table.id.name, BigInt(next) - 1n) : [];
  },

  alterTable(table, changes) {
    const alter = `ALTER TABLE ${quote.table(table.id)}`;
    const edits = changes.flatMap((change) => editsFor(table, change));
    const toText = changes.flatMap((change) =>
      change.kind === "change" && affinity(change.to.nativeType) === "text" ? change.from.name : [],
    );
    return [
      ...(edits.length > 0 ? rebuild(table, edits, { toText }) : []),
      ...changes.flatMap((change) => {
        if (change.kind === "add" && canAppend(change.column))
          return `${alter} ADD COLUMN ${definition(change.column)}`;
        return change.kind === "rename" ? `${alter} RENAME ${quote.name(change.from)} TO ${quote.name(change.to)}` : [];
      }),
    ];
  },

  copyRows: (from, to) => standard.copyRows(from, to.id).map((sql) => sql.replace("INSERT", "INSERT OR ABORT")),

  dropForeignKeys: () => [],
  suspendForeignKeys: () => [],
  restoreForeignKeys: () => [],
  validateForeignKeys: (keys) => keys.map(standard.checkForeignKey),
};

/** Whether `ADD COLUMN` can add it. That doesn't rewrite rows, so it needs one constant value for them all. */
function canAppend(column: Column): boolean {
  return column.default ? column.default.kind === "literal" : column.nullable;
}

/** The edits to the table's statement, for a change that `ALTER TABLE` can't make. */
function editsFor(table: TableSchema, change: ColumnChange): Edit[] {
  const statement = table.options?.statement ?? "";
  if (change.kind === "rename" || (change.kind === "add" && canAppend(change.column))) return [];
  if (change.kind === "add") return [[endOfColumns(statement), `, ${definition(change.column)}`]];
  const { from, to } = change;
  const { type, notNull, autoincrement } = columnClauses(statement).get(from.name) ?? {};
  const edits: Edit[] = type ? [[type, ` ${to.nativeType}${to.nullable || notNull ? "" : " NOT NULL"}`]] : [];
  if (notNull && to.nullable) edits.push([notNull, ""]);
  if (autoincrement && !/^integer$/i.test(to.nativeType)) edits.push([autoincrement, ""]);
  return edits;
}
