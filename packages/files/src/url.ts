import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CHANGELOG_FORMATS, parseSchemaOption, type ValueOptions } from "@tableferry/changelog/internal";
import { type Endpoint, TableferryError } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";

const FORMATS = ["csv", "jsonl", "parquet", ...CHANGELOG_FORMATS] as const;
export type Format = (typeof FORMATS)[number];

/** The options that the user gave. Any other is absent, so that a manifest or the file itself can decide it. */
export interface FileOptions extends ValueOptions {
  format?: Format;
  /** One character of ASCII. */
  delimiter?: string;
  /** In lower case. */
  encoding?: string;
  header?: boolean;
  skipRows?: number;
  /** CSV rows with no values are read as rows of NULLs, instead of being skipped. */
  keepEmptyRows?: boolean;
  spreadsheetSafe?: boolean;
  /** CSV and JSON Lines have only `none` and `gzip`. */
  compression?: "none" | "gzip" | "snappy";
}

export interface FileUrl {
  /** Absolute. */
  path: string;
  /** The URL as it was typed, for messages. */
  label: string;
  /** The path ends in a slash, so it is a folder even if its name has an extension. */
  folder: boolean;
  options: FileOptions;
}

const EXTENSIONS: Record<string, Format> = {
  csv: "csv",
  tsv: "csv",
  jsonl: "jsonl",
  ndjson: "jsonl",
  parquet: "parquet",
};

/** The format that a file name's extension implies, ignoring a final `.gz`. */
export function formatOfName(name: string): Format | undefined {
  const extension = /\.(\w+?)(?:\.gz)?$/i.exec(name)?.[1]?.toLowerCase() ?? "";
  return Object.hasOwn(EXTENSIONS, extension) ? EXTENSIONS[extension] : undefined;
}

/** Reads `file:PATH?options`, where the path is as typed, and `file:///PATH`, where it is percent-encoded. */
export function parseFileUrl({ url, properties }: Endpoint): FileUrl {
  const [, typed = "", query] = /^file:(.*?)(?:\?(\w+=.*))?$/is.exec(url) ?? [];
  const path = typed.startsWith("///") ? decodedPath(typed) : typed.replace(/^\/\//, "");
  if (path === "") {
    throw new TableferryError("INVALID_URL", "a file: URL must name a file or a folder", {
      hint: "Write it as file:orders.csv or file:export.",
    });
  }
  const given = { ...Object.fromEntries(new URLSearchParams(query)), ...properties };
  const options = Object.assign({}, ...Object.entries(given).map(([name, value]) => readOption(name, value)));
  return { path: resolve(path), label: `file:${path}`, folder: /[\\/]$/.test(path), options };
}

function decodedPath(typed: string): string {
  try {
    return fileURLToPath(`file:${typed.replaceAll("#", "%23").replaceAll("?", "%3F")}`);
  } catch {
    // A % that starts no escape is part of the name.
    return typed.slice(2);
  }
}

type Reader = (value: string, name: string) => FileOptions;

const READERS: Record<string, Reader> = {
  format: (value, name) => ({ format: oneOf(value, name, FORMATS) }),
  delimiter(value, name) {
    const delimiter = /^(tab|\\t)$/i.test(value) ? "\t" : value;
    if (/^[^"\r\n\x80-\uffff]$/.test(delimiter)) return { delimiter };
    throw badOption(name, value, "Give one character of ASCII other than a quote, or tab.");
  },
  encoding: (value) => ({ encoding: value.toLowerCase() }),
  header: (value, name) => ({ header: oneOf(value, name, ["true", "false"]) === "true" }),
  skip_rows(value, name) {
    if (/^\d{1,15}$/.test(value)) return { skipRows: Number(value) };
    throw badOption(name, value, "Give a whole number.");
  },
  date_order: (value, name) => ({ dateOrder: oneOf(value, name, ["dmy", "mdy", "ymd"]) }),
  decimal_separator: (value, name) => ({ decimalSeparator: oneOf(value, name, [".", ","]) }),
  keep_empty_rows: (value, name) => ({ keepEmptyRows: oneOf(value, name, ["true", "false"]) === "true" }),
  decimal_encoding: (value, name) => ({ decimalEncoding: oneOf(value, name, ["base64", "string"]) }),
  time_unit: (value, name) => ({ timeUnit: oneOf(value, name, ["ms", "us", "ns"]) }),
  table: (table) => ({ table }),
  spreadsheet_safe: (value, name) => ({ spreadsheetSafe: oneOf(value, name, ["true", "false"]) === "true" }),
  compression: (value, name) => ({ compression: oneOf(value, name, ["none", "gzip", "snappy"]) }),
  schema(value, name) {
    const schema = parseSchemaOption(value);
    if (schema) return { schema };
    throw badOption(name, value, 'Give a JSON object of column names and types, such as {"id":"bigint"}.');
  },
};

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

function badOption(name: string, value: string, hint: string): TableferryError {
  return new TableferryError("INVALID_URL", `the file option ${name} can't be ${JSON.stringify(value)}`, { hint });
}
