// Rows that people put into a table, and that aren't data. Each gets a warning, since only a person can be sure.

import type { InputFile } from "./input-file.js";

const TOTAL = /^\s*(?:(?:grand )?totals?|sum):?\s*$/i;
const NUMERIC = /^\s*-?\d[\d.,]*\s*$/;

/** Warns if the last row's first cell calls it a total. */
export function warnOfTotals(firstCell: string, line: number, { file, warn }: InputFile): void {
  if (!TOTAL.test(firstCell)) return;
  warn(`${file.label}: ${file.unit ?? "line"} ${line} looks like a row of totals, and is read like any other.`);
}

/** Warns if the row below the header lacks the first value and has no digit, yet has words above columns of numbers. */
export function warnOfUnits([top, ...below]: { line: number; fields: string[] }[], { file, warn }: InputFile): void {
  if (!top || below.length < 2 || top.fields[0]?.trim() || top.fields.some((field) => /\d/.test(field))) return;
  const isAboveNumbers = (field: string, at: number) =>
    field.trim() !== "" && below.every(({ fields }) => NUMERIC.test(fields[at] ?? ""));
  if (!top.fields.some(isAboveNumbers)) return;
  warn(`${file.label}: ${file.unit ?? "line"} ${top.line} looks like a row of units, and is read like any other.`);
}

/** Warns that `count` empty rows were skipped, of which the first is on `line`. */
export function warnOfEmptyRows({ count, line }: { count: number; line: number }, { file, warn }: InputFile): void {
  const place = `${file.unit ?? "line"} ${line}`;
  const rows = count === 1 ? `the empty row on ${place} is` : `${count} empty rows, from ${place} on, are`;
  warn(`${file.label}: ${rows} skipped. With ?keep_empty_rows=true such rows hold NULLs.`);
}
