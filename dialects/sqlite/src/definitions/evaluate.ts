import { type Column, evaluator, withUtcOffset } from "@tableferry/sdk";
import type { SqliteClient } from "../client.js";
import { isBuiltInCollation, quote, syntax } from "../syntax.js";
import { affinity } from "../types.js";

/** The value as the column would store it. A cast gives it the column's affinity in comparisons too. */
function literal(value: string | null, { type, nativeType, collation }: Column): string {
  if (value === null) return "NULL";
  if (type.kind === "bytes") return `X${quote.literal(value)}`;
  const text = quote.literal(type.kind === "instant" ? withUtcOffset(value) : value);
  const stores = affinity(nativeType);
  const isNumber = ["boolean", "integer", "decimal", "float"].includes(type.kind);
  if (isNumber && stores !== "text")
    return `CAST(${text} AS ${stores === "real" || type.kind === "float" ? "REAL" : "NUMERIC"})`;
  return `CAST(${text} AS TEXT)${isBuiltInCollation(collation) ? ` COLLATE ${collation}` : ""}`;
}

export const evaluate = (client: SqliteClient) => evaluator(syntax, client, literal);
