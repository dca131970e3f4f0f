import { decimalDigits, type IntervalType, type LogicalType, type TextType } from "@tableferry/sdk";
import type { ServerFacts } from "./catalog/server-facts.js";

/** A database with this encoding stores any bytes as text. */
export const NO_ENCODING = "SQL_ASCII";

const CHARACTERS: Record<string, string> = { LATIN1: "\\0-\\xff" };
const MAX_VARCHAR = 10_485_760;
const MAX_NUMERIC = 1000;

/** The logical type of a built-in type that isn't an array, as `format_type` spells it. */
export function logicalType(nativeType: string, facts: ServerFacts): LogicalType {
  return onServer(builtInType(nativeType, facts), facts);
}

/** Sets the limits that depend on the server's version and encoding, and not on the type's name. */
export function onServer(type: LogicalType, facts: ServerFacts): LogicalType {
  switch (type.kind) {
    case "array":
      // Elements are decoded as they are read, so the reader checks their encoding itself.
      return {
        ...type,
        element: onServer(type.element, { ...facts, encoding: facts.encoding.replace(NO_ENCODING, "UTF8") }),
      };
    case "text":
      return {
        ...type,
        characters: CHARACTERS[facts.encoding],
        malformed: facts.encoding === NO_ENCODING || undefined,
      };
    case "interval":
      // An older server would take the binary form of infinity for 178 million years.
      return { ...type, infinite: facts.version >= 170000 || undefined };
    case "decimal":
      return type.precision === undefined ? { ...type, noInfinity: facts.version < 140000 || undefined } : type;
    default:
      return type;
  }
}

function builtInType(nativeType: string, facts: ServerFacts): LogicalType {
  const modifiers = /\((-?\d+)(?:,(-?\d+))?\)/.exec(nativeType);
  const [size, scale] = [modifiers?.[1], modifiers?.[2]].map((text) => (text === undefined ? undefined : Number(text)));
  const name = nativeType.replace(modifiers?.[0] ?? "", "");
  const text: TextType = { kind: "text", noNul: true, characters: CHARACTERS[facts.encoding] };
  const precision = size ?? 6;

  if (/^interval\b/.test(name)) {
    const unit = /(year|month|day|hour|minute)$/.exec(name)?.[1] as IntervalType["unit"];
    return { kind: "interval", precision, unit };
  }
  if (/(^|\.)citext$/.test(name)) return text;
  if (/(^|\.)geo(metry|graphy)(\(.*\))?$/.test(nativeType)) return { kind: "other", extendedWkb: true };
  switch (name) {
    case "boolean":
      return { kind: "boolean" };
    case "smallint":
      return { kind: "integer", bits: 16, signed: true };
    case "integer":
      return { kind: "integer", bits: 32, signed: true };
    case "bigint":
      return { kind: "integer", bits: 64, signed: true };
    case "oid":
      return { kind: "integer", bits: 32, signed: false };
    case "numeric":
      return size === undefined ? { kind: "decimal" } : { kind: "decimal", precision: size, scale, noInfinity: true };
    case "money":
      return { kind: "decimal", precision: 19, scale: facts.money.scale, noNaN: true, noInfinity: true };
    case "real":
      return { kind: "float", bits: 32 };
    case "double precision":
      return { kind: "float", bits: 64 };
    case "text":
    case "bpchar":
    case "character varying":
      return { ...text, length: size };
    case "character":
      return { ...text, length: size, fixed: true };
    case "name":
      return { ...text, maxBytes: 63 };
    case '"char"':
      return { ...text, maxBytes: 1 };
    case "bytea":
      return { kind: "bytes" };
    case "bit":
      return { kind: "bits", length: size, fixed: true };
    case '"bit"':
    case "bit varying":
      return { kind: "bits", length: size };
    case "date":
      return { kind: "date", precision: 0 };
    case "time without time zone":
      return { kind: "time", precision };
    case "time with time zone":
      return { kind: "other", fractionDigits: precision };
    case "timestamp without time zone":
      return { kind: "timestamp", precision };
    case "timestamp with time zone":
      return { kind: "instant", precision };
    case "uuid":
      return { kind: "uuid" };
    case "json":
      return { kind: "json" };
    case "jsonb":
      return { kind: "json", parsedNumbers: "decimal", noNul: true };
    default:
      return { kind: "other" };
  }
}

/** The type of a new column for values from another kind of database, as `format_type` spells it. */
export function nativeType(type: LogicalType): string {
  switch (type.kind) {
    case "boolean":
    case "date":
    case "uuid":
      return type.kind;
    case "json":
      return type.parsedNumbers === "decimal" ? "jsonb" : "json";
    case "integer": {
      const bits = type.range ? 16 : type.bits + (type.signed ? 0 : 1);
      if (bits > 64) return `numeric(${decimalDigits(type)?.whole},0)`;
      if (bits <= 16) return "smallint";
      return bits <= 32 ? "integer" : "bigint";
    }
    case "decimal": {
      const { whole = Infinity, fraction = 0 } = decimalDigits(type) ?? {};
      return whole + fraction > MAX_NUMERIC ? "numeric" : `numeric(${whole + fraction},${fraction})`;
    }
    case "float":
      return type.bits === 32 ? "real" : "double precision";
    case "text":
      if (!type.length || type.length > MAX_VARCHAR || type.maxBytes !== undefined) return "text";
      // `character(n)` would pad what the source gives without padding.
      return `character varying(${type.length})`;
    case "bytes":
    case "spatial":
      return "bytea";
    case "bits":
      return type.length ? `${type.fixed ? "bit" : "bit varying"}(${type.length})` : "bit varying";
    case "time":
    case "timestamp":
      return `${type.kind}${fraction(type.precision)} without time zone`;
    case "instant":
      return `timestamp${fraction(type.precision)} with time zone`;
    case "interval":
      return "interval";
    case "array":
      return "json";
    case "enum":
    case "other":
      return "text";
  }
}

function fraction(precision: number): string {
  return precision < 6 ? `(${precision})` : "";
}
