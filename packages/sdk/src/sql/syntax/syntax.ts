import type { ReadRequest } from "../../contracts/read-request.js";
import type { Column, TableId } from "../../schema.js";

/** A database's SQL syntax. The optional parts default to standard SQL. */
export interface SqlSyntax {
  /** The characters that open a quoted name. The first is the one that we write. */
  quotes: readonly ('"' | "`" | "[")[];
  /** What a path may have before the table's name, outermost first. */
  levels: readonly ("database" | "schema")[];
  /** For a database that has only one schema: its name, which is left out of paths. */
  onlySchema?: string;
  /** The catalog that statements must put before this schema, if its name alone is ambiguous or finds another. */
  catalogOf?(schema: string): string | undefined;
  /** How its strings and comments differ from the standard's. */
  lexis?: {
    backslashEscapes?: boolean;
    /** `#` starts a comment, and `--` does only before a space. */
    hashComments?: boolean;
    /** The server runs a block comment that starts with `!` or `M!`. */
    directives?: boolean;
    nestedComments?: boolean;
    /** `$tag$...$tag$` is a string. */
    dollarQuotes?: boolean;
    /** `E'...'` is a string with backslash escapes. */
    escapeStrings?: boolean;
  };
  /** A string literal. */
  literal?(text: string): string;
  /** What goes after `FROM` to read a table, given its quoted name. */
  from?(name: string, request: ReadRequest): string;
  /** The expression that the reader selects for a column, given its quoted name. */
  select?(name: string, column: Column): string;
  /** An expression for a key's value as exact text, and the literal that gives it back. By default, `select` and `valueLiteral`. */
  keyText?(name: string, column: Column): string;
  keyLiteral?(text: string, column: Column): string;
  /** The literal to compare with a column that isn't stored in its canonical form. Undefined where the usual will do. */
  boundLiteral?(text: string, column: Column): string | undefined;
  /** Compares a composite key with a bound so that its index is used. The default spells it out with `OR`. */
  compareKeys?(names: readonly string[], operator: ">" | ">=" | "<", literals: readonly string[]): string;
  isNull?(name: string): string;
  /** How many values to put into one `IN`. The default is 1,000. */
  longestList?: number;
  /** Whether `COLLATE` can give text of one collation another. By default, it can. */
  canCollate?(own: string, wanted: string): boolean;
  /** What `COLLATE` calls the collation of a column that names none, if that gives way to any other in a comparison. */
  defaultCollation?: string;
  /** A child's value as a foreign key compares it with its parent's, if `=` would convert the two in another way. */
  referringValue?(value: string, childType: string, parentType: string): string;
  /** An expression for a random number from 0 to 1. With it, splitting sorts a sample instead of all rows. */
  random?: string;
  /** Rows aren't stored in key order, so a walk along an index reads more pages than a sample of the table does. */
  heapTables?: boolean;
  /** Makes a query that ends in `ORDER BY` valid as a subquery. Its order `matters` unless it is split or filtered. */
  orderedSubquery?(query: string, matters: boolean): string;
  /** The clause that ends a `SELECT` after `count` rows. The default is `LIMIT` and `OFFSET`. */
  limit?(count: number, offset: number, ordered: boolean): string;
  /** A table with one row, for a database that has no `SELECT` without `FROM`. */
  oneRowTable?: string;
  /** The remainder of a division of integers. The default is the operator `%`. */
  modulo?(dividend: string, divisor: string): string;
  /** The type that any value can be cast to as text. The default is `VARCHAR`, with no length. */
  textType?: string;
  /** A foreign key can't be `RESTRICT`, so it gets no action, which refuses the same changes. */
  noRestrict?: boolean;
  /** The marker for a value of a target's `bind`. `number` counts from 1. The default is `?`. */
  placeholder?(column: Column, number: number): string;
  /**
   * A value as SQL, from its canonical text, or from hexadecimal digits for bytes. The default casts a string, except to
   * text of a limited length, which a cast would cut.
   */
  valueLiteral?(text: string, column: Column): string;
  /** Like `valueLiteral`, for a parameter of a sink's query. Undefined where the usual literal will do. */
  parameter?(text: string, column: Column): string | undefined;
}

export function quoteName(syntax: SqlSyntax, name: string): string {
  const open = syntax.quotes[0] ?? '"';
  const close = closingQuote(open);
  return open + name.replaceAll(close, close + close) + close;
}

export function closingQuote(open: string): string {
  return open === "[" ? "]" : open;
}

function namespaceOf(syntax: SqlSyntax, id: TableId): string | undefined {
  const level = syntax.onlySchema ? undefined : syntax.levels.at(-1);
  return level && id[level];
}

/** The parts of an id that a path needs: its innermost namespace, if any, and its name. */
export function idParts(syntax: SqlSyntax, id: TableId): string[] {
  const namespace = namespaceOf(syntax, id);
  return namespace === undefined ? [id.name] : [namespace, id.name];
}

/** A schema's quoted name, after its catalog's if it needs that. */
export function quoteSchema(syntax: SqlSyntax, schema: string): string {
  const catalog = syntax.catalogOf?.(schema);
  const name = quoteName(syntax, schema);
  return catalog === undefined ? name : `${quoteName(syntax, catalog)}.${name}`;
}

/** The quoting functions of one syntax. */
export interface Quoting {
  name(name: string): string;
  names(names: readonly string[]): string;
  /** The columns' quoted names, with commas between them. */
  columns(columns: readonly Pick<Column, "name">[]): string;
  table(id: TableId): string;
  literal(text: string): string;
}

/** Binds the quoting functions to a syntax. */
export function quoting(syntax: SqlSyntax): Quoting {
  const name = (text: string) => quoteName(syntax, text);
  return {
    name,
    names: (names) => names.map(name).join(", "),
    columns: (columns) => columns.map((column) => name(column.name)).join(", "),
    table(id) {
      const namespace = namespaceOf(syntax, id);
      return namespace === undefined ? name(id.name) : `${quoteSchema(syntax, namespace)}.${name(id.name)}`;
    },
    literal: syntax.literal ?? ((text) => `'${text.replaceAll("'", "''")}'`),
  };
}

/** Compares keys as rows, as in `(a, b) >= (1, 2)`, for a database that can use an index for that. */
export const compareAsRows: NonNullable<SqlSyntax["compareKeys"]> = (names, operator, literals) =>
  `(${names.join(", ")}) ${operator} (${literals.join(", ")})`;

export function limit(syntax: SqlSyntax, count: number, { offset = 0, ordered = false } = {}): string {
  return syntax.limit?.(count, offset, ordered) ?? `LIMIT ${count}${offset > 0 ? ` OFFSET ${offset}` : ""}`;
}

/** A `SELECT` of expressions that read no table. */
export function selectValues(syntax: SqlSyntax, list: string): string {
  return `SELECT ${list}${syntax.oneRowTable ? ` FROM ${syntax.oneRowTable}` : ""}`;
}

export function valueLiteral(syntax: SqlSyntax, text: string, column: Column): string {
  if (syntax.valueLiteral) return syntax.valueLiteral(text, column);
  const literal = quoting(syntax).literal(text);
  const { type, nativeType } = column;
  if (type.kind === "bytes") return `X${literal}`;
  // A cast cuts text that is too long without an error, whereas an assignment refuses it.
  if (type.kind === "text" && (type.length ?? type.maxBytes) !== undefined) return literal;
  return `CAST(${literal} AS ${nativeType})`;
}
