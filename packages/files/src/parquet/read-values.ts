import { floatText, type LogicalType } from "@tableferry/sdk";
import { shortestFloat32 } from "@tableferry/sdk/internal";
import type { SchemaElement } from "hyparquet";
import { parseFloat16 } from "hyparquet/src/convert.js";
import { INFINITE_TICKS, putClock, putDate, putTimestamp, TICKS_PER_SECOND } from "./days.js";
import { putDecimal } from "./digits.js";

/** A value as Parquet stores it. */
export type Stored = boolean | number | bigint | Uint8Array;

/** Writes at most `MOST_PUT_BYTES`, and returns their end. */
type Put = (value: number, out: Buffer, at: number) => number;

export const MOST_PUT_BYTES = 48;

/** A primitive column: its logical type, and the conversion of its values. */
export interface Leaf {
  type: LogicalType;
  canonical(value: Stored): string | Uint8Array;
  /** A quicker `canonical`, for a stored number that is a safe integer. */
  put?: Put;
  /** The stored bytes are the canonical form. */
  isCanonical?: boolean;
}

const scratch = Buffer.alloc(MOST_PUT_BYTES);
/** What was just put into `scratch`. */
const scratchText = (end: number) => scratch.toString("latin1", 0, end);
const byPut = (type: LogicalType, put: Put): Leaf => ({
  type,
  put,
  canonical: (value) => scratchText(put(Number(value), scratch, 0)),
});

const UNIT_DIGITS: Record<string, number> = { MILLIS: 3, MICROS: 6, NANOS: 9 };
const bytesOf = (value: Stored) => {
  const { buffer, byteOffset, length } = value as Uint8Array;
  return Buffer.from(buffer, byteOffset, length);
};
const asBytes = (type: LogicalType): Leaf => ({ type, isCanonical: true, canonical: (value) => value as Uint8Array });

/** Maps a column by its Parquet logical type, or else by the older converted type, or else by the physical one. */
export function leafOf(element: SchemaElement): Leaf {
  const { type, logical_type: logical, converted_type: converted = "" } = element;
  const is = (name: string) => logical?.type === name || converted === name || converted.startsWith(`${name}_`);
  const digits = UNIT_DIGITS[logical && "unit" in logical ? logical.unit : converted.slice(-6)] ?? 9;
  if (is("DECIMAL")) return decimal(logical?.type === "DECIMAL" ? logical : element);
  if (is("DATE")) return byPut({ kind: "date", precision: 0 }, putDate);
  if (is("TIME"))
    return byPut({ kind: "time", precision: digits }, (ticks, out, at) => putClock(ticks, digits, out, at));
  if (is("TIMESTAMP"))
    return timestamp(logical?.type === "TIMESTAMP" && !logical.isAdjustedToUTC ? "timestamp" : "instant", digits);
  if (is("UUID")) {
    return {
      type: { kind: "uuid" },
      canonical: (value) =>
        bytesOf(value)
          .toString("hex")
          .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-"),
    };
  }
  if (is("INTERVAL"))
    return { type: { kind: "interval", precision: 3 }, canonical: (value) => intervalText(bytesOf(value)) };
  if (is("FLOAT16"))
    return {
      type: { kind: "float", bits: 32 },
      canonical: (value) => floatText(parseFloat16(value as Uint8Array) as number),
    };
  if (is("JSON")) return asBytes({ kind: "json" });
  if (is("STRING") || is("UTF8") || is("ENUM") || is("NULL")) return asBytes({ kind: "text" });
  switch (type) {
    case "BOOLEAN":
      return { type: { kind: "boolean" }, canonical: (value) => (value ? "1" : "0") };
    case "INT32":
    case "INT64": {
      const given = logical?.type === "INTEGER" ? logical : undefined;
      const bits = given?.bitWidth ?? Number(/\d+/.exec(converted || type)?.[0]);
      const signed = given?.isSigned ?? !converted.startsWith("UINT");
      return integer(bits, signed, type === "INT32" ? 32 : 64);
    }
    case "INT96":
      return timestamp("timestamp", 9);
    case "FLOAT":
      return { type: { kind: "float", bits: 32 }, canonical: (value) => floatText(shortestFloat32(value as number)) };
    case "DOUBLE":
      return { type: { kind: "float", bits: 64 }, canonical: (value) => floatText(value as number) };
    default:
      return asBytes({ kind: "bytes", length: type === "BYTE_ARRAY" ? undefined : element.type_length });
  }
}

function integer(bits: number, signed: boolean, storedBits: number): Leaf {
  const canonical = (value: Stored) => String(signed ? value : BigInt.asUintN(storedBits, BigInt(value as bigint)));
  return {
    type: { kind: "integer", bits, signed },
    canonical,
    put: (value, out, at) =>
      signed || value >= 0 ? putDecimal(value, 0, out, at) : at + out.write(canonical(value), at),
  };
}

function decimal({ precision, scale = 0 }: { precision?: number; scale?: number }): Leaf {
  return {
    type: { kind: "decimal", precision, scale, noNaN: true, noInfinity: true },
    put: scale >= 0 && scale <= 38 ? (units, out, at) => putDecimal(units, scale, out, at) : undefined,
    canonical(value) {
      const units =
        typeof value === "object"
          ? BigInt.asIntN(8 * value.length, BigInt(`0x0${bytesOf(value).toString("hex")}`))
          : (value as number | bigint);
      if (scale === 0) return String(units);
      const digits = String(units < 0 ? -units : units).padStart(scale + 1, "0");
      return `${units < 0 ? "-" : ""}${digits.slice(0, -scale)}.${digits.slice(-scale)}`;
    },
  };
}

function timestamp(kind: "timestamp" | "instant", digits: number): Leaf {
  const perDay = 86_400 * (TICKS_PER_SECOND[digits] as number);
  const longDay = BigInt(perDay);
  function put(ticks: number, out: Buffer, at: number, firstDay = 0): number {
    const days = Math.floor(ticks / perDay);
    return putTimestamp(firstDay + days, ticks - days * perDay, digits, out, at);
  }
  return {
    type: { kind, precision: digits },
    put,
    canonical(value) {
      const ticks = value as bigint;
      if (ticks === INFINITE_TICKS || ticks === -INFINITE_TICKS) return ticks < 0 ? "-infinity" : "infinity";
      return scratchText(put(Number(ticks % longDay), scratch, 0, Number(ticks / longDay)));
    },
  };
}

function intervalText(bytes: Buffer): string {
  const clock = scratchText(putClock(bytes.readUInt32LE(8), 3, scratch, 0));
  return `${bytes.readUInt32LE(0)} mons ${bytes.readUInt32LE(4)} days ${clock}`;
}
