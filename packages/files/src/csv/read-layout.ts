import { errorAt } from "@tableferry/changelog/internal";
import { TableferryError } from "@tableferry/sdk";
import { extensionOf } from "../file-names.js";
import { FORMULA, type Manifest, storedColumns } from "../manifest.js";
import { findTableStart, namesOf, numberedNames, type SampledRecord, type TableStart } from "../source/header.js";
import type { InputFile } from "../source/input-file.js";
import { type CsvSyntax, MOST_FIELDS } from "./read-records.js";
import { sample } from "./read-sample.js";

const DELIMITERS = [",", ";", "\t", "|"];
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
interface Candidate extends TableStart {
  delimiter: string;
}

/**
 * Detects whatever the options leave open from a file's first records. Throws rather than guess between two layouts.
 */
export async function detectLayout(input: InputFile): Promise<CsvLayout> {
  const { file, options, manifest } = input;
  if (manifest) return writtenLayout(input, manifest);
  if (options.format === "text") return textLayout(input);
  const quoting = { quote: options.quote, escape: options.escape };
  const given = options.delimiter ?? (extensionOf(file.path) === "tsv" ? "\t" : undefined);
  let delimiters = given === undefined ? DELIMITERS : [given];
  let skipLines = options.skipRows;
  const sampleAll = () =>
    sample(
      input,
      delimiters.map((delimiter) => ({ ...quoting, delimiter, skipLines })),
    );
  let samples = await sampleAll();
  const told = /^sep=([^"\r\n\x80-\uffff])$/i.exec(samples[0]?.[0]?.fields.join(delimiters[0]) ?? "")?.[1];
  if (told !== undefined && skipLines === undefined) {
    delimiters = [given ?? told];
    skipLines = 1;
    samples = await sampleAll();
  }
  const findsTitles = options.skipRows === undefined && options.header !== false;
  const candidates = samples.flatMap((records, at) => {
    const start = findTableStart(records, findsTitles);
    return start ? { ...start, delimiter: delimiters[at] as string } : [];
  });
  if (candidates.length === 0) {
    const names = options.header === false && namesWithoutRows(input);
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
      "Check its quotes, or set delimiter, quote, escape or skip_rows.",
    );
  if (first.fields.some((field) => field.includes("\0")) && header)
    throw errorAt(file, first.line, "the header isn't text", "Check the file's format, or name its encoding.");
  if (header && options.delimiter === undefined && given) expectTabs(first, input);
  const trails =
    rest.length > 0 && rest.every(({ fields }) => fields.length === first.fields.length + 1 && !fields.at(-1));
  const values = rest.flatMap(({ fields }) => fields);
  return {
    ...quoting,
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

async function writtenLayout(input: InputFile, manifest: Manifest): Promise<CsvLayout> {
  const { delimiter = ",", header = true, spreadsheetSafe } = manifest;
  const syntax = { delimiter, quote: manifest.format === "text" ? "" : undefined };
  const first = header ? (await sample(input, [syntax]))[0]?.[0] : undefined;
  if (header && !first) throw errorAt(input.file, 1, "the header is missing", "Copy the table again.");
  const names =
    first?.fields.map((name) =>
      spreadsheetSafe && name.startsWith("'") && FORMULA.test(name) ? name.slice(1) : name,
    ) ?? storedColumns(manifest).map(({ name }) => name);
  return { ...syntax, header, names, width: names.length, ambiguousPoints: false };
}

/** Hive's text files, in which nothing is detected. With no schema, header or delimiter, a line is one value. */
async function textLayout(input: InputFile): Promise<CsvLayout> {
  const { schema, header = false, skipRows: skipLines, delimiter = schema || header ? "\x01" : "" } = input.options;
  const syntax = { delimiter, quote: "", escape: input.options.escape, skipLines };
  const [[first, ...rest] = []] = (await sample(input, [syntax])).map((all) => all.filter(({ filled }) => filled > 0));
  let names = namesWithoutRows(input) ?? ["content"];
  if (first && delimiter) {
    names = header ? namesOf({ first, rest, titles: [] }, input) : numberedNames(first, input);
    warnOfCsvHabits([first, ...rest], input);
  }
  return { ...syntax, header, names, width: names.length, ambiguousPoints: false };
}

/** Text keeps what CSV would drop, so a CSV file that is read as text would gain quotes and spaces. */
function warnOfCsvHabits(records: SampledRecord[], { file, warn }: InputFile): void {
  const quoted = records.find(({ fields }) =>
    fields.some((field) => field.length > 1 && field.startsWith('"') && field.endsWith('"')),
  );
  const hint = "If they aren't part of the values, read the file as csv.";
  if (quoted) warn(`${file.label}: line ${quoted.line} has a field in quotes, which the format text keeps. ${hint}`);
  if (records.every(({ padded }) => padded))
    warn(`${file.label} has spaces after its delimiters, which the format text keeps. ${hint}`);
}

function namesWithoutRows({ file, options }: InputFile): string[] | undefined {
  return options.schema?.flatMap(([name]) => (file.partitions?.has(name) ? [] : name));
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
