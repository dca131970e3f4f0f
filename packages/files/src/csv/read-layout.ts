import { errorAt, shown } from "@tableferry/changelog/internal";
import { TableferryError } from "@tableferry/sdk";
import { FORMULA } from "../manifest.js";
import type { InputFile } from "../source/input-file.js";
import { type CsvSyntax, MOST_FIELDS } from "./read-records.js";
import { type SampledRecord, sample } from "./read-sample.js";

const DELIMITERS = [",", ";", "\t", "|"];
const NUMBER = /^\s*-?\d+([.,]\d+)?\s*$/;
/** Matches a number whose point can't be a thousands separator. */
const DECIMAL_POINT = /^\s*-?(\d+\.(\d\d?|\d{4,})|(0|\d{4,})\.\d+)\s*$/;

/** How a CSV file is laid out. */
export interface CsvLayout extends CsvSyntax {
  header: boolean;
  names: string[];
  /** The number of fields in a record. Any beyond the named ones are empty. */
  width: number;
  /** The file may come from a locale where the point in `1.234` is a thousands separator. */
  ambiguousPoints: boolean;
}

/** The sampled records, as they parse with one delimiter. */
interface Candidate {
  delimiter: string;
  /** The non-empty records above the table. */
  titles: SampledRecord[];
  first: SampledRecord;
  rest: SampledRecord[];
}

/**
 * Detects whatever the options leave open from a file's first records. Throws rather than guess between two layouts.
 */
