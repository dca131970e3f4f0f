// The columns whose values are quicker to parse here than to have DuckDB cast.

import type { DuckDBType } from "@duckdb/node-api";
import type { Column } from "@tableferry/sdk";
import { api } from "../driver.js";

const { BIGINT, DATE, DECIMAL, INTEGER, SMALLINT, TIMESTAMP, TIMESTAMPTZ } = api;

/** A type that DuckDB stores as a signed integer. */
export interface NumberForm {
  type: DuckDBType;
  bytes: 2 | 4 | 8;
  /** What the integer counts: days, microseconds, or as a number, the places after the point. */
  unit: "days" | "microseconds" | number;
  /** The largest size of a value that both fits and is exact in JavaScript. */
  most: number;
}

/** With room for a timestamp's fraction, which is added to seconds that must be exact too. */
const MOST_EXACT = Number.MAX_SAFE_INTEGER - 1e6;

const FORMS = new Map<string, NumberForm>([
  ["SMALLINT", { type: SMALLINT, bytes: 2, unit: 0, most: 2 ** 15 - 1 }],
  ["INTEGER", { type: INTEGER, bytes: 4, unit: 0, most: 2 ** 31 - 1 }],
  ["BIGINT", { type: BIGINT, bytes: 8, unit: 0, most: MOST_EXACT }],
  ["DATE", { type: DATE, bytes: 4, unit: "days", most: 2 ** 31 - 1 }],
  ["TIMESTAMP", { type: TIMESTAMP, bytes: 8, unit: "microseconds", most: MOST_EXACT }],
  ["TIMESTAMP WITH TIME ZONE", { type: TIMESTAMPTZ, bytes: 8, unit: "microseconds", most: MOST_EXACT }],
]);

export function numberForm({ type, nativeType }: Column): NumberForm | undefined {
  if (type.kind !== "decimal") return FORMS.get(nativeType);
  const { precision = Infinity, scale = 0 } = type;
  if (precision > 18) return undefined;
  const narrow = precision <= 4 ? 2 : 4;
  return {
    type: DECIMAL(precision, scale),
    bytes: precision <= 9 ? narrow : 8,
    unit: scale,
    most: Math.min(Number("9".repeat(precision)), MOST_EXACT),
  };
}
