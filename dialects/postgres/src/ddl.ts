import {
  type Column,
  type DdlStatements,
  type ForeignKey,
  isToken,
  standardDdl,
  type TableSchema,
  tokenize,
  withUtcOffset,
} from "@tableferry/sdk";
import { arrayFromJson } from "./arrays.js";
import { quote, syntax } from "./syntax.js";

const standard = standardDdl(syntax);
const alter = (table: Pick<TableSchema, "id">) => `ALTER TABLE ${quote.table(table.id)}`;
const typeOf = (column: Column) => column.nativeType + (column.collation ? ` COLLATE ${column.collation}` : "");
const NOW: Record<string, string> = { date: "CURRENT_DATE", time: "LOCALTIME", timestamp: "LOCALTIMESTAMP" };

/** Identity columns must be of an integer type. Others get a sequence by starting out as `bigserial`. */
const needsSerial = (column: Column) => column.identity && !/^(smallint|integer|bigint)$/.test(column.nativeType);

function defaultOf({ default: given, type }: Column): string | undefined {
  if (!given || given.sql !== undefined) return given?.sql;
  if (given.kind !== "literal") return NOW[type.kind] ?? "CURRENT_TIMESTAMP";
  const { value } = given;
  if (type.kind === "instant") return quote.literal(withUtcOffset(value));
  if (type.kind === "bytes") return quote.literal(`\\x${value}`);
  return quote.literal(type.kind === "array" ? arrayFromJson(value) : value);
}

function definition(column: Column): string {
  const name = quote.name(column.name);
  if (needsSerial(column)) return `${name} bigserial`;
  const typed = `${name} ${typeOf(column)}${column.nullable ? "" : " NOT NULL"}`;
  if (column.computedAs) return `${typed} GENERATED ALWAYS AS (${column.computedAs}) STORED`;
  const when = column.options?.always ? "ALWAYS" : "BY DEFAULT";
  const initial = column.identity
    ? ` GENERATED ${when} AS IDENTITY`
    : column.default && ` DEFAULT ${defaultOf(column)}`;
  return typed + (initial ?? "");
}

/** Whether the server converts the values and the default without a `USING` clause. */
function assignable({ type: from }: Column, { type: to }: Column): boolean {
  if (from.kind === "array" && to.kind === "array") return from.element.kind === to.element.kind;
  return from.kind === to.kind && from.kind !== "enum";
}

/** The `USING` expression for a change of type. It goes through text, the one type that all others cast to and from. */
function converted(name: string, from: Column, to: Column): string {
  const toNumber = ["integer", "decimal", "float"].includes(to.type.kind);
  if (from.type.kind === "boolean" && toNumber) return `${name}::integer`;
  if (to.type.kind === "integer") return `${name}::text::numeric`;
  // Cast to the unbounded type: a cast would truncate a long value, whereas the assignment fails.
  return `${name}::text::${to.nativeType.replace(/^character[^[]*/, "text").replace(/^bit\b[^[]*/, "varbit")}`;
}

function commentOnKey({ name, table, options }: ForeignKey): string[] {
  const key = `CONSTRAINT ${quote.name(name)} ON ${quote.table(table)}`;
  return options?.comment ? [`COMMENT ON ${key} IS ${quote.literal(options.comment)}`] : [];
}

function sequenceOf(table: TableSchema, column: Column): string {
  return `pg_get_serial_sequence(${quote.literal(quote.table(table.id))}, ${quote.literal(column.name)})`;
}

/**
 * Whether the key can be added as `NOT VALID` and validated later. Not on a partitioned table, nor if it was never
 * valid.
 */
const checkedLater = (key: ForeignKey) => key.options?.kind !== "p" && !key.options?.definition?.endsWith("NOT VALID");

/** The key's definition with its columns' current names, since one may have been renamed while it was suspended. */
function definitionOf({ columns, referencedColumns, options }: ForeignKey): string {
  let definition = options?.definition ?? "";
  const names = [...columns, ...referencedColumns];
  const listed = tokenize(syntax, definition).filter((_, at, tokens) => isToken(tokens[at + 1], ",", ")"));
  for (const [at, { text, start, end }] of [...listed.slice(0, names.length).entries()].reverse()) {
    const name = names[at] as string;
    if (name !== text) definition = definition.slice(0, start) + quote.name(name) + definition.slice(end);
  }
  return definition;
}

/** A column that `clashes` is made under another name and renamed, since the server names its sequence after it. */
export function createTable(table: TableSchema, clashes: (column: Column) => boolean): string[] {
  const firstName = (column: Column) => (clashes(column) ? `${column.name}_own` : column.name);
  return [
    standard.createTable(
      table.id,
      table.columns.map((column) => definition({ ...column, name: firstName(column) })),
    ),
    ...table.columns
      .filter(clashes)
      .map((column) => `${alter(table)} RENAME ${quote.name(firstName(column))} TO ${quote.name(column.name)}`),
    ...table.columns
      .filter(needsSerial)
      .map((column) => `${alter(table)} ALTER ${quote.name(column.name)} TYPE ${typeOf(column)}`),
    ...standard.comments(table),
  ];
}

