import { createHash } from "node:crypto";
import {
  CHANGELOG_FORMATS,
  isChangelogFormat,
  withDeclaredTypes,
  withKeyRequired,
} from "@tableferry/changelog/internal";
import {
  type Column,
  type ConnectOptions,
  type ReadRequest,
  type RowBatch,
  spellOption,
  TableferryError,
  type TableSchema,
} from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import { formatOfName } from "../file-names.js";
import { columnsInPath } from "../manifest.js";
import { type FileOptions, type Format, optionName } from "../options.js";
import type { FoundTable } from "./find/tables.js";
import { type Contents, readerOf } from "./formats.js";
import { type InputFile, inputFileOf } from "./input-file.js";
import { pathColumns, withPathColumns } from "./path-columns.js";
import type { StoredFile } from "./stored-file.js";

/** A cache by table version. A job opens a source many times, and finding types by values means reading them all. */
const described = new Map<string, Contents>();
const MOST_DESCRIBED = 32;

/** The options that only some formats have. */
const FORMATS_OF: Partial<Record<keyof FileOptions, Format[]>> = {
  quote: ["csv"],
  escape: ["csv", "text"],
  nulls: ["csv", "text", "xlsx"],
  inferTypes: ["csv", "text"],
  sheet: ["xlsx"],
  table: [...CHANGELOG_FORMATS],
};

function formatOfTable({ label, files, manifest }: FoundTable, options: FileOptions): Format {
  const given = isChangelogFormat(options.format) ? options.format : (manifest?.format ?? options.format);
  const named = files.map(({ path }) => formatOfName(path));
  const [format, ...others] = given ? [given] : new Set(named.map((each) => (each === "json" ? "jsonl" : each)));
  if (format && others.length === 0) return format;
  const isOldWorkbook = files.some(({ path }) => /\.(xls|xlsb|ods)$/i.test(path));
  const what =
    format && others[0] ? `has files of both ${format} and ${others[0]}` : "has no extension that tells its format";
  throw new TableferryError(
    "INVALID_URL",
    `${label} ${isOldWorkbook ? "is a kind of workbook that can't be read" : what}`,
    {
      hint: isOldWorkbook
        ? "Save it as .xlsx."
        : "Say what to read with ?format=csv, jsonl, parquet, xlsx, text, debezium-json, canal-json, maxwell-json or ogg-json in the URL.",
    },
  );
}

/** One table's files as they were when it was found, in any format. */
export class FileTable {
  readonly label: string;
  readonly files: readonly StoredFile[];
  readonly version: string;

  constructor(
    private readonly found: FoundTable,
    private readonly options: FileOptions,
    private readonly connection: ConnectOptions,
  ) {
    this.label = found.label;
    this.files = found.files;
    const state = [found.files.map(({ path, stamp }) => [path, stamp]), Object.entries(options).sort()];
    this.version = createHash("sha256").update(JSON.stringify(state)).digest("hex").slice(0, 24);
  }

  get format(): Format {
    return formatOfTable(this.found, this.options);
  }

  /** Tableferry wrote it, so its manifest describes it. */
  get isWritten(): boolean {
    return this.found.manifest !== undefined && !isChangelogFormat(this.options.format);
  }

  inputs(signal = this.connection.signal, files = this.files): InputFile[] {
    const { options, found, connection } = this;
    return files.map((file) => inputFileOf({ file, options, manifest: found.manifest, warn: connection.warn, signal }));
  }

