// Passes each row through a job's own function.
import { type Column, messageOf, type Row, type RowBatch, spellOption, TableferryError } from "@tableferry/sdk";
import { canonicalTimestamp, canonicalUuid, decodeValue } from "@tableferry/sdk/internal";
import { invalidJob } from "../../job/errors.js";
import type { RowTransform } from "../../job/shape/options.js";
import { FILTERED, KEPT, type RowFates, UNDECIDED } from "./row-fates.js";

/** `fixed` are the columns that it mustn't change. */
export function transformRows(
  batch: RowBatch,
  fates: RowFates,
  transform: RowTransform,
  fixed: readonly string[],
): void {
  const { columns } = batch.schema;
  for (let row = 0; row < batch.rowCount; row++) {
    if (fates.of[row] !== KEPT || fates.isOnlyKey(row)) continue;
    if (columns.some((_, at) => batch.isAbsent(row, at))) {
      fates.settle(row, UNDECIDED);
      continue;
    }
    const before = columns.map(({ type }, at) => decodeValue(batch.cell(row, at), type));
    const result = resultOf(transform, Object.fromEntries(columns.map(({ name }, at) => [name, before[at]])) as Row);
    if (result === null) {
      fates.settle(row, FILTERED);
      continue;
    }
    checkColumns(result, columns);
    for (const [at, column] of columns.entries()) {
      const value: unknown = result[column.name];
      // A buffer may have been changed in place.
      const isSame = value instanceof Uint8Array ? batch.cell(row, at)?.equals(value) : Object.is(value, before[at]);
      if (isSame) continue;
      if (fixed.includes(column.name))
        throw misuse(
          `changed ${column.name}, by which changes find their rows`,
          `Change a key with ${spellOption("set")}.`,
        );
      batch.set(row, at, encodeValue(value, column));
    }
  }
}

const misuse = (what: string, hint: string) => invalidJob(`the transform function ${what}`, hint);

function resultOf(transform: RowTransform, row: Row): Row | null {
  let result: unknown;
  try {
    result = transform(row);
  } catch (cause) {
    const message = `the transform function failed: ${messageOf(cause)}`;
    throw new TableferryError("INVALID_JOB", message, { hint: "The error's cause is what it threw.", cause });
  }
  if (result instanceof Promise) {
    result.catch(() => {});
    throw misuse("returned a promise", "Return the row itself. Load what it needs before the job starts.");
  }
  if (typeof result !== "object") throw misuse(`returned ${typeof result}`, "Return a row, or null to leave it out.");
  return result as Row | null;
}

function checkColumns(row: Row, columns: readonly Column[]): void {
  const missing = columns.find(({ name }) => row[name] === undefined);
  if (missing)
    throw misuse(
      `gave no ${missing.name}`,
      `Give null, or leave the column out with ${spellOption("excludeColumns")}.`,
    );
  const names = Object.keys(row);
  if (names.length === columns.length) return;
  const added = names.find((name) => !columns.some((column) => column.name === name));
  const option = spellOption("set", { [`TABLE.${added}`]: "CAST(NULL AS text)" });
  throw misuse(`gave the unknown column ${added}`, `Add the column with its type first: ${option}.`);
}

/** The canonical form of a value, as far as it has one. The fit then checks it against the column. */
function encodeValue(value: unknown, { name, type }: Column): string | Uint8Array | null {
  if (value === null || value instanceof Uint8Array) return value;
  if (typeof value === "boolean" && type.kind !== "text" && type.kind !== "json") return value ? "1" : "0";
  const isTime = type.kind === "timestamp" || type.kind === "instant";
  if (value instanceof Date && !Number.isNaN(value.getTime()) && (isTime || type.kind === "date"))
    return isTime ? canonicalTimestamp(value.toISOString()) : value.toISOString().replace("T00:00:00.000Z", "");
  if (typeof value === "string" && isTime) return canonicalTimestamp(value);
  if (typeof value === "string" && type.kind === "uuid") return canonicalUuid(value);
  if (typeof value !== "object" && typeof value !== "function") return String(value);
  throw misuse(`gave ${name} an object`, "Give a string, such as the text of a JSON document.");
}
