// Maps the fields of a Kafka Connect schema to logical types, and decodes their values.

import { floatText, isBinary, isJson, type LogicalType, plainDecimal } from "@tableferry/sdk";
import { readBase64 } from "../values/cell-reader.js";
import { clockOf, fromEpoch, readCalendar, readInterval } from "../values/times.js";
import { type Parsed, Unreadable } from "../values/unreadable.js";
import type { DeclaredColumn, Encoding } from "./envelope.js";
import { exactType } from "./exact-types.js";

/** A column in Kafka Connect's schema. Only `field` has been validated. */
export interface Field {
  field: string;
  type?: unknown;
  name?: unknown;
  parameters?: Record<string, unknown>;
  fields?: unknown;
}

export const NANOS = { ms: 1_000_000n, us: 1000n, ns: 1n };
const NANOS_A_SECOND = 1_000_000_000n;
/** What Debezium gives for PostgreSQL's infinite timestamps, in any unit. */
const INFINITIES: Record<string, string> = { "9223372036825200000": "infinity", "-9223372036832400000": "-infinity" };

const counting = (decode: (count: bigint) => Parsed) => (text: string) =>
  /^-?\d{1,19}$/.test(text) ? decode(BigInt(text)) : new Unreadable("is not a whole number");

export const days = counting((count) =>
  BigInt.asIntN(32, count) === count
    ? fromEpoch(Number(count) * 86_400)
    : new Unreadable("is too large for a number of days"),
);
export const clock = (unit: bigint) => counting((count) => clockOf(count * unit));
export const epoch = (unit: bigint) =>
  counting((count) => {
    const fraction = (((count * unit) % NANOS_A_SECOND) + NANOS_A_SECOND) % NANOS_A_SECOND;
    const seconds = Number((count * unit - fraction) / NANOS_A_SECOND);
    if (Math.abs(seconds) > 1e14) return INFINITIES[String(count)] ?? new Unreadable("is too large for a time");
    return INFINITIES[String(count)] ?? fromEpoch(seconds, String(fraction).padStart(9, "0").replace(/0+$/, ""));
  });

/** Decodes Connect's decimal: base64 of the unscaled number, big-endian in two's complement. */
export function scaledDecimal(text: unknown, scale: unknown): Parsed {
  const bytes = typeof text === "string" && text.length < 100_000 ? readBase64(text) : undefined;
  const unscaled = bytes?.length ? BigInt.asIntN(8 * bytes.length, BigInt(`0x${bytes.toString("hex")}`)) : undefined;
  const isScale = typeof scale === "number" || typeof scale === "string";
  return (
    (isScale && plainDecimal(`${unscaled}e${-scale}`)) || new Unreadable("is not a decimal in base64 with its scale")
  );
}

const memberOf = (json: string, name: string): unknown =>
  json.startsWith("{") && isJson(json) ? JSON.parse(json)[name] : undefined;
export const variableDecimal = (json: string) => scaledDecimal(memberOf(json, "value"), memberOf(json, "scale"));

export function geometry(json: string): Parsed {
  const wkb = memberOf(json, "wkb");
  const srid = memberOf(json, "srid") ?? 0;
  const shape = typeof wkb === "string" ? readBase64(wkb) : undefined;
  if (!shape || typeof srid !== "number") return new Unreadable("is not a geometry with wkb and srid");
  const bytes = Buffer.concat([Buffer.alloc(4), shape]);
  bytes.writeUInt32LE(srid >>> 0);
  return bytes;
}

/** Decodes a bit string from base64 of its little-endian bytes. */
function bits(text: string, length: number): Parsed {
  const bytes = readBase64(text);
  if (!bytes) return new Unreadable("is not base64");
  return BigInt(`0x0${bytes.reverse().toString("hex")}`)
    .toString(2)
    .padStart(length <= 1 << 16 ? length : 0, "0");
}

const integer = (size: number): Encoding => ({ type: { kind: "integer", bits: size, signed: true } });
/** Floats are printed again, since Java doesn't always print the shortest digits. */
export const floatEncoding = (size: 32 | 64): Encoding => ({
  type: { kind: "float", bits: size },
  decode: (text) =>
    plainDecimal(text) || /^(NaN|-?Infinity)$/.test(text) ? floatText(Number(text)) : new Unreadable("is not a number"),
});
export const documentEncoding: Encoding = {
  type: { kind: "json" },
  decode: (text) => (isJson(text) ? text : new Unreadable("is not JSON")),
};
const INSTANT = { kind: "instant", precision: 6 } as const;

