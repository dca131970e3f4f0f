import { type Column, type ColumnDefault, type LogicalType, parseDefault } from "@tableferry/sdk";
import { holdsMore, logicalType } from "../types.js";

export interface ColumnRow {
  name: string;
  type: string;
  nullable: string;
  default_sql?: string | null;
  generated?: string;
  comment?: string | null;
}

/** The kinds of type whose literals DuckDB spells in their canonical form. */
const PLAIN_LITERALS = ["boolean", "integer", "decimal", "float", "text", "enum", "uuid", "json", "date", "timestamp"];

export function columnOf(row: ColumnRow, collation?: string): Column {
  const type = logicalType(row.type);
  const generated = row.generated === "true";
  return {
    name: row.name,
    type: type ?? { kind: "other" },
    nativeType: row.type,
    nullable: row.nullable === "true",
    collation,
    default: row.default_sql && !generated ? defaultOf(row.default_sql, type ?? { kind: "other" }) : undefined,
    generated: generated || undefined,
    comment: row.comment ?? undefined,
    unsupported: !type || undefined,
    unchecked: (type && holdsMore(type)) || undefined,
    // A rebuilt table needs it.
    options: generated && row.default_sql ? { expression: row.default_sql } : undefined,
  };
}

function defaultOf(sql: string, type: LogicalType): ColumnDefault | undefined {
  const bare = /^CAST\(('(?:[^']|'')*') AS [^']*\)$/s.exec(sql)?.[1] ?? sql;
  const parsed = parseDefault(bare, type);
  const isDuckdbsOwn = parsed?.kind === "literal" && !PLAIN_LITERALS.includes(type.kind);
  return isDuckdbsOwn ? { kind: "expression", sql } : parsed && { ...parsed, sql };
}
