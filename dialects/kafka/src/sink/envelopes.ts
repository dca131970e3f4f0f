// How each format prints a change.

import type { TableSchema } from "@tableferry/sdk";
import type { Format } from "../url.js";
import { debeziumPrinter } from "./debezium.js";
import type { Printer } from "./printer.js";

const TYPES = { r: "insert", c: "insert", u: "update", d: "delete", t: "truncate" };

function canalPrinter({ primaryKey, options }: TableSchema): Printer {
  const table = `"table":${JSON.stringify(options?.table)},"pkNames":${JSON.stringify(primaryKey ?? null)}`;
  return {
    print({ op, before, after, time }) {
      const rows = `"data":[${after ?? before}],"old":${after && before ? `[${before}]` : null}`;
      return `{${rows},${table},"type":"${TYPES[op].toUpperCase()}","isDdl":false,"es":${time},"ts":${Date.now()}}`;
    },
  };
}

function maxwellPrinter({ primaryKey, options }: TableSchema): Printer {
  const table = `"table":${JSON.stringify(options?.table)},"primary_key_columns":${JSON.stringify(primaryKey ?? [])}`;
  return {
    print({ op, before, after, time }) {
      const rows = `"data":${after ?? before}${after && before ? `,"old":${before}` : ""}`;
      return `{${table},"type":"${TYPES[op]}","ts":${Math.floor(time / 1000)},${rows}}`;
    },
  };
}

function oggPrinter({ primaryKey, options }: TableSchema): Printer {
  const table = `"table":${JSON.stringify(options?.table)},"primary_keys":${JSON.stringify(primaryKey ?? [])}`;
  return {
    print({ op, before = null, after = null, time }) {
      const inUtc = new Date(time).toISOString().replace("T", " ").replace("Z", "000");
      const type = TYPES[op].charAt(0).toUpperCase();
      return `{${table},"op_type":"${type}","op_ts":"${inUtc}","before":${before},"after":${after}}`;
    },
  };
}

export const PRINTERS: Record<Format, (table: TableSchema) => Printer> = {
  "debezium-json": debeziumPrinter,
  "canal-json": canalPrinter,
  "maxwell-json": maxwellPrinter,
  "ogg-json": oggPrinter,
  jsonl: () => ({ print: ({ op, after }) => (op === "r" || op === "c" ? after : undefined) }),
};