export async function detectLayout(input: InputFile): Promise<CsvLayout> {
  const { file, options, manifest } = input;
  if (manifest) return writtenLayout(input);
  const given = options.delimiter ?? (/\.tsv(\.gz)?$/i.test(file.path) ? "\t" : undefined);
  let delimiters = given === undefined ? DELIMITERS : [given];
  let skipLines = options.skipRows;
  const sampleAll = () =>
    sample(
      input,
      delimiters.map((delimiter) => ({ delimiter, skipLines })),
    );
  let samples = await sampleAll();
  const told = /^sep=([^"\r\n\x80-\uffff])$/i.exec(samples[0]?.[0]?.fields.join(delimiters[0]) ?? "")?.[1];
  if (told !== undefined && skipLines === undefined) {
    delimiters = [given ?? told];
    skipLines = 1;
    samples = await sampleAll();
  }
  const findsTitles = options.skipRows === undefined && options.header !== false;
  const candidates = samples.flatMap((records, at) => candidate(delimiters[at] as string, records, findsTitles) ?? []);
  if (candidates.length === 0) {
    const names = options.header === false && options.schema?.map(([name]) => name);
    if (names)
      return { delimiter: given ?? ",", header: false, skipLines, names, width: names.length, ambiguousPoints: false };
    throw new TableferryError("BAD_VALUE", `${file.label} is empty`, {
      hint: "A file of CSV needs at least its header. Export it again, or move it away.",
    });
  }
  const chosen = choose(candidates, input);
  const { delimiter, first, rest } = chosen;
  const header = options.header !== false;
  if (first.faulty || first.fields.length >= MOST_FIELDS)
    throw errorAt(
      file,
      first.line,
      "the line can't be cut into fields",
      "Check its quotes, or set delimiter or skip_rows.",
    );
  if (first.fields.some((field) => field.includes("\0")) && header)
    throw errorAt(file, first.line, "the header isn't text", "Check the file's format, or name its encoding.");
  if (header && options.delimiter === undefined && given) expectTabs(first, input);
  const trails =
    rest.length > 0 && rest.every(({ fields }) => fields.length === first.fields.length + 1 && !fields.at(-1));
  const values = rest.flatMap(({ fields }) => fields);
  return {
    delimiter,
    header,
    padded: header ? first.padded : [first, ...rest].every(({ padded }) => padded),
    skipLines: header ? first.line - 1 : skipLines,
    names: header ? namesOf(chosen, input) : numberedNames(first, input),
    width: first.fields.length + (trails ? 1 : 0),
    ambiguousPoints: delimiter === ";" && !values.some((value) => DECIMAL_POINT.test(value)),
  };
}

/** Throws for a .tsv that was saved with another delimiter, which would pass for a table of one column. */
function expectTabs({ fields, line }: SampledRecord, { file }: InputFile): void {
  const other = fields.length === 1 && DELIMITERS.find((each) => fields[0]?.includes(each));
  if (!other) return;
  const hint = `Add ?delimiter=${other} if that separates the fields, or ?delimiter=tab for a table of one column.`;
  throw errorAt(file, line, `the header has no tab, and has ${other}`, hint);
}

async function writtenLayout(input: InputFile): Promise<CsvLayout> {
  const {
    table,
    delimiter = ",",
    header = true,
    spreadsheetSafe,
  } = input.manifest as NonNullable<InputFile["manifest"]>;
  const first = header ? (await sample(input, [{ delimiter }]))[0]?.[0] : undefined;
  if (header && !first) throw errorAt(input.file, 1, "the header is missing", "Copy the table again.");
  const names =
    first?.fields.map((name) =>
      spreadsheetSafe && name.startsWith("'") && FORMULA.test(name) ? name.slice(1) : name,
    ) ?? table.columns.map(({ name }) => name);
  return { delimiter, header, names, width: names.length, ambiguousPoints: false };
}

/**
 * Finds the table's first record. Titles may precede it: lines of one field, and narrower lines followed by an empty
 * one.
 */
function candidate(delimiter: string, records: SampledRecord[], findsTitles: boolean): Candidate | undefined {
  const filled = records.filter((record) => record.filled > 0);
  let [first] = filled;
  if (!first) return undefined;
  if (findsTitles) {
    const isTitle = ({ filled, fields }: SampledRecord) => filled === 0 || (filled === 1 && fields[0]?.trim() !== "");
    const gap = records.findIndex((record) => record.filled === 0 && record.line > (filled[0] as SampledRecord).line);
    const below = records.slice(gap < 0 ? records.length : gap).filter((record) => !isTitle(record));
    const setApart =
      below.length > 1 &&
      records.slice(0, gap).every(({ filled }) => 2 * filled <= (below[0] as SampledRecord).filled + 1);
    const found = setApart ? below[0] : records.find((record) => !isTitle(record));
    const later = filled.filter(({ line }) => found && line > found.line);
    const alike = later.filter(({ fields }) => fields.length === found?.fields.length);
    // Without this evidence, it is a table of one column that has a delimiter in some value.
    if (found && (setApart || 2 * alike.length > later.length || (later.length === 0 && records[gap + 1] === found)))
      first = found;
  }
  const { line } = first;
  return {
    delimiter,
    first,
    titles: filled.filter((each) => each.line < line),
    rest: filled.filter((each) => each.line > line),
  };
}

/** Picks the delimiter under which the most records are as wide as the first. */
function choose(candidates: Candidate[], { file, options }: InputFile): Candidate {
  const wide = candidates.filter(({ first }) => first.fields.length > 1 && !first.faulty);
  // A candidate that takes another's header for a title has only found a decimal comma, or the like.
  const serious = wide.filter(
    ({ first }) =>
      !wide.some((other) => other.first.line < first.line && first.fields.join("").includes(other.delimiter)),
  );
  const score = ({ first, rest }: Candidate) =>
    rest.filter(({ fields, faulty }) => !faulty && fields.length === first.fields.length).length;
  const [best, second] = serious.sort((a, b) => score(b) - score(a) || b.first.fields.length - a.first.fields.length);
  if (!best) return candidates[0] as Candidate;
  if (!second || score(second) < score(best)) return best;
  const commaIsTaken = options.decimalSeparator === "," && [best, second].some(({ delimiter }) => delimiter === ",");
  if (commaIsTaken) return best.delimiter === "," ? second : best;
  const [one, other] = [best, second].map(({ delimiter }) => (delimiter === "\t" ? "tab" : delimiter));
  throw errorAt(
    file,
    best.first.line,
    `the fields may be separated by ${one} or by ${other}`,
    `Say which with ?delimiter=${one} or ?delimiter=${other}`,
  );
}

function namesOf({ first, rest, titles }: Candidate, { file, options, warn }: InputFile): string[] {
  const names = first.fields.map((field) => field.trim());
  while (names.at(-1) === "" && rest.every(({ fields }) => !fields[names.length - 1])) names.pop();
  const unnamed = names.filter((name) => name === "").length;
  const [next] = rest;
  if (options.skipRows === undefined && next && (unnamed > 1 || (unnamed > 0 && names[0] !== ""))) {
    const hint = `If the header is on line ${next.line}, add ?skip_rows=${next.line - 1}. If it is this line, add ?skip_rows=${first.line - 1}.`;
    throw errorAt(file, first.line, "the header leaves columns without a name", hint);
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
      `${file.label}: the header is taken to be on line ${first.line}, and what is above it is skipped. The option skip_rows says otherwise.`,
    );
  const named = names.map((name, at) => name || `column_${at + 1}`);
  const seen = new Set<string>();
  for (const name of named) {
    if (seen.has(name)) {
      const hint = "Rename one. Or skip the line with skip_rows, and name the columns with header=false and schema.";
      throw errorAt(file, first.line, `the header names ${shown(name)} twice`, hint, "NAME_CLASH");
    }
    seen.add(name);
  }
  return named;
}

function numberedNames({ fields, line }: SampledRecord, { file, options }: InputFile): string[] {
  if (!options.schema) return fields.map((_, at) => `column_${at + 1}`);
  const names = options.schema.map(([name]) => name);
  if (names.length === fields.length) return names;
  const what = `the row has ${fields.length} fields, and the schema ${names.length} columns`;
  throw errorAt(file, line, what, "With header=false, the schema names every column in order.", "SCHEMA_MISMATCH");
}
