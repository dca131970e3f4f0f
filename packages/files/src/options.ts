// The options of a file: URL.

import { CHANGELOG_FORMATS, parseSchemaOption, type ValueOptions } from "@tableferry/changelog/internal";
import { TableferryError } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";

const FORMATS = ["csv", "jsonl", "json", "parquet", "xlsx", "text", ...CHANGELOG_FORMATS] as const;
export type Format = (typeof FORMATS)[number];

/** The options that the user gave. Any other is absent, so that a manifest or the file itself can decide it. */
export interface FileOptions extends ValueOptions {
  format?: Format;
  /** One character of ASCII. */
  delimiter?: string;
  /** One character of ASCII, or empty if fields are never quoted. */
  quote?: string;
  escape?: string;
  /** The spellings of NULL, in place of the empty field. */
  nulls?: string[];
  /** In lower case. */
  encoding?: string;
  header?: boolean;
  skipRows?: number;
  /** Rows with no values are read as rows of NULLs, instead of being skipped. */
  keepEmptyRows?: boolean;
  inferTypes?: boolean;
  /** The columns to read from the files. Those of partition folders follow them. */
  columns?: string[];
  /** The name of the URL's one table. */
  tableName?: string;
  /** A sheet's name, or its position in brackets. */
  sheet?: string;
  /** Which partition folders give columns: those below the URL's path, none, or also those in it. */
  partitions?: "true" | "false" | "all";
  recursive?: boolean;
  /** A regular expression for the whole name of each file to read. */
  namePattern?: string;
  archive?: "zip" | "tar";
  maxUnpackRatio?: number;
  spreadsheetSafe?: boolean;
  /** Only Parquet has `snappy`. */
  compression?: "none" | "gzip" | "snappy" | "zstd";
  partitionBy?: string[];
  keepPartitionColumns?: boolean;
}

type Reader = (value: string, name: string) => FileOptions;

const READERS: Record<string, Reader> = {
  format: (value, name) => ({ format: oneOf(value, name, FORMATS) }),
  delimiter(value, name) {
    const delimiter = /^(tab|\\t)$/i.test(value) ? "\t" : value;
    if (/^[^"\r\n\x80-\uffff]$/.test(delimiter)) return { delimiter };
    throw badOption(name, value, "Give one character of ASCII other than a quote, or tab.");
  },
  quote: (value, name) => ({ quote: /^none$/i.test(value) ? "" : punctuation(value, name, '", or none') }),
  escape: (value, name) => ({ escape: punctuation(value, name, "\\") }),
  null: (value) => ({ nulls: jsonTexts(value) ?? [value] }),
  encoding: (value) => ({ encoding: value.toLowerCase() }),
  header: (value, name) => ({ header: flag(value, name) }),
  skip_rows: (value, name) => ({ skipRows: wholeNumber(value, name) }),
  date_order: (value, name) => ({ dateOrder: oneOf(value, name, ["dmy", "mdy", "ymd"]) }),
  century_start(value, name) {
    if (/^[1-8]\d{3}$/.test(value)) return { centuryStart: Number(value) };
    throw badOption(name, value, "Give the first of the hundred years, such as 1950.");
  },
  decimal_separator: (value, name) => ({ decimalSeparator: oneOf(value, name, [".", ","]) }),
  keep_empty_rows: (value, name) => ({ keepEmptyRows: flag(value, name) }),
  infer_types: (value, name) => ({ inferTypes: flag(value, name) }),
  decimal_encoding: (value, name) => ({ decimalEncoding: oneOf(value, name, ["base64", "string"]) }),
  time_unit: (value, name) => ({ timeUnit: oneOf(value, name, ["ms", "us", "ns"]) }),
  schema(value, name) {
    const schema = parseSchemaOption(value);
    if (schema) return { schema };
    throw badOption(name, value, 'Give a JSON object of column names and types, such as {"id":"bigint"}.');
  },
  columns: (value, name) => ({ columns: columnNames(value, name) }),
  table: (table) => ({ table }),
  table_name(value, name) {
    if (value !== "") return { tableName: value };
    throw badOption(name, value, "Give a name.");
  },
  sheet: (value) => ({ sheet: value }),
  partitions: (value, name) => ({ partitions: oneOf(value, name, ["true", "false", "all"]) }),
  recursive: (value, name) => ({ recursive: flag(value, name) }),
  name_pattern(value, name) {
    try {
      return { namePattern: new RegExp(value).source };
    } catch {
      throw badOption(name, value, "Give a regular expression, such as orders.*");
    }
  },
  archive: (value, name) => ({ archive: oneOf(value, name, ["zip", "tar"]) }),
  max_unpack_ratio: (value, name) => ({ maxUnpackRatio: wholeNumber(value, name) }),
  spreadsheet_safe: (value, name) => ({ spreadsheetSafe: flag(value, name) }),
  compression: (value, name) => ({ compression: oneOf(value, name, ["none", "gzip", "snappy", "zstd"]) }),
  partition_by: (value, name) => ({ partitionBy: columnNames(value, name) }),
  keep_partition_columns: (value, name) => ({ keepPartitionColumns: flag(value, name) }),
};

export function readOptions(given: Record<string, string>): FileOptions {
  const options: FileOptions = Object.assign(
    {},
    ...Object.entries(given).map(([name, value]) => readOption(name, value)),
  );
  const { delimiter, quote } = options;
  if (quote && quote === delimiter) throw badOption("quote", quote, "It must differ from the delimiter.");
  if (options.escape && options.escape === delimiter)
    throw badOption("escape", delimiter, "It must differ from the delimiter.");
  return options;
}

/** An option's name in a URL. */
export const optionName = (key: keyof FileOptions): string =>
  key === "nulls" ? "null" : key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

function readOption(name: string, value: string): FileOptions {
  if (Object.hasOwn(READERS, name)) return (READERS[name] as Reader)(value, name);
  const names = Object.keys(READERS);
  throw new TableferryError("INVALID_URL", `files have no option ${name}`, {
    hint: didYouMean(name, names, `Use one of ${names.join(", ")}.`),
  });
}

function oneOf<const Choice extends string>(value: string, name: string, choices: readonly Choice[]): Choice {
  const chosen = choices.find((each) => each === value.toLowerCase());
  if (chosen) return chosen;
  throw badOption(name, value, `Use ${choices.map((each) => `"${each}"`).join(" or ")}.`);
}

const flag = (value: string, name: string) => oneOf(value, name, ["true", "false"]) === "true";

function wholeNumber(value: string, name: string): number {
  if (/^\d{1,15}$/.test(value)) return Number(value);
  throw badOption(name, value, "Give a whole number.");
}

function punctuation(value: string, name: string, example: string): string {
  if (/^[!-/:-@[-`{-~]$/.test(value)) return value;
  throw badOption(name, value, `Give one punctuation mark, such as ${example}.`);
}

function jsonTexts(value: string): string[] | undefined {
  try {
    const list: unknown = JSON.parse(value);
    return Array.isArray(list) && list.length > 0 && list.every((item) => typeof item === "string") ? list : undefined;
  } catch {
    return undefined;
  }
}

function columnNames(value: string, name: string): string[] {
  const names = jsonTexts(value) ?? value.split(",").map((each) => each.trim());
  if (!names.includes("")) return [...new Set(names)];
  throw badOption(name, value, "Give column names with commas between them, or as a JSON array.");
}

function badOption(name: string, value: string, hint: string): TableferryError {
  return new TableferryError("INVALID_URL", `the file option ${name} can't be ${JSON.stringify(value)}`, { hint });
}
