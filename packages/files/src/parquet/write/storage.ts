// Chooses each column's Parquet type, and writes its values in Parquet's plain encoding.

import { type Column, decimalDigits, spellOption, TableferryError } from "@tableferry/sdk";
import type { SchemaElement } from "hyparquet";
import { daysOf, INFINITE_DAYS, INFINITE_TICKS } from "../days.js";

/** Writes the canonical cell `data[start..end]` at `at`, in the plain encoding. */
type Put = (data: Buffer, start: number, end: number, out: DataView, at: number) => void;

/** How a column is stored. Without `put`, values are written as their own bytes. */
export interface Storage {
  element: Omit<SchemaElement, "name">;
  width?: number;
  put?: Put;
}

const MINUS = 45;
const POINT = 46;
const ZERO = 48;
const COLON = 58;
const STRING: Storage = { element: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } } };

export function storageOf({ name, type }: Pick<Column, "name" | "type">): Storage {
  switch (type.kind) {
    case "boolean":
      return {
        element: { type: "BOOLEAN" },
        width: 1,
        put: (data, start, _end, out, at) => out.setUint8(at, (data[start] as number) & 1),
      };
    case "integer": {
      const bitWidth = ([8, 16, 32, 64] as const).find((bits) => bits >= type.bits);
      if (!bitWidth) return STRING;
      const converted_type = `${type.signed ? "" : "U"}INT_${bitWidth}` as const;
      // Only the converted type, which says as much. The library writes the newer logical type in a form that DuckDB
      // rejects.
      return scaled(bitWidth === 64 ? 8 : 4, 0, { converted_type });
    }
    case "decimal": {
      const digits = decimalDigits(type);
      if (!digits) return STRING;
      const precision = digits.whole + digits.fraction;
      const scale = digits.fraction;
      if (precision > 38) return STRING;
      const logical_type = { type: "DECIMAL", precision, scale } as const;
      return scaled(decimalWidth(precision), scale, {
        converted_type: "DECIMAL",
        precision,
        scale,
        logical_type,
      });
    }
    case "float":
      return type.bits === 32
        ? {
            element: { type: "FLOAT" },
            width: 4,
            put: (data, start, end, out, at) => out.setFloat32(at, Number(data.toString("latin1", start, end)), true),
          }
        : {
            element: { type: "DOUBLE" },
            width: 8,
            put: (data, start, end, out, at) => out.setFloat64(at, Number(data.toString("latin1", start, end)), true),
          };
    case "date":
      return {
        element: { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" } },
        width: 4,
        put: putDate,
      };
    case "time":
    case "timestamp":
    case "instant": {
      const unit = type.precision > 6 ? "NANOS" : "MICROS";
      const digits = unit === "NANOS" ? 9 : 6;
      const isAdjustedToUTC = type.kind === "instant";
      const logical_type = { type: type.kind === "time" ? "TIME" : "TIMESTAMP", isAdjustedToUTC, unit } as const;
      // The older converted type always means UTC, so only an instant gets one.
      const converted_type = isAdjustedToUTC && unit === "MICROS" ? "TIMESTAMP_MICROS" : undefined;
      const put: Put =
        type.kind === "time"
          ? (data, start, end, out, at) => putInt64(ticksOf(data, start, end, digits), out, at)
          : timestamps(digits, name);
      return { element: { type: "INT64", converted_type, logical_type }, width: 8, put };
    }
    case "uuid":
      return {
        element: { type: "FIXED_LEN_BYTE_ARRAY", type_length: 16, logical_type: { type: "UUID" } },
        width: 16,
        put: putUuid,
      };
    case "json":
      return { element: { type: "BYTE_ARRAY", converted_type: "JSON", logical_type: { type: "JSON" } } };
    case "bytes":
    case "spatial":
      return { element: { type: "BYTE_ARRAY" } };
    default:
      return STRING;
  }
}

/** The bytes that Parquet needs for a decimal of this many digits. */
function decimalWidth(precision: number): 4 | 8 | 16 {
  if (precision <= 9) return 4;
  return precision <= 18 ? 8 : 16;
}

/** Stores numbers as whole multiples of `10 ** -scale`, in `width` bytes. */
function scaled(width: 4 | 8 | 16, scale: number, annotations: Storage["element"]): Storage {
  const put: Put = (data, start, end, out, at) => {
    const negative = data[start] === MINUS;
    let units = 0;
    let next = negative ? start + 1 : start;
    for (; next < end && data[next] !== POINT; next++) units = units * 10 + ((data[next] as number) - ZERO);
    const point = next++;
    for (let place = 0; place < scale; place++, next++)
      units = units * 10 + (next < end ? (data[next] as number) - ZERO : 0);
    if (width === 4) return out.setInt32(at, negative ? -units : units, true);
    if (width === 8 && units <= Number.MAX_SAFE_INTEGER) return putInt64(negative ? -units : units, out, at);
    const fraction = data
      .toString("latin1", Math.min(point + 1, end), end)
      .padEnd(scale, "0")
      .slice(0, scale);
    const exact = BigInt(data.toString("latin1", start, point) + fraction);
    if (width === 8) return out.setBigInt64(at, exact, true);
    out.setBigInt64(at, exact >> 64n);
    out.setBigInt64(at + 8, exact);
  };
  const physical =
    width === 16
      ? ({ type: "FIXED_LEN_BYTE_ARRAY", type_length: 16 } as const)
      : ({ type: width === 4 ? "INT32" : "INT64" } as const);
  return { element: { ...physical, ...annotations }, width, put };
}

function putInt64(value: number, out: DataView, at: number): void {
  out.setInt32(at, value, true);
  out.setInt32(at + 4, Math.floor(value / 2 ** 32), true);
}

const pair = (data: Buffer, at: number) => (data[at] as number) * 10 + (data[at + 1] as number) - 11 * ZERO;
const isInfinite = (data: Buffer, end: number) => data[end - 1] === 121;
const isBc = (data: Buffer, end: number) => data[end - 1] === 67;

function daysIn(data: Buffer, start: number, end: number): number {
  let year = 0;
  let next = start;
  for (; next < end && data[next] !== MINUS; next++) year = year * 10 + (data[next] as number) - ZERO;
  return daysOf(isBc(data, end) ? 1 - year : year, pair(data, next + 1), pair(data, next + 4));
}

/** The ticks since midnight of `HH:MM:SS[.fraction]`. */
function ticksOf(data: Buffer, start: number, end: number, digits: number): number {
  let ticks = pair(data, start) * 3600 + pair(data, start + 3) * 60 + pair(data, start + 6);
  for (let next = start + 9; next < start + 9 + digits; next++)
    ticks = ticks * 10 + (next < end ? (data[next] as number) - ZERO : 0);
  return ticks;
}

const putDate: Put = (data, start, end, out, at) => {
  const infinite = data[start] === MINUS ? -INFINITE_DAYS : INFINITE_DAYS;
  out.setInt32(at, isInfinite(data, end) ? infinite : daysIn(data, start, end), true);
};

function timestamps(digits: number, column: string): Put {
  const perDay = 86_400 * 10 ** digits;
  return (data, start, end, out, at) => {
    if (isInfinite(data, end))
      return out.setBigInt64(at, data[start] === MINUS ? -INFINITE_TICKS : INFINITE_TICKS, true);
    let colon = start + 13;
    while (colon < end && data[colon] !== COLON) colon++;
    const days = daysIn(data, start, end);
    const ticks = ticksOf(data, colon - 2, isBc(data, end) ? end - 3 : end, digits);
    if ((Math.abs(days) + 1) * perDay <= Number.MAX_SAFE_INTEGER) return putInt64(days * perDay + ticks, out, at);
    const exact = BigInt(days) * BigInt(perDay) + BigInt(ticks);
    if (exact > -INFINITE_TICKS && exact < INFINITE_TICKS) return out.setBigInt64(at, exact, true);
    // The limit is in the year 294,247. A type's `range` has four-digit years and can't express it, so it is checked
    // here.
    throw new TableferryError(
      "BAD_VALUE",
      `${column} holds ${data.toString("latin1", start, end)}, which is too late for Parquet`,
      {
        column,
        hint: `Write the column as text: ${spellOption("types", { [`*.${column}`]: "text" }, { quoted: true })}.`,
      },
    );
  };
}

const putUuid: Put = (data, start, _end, out, at) => {
  const nibble = (byte: number) => (byte & 15) + (byte > 57 ? 9 : 0);
  for (let byte = 0, next = start; byte < 16; byte++, next += 2) {
    if (data[next] === MINUS) next++;
    out.setUint8(at + byte, nibble(data[next] as number) * 16 + nibble(data[next + 1] as number));
  }
};