/** Encodings by the last part of Debezium's or Connect's name for the type. */
const NAMED = new Map<string, Encoding>(
  Object.entries({
    Date: { type: { kind: "date", precision: 0 }, decode: days },
    Time: { type: { kind: "time", precision: 3 }, decode: clock(NANOS.ms) },
    MicroTime: { type: { kind: "time", precision: 6 }, decode: clock(NANOS.us) },
    NanoTime: { type: { kind: "time", precision: 9 }, decode: clock(NANOS.ns) },
    Timestamp: { type: { kind: "timestamp", precision: 3 }, decode: epoch(NANOS.ms) },
    MicroTimestamp: { type: { kind: "timestamp", precision: 6 }, decode: epoch(NANOS.us) },
    NanoTimestamp: { type: { kind: "timestamp", precision: 9 }, decode: epoch(NANOS.ns) },
    ZonedTimestamp: { type: INSTANT, decode: (text) => readCalendar(text, INSTANT, undefined, () => {}) },
    MicroDuration: { type: { kind: "interval", precision: 6 }, decode: clock(NANOS.us) },
    Interval: { type: { kind: "interval", precision: 6 }, decode: readInterval },
    VariableScaleDecimal: { type: { kind: "decimal" }, decode: variableDecimal },
    Json: documentEncoding,
    Uuid: { type: { kind: "uuid" } },
    ...Object.fromEntries(
      ["Geometry", "Geography", "Point"].map((name) => [name, { type: { kind: "spatial" }, decode: geometry }]),
    ),
  } satisfies Record<string, Encoding>),
);

const PLAIN = new Map<unknown, Encoding>(
  Object.entries({
    int8: integer(8),
    int16: integer(16),
    int32: integer(32),
    int64: integer(64),
    float: floatEncoding(32),
    float32: floatEncoding(32),
    double: floatEncoding(64),
    float64: floatEncoding(64),
    boolean: { type: { kind: "boolean" } },
    string: { type: { kind: "text" } },
    bytes: { type: { kind: "bytes" }, decode: readBase64 },
  } satisfies Record<string, Encoding>),
);

export function declaredColumn(field: Field): DeclaredColumn {
  const exact = exactType(field.parameters);
  const encoding = exact ? exactEncoding(exact) : encodingOf(field);
  const named = exact ? undefined : [field.name, field.type].find((each) => typeof each === "string");
  return { ...encoding, nativeType: named ?? encoding.type.kind };
}

/** Tableferry writes values as JSON Lines has them, but with each document in a string. */
function exactEncoding(type: LogicalType): Encoding {
  if (type.kind === "float") return floatEncoding(type.bits);
  if (isBinary(type)) return { type, decode: readBase64 };
  return type.kind === "json" ? documentEncoding : { type };
}

function encodingOf({ type, name, parameters }: Field): Encoding {
  const known =
    typeof name === "string" ? /^(?:io\.debezium|org\.apache\.kafka\.connect)\..*?(\w+)$/.exec(name)?.[1] : undefined;
  const whole = (key: string) => {
    const value = parameters?.[key];
    return typeof value !== "object" && /^-?\d{1,10}$/.test(String(value)) ? Number(value) : undefined;
  };
  if (known === "Bits") return { type: { kind: "bits" }, decode: (text) => bits(text, whole("length") ?? 0) };
  if (known !== "Decimal") return NAMED.get(known ?? "") ?? PLAIN.get(type) ?? { type: { kind: "json" } };
  const precision = whole("connect.decimal.precision");
  const scale = whole("scale");
  return {
    type:
      precision !== undefined && precision > 0 && precision <= 1000 && Math.abs(scale ?? 0) <= 1000
        ? { kind: "decimal", precision, scale }
        : { kind: "decimal" },
    // With decimal.format=NUMERIC, Connect writes a number.
    decode: (text, isString) =>
      isString ? scaledDecimal(text, scale) : (plainDecimal(text) ?? new Unreadable("is not a number")),
  };
}
