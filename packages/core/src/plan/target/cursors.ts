import { type Column, parseCalendar, plainDecimal, spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { parseDuration } from "../../job/duration.js";
import { findColumn } from "../../job/patterns.js";
import { shapeFacts } from "../../job/shape/format.js";
import { digest } from "../../ledger/format.js";
import { forTransit } from "../../mapping/map-columns.js";
import type { SourceTable } from "../source/source-table.js";
import type { CopyPlanning } from "./planning.js";
import type { TargetTable } from "./target-table.js";

const NUMBERS = ["integer", "decimal"];
const TIMES = ["date", "timestamp", "instant"];

/** Limits each table with a cursor to the rows at or past the last run's highest value, and finds the new highest. */
export async function applyCursors(targets: readonly TargetTable[], planning: CopyPlanning): Promise<void> {
  for (const target of targets) {
    for (const source of target.sources.filter(({ entry }) => entry.cursor !== undefined)) {
      await planning.problems.attempt(() => applyCursor(source, target, planning), source.label);
    }
  }
}

async function applyCursor(table: SourceTable, target: TargetTable, { from, resume }: CopyPlanning): Promise<void> {
  const { request, entry, label } = table;
  const column = forTransit(findColumn(table.splittable, entry.cursor ?? ""));
  checkCursor(column, target, entry.lookback);
  const names = request.columns.map(({ name }) => name);
  const rules = table.shape ? [shapeFacts(table.shape)] : [];
  const scopeDigest = digest([column.name, request.query, request.where, names, tableKey(target.id), ...rules]);
  const last = resume.history.cursor(label);
  const { kind } = column.type;
  const isComparable = last?.print === scopeDigest && (last.kind ?? kind) === kind;
  // A target that has lost its rows needs them all again.
  const applies = isComparable && target.action === "upsert" && !resume.forgetsCursors;
  if (applies) table.request = { ...request, since: { column, value: lookBack(last.value, column, entry.lookback) } };

  // Read the highest value before any row, so that whatever commits later is at or past it, or within the lookback.
  const resumed = resume.source(target.routed, label);
  const highest = resumed ? resumed.cursor?.value : await from.source.highest?.(request, column);
  const value = highest === undefined || /^-?(infinity|nan)$/i.test(highest) ? applies && last.value : highest;
  if (value === false) return;
  target.cursors ??= new Map();
  target.cursors.set(label, { source: label, column: column.name, value, kind, print: scopeDigest });
}

function checkCursor({ name, type, nativeType }: Column, { draft, existing }: TargetTable, lookback?: string): void {
  const fail = (message: string, hint: string) => new TableferryError("INVALID_JOB", message, { column: name, hint });
  if (!draft.primaryKey && !draft.indexes?.some((index) => index.unique) && !existing?.primaryKey) {
    const hint = `Name one with ${spellOption("primaryKey")}.`;
    throw fail("a cursor needs a key to upsert by, and the table has none", hint);
  }
  if (![...NUMBERS, ...TIMES, "text", "bytes"].includes(type.kind)) {
    const hint = "Use a number, a date or a time that rises with each change.";
    throw fail(`${name} is ${nativeType}, which can't be a cursor`, hint);
  }
  if (lookback === undefined) return;
  const isDuration = TIMES.includes(type.kind) && parseDuration(lookback) !== undefined;
  if (NUMBERS.includes(type.kind) ? !/^\d+$/.test(lookback) : !isDuration) {
    const hint = "Give a whole number for a number, and a time such as 90s, 15m, 2h or 1d for a date or a timestamp.";
    throw fail(`${spellOption("lookback", lookback)} doesn't go with ${name}, which is ${nativeType}`, hint);
  }
}

/** Subtracts the lookback from a cursor value. It rounds down, which only reads a few more rows. */
function lookBack(value: string, { type }: Column, lookback: string | undefined): string {
  if (lookback === undefined) return value;
  if (NUMBERS.includes(type.kind)) {
    const [whole = "0"] = (plainDecimal(value) ?? value).split(".");
    return String(BigInt(whole) - BigInt(lookback) - (/^-.*\./.test(value) ? 1n : 0n));
  }
  const parts = parseCalendar(value);
  if (!parts?.real || parts.bc || parts.year > 9999) return value;
  const at = Date.parse(`${String(parts.year).padStart(4, "0")}-${parts.monthDay}T${parts.time}Z`);
  const earlier = new Date(Math.max(at - (parseDuration(lookback) ?? 0), Date.parse("0001-01-01T00:00:00Z")));
  const text = earlier.toISOString().replace("T", " ");
  return text.slice(0, type.kind === "date" ? 10 : 19);
}
