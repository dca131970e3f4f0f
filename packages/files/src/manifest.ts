import { readFileSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Column, TableferryError, type TableSchema } from "@tableferry/sdk";
import { unlessMissing } from "./errors.js";
import { isPartitionFolder } from "./partition-folder.js";

/** Version 1.1 adds the format `text`, Zstandard, partitions and Parquet's lists. A table without them is version 1. */
export const MANIFEST_VERSION = 1.1;

/**
 * What is recorded beside a table's files. By the kind of a column's type, its values are written as follows.
 *
 * CSV is UTF-8 with a header in every file, and CRLF after every row. NULL is an empty field and an empty value is
 * `""`, so in a table of one column an empty line is a row. A field is the canonical form, except:
 * - `boolean`: `true` or `false`.
 * - `bytes` and `spatial`: `\x` and hexadecimal digits.
 * - `instant`: `+00:00` follows the time, as `withUtcOffset` puts it.
 * - With `spreadsheetSafe`: a byte-order mark, and one more `'` before each name in the header and each value of
 *   `text`, `enum` or `other` that matches `FORMULA`.
 *
 * JSON Lines has what the SDK's `jsonValue` prints:
 * - `integer` and finite `float`: a number, which may be too long for `JSON.parse`. Other floats are strings.
 * - `boolean`: `true` or `false`. `bytes` and `spatial`: base64.
 * - `json`: the document itself. Where that is `null`, it can't be told from NULL, and reads back as NULL in a column
 *   that is nullable.
 * - `array`: the array itself, or a string of the canonical form if that starts with bounds.
 * - `date`, `timestamp`, `instant`, and `interval` without `maxHours`: ISO 8601, as `decodeValue` gives it.
 * - Everything else: a string of the canonical form.
 *
 * Text has CSV's spellings, without quotes and with LF after every row. Parquet files carry their own types.
 */
export interface Manifest {
  version: number;
  format: "csv" | "jsonl" | "parquet" | "text";
  /** `id` has only a name. The folder's name may be an escaped form of it. */
  table: TableSchema;
  delimiter?: string;
  /** False if the CSV files have no header. */
  header?: boolean;
  spreadsheetSafe?: boolean;
  /** How text files spell NULL, if not as an empty field. */
  nullText?: string;
  /** A compressed file ends in `.gz` or `.zst`, unless it is Parquet. */
  compression?: "none" | "gzip" | "snappy" | "zstd";
  /** The files lie in one level of partition folders for each of these columns. */
  partitionBy?: string[];
  /** The files have those columns too. */
  keepPartitionColumns?: boolean;
  /** For a table that is one file. The size shows whether another file has replaced it. */
  file?: { bytes: number; empty: boolean };
}

/** The columns that only the names of folders hold. */
export function columnsInPath({ table, partitionBy = [], keepPartitionColumns }: Manifest): Column[] {
  return keepPartitionColumns ? [] : table.columns.filter(({ name }) => partitionBy.includes(name));
}

/** The columns that the files hold. */
export function storedColumns(manifest: Manifest): Column[] {
  const inPath = columnsInPath(manifest);
  return manifest.table.columns.filter((column) => !inPath.includes(column));
}

/** Matches text that a spreadsheet would treat as a formula, ignoring any leading apostrophes. */
export const FORMULA = /^'*[=+\-@\t\r]/;

/** Whether an entry of a folder may hold rows. As for Spark and Hive, those that start with `.` or `_` don't. */
export const isDataName = (name: string): boolean => !/^[._]/.test(name);

export const folderManifest = (folder: string): string => join(folder, "_tableferry.json");
/** The path of the manifest for a table that is one file. */
export const fileManifest = (file: string): string => join(dirname(file), `_${basename(file)}.tableferry.json`);

export const isManifestName = (name: string): boolean => /^_(.+\.)?tableferry\.json$/.test(name);

/** Reads the manifest, if any, for a table's folder, a partition or a part in it, or a table that is one file. */
export function readManifest(path: string): Manifest | undefined {
  if (unlessMissing(() => statSync(path))?.isDirectory()) return manifestOfFolder(path);
  const own = readVersioned<Manifest>(fileManifest(path));
  return own ?? (basename(path).startsWith("part-") ? manifestOfFolder(dirname(path)) : undefined);
}

/** The manifest in this folder, or else that of the table which it is a partition of. */
function manifestOfFolder(folder: string, depth = 0): Manifest | undefined {
  const manifest = readVersioned<Manifest>(folderManifest(folder));
  if (manifest) return depth <= (manifest.partitionBy?.length ?? 0) ? manifest : undefined;
  return isPartitionFolder(basename(folder)) ? manifestOfFolder(dirname(folder), depth + 1) : undefined;
}

/**
 * Reads a JSON file that has a `version`. Undefined if it is missing. Throws if it is damaged or of a later version.
 */
export function readVersioned<Content extends { version: number }>(file: string): Content | undefined {
  const text = unlessMissing(() => readFileSync(file, "utf8"));
  if (text === undefined) return undefined;
  let content: Content | undefined;
  try {
    content = JSON.parse(text);
  } catch {
    // It gets the same message as JSON without a version.
  }
  if (typeof content?.version !== "number") {
    throw new TableferryError("UNSAFE_TARGET", `the manifest ${file} is damaged`, {
      hint: "Restore it, or delete it to have the files treated like anyone else's.",
    });
  }
  if (content.version <= MANIFEST_VERSION) return content;
  throw new TableferryError(
    "LEDGER_TOO_NEW",
    `${file} was written by a newer Tableferry (version ${content.version} of the manifest)`,
    {
      hint: "Upgrade Tableferry. Nothing was changed.",
    },
  );
}
