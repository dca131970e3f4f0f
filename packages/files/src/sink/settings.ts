// Decides the format of a new file table, and how it is written.

import { TableferryError, type TableId } from "@tableferry/sdk";
import { extensionOf } from "../file-names.js";
import type { Manifest } from "../manifest.js";
import { type FileOptions, optionName } from "../options.js";
import { compressionOf, type FileUrl, formatOf } from "../url.js";
import { isRejects, TargetLayout } from "./layout.js";

export type Settings = Omit<Manifest, "version" | "table" | "file">;

const ONLY_FOR_READING: (keyof FileOptions)[] = [
  "quote",
  "escape",
  "centuryStart",
  "inferTypes",
  "columns",
  "table",
  "tableName",
  "sheet",
  "partitions",
  "recursive",
  "namePattern",
  "archive",
];

/** Rejected rows have other columns than their table, so they aren't partitioned. */
export function urlForTable({ name }: TableId, url: FileUrl): FileUrl {
  if (!isRejects(name)) return url;
  return { ...url, options: { ...url.options, partitionBy: undefined, keepPartitionColumns: undefined } };
}

function refusal({ label }: FileUrl, what: string, hint: string): TableferryError {
  return new TableferryError("INVALID_JOB", `${label} ${what}`, { hint });
}

/** How the URL asks for new tables to be written. */
export function settingsOf(url: FileUrl): Settings {
  const { options } = url;
  const format = writableFormat(url);
  checkOptions(url);
  const { partitionBy, keepPartitionColumns } = options;
  const partitions = { partitionBy, keepPartitionColumns };
  if (format === "parquet") return { format, compression: options.compression ?? "snappy", ...partitions };
  const compression = compressionOf(url);
  if (compression === "snappy") throw refusal(url, "can have snappy only as Parquet", "Use compression=gzip or zstd.");
  if (format === "jsonl") return { format, compression, ...partitions };
  const delimiter = delimiterOf(url);
  const { header = format === "csv", spreadsheetSafe = false } = options;
  if (format === "csv") return { format, compression, delimiter, header, spreadsheetSafe, ...partitions };
  const [nullText, other] = options.nulls ?? [];
  if (other !== undefined || nullText?.includes(delimiter) || /[\r\n]/.test(nullText ?? ""))
    throw refusal(url, "can't spell NULL in that way", "Give one word without the delimiter, as in null=\\N.");
  if (spreadsheetSafe) throw refusal(url, "can be spreadsheet_safe only as csv", "Use format=csv.");
  return { format, compression, delimiter, header, nullText, ...partitions };
}

function writableFormat(url: FileUrl): Manifest["format"] {
  const format = formatOf(url);
  if (format === "csv" || format === "jsonl" || format === "parquet" || format === "text") return format;
  if (format === "xlsx" || extensionOf(url.path) === "xlsx")
    throw refusal(url, "can't be written as a workbook", "Write a .csv file with ?spreadsheet_safe=true.");
  if (format) throw refusal(url, `can't be written as ${format}`, "Use csv, jsonl, parquet or text.");
  throw refusal(url, "doesn't tell its format", "Add ?format=csv, jsonl or parquet to the URL.");
}

function checkOptions(url: FileUrl): void {
  const { options } = url;
  if (options.encoding !== undefined && !/^utf-?8$/.test(options.encoding)) {
    const hint = "Leave out encoding. For a spreadsheet, set spreadsheet_safe=true.";
    throw refusal(url, `can't be written in ${options.encoding}`, hint);
  }
  if (options.decimalSeparator === "," || (options.dateOrder ?? "ymd") !== "ymd")
    throw refusal(url, "is written with decimal points and ISO dates", "Leave out decimal_separator and date_order.");
  const idle = ONLY_FOR_READING.find((key) => options[key] !== undefined);
  if (idle) throw refusal(url, `is written, and the option ${optionName(idle)} is for reading`, "Leave it out.");
  if (options.nulls && options.format !== "text")
    throw refusal(url, "can have the option null only as text", "Leave it out, or use format=text.");
  if (options.keepPartitionColumns && !options.partitionBy)
    throw refusal(url, "has keep_partition_columns without partition_by", "Add that, or leave it out.");
  if (options.partitionBy && new TargetLayout(url).isOneFile)
    throw refusal(url, "is one file, which can't have partitions", "Name a folder, and give its format.");
}

function delimiterOf(url: FileUrl): string {
  const { options, path } = url;
  const usual = extensionOf(path) === "tsv" ? "\t" : ",";
  const delimiter = options.delimiter ?? (options.format === "text" ? "\x01" : usual);
  if (!/[a-z\d .:+\\'-]/i.test(delimiter)) return delimiter;
  const what = `can't have ${JSON.stringify(delimiter)} between its fields, since numbers and dates may hold it`;
  throw refusal(url, what, "Use a comma, a semicolon, | or tab.");
}
