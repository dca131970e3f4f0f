// Decides the column types and the manifest of a new file table.

import {
  type Column,
  type ColumnType,
  decimalDigits,
  isBinary,
  type LogicalType,
  type TableDraft,
  TableferryError,
  type TableSchema,
} from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import { MANIFEST_VERSION, type Manifest } from "../manifest.js";
import { typeName } from "../type-name.js";
import type { FileUrl } from "../url.js";
import { type Settings, settingsOf } from "./settings.js";

/** The widest decimal that Parquet readers agree on. */
export const PARQUET_DECIMAL = { precision: 38, scale: 38 };
/** The range of a 64-bit count of nanoseconds, in whole days. */
const NANOSECOND_RANGE = ["1677-09-22 00:00:00.000000000", "2262-04-10 23:59:59.999999999"] as const;

/**
 * A file table has only columns and a recorded key. The write settings go into its options, so that a job whose
 * settings change starts over.
 */
export function designTable({ id, columns, primaryKey, comment }: TableDraft, url: FileUrl): TableSchema {
  const settings = settingsOf(url);
  const designed = columns.map(({ name, type: given, nullable, comment }): Column => {
    const type = settings.format === "parquet" ? parquetType(heldType(given)) : lineType(heldType(given));
    return { name, type, nativeType: typeName(type), nullable, comment };
  });
  return { id, columns: designed, primaryKey, comment, options: { settings: JSON.stringify(settings) } };
}

export function manifestFor({ id, columns, primaryKey, comment, options }: TableSchema): Manifest {
  const settings: Settings = JSON.parse(options?.settings as string);
  const { format, compression } = settings;
  const partitionBy = settings.partitionBy?.map((name) => partitionColumn(name, columns)?.name ?? name);
  const hasLists = columns.some(({ type }) => type.kind === "array" && type.dimensions);
  const version = format === "text" || compression === "zstd" || partitionBy || hasLists ? MANIFEST_VERSION : 1;
  return { version, ...settings, partitionBy, table: { id: { name: id.name }, columns, primaryKey, comment } };
}

function partitionColumn(name: string, columns: readonly Column[]): Column | undefined {
  const exact = columns.find((column) => column.name === name);
  return exact ?? columns.find((column) => column.name.toLowerCase() === name.toLowerCase());
}

/** Why a table can't be partitioned as the URL asks, if it can't. */
export function partitionProblem({ id, columns }: TableSchema, { options }: FileUrl): TableferryError | undefined {
  const { partitionBy = [], keepPartitionColumns } = options;
  const names = columns.map(({ name }) => name);
  for (const name of partitionBy) {
    const column = partitionColumn(name, columns);
    if (!column) {
      const hint = didYouMean(name, names, `Its columns are ${names.join(", ")}.`);
      return new TableferryError("COLUMN_NOT_FOUND", `${id.name} has no column ${name} to partition by`, { hint });
    }
    if (isBinary(column.type)) {
      const hint = "Give partition_by another column.";
      return new TableferryError("UNSUPPORTED_TYPE", `${name} holds bytes, which can't name a folder`, { hint });
    }
  }
  if (partitionBy.length < columns.length || keepPartitionColumns || partitionBy.length === 0) return undefined;
  return new TableferryError("INVALID_JOB", `partition_by leaves no column for the files of ${id.name}`, {
    hint: "Add keep_partition_columns=true.",
  });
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

/** A line of text holds an array of any shape. */
const lineType = (type: LogicalType): LogicalType =>
  type.kind === "array" ? { ...type, dimensions: undefined } : type;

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
    case "array":
      return type.dimensions ? { ...type, element: parquetType(type.element) } : type;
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
