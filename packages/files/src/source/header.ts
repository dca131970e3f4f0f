// Finds the header among the first rows of a CSV file or a sheet, and names the columns by it.

import { errorAt, shown } from "@tableferry/changelog/internal";
import type { InputFile } from "./input-file.js";
import { warnOfUnits } from "./odd-rows.js";

const NUMBER = /^\s*-?\d+([.,]\d+)?\s*$/;
const COMMENT = /^#./;

/** One of a file's first records. */
export interface SampledRecord {
  line: number;
  fields: string[];
  /** How many of its fields aren't blank. */
  filled: number;
  faulty: boolean;
  /** Each field after the first starts with a space. */
  padded: boolean;
}

export interface TableStart {
  /** The non-empty records above the table. */
  titles: SampledRecord[];
  first: SampledRecord;
  rest: SampledRecord[];
}

export const SAMPLE_RECORDS = 200;

/**
 * Finds the table's first record. Titles may precede it: comments, lines of one field, and narrower lines followed by an
 * empty one.
 */
export function findTableStart(records: SampledRecord[], findsTitles: boolean): TableStart | undefined {
  const filled = records.filter((record) => record.filled > 0);
  let [first] = filled;
  if (!first) return undefined;
  if (findsTitles) first = belowComments(filled, belowTitles(records, filled));
  const { line } = first;
  return { first, titles: filled.filter((each) => each.line < line), rest: filled.filter((each) => each.line > line) };
}

function belowTitles(records: SampledRecord[], filled: SampledRecord[]): SampledRecord {
  const top = filled[0] as SampledRecord;
  const isTitle = ({ filled, fields }: SampledRecord) => filled === 0 || (filled === 1 && fields[0]?.trim() !== "");
  const gap = records.findIndex((record) => record.filled === 0 && record.line > top.line);
  const below = records.slice(gap < 0 ? records.length : gap).filter((record) => !isTitle(record));
  const setApart =
    below.length > 1 &&
    records.slice(0, gap).every(({ filled }) => 2 * filled <= (below[0] as SampledRecord).filled + 1);
  const found = setApart ? below[0] : records.find((record) => !isTitle(record));
  if (!found) return top;
  const later = filled.filter(({ line }) => line > found.line);
  const alike = later.filter(({ fields }) => fields.length === found.fields.length);
  // Without this evidence, it is a table of one column that has a delimiter in some value.
  return setApart || 2 * alike.length > later.length || (later.length === 0 && records[gap + 1] === found)
    ? found
    : top;
}

/** Some programs start their header with #, so such a line is a comment only if the names below it have another width. */
function belowComments(filled: SampledRecord[], first: SampledRecord): SampledRecord {
  const from = filled.slice(filled.indexOf(first));
  const at = from.findIndex(({ fields }) => !COMMENT.test(fields[0] ?? ""));
  const [last, next, row] = from.slice(Math.max(0, at - 1));
  if (at <= 0 || !last || !next || !looksLikeNames(next) || row?.fields.length !== next.fields.length) return first;
  return last.fields.length === next.fields.length ? first : next;
}

function looksLikeNames({ fields, filled }: SampledRecord): boolean {
  return filled === fields.length && !fields.some((field) => NUMBER.test(field));
}

/** The columns' names. It makes up those that are missing or taken, and throws for a row that is no header. */
export function namesOf({ first, rest, titles }: TableStart, input: InputFile): string[] {
  const { file, options, warn } = input;
  const unit = file.unit ?? "line";
  const names = first.fields.map((field) => field.trim());
  while (names.at(-1) === "" && rest.every(({ fields }) => !fields[names.length - 1])) names.pop();
  const unnamed = names.filter((name) => name === "").length;
  const [next] = rest;
  if (options.skipRows === undefined && next) {
    const hint = `If the header is on ${unit} ${next.line}, add ?skip_rows=${next.line - 1}. If it is this ${unit}, add ?skip_rows=${first.line - 1}.`;
    if (unnamed > 1 || (unnamed > 0 && names[0] !== ""))
      throw errorAt(file, first.line, "the header leaves columns without a name", hint);
    if (COMMENT.test(names[0] ?? "") && looksLikeNames(next))
      warn(`${file.label}: ${unit} ${first.line} starts with #, and is taken as the header. ${hint}`);
  }
  if (
    options.header === undefined &&
    (titles.length > 0 ? names.some((name) => NUMBER.test(name)) : NUMBER.test(names[0] ?? ""))
  ) {
    const hint =
      "If the file has no header, add ?header=false. If this is it, add ?header=true. skip_rows and delimiter help to find it.";
    throw errorAt(file, first.line, `the header ${shown(names.join(", "))} looks like a row of values`, hint);
  }
  if (titles.length > 0)
    warn(
      `${file.label}: the header is taken to be on ${unit} ${first.line}, and what is above it is skipped. The option skip_rows says otherwise.`,
    );
  warnOfUnits(rest, input);
  return distinctNames(names, input);
}

function distinctNames(given: string[], { file, warn }: InputFile): string[] {
  const taken = new Set(given.map((name) => name.toLowerCase()));
  const counts = new Map<string, number>();
  const madeUp: string[] = [];
  const names = given.map((name, at) => {
    let count = (counts.get(name) ?? 0) + 1;
    if (name !== "" && count === 1) {
      counts.set(name, count);
      return name;
    }
    const stem = name || `column_${at + 1}`;
    const numbered = () => (count === 1 ? stem : `${stem}_${count}`);
    while (taken.has(numbered().toLowerCase())) count++;
    if (name !== "") counts.set(name, count);
    taken.add(numbered().toLowerCase());
    madeUp.push(
      `column ${at + 1} ${name ? `repeats the name ${shown(name)}` : "has no name"}, and is read as ${numbered()}`,
    );
    return numbered();
  });
  const more = madeUp.length > 3 ? `; and ${madeUp.length - 3} more` : "";
  if (madeUp.length > 0) warn(`${file.label}: ${madeUp.slice(0, 3).join("; ")}${more}.`);
  return names;
}

/**
 * The names of a file without a header. A schema may also name the columns of the file's partition folders. In a
 * sheet, a row `mayBeShort`, since its empty cells aren't stored.
 */
export function numberedNames(
  { fields, line }: Pick<SampledRecord, "fields" | "line">,
  { file, options }: InputFile,
  mayBeShort = false,
) {
  if (!options.schema) return fields.map((_, at) => `column_${at + 1}`);
  const all = options.schema.map(([name]) => name);
  const names = all.length === fields.length ? all : all.filter((name) => !file.partitions?.has(name));
  if (names.length === fields.length || (mayBeShort && names.length > fields.length)) return names;
  const what = `the row has ${fields.length} fields, and the schema ${names.length} columns`;
  const hint = "Without a header, the schema names every column in order. If it does, check the option delimiter.";
  throw errorAt(file, line, what, hint, "SCHEMA_MISMATCH");
}
