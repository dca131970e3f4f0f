import { type Column, type Quoting, quoting, type SqlSyntax } from "@tableferry/sdk";
import { nativeType } from "./types.js";
import { printed, printedText } from "./values/printing.js";
import { spellingFor } from "./values/spelling.js";

/** The driver ends a statement at a NUL. */
function literal(text: string): string {
  const quoted = `'${text.replaceAll("'", "''")}'`;
  return text.includes("\0") ? `(${quoted.replaceAll("\0", "' || chr(0) || '")})` : quoted;
}

export function valueLiteral(text: string, column: Column): string {
  const { kind } = column.type;
  if (kind === "bytes") return `unhex(${literal(text)})`;
  // The first four bytes are the SRID.
  if (kind === "spatial") return `st_geomfromwkb(unhex(${literal(text.slice(8))}))`;
  if (kind === "text") return literal(text);
  return `CAST(${literal(spellingFor(column)?.(text) ?? text)} AS ${column.nativeType})`;
}

/** DuckDB would read a bare float as a decimal first, and spells the era otherwise. */
function boundLiteral(text: string, column: Column): string | undefined {
  return column.type.kind === "float" || text.endsWith(" BC") ? valueLiteral(text, column) : undefined;
}

/** The column is a source's, so its native type may be another database's. */
function parameter(text: string, column: Column): string {
  const { kind } = column.type;
  if (kind === "spatial") return `unhex(${literal(text.slice(8))})`;
  const own = nativeType(column.type);
  // Text stays untyped, so that DuckDB casts it to whatever it meets.
  if (own === "VARCHAR" || own === "JSON") return literal(text);
  return valueLiteral(text, { ...column, nativeType: own });
}

export const syntax: SqlSyntax = {
  quotes: ['"'],
  levels: ["schema"],
  lexis: { nestedComments: true, dollarQuotes: true, escapeStrings: true },
  literal,
  select: printed,
  keyText: printedText,
  boundLiteral,
  longestList: 5000,
  random: "random()",
  heapTables: true,
  valueLiteral,
  parameter,
  defaultCollation: '"binary"',
};

/** DuckDB can't tell a schema from a catalog of the same name, and the file's own catalog is named after the file. */
export function syntaxIn(catalog: string, attached: readonly string[]): SqlSyntax {
  const catalogs = [catalog, ...attached].map((name) => name.toLowerCase());
  return { ...syntax, catalogOf: (schema) => (catalogs.includes(schema.toLowerCase()) ? catalog : undefined) };
}

/** A table's name depends on the file, so a client's `quote` has that. */
export const quote: Omit<Quoting, "table"> = quoting(syntax);
