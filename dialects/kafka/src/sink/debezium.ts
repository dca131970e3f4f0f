// Debezium's envelope with its schema. A value that Connect has no exact type for is a string.

import { EXACT_TYPE } from "@tableferry/changelog/internal";
import { type Column, isBinary, type LogicalType, type TableSchema } from "@tableferry/sdk";
import { jsonValue } from "@tableferry/sdk/internal";
import type { Outgoing } from "../client/produce.js";
import type { Printer } from "./printer.js";

const optional = (field: string, type: string, more = {}) => ({ field, type, optional: true, ...more });
const SOURCE_FIELDS = [
  ...["connector", "table", "snapshot", "tableferry_sequence", "tableferry_barrier"].map((name) =>
    optional(name, "string"),
  ),
  optional("ts_ms", "int64"),
];
const LOGICAL_NAMES: Partial<Record<LogicalType["kind"], string>> = {
  json: "io.debezium.data.Json",
  uuid: "io.debezium.data.Uuid",
  instant: "io.debezium.time.ZonedTimestamp",
};

function connectType(type: LogicalType): string {
  if (type.kind === "boolean") return "boolean";
  if (type.kind === "float") return type.bits === 32 ? "float" : "double";
  if (type.kind !== "integer") return isBinary(type) ? "bytes" : "string";
  const bits = [16, 32, 64].find((each) => each >= type.bits + (type.signed ? 0 : 1));
  return bits ? `int${bits}` : "string";
}

function fieldOf({ name, type }: Column) {
  const parameters = { [EXACT_TYPE]: JSON.stringify(type) };
  return optional(name, connectType(type), { name: LOGICAL_NAMES[type.kind], parameters });
}

function valueJson(cell: Buffer | null, type: LogicalType): string {
  const { kind } = type;
  const isQuoted =
    kind === "json" || kind === "array" || (kind === "integer" && type.bits + (type.signed ? 0 : 1) > 64);
  return cell !== null && isQuoted ? JSON.stringify(cell.toString()) : jsonValue(cell, type);
}

export function debeziumPrinter({ columns, options = {} }: TableSchema): Printer {
  const row = { name: `${options.topic}.Value`, fields: columns.map(fieldOf) };
  const fields = [
    optional("before", "struct", row),
    optional("after", "struct", row),
    optional("source", "struct", { fields: SOURCE_FIELDS }),
    optional("op", "string"),
    optional("ts_ms", "int64"),
  ];
  const schema = JSON.stringify({ type: "struct", name: `${options.topic}.Envelope`, optional: false, fields });
  return {
    valueJson,
    print({ op, before = null, after = null, time, sequence, barrier }) {
      const source = JSON.stringify({
        connector: "tableferry",
        table: options.topic,
        snapshot: String(op === "r"),
        ts_ms: time,
        tableferry_sequence: sequence,
        tableferry_barrier: barrier,
      });
      const payload = `{"before":${before},"after":${after},"source":${source},"op":"${op}","ts_ms":${Date.now()}}`;
      return `{"schema":${schema},"payload":${payload}}`;
    },
  };
}

/** It has a key, since a compacted topic refuses a message without one. */
export function truncationMessage(table: TableSchema, barrier: string): Outgoing {
  const value = debeziumPrinter(table).print({ op: "t", time: Date.now(), barrier }) as string;
  return { key: Buffer.from("{}"), value: Buffer.from(value) };
}
