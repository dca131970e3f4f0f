// Turns the catalog's rows for columns into `Column`s.

import { type Column, type ColumnDefault, type LogicalType, parseDefault } from "@tableferry/sdk";
import { logicalType } from "./types.js";

export type ColumnRow = Record<
  "name" | "type" | "type_id" | "bytes" | "digits" | "scale" | "nullable" | "counts" | "computed" | "generated",
  string
> &
  Record<
    "collation" | "code_page" | "default_name" | "default_sql" | "last" | "seed" | "step" | "comment",
    string | null
  >;

/** The catalog gives `varbinary` as a vector's system type, but the server sends it as text, and rounded. */
const VECTOR_TYPE_ID = "255";

export function describeType(nativeType: string, collation: string | null, codePage: string | null) {
  const type = logicalType(nativeType, Number(codePage) || undefined);
  return {
    nativeType,
    collation: collation ?? undefined,
    type: type ?? ({ kind: "other" } as const),
    unsupported: type ? undefined : true,
  };
}

function spell({ type, type_id, bytes, digits, scale }: ColumnRow): string {
  if (type_id === VECTOR_TYPE_ID) return "vector";
  if (/^n?(var)?(char|binary)$/.test(type))
    return `${type}(${bytes === "-1" ? "max" : Number(bytes) / (type.startsWith("n") ? 2 : 1)})`;
  if (type === "decimal" || type === "numeric") return `${type}(${digits},${scale})`;
  return /^(time|datetime2|datetimeoffset)$/.test(type) ? `${type}(${scale})` : type;
}

export function toColumn(row: ColumnRow): Column {
  const described = describeType(spell(row), row.collation, row.code_page);
  return {
    name: row.name,
    ...described,
    nullable: row.nullable === "1",
    default: row.default_sql === null || row.counts === "1" ? undefined : toDefault(row.default_sql, described.type),
    identity: row.counts === "1" ? { next: nextIdentity(row) } : undefined,
    // The server also fills a temporal table's period and a ledger table's transaction columns.
    generated: row.computed === "1" || Number(row.generated) > 0 || /^(timestamp|rowversion)$/.test(row.type),
    comment: row.comment ?? undefined,
    options: {
      defaultName: row.default_name ?? "",
      ...(row.default_name && row.default_sql === null && { unreadableDefault: "true" }),
      ...(row.step && Number(row.step) !== 1 && { step: row.step }),
    },
  };
}

/** An identity that has never been used has no last value. */
const nextIdentity = ({ last, seed }: ColumnRow) => (last === null ? (seed ?? undefined) : String(BigInt(last) + 1n));

/** The notes on what a column has in its `options` alone. */
export function columnExtras({ name, options = {} }: Column): string[] {
  const extras = [];
  if (options.step) extras.push(`increment ${options.step} of the identity ${name}`);
  if (options.unreadableDefault) extras.push(`default of ${name}, which needs VIEW DEFINITION to be read`);
  return extras;
}

function toDefault(sql: string, type: LogicalType): ColumnDefault | undefined {
  // The catalog wraps a default in parentheses, and a number in two pairs.
  const bare = /^\(*(-?[\d.]+(?:e[+-]?\d+)?|N?'(?:[^']|'')*'|0x[\da-f]*|null|\w+\(\))\)*$/is.exec(sql)?.[1] ?? sql;
  if (/^(getdate|sysdatetime|sysdatetimeoffset)\(\)$/i.test(bare)) return { kind: "now", sql };
  if (/^(getutcdate|sysutcdatetime)\(\)$/i.test(bare)) return { kind: "now", utc: true, sql };
  const read = parseDefault(bare.replace(/^N(?=')/, ""), type);
  return read && { ...read, sql };
}