/** Moves each sequence past the data. None is ever moved back. */
export function advanceSequences(table: TableSchema): string[] {
  return table.columns
    .filter(({ identity, options }) => (identity ? options?.sequence !== "" : options?.looseSequence))
    .map((column) => {
      // An existing table may use a sequence that it doesn't own, and that is already further on.
      const known = table.options?.kind && (column.options?.sequence ?? column.options?.looseSequence);
      const used = `greatest(max(${quote.name(column.name)})::numeric, ${BigInt(column.identity?.next ?? 1) - 1n})`;
      const sequence = known ? quote.literal(known) : sequenceOf(table, column);
      const floor = known ? `(SELECT last_value FROM ${known})` : "1";
      return `SELECT setval(${sequence}, least(${used}, 9223372036854775807)::bigint) FROM ${quote.table(table.id)} HAVING ${used} >= ${floor}`;
    });
}

export const statements: Partial<DdlStatements> = {
  // The server's own settings build these: more `maintenance_work_mem` saves only about 2% of a copy.
  createKeys(table) {
    const add = (name: string | undefined, kind: string, columns: string[]) =>
      `${alter(table)} ADD ${name ? `CONSTRAINT ${quote.name(name)} ` : ""}${kind} (${quote.names(columns)})`;
    const uniques = table.indexes?.filter((index) => index.unique) ?? [];
    return [
      ...(table.primaryKey ? [add(table.primaryKeyName, "PRIMARY KEY", table.primaryKey)] : []),
      ...uniques.flatMap((index) =>
        index.descending?.length ? standard.createIndex(table, index) : add(index.name, "UNIQUE", index.columns),
      ),
    ];
  },

  addForeignKey: (key) => [`${standard.addForeignKey(key)} ${key.options?.timing ?? ""}`.trim()],

  alterTable: (table, changes) =>
    changes.flatMap((change) => {
      if (change.kind === "add") return `${alter(table)} ADD COLUMN ${definition(change.column)}`;
      if (change.kind === "rename")
        return `${alter(table)} RENAME ${quote.name(change.from)} TO ${quote.name(change.to)}`;
      const { from, to } = change;
      const name = quote.name(from.name);
      const column = `${alter(table)} ALTER COLUMN ${name}`;
      const retype = assignable(from, to)
        ? [`${column} TYPE ${typeOf(to)}`]
        : [
            ...(from.identity ? [`${column} DROP IDENTITY IF EXISTS`] : []),
            ...(from.identity || from.default ? [`${column} DROP DEFAULT`] : []),
            `${column} TYPE ${typeOf(to)} USING ${converted(name, from, to)}`,
          ];
      return [
        ...(from.nativeType === to.nativeType ? [] : retype),
        ...(from.nullable === to.nullable ? [] : [`${column} ${to.nullable ? "DROP" : "SET"} NOT NULL`]),
      ];
    }),

  emptyTables: (tables) => [
    `TRUNCATE ${tables.map((table) => (table.options?.kind === "p" ? "" : "ONLY ") + quote.table(table.id)).join(", ")}`,
  ],

  copyRows: (from, to) => standard.copyRows(from, to.id, "OVERRIDING SYSTEM VALUE "),

  swapTables: (swaps) => [
    `DROP TABLE ${swaps.map(({ old }) => quote.table(old.id)).join(", ")}`,
    ...swaps.flatMap(({ staged, final }) => {
      const names = (table: TableSchema) => [table.primaryKeyName, ...(table.indexes ?? []).map((index) => index.name)];
      const renameIndex = (name: string | undefined, at: number) =>
        name === undefined
          ? []
          : `ALTER INDEX IF EXISTS ${quote.table({ ...staged.id, name })} RENAME TO ${quote.name(names(final)[at] ?? name)}`;
      // The server named the sequence after the staged table. If the better name is taken, it keeps that one.
      const renameSequence = (column: Column) =>
        `DO ${quote.literal(
          `BEGIN EXECUTE format('ALTER SEQUENCE %s RENAME TO %I', ${sequenceOf(final, column)}, ${quote.literal(`${final.id.name}_${column.name}_seq`)}); EXCEPTION WHEN duplicate_table THEN NULL; END`,
        )}`;
      return [
        `${alter(staged)} RENAME TO ${quote.name(final.id.name)}`,
        ...names(staged).flatMap(renameIndex),
        ...final.columns.filter((column) => column.identity).map(renameSequence),
      ];
    }),
  ],

  restoreForeignKeys: (keys) =>
    keys.flatMap((key) => [
      `${alter({ id: key.table })} ADD CONSTRAINT ${quote.name(key.name)} ${definitionOf(key)}${checkedLater(key) ? " NOT VALID" : ""}`,
      ...commentOnKey(key),
    ]),

  validateForeignKeys: (keys) =>
    keys.filter(checkedLater).map((key) => `${alter({ id: key.table })} VALIDATE CONSTRAINT ${quote.name(key.name)}`),
};
