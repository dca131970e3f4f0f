import type { FakeColumn } from "../../fake/fake-table.js";
import type { ParseContext } from "../read-options.js";
import { readCell } from "../schema/read-cell.js";
import type { DeclaredColumn } from "../schema/read-schema.js";
import type { Node } from "../tree.js";

const MAX_FLOAT_SCALE = 100;
const MAX_TIME_SCALE = 9;
const STARTED = new Date().toISOString().slice(0, -1);
/** The words that stand for the time, in UTC, at which the command started. */
const NOW: Record<string, [word: string, text: string]> = {
  date: ["CURRENT_DATE", STARTED.slice(0, 10)],
  time: ["CURRENT_TIME", STARTED.slice(11, 19)],
  timestamp: ["CURRENT_TIMESTAMP", STARTED.slice(0, 19)],
  timestamp_tz: ["CURRENT_TIMESTAMP", STARTED.slice(0, 19)],
};

export function fakeColumn(
  declared: DeclaredColumn,
  primaryKey: string[] | undefined,
  context: ParseContext,
): FakeColumn {
  const { at, name, type, nullable = true, length, scale, defaultValue, comment } = declared;
  const column: FakeColumn = { name, type, nullable: nullable && !primaryKey?.includes(name), comment };
  if (type.name === "null" && !column.nullable)
    throw context.source.error(at, `${name} has the type null, and can't be NULL`, "Give it another type.");
  // For a number, the length is a width for display, which no value depends on.
  if (length && (type.name === "string" || type.name === "bytes")) column.length = length;
  if (scale !== undefined) applyScale(column, scale, at, context);
  if (!defaultValue) return column;
  // As in SeaTunnel, a default for bytes is text, and not base64.
  const isText = type.name === "bytes" && defaultValue.kind === "text";
  const given = isText ? { ...defaultValue, text: Buffer.from(defaultValue.text).toString("base64") } : defaultValue;
  return {
    ...column,
    constant: readColumnCell(given, column, context) ?? undefined,
    isNow: nowOf(given, column) !== undefined,
  };
}

function applyScale(column: FakeColumn, scale: number, at: number, { source }: ParseContext): void {
  const { name, type } = column;
  const isTime = type.name === "time" || type.name === "timestamp" || type.name === "timestamp_tz";
  if (isTime && scale <= MAX_TIME_SCALE) column.type = { name: type.name, digits: scale };
  else if (/^(float|double)$/.test(type.name) && scale <= MAX_FLOAT_SCALE) column.scale = scale;
  else if (scale !== (type.name === "decimal" ? type.scale : 0))
    throw source.error(at, `the type of ${name} can't have columnScale = ${scale}`, "Leave it out.");
}

function nowOf(node: Node, { type }: FakeColumn): Node | undefined {
  const [word, text = ""] = NOW[type.name] ?? [];
  return node.kind === "text" && node.text.toUpperCase() === word ? { ...node, text } : undefined;
}

/** A value that the job gives for a column. */
export function readColumnCell(node: Node, column: FakeColumn, { source }: ParseContext): string | null {
  const { name, type, nullable, length = Infinity } = column;
  const cell = readCell(nowOf(node, column) ?? node, type, source);
  if (cell === null && !nullable) throw source.error(node.at, `${name} can't be NULL`, "Give it a value.");
  if (cell !== null && (type.name === "bytes" ? cell.length / 2 : [...cell].length) > length)
    throw source.error(node.at, `this value is longer than the columnLength of ${name}`, "Raise its columnLength.");
  return cell;
}
