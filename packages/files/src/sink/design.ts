import { isChangelogFormat } from "@tableferry/changelog/internal";
// Decides the format, the settings and the column types of a new file table.

import {
  type Column,
  type ColumnType,
  decimalDigits,
  type LogicalType,
  type TableDraft,
  TableferryError,
  type TableSchema,
} from "@tableferry/sdk";
import { MANIFEST_VERSION, type Manifest } from "../manifest.js";
import { typeName } from "../type-name.js";
import { type FileUrl, formatOfName } from "../url.js";

/** The widest decimal that Parquet readers agree on. */
export const PARQUET_DECIMAL = { precision: 38, scale: 38 };
/** The range of a 64-bit count of nanoseconds, in whole days. */
const NANOSECOND_RANGE = ["1677-09-22 00:00:00.000000000", "2262-04-10 23:59:59.999999999"] as const;

type Settings = Omit<Manifest, "version" | "table" | "file">;

export const formatOf = ({ path, folder, options }: FileUrl) =>
  options.format ?? (folder ? undefined : formatOfName(path));

/** How the URL asks for new tables to be written. */
export function settingsOf(url: FileUrl): Settings {
  const { options, path, label } = url;
  const format = formatOf(url);
  const refuse = (what: string, hint: string) => new TableferryError("INVALID_JOB", `${label} ${what}`, { hint });
  if (format === undefined) throw refuse("doesn't tell its format", "Add ?format=csv, jsonl or parquet to the URL.");
  if (isChangelogFormat(format)) throw refuse(`can't be written as ${format}`, "Use csv, jsonl or parquet.");
  if (options.encoding !== undefined && !/^utf-?8$/.test(options.encoding)) {
    throw refuse(
      `can't be written in ${options.encoding}`,
      "Leave out encoding. For a spreadsheet, set spreadsheet_safe=true.",
    );
  }
  if (options.decimalSeparator === "," || (options.dateOrder ?? "ymd") !== "ymd") {
    throw refuse("is written with decimal points and ISO dates", "Leave out decimal_separator and date_order.");
  }
  if (format === "parquet") return { format, compression: options.compression ?? "snappy" };
  const compression = options.compression ?? (/\.gz$/i.test(path) ? "gzip" : "none");
  if (compression === "snappy") throw refuse("can have snappy only as Parquet", "Use compression=gzip.");
  if (format === "jsonl") return { format, compression };
  const delimiter = options.delimiter ?? (/\.tsv(\.gz)?$/i.test(path) ? "\t" : ",");
  if (/[a-z\d .:+\\'-]/i.test(delimiter)) {
    throw refuse(
      `can't have ${JSON.stringify(delimiter)} between its fields, since numbers and dates may hold it`,
      "Use a comma, a semicolon, | or tab.",
    );
  }
  return {
    format,
    compression,
    delimiter,
    header: options.header ?? true,
    spreadsheetSafe: options.spreadsheetSafe ?? false,
  };
}

/**
 * A file table has only columns and a recorded key. The write settings go into its options, so that a job whose
 * settings change starts over.
 */
export function designTable({ id, columns, primaryKey, comment }: TableDraft, url: FileUrl): TableSchema {
  const settings = settingsOf(url);
  const designed = columns.map(({ name, type: given, nullable, comment }): Column => {
    const type = settings.format === "parquet" ? parquetType(heldType(given)) : heldType(given);
    return { name, type, nativeType: typeName(type), nullable, comment };
  });
  return { id, columns: designed, primaryKey, comment, options: { settings: JSON.stringify(settings) } };
}

export function manifestFor({ id, columns, primaryKey, comment, options }: TableSchema): Manifest {
  const settings: Settings = JSON.parse(options?.settings as string);
  return { version: MANIFEST_VERSION, ...settings, table: { id: { name: id.name }, columns, primaryKey, comment } };
}

/** The fields of a type that describe how a server alters the values it stores. A file alters none. */
const SERVER_ONLY_FIELDS = [
  "storedAsFloat",
  "convertsNumerals",
  "malformed",

  "tickMilliseconds",
  "parsedNumbers",
  "fractionDigits",
  "unit",
];

function heldType(type: LogicalType): LogicalType {
  if (type.kind === "float") return { ...type, scale: undefined };
  return Object.fromEntries(
    Object.entries(type).filter(([field]) => !SERVER_ONLY_FIELDS.includes(field)),
  ) as LogicalType;
}

/**
 * Adds the limits of the Parquet type that will store it. A type with no Parquet equivalent is stored as text, with no
 * limits.
 */
function parquetType(type: LogicalType): LogicalType {
  switch (type.kind) {
    case "decimal": {
      const digits = decimalDigits(type);
      if (!digits || digits.whole + digits.fraction > PARQUET_DECIMAL.precision) return type;
      return {
        ...type,
        precision: digits.whole + digits.fraction,
        scale: digits.fraction,
        noNaN: true,
        noInfinity: true,
      };
    }
    case "date":
    case "timestamp":
    case "instant":
      if (type.precision > 6)
        return { kind: type.kind, precision: Math.min(type.precision, 9), range: NANOSECOND_RANGE };
      return { kind: type.kind, precision: type.precision, range: type.range };
    case "time":
      return { ...type, precision: Math.min(type.precision, 9) };
    default:
      return type;
  }
}

const NAMED_TYPES: Record<string, LogicalType> = {
  int: { kind: "integer", bits: 32, signed: true },
  bigint: { kind: "integer", bits: 64, signed: true },
  float: { kind: "float", bits: 32 },
  double: { kind: "float", bits: 64 },
  date: { kind: "date", precision: 0 },
  time: { kind: "time", precision: 6 },
  timestamp: { kind: "timestamp", precision: 6 },
  json: { kind: "json" },
};

/** Resolves a type name in the job's `types`, besides the names that work for any target. */
export function resolveType(name: string): ColumnType | undefined {
  const plain = name.toLowerCase().replace(/\s/g, "");
  const [, precision, scale = "0"] = /^decimal\(([1-9]\d{0,3})(?:,(\d{1,4}))?\)$/.exec(plain) ?? [];
  const named = Object.hasOwn(NAMED_TYPES, plain) ? NAMED_TYPES[plain] : undefined;
  const type: LogicalType | undefined = precision
    ? { kind: "decimal", precision: Number(precision), scale: Number(scale) }
    : named;
  return type && { type, nativeType: typeName(type) };
}
