import { type Column, compareAsRows, quoting, type SqlSyntax } from "@tableferry/sdk";
import { arrayFromJson } from "./arrays.js";

/** An `E` string means the same whatever `standard_conforming_strings` says. */
function literal(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  return text.includes("\\") ? `E${quoted.replaceAll("\\", "\\\\")}` : quoted;
}

/** The column's type, with any domain resolved to its base type. */
export function baseType(column: Column): string {
  return column.options?.base ?? column.nativeType;
}

export const syntax: SqlSyntax = {
  quotes: ['"'],
  levels: ["database", "schema"],
  lexis: { dollarQuotes: true, escapeStrings: true, nestedComments: true },
  literal,
  // `ONLY` skips child tables by inheritance, which are tables of their own. A partition's rows do belong to its
  // parent.
  from: (name, request) => (request.options?.kind === "r" ? `ONLY ${name}` : name),
  // Money prints in the server's locale.
  select: (name, column) => (baseType(column) === "money" ? `${name}::numeric` : name),
  keyText: (name) => name,
  keyLiteral: (text, column) => `${literal(text)}::${baseType(column)}`,
  valueLiteral: (text, column) => `${literal(column.type.kind === "bytes" ? `\\x${text}` : text)}::${baseType(column)}`,
  parameter: (text, column) =>
    column.type.kind === "array" ? `${literal(arrayFromJson(text))}::${baseType(column)}` : undefined,
  compareKeys: compareAsRows,
  // A composite value with one NULL field is neither `IS NULL` nor `IS NOT NULL`.
  isNull: (name) => `NOT (${name} IS NOT NULL)`,
  longestList: 5000,
  defaultCollation: '"default"',
  random: "random()",
  heapTables: true,
};

export const quote = quoting(syntax);

/** An expression for the name of the collation with this oid. It is what `regcollation` prints, which 12 lacks. */
export const collationName = (oid: string) => `(SELECT CASE WHEN pg_collation_is_visible(named.oid) THEN ''
  ELSE collnamespace::regnamespace || '.' END || quote_ident(collname) FROM pg_collation named WHERE named.oid = ${oid})`;