  async describe(): Promise<TableSchema> {
    const { version, found } = this;
    const id = { name: found.name };
    const manifest = this.isWritten ? found.manifest : undefined;
    const { inFiles, inPath, key } = manifest
      ? { inFiles: manifest.table.columns, inPath: columnsInPath(manifest), key: manifest.table.primaryKey }
      : await this.#columns();
    this.#warnOfIdleOptions(inPath);
    const columns = [...new Set([...this.#selected([...inFiles, ...inPath]), ...inPath])];
    const primaryKey = key?.every((name) => columns.some((column) => column.name === name)) ? key : undefined;
    // A request carries these options, so that a reader needn't look at every file again.
    const options = inPath.length > 0 ? { inPath: JSON.stringify(inPath.map(({ name }) => name)) } : undefined;
    return {
      ...manifest?.table,
      id,
      columns: manifest ? columns : withKeyRequired(columns, primaryKey),
      primaryKey,
      version,
      options,
    };
  }

  async contents(): Promise<Contents> {
    const { format, version, options } = this;
    const reader = readerOf(format);
    if (!reader.scans(options)) return reader.describe(this.inputs());
    const contents = described.get(version) ?? (await reader.describe(this.inputs()));
    described.set(version, contents);
    if (described.size > MOST_DESCRIBED) described.delete(described.keys().next().value as string);
    return structuredClone(contents);
  }

  async *read(files: readonly StoredFile[], { table, columns, options }: ReadRequest): AsyncGenerator<RowBatch> {
    const reader = readerOf(this.format);
    const inPath: string[] = JSON.parse(options?.inPath ?? "[]");
    for (const input of this.inputs(undefined, files))
      yield* withPathColumns(input, { table, columns }, inPath, (schema) => reader.read(input, schema));
  }

  async estimateRows(): Promise<number> {
    if (this.files.length === 0) return 0;
    return readerOf(this.format).estimateRows?.(this.inputs()) ?? (await this.contents()).rows ?? 0;
  }

  async #columns(): Promise<{ inFiles: Column[]; inPath: Column[]; key?: string[] }> {
    const { label, options } = this;
    const { columns, key } = await this.contents();
    const inPath = pathColumns(this.inputs(), columns);
    const isInPath = ([name]: [string, string]) =>
      inPath.some((column) => column.name.toLowerCase() === name.toLowerCase());
    const ofFiles = options.schema?.filter((field) => !isInPath(field));
    const inFiles = this.format === "parquet" ? columns : withDeclaredTypes(columns, ofFiles, label);
    if (inFiles.length > 0)
      return { inFiles, key, inPath: withDeclaredTypes(inPath, options.schema?.filter(isInPath), label) };
    throw new TableferryError("COLUMN_NOT_FOUND", `${label} is empty, so its columns are unknown`, {
      hint: "Export it again, or declare the columns with the option schema.",
    });
  }

  #selected(columns: Column[]): Column[] {
    const named = (name: string) => {
      const column =
        columns.find((each) => each.name === name) ??
        columns.find((each) => each.name.toLowerCase() === name.toLowerCase());
      if (column) return column;
      const names = columns.map((each) => each.name);
      throw new TableferryError("COLUMN_NOT_FOUND", `${this.label} has no column ${name}`, {
        column: name,
        hint: didYouMean(name, names, `Its columns are ${names.join(", ")}.`),
      });
    };
    return this.options.columns?.map(named) ?? columns;
  }

  #warnOfIdleOptions(inPath: Column[]): void {
    const { format, label, options, isWritten, connection } = this;
    const typesFiles = options.schema?.some(([name]) => isWritten || !inPath.some((column) => column.name === name));
    if (typesFiles && (isWritten || format === "parquet"))
      connection.warn(
        `${label} has types of its own, so the option schema has no effect. ${spellOption("types")} changes the target's.`,
      );
    for (const [key, formats] of Object.entries(FORMATS_OF) as [keyof FileOptions, Format[]][]) {
      const isForPath = !isWritten && inPath.length > 0 && (key === "nulls" || key === "inferTypes");
      if (options[key] !== undefined && !formats.includes(format) && !isForPath)
        connection.warn(`${label} is ${format}, so the option ${optionName(key)} has no effect.`);
    }
    // A target is read back with the options that wrote it, so those that agree with its manifest get no warning.
    const manifest = isWritten ? this.found.manifest : undefined;
    for (const key of ["partitionBy", "keepPartitionColumns"] as const) {
      if (options[key] && String(options[key]).toLowerCase() !== String(manifest?.[key]).toLowerCase())
        connection.warn(`The option ${optionName(key)} is for a target, so it has no effect on ${label}.`);
    }
    if (!manifest) return;
    const hasOtherNull = options.nulls?.some((text) => text !== "" && text !== manifest.nullText);
    for (const key of ["quote", "escape", "nulls", "inferTypes"] as const) {
      const isSet = key === "nulls" ? hasOtherNull : options[key] !== undefined;
      if (isSet && FORMATS_OF[key]?.includes(format))
        connection.warn(`${label} is read as its manifest says, so the option ${optionName(key)} has no effect.`);
    }
  }
}
