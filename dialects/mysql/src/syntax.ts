import type { LogicalType } from "@tableferry/sdk";
import { type Column, quoting, type SqlSyntax } from "@tableferry/sdk";
import { bytesOf, charsetOf, selectChecked } from "./charsets.js";

/** A string literal that means the same with and without `NO_BACKSLASH_ESCAPES`. */
function literal(text: string): string {
  if (/[\\\0]/.test(text)) return `_utf8mb4 X'${Buffer.from(text).toString("hex")}'`;
  return `'${text.replaceAll("'", "''")}'`;
}

export function characterSet(collation: string | undefined): string {
  return collation?.split("_")[0] ?? "utf8mb4";
}

/** The server sorts these types by their number, but would compare them with a string as text. */
const sortsAsNumber = (column: Column) => /^(enum|set|bit|year)\b/.test(column.nativeType);
/** Text in these character sets may not survive the trip to UTF-8 and back. */
const legacyText = (column: Column) =>
  column.type.kind === "text" && !characterSet(column.collation).startsWith("utf8");

/** An expression that prints the column's value in full. */
export function inFull(name: string, { type, nativeType }: Column): string {
  // The text protocol prints a FLOAT with six digits, and a DOUBLE(m,d) with d places.
  if (type.kind === "float") return nativeType === "double" ? name : `${name} * 1e0`;
  if (type.kind === "bits") return `LPAD(BIN(${name} + 0), ${type.length}, '0')`;
  return /^year|^\w+\([\d,]+\) unsigned zerofill/.test(nativeType) ? `${name} + 0` : name;
}

function select(name: string, column: Column): string {
  if (column.asStored) return bytesOf(name);
  const charset = charsetOf(column);
  return charset ? selectChecked(name, charset) : inFull(name, column);
}

export const syntax: SqlSyntax = {
  quotes: ["`"],
  levels: ["database"],
  lexis: { backslashEscapes: true, hashComments: true, directives: true },
  literal,
  select,
  keyText(name, column) {
    if (sortsAsNumber(column)) return `CAST(${name} AS UNSIGNED)`;
    return column.type.kind === "bytes" || legacyText(column) ? `HEX(${name})` : inFull(name, column);
  },
  keyLiteral(text, column) {
    const { kind } = column.type;
    const number = /^-?[\d.]+(e[+-]?\d+)?$/.test(text);
    if (number && kind === "float") return text.includes("e") ? text : `${text}e0`;
    if (number && (kind === "integer" || kind === "decimal" || sortsAsNumber(column))) return text;
    if (kind === "bytes") return `X${literal(text)}`;
    return legacyText(column) ? `_${characterSet(column.collation)} X${literal(text)}` : literal(text);
  },
  parameter(text, { type }) {
    if (type.kind === "bits") return `b${literal(text)}`;
    // The server parses a FLOAT as a double first, and would call the largest float's short form too large.
    return type.kind === "float" && type.bits === 32 ? Math.fround(Number(text)).toExponential() : undefined;
  },
  // `IS NULL` can match a zero date.
  isNull: (name) => `${name} <=> NULL`,
  longestList: 5000,
  canCollate: (own, wanted) => characterSet(own) === characterSet(wanted),
  random: "RAND()",
  // MariaDB drops the order of a subquery that has no limit.
  orderedSubquery: (query, matters) => (matters ? `${query} LIMIT 18446744073709551615` : query),
};

export const quote = quoting(syntax);

export const ESCAPES: Record<string, string> = { "\0": "\\0", "\n": "\\n", "\r": "\\r", "\\": "\\\\", "'": "''" };

/** A plain quoted string, as DDL needs. Only for a target's session, which always has backslash escapes. */
export function quoteString(text: string): string {
  return `'${text.replace(/[\0\n\r\\']/g, (char) => ESCAPES[char] as string)}'`;
}

/** Reads the inside of a string as the catalog prints it. */
export function unquoteString(inside: string): string {
  const letters: Record<string, string> = { 0: "\0", n: "\n", r: "\r", t: "\t", b: "\b", Z: "\x1a" };
  return inside.replace(/''|\\(.)/gs, (_, letter?: string) =>
    letter === undefined ? "'" : (letters[letter] ?? letter),
  );
}

/** What goes before a quoted literal of this type: `X` for hexadecimal bytes, `b` for bits. */
export function literalPrefix({ kind }: LogicalType): string {
  if (kind === "bytes") return "X";
  return kind === "bits" ? "b" : "";
}
