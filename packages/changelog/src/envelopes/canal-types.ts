// Maps the column types that Canal declares to logical types. Canal gives every value as a string.

import { Unreadable } from "../values/unreadable.js";
import { documentEncoding, floatEncoding } from "./connect-fields.js";
import type { DeclaredColumn, Encoding } from "./envelope.js";

const INTEGER_BITS = new Map(
  Object.entries({ tinyint: 8, smallint: 16, mediumint: 32, int: 32, integer: 32, bigint: 64, year: 16 }),
);
const BINARY = /^((var)?binary|\w*blob|geometry|point|linestring|polygon|multi\w+|geom\w*collection)$/;

/** Each byte is the character of that number. */
const BYTES: Encoding = {
  type: { kind: "bytes" },
  decode: (text) => (/[\u0100-\uffff]/.test(text) ? new Unreadable("is not bytes") : Buffer.from(text, "latin1")),
};

export function canalColumn(nativeType: string): DeclaredColumn {
  return { ...encodingOf(nativeType.toLowerCase()), nativeType };
}

function encodingOf(nativeType: string): Encoding {
  const [, name = "", size, scale = 0] = /^\s*(\w*)(?:\((\d{1,5})(?:, ?(\d{1,2}))?\))?/.exec(nativeType) ?? [];
  const bits = INTEGER_BITS.get(name);
  if (bits) return { type: { kind: "integer", bits, signed: !nativeType.includes("unsigned") } };
  if (BINARY.test(name)) return BYTES;
  // Some writers leave out a type's modifiers, so a missing one limits nothing.
  const precision = Math.min(Number(size ?? 6), 9);
  switch (name) {
    case "bit":
      return { type: { kind: "integer", bits: 64, signed: false } };
    case "decimal":
    case "numeric":
      return { type: size ? { kind: "decimal", precision: Number(size), scale: Number(scale) } : { kind: "decimal" } };
    case "float":
      return floatEncoding(32);
    case "double":
    case "real":
      return floatEncoding(64);
    case "date":
      return { type: { kind: "date", precision: 0, zeroDates: true } };
    // A timestamp is printed in the zone of Canal's machine, which the line doesn't name.
    case "datetime":
    case "timestamp":
      return { type: { kind: "timestamp", precision, zeroDates: true } };
    case "time":
      return { type: { kind: "interval", precision, maxHours: 838 } };
    case "json":
      return documentEncoding;
    case "char":
    case "varchar":
      return { type: { kind: "text", length: size ? Number(size) : undefined } };
    default:
      return { type: { kind: "text" } };
  }
}
