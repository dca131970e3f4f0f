import type { LogicalType } from "./logical-type.js";

const integer = (bits: number) => ({ kind: "integer", bits, signed: true }) as const;

/** The types that a declared schema names by one word: SeaTunnel's, and our own `uuid` and `json`. */
export const ONE_WORD_TYPES = {
  string: { kind: "text" },
  boolean: { kind: "boolean" },
  tinyint: integer(8),
  smallint: integer(16),
  int: integer(32),
  bigint: integer(64),
  float: { kind: "float", bits: 32 },
  double: { kind: "float", bits: 64 },
  bytes: { kind: "bytes" },
  date: { kind: "date", precision: 0 },
  time: { kind: "time", precision: 6 },
  timestamp: { kind: "timestamp", precision: 6 },
  timestamp_tz: { kind: "instant", precision: 6 },
  null: { kind: "text" },
  uuid: { kind: "uuid" },
  json: { kind: "json" },
} as const satisfies Record<string, LogicalType>;
