import { type Column, evaluator, withUtcOffset } from "@tableferry/sdk";
import { arrayFromJson } from "../arrays.js";
import type { PostgresClient } from "../client.js";
import { baseType, quote, syntax } from "../syntax.js";

function textOf(value: string, { type }: Column): string {
  if (type.kind === "bytes") return `\\x${value}`;
  if (type.kind === "instant") return withUtcOffset(value);
  return type.kind === "array" ? arrayFromJson(value) : value;
}

function literal(value: string | null, column: Column): string {
  // A column's extension may not be there until its table is.
  const type = column.options?.standIn ?? baseType(column);
  const typed = `${value === null ? "NULL" : quote.literal(textOf(value, column))}::${type}`;
  return column.collation ? `${typed} COLLATE ${column.collation}` : typed;
}

export const evaluate = (client: PostgresClient) => evaluator(syntax, client, literal);
