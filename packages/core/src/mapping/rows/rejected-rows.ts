// The rows that `onBadValue: "skip"` sets aside, in the form that the target's table for them has.
import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import { BatchBuilder, type Column, isBinary, type RowBatch, spellOption, TableferryError } from "@tableferry/sdk";
import type { RejectsPlan } from "../../job/plan-format.js";

export const REJECTS_TABLE = "_tableferry_rejects";
export const DEFAULT_MAX_REJECTS = 1000;

const text = (name: string, nullable: boolean, length?: number): Column => ({
  name,
  type: { kind: "text", length },
  nativeType: "",
  nullable,
});

/** Users query these, so they stay as they are. */
export const REJECTS_COLUMNS = [
  text("id", false, 36),
  text("source_table", false),
  text("target_table", false),
  text("row_key", true),
  text("column_name", true),
  text("reason", false),
  text("row_data", false),
];

export interface RejectedRow {
  id: string;
  /** As JSON. Null for a table without a key. */
  key: string | null;
  /** Empty if a filter has failed, and missing for a message that can't be decoded. */
  column?: string;
  reason: string;
  row: string;
}

export function rejectedRow(batch: RowBatch, row: number, key: readonly string[], column: string, reason: string) {
  const keyJson = key.length > 0 ? rowJson(batch, row, key) : null;
  return { id: randomUUID(), key: keyJson, column, reason, row: rowJson(batch, row) } satisfies RejectedRow;
}

/** A message that can't be decoded. It has no key, so no later change takes it out of the rejects. */
export function unreadableRow(place: object, reason: string, message: Uint8Array): RejectedRow {
  const bytes = Buffer.from(message);
  const text = isUtf8(bytes) ? bytes.toString() : `0x${bytes.toString("hex")}`;
  return { id: randomUUID(), key: null, reason, row: JSON.stringify({ ...place, message: text }) };
}

/** A row, or its named columns in the order of their names, as a JSON object. Absent cells are left out. */
export function rowJson(batch: RowBatch, row: number, names?: readonly string[]): string {
  const { columns } = batch.schema;
  const places = names?.toSorted().map((name) => columns.findIndex((each) => each.name === name)) ?? [
    ...columns.keys(),
  ];
  const members = places.flatMap((at) => {
    const column = columns[at] as Column;
    return batch.isAbsent(row, at) ? [] : `${JSON.stringify(column.name)}:${jsonOf(batch.cell(row, at), column)}`;
  });
  return `{${members.join(",")}}`;
}

/** A value may not be of its type, so all but integers and booleans are strings. */
function jsonOf(cell: Buffer | null, { type }: Column): string {
  if (cell === null) return "null";
  if (isBinary(type) || !isUtf8(cell)) return `"0x${cell.toString("hex")}"`;
  const value = cell.toString();
  if (type.kind === "integer" && /^(0|-?[1-9]\d*)$/.test(value)) return value;
  if (type.kind === "boolean" && /^[01]$/.test(value)) return String(value === "1");
  return JSON.stringify(value);
}

export function rejectsBatch({ write, target }: RejectsPlan, source: string, rows: readonly RejectedRow[]): RowBatch {
  const builder = new BatchBuilder(write);
  for (const { id, key, column, reason, row } of rows) {
    for (const value of [id, source, target, key, column || null, reason, row]) builder.add(value);
    builder.endRow();
  }
  return builder.finish();
}

export function tooManyRejects(table: string, most: number, last?: RejectedRow): TableferryError {
  const example = last ? ` For one, in ${(last.column ?? "a message") || "the filter"}: ${last.reason}.` : "";
  const hint = `Correct the values, or raise ${spellOption("maxRejects")}.${example}`;
  return new TableferryError("LIMIT_EXCEEDED", `${table}: more than ${most} rows were rejected`, { table, hint });
}
