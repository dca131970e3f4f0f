import { createHash } from "node:crypto";
import { isChangelogFormat, withDeclaredTypes } from "@tableferry/changelog/internal";
import {
  type BatchSchema,
  type Column,
  type ConnectOptions,
  type RowBatch,
  spellOption,
  TableferryError,
  type TableSchema,
} from "@tableferry/sdk";
import { describeChangelog } from "../changelog/describe.js";
import { readCsv } from "../csv/read.js";
import { detectLayout } from "../csv/read-layout.js";
import { describeJsonLines, readJsonLines } from "../jsonl/read.js";
import { type FileOptions, type Format, formatOfName } from "../url.js";
import type { FoundTable } from "./find-tables.js";
import { type InputFile, inputFileOf } from "./input-file.js";
import { chunksOf, expectUnchanged, type StoredFile } from "./stored-file.js";

interface Contents {
  columns: Column[];
  /** The number of lines, for a changelog. */
  lines?: number;
  /** The key that a changelog names. */
  key?: string[];
}

/** A cache by table version. A job opens a source many times, and describing JSON means reading all of it. */
const described = new Map<string, Contents>();
const MOST_DESCRIBED = 32;
const parquet = () => import("../parquet/read.js");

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
    const given = isChangelogFormat(this.options.format)
      ? this.options.format
      : (this.found.manifest?.format ?? this.options.format);
    const [format, other] = given ? [given] : new Set(this.files.map(({ path }) => formatOfName(path)));
    if (format && !other) return format;
    const what = other ? `has files of both ${format} and ${other}` : "has no extension that tells its format";
    throw new TableferryError("INVALID_URL", `${this.label} ${what}`, {
      hint: "Say what to read with ?format=csv, jsonl, parquet, debezium-json, canal-json or maxwell-json in the URL.",
    });
  }

  inputs(signal = this.connection.signal, files = this.files): InputFile[] {
    const { options, found, connection } = this;
    return files.map((file) => inputFileOf({ file, options, manifest: found.manifest, warn: connection.warn }, signal));
  }

  async describe(): Promise<TableSchema> {
    const { format, label, version, found, options } = this;
    const id = { name: found.name };
    const written = isChangelogFormat(format) ? undefined : found.manifest?.table;
    if (options.schema && (written || format === "parquet"))
      this.connection.warn(
        `${label} has types of its own, so the option schema has no effect. ${spellOption("types")} changes the target's.`,
      );
    if (written) return { ...written, id, version };
    const contents = await this.contents();
    const columns =
      format === "parquet" ? contents.columns : withDeclaredTypes(contents.columns, options.schema, label);
    if (columns.length > 0) return { id, columns, primaryKey: contents.key, version };
    throw new TableferryError("COLUMN_NOT_FOUND", `${label} is empty, so its columns are unknown`, {
      hint: "Export it again, or declare the columns with the option schema.",
    });
  }

  async contents(): Promise<Contents> {
    const { format, version } = this;
    if (format === "csv" || format === "parquet") return { columns: await this.#sharedColumns() };
    const contents =
      described.get(version) ??
      (format === "jsonl"
        ? { columns: await describeJsonLines(this.inputs()) }
        : await describeChangelog(this.inputs()));
    described.set(version, contents);
    if (described.size > MOST_DESCRIBED) described.delete(described.keys().next().value as string);
    return structuredClone(contents);
  }

  /** Reads the rows of these files. A changelog gives none, since its table starts empty. */
  async *read(files: readonly StoredFile[], schema: BatchSchema): AsyncGenerator<RowBatch> {
    for (const input of this.inputs(undefined, files)) {
      if (this.format === "csv") yield* readCsv(input, schema);
      else if (this.format === "jsonl") yield* readJsonLines(input, schema);
      else if (this.format === "parquet") yield* readUnchanged(input.file, schema);
    }
  }

  /** Exact for Parquet. Otherwise estimated from the lines at the start of the largest file. */
  async estimateRows(): Promise<number> {
    const { format, files } = this;
    const total = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);
    if (isChangelogFormat(format) || files.length === 0) return 0;
    if (format === "parquet") {
      let rows = 0;
      for (const { path } of files) rows += total((await (await parquet()).describeParquet(path)).rowGroups);
      return rows;
    }
    const headers =
      format === "csv" && (this.found.manifest?.header ?? this.options.header) !== false ? files.length : 0;
    for await (const chunk of chunksOf(
      files.reduce((a, b) => (b.size > a.size ? b : a)),
      this.connection.signal,
    )) {
      const lines = chunk.toString("latin1").match(/[^\r\n\0][^\r\n]*/g)?.length ?? 0;
      return Math.max(
        0,
        Math.round((lines * Math.max(chunk.length, total(files.map(({ size }) => size)))) / chunk.length) - headers,
      );
    }
    return 0;
  }

  /** The files' columns, in the order of the first. Throws unless every file has the same. */
  async #sharedColumns(): Promise<Column[]> {
    let first: Column[] | undefined;
    for (const input of this.inputs()) {
      const columns: Column[] =
        this.format === "parquet"
          ? (await (await parquet()).describeParquet(input.file.path)).columns
          : (await detectLayout(input)).names.map((name) => ({
              name,
              type: { kind: "text" },
              nativeType: "text",
              nullable: true,
              untyped: true,
            }));
      const own = new Map(columns.map((column) => [column.name, column]));
      const earlier = new Map((first ?? columns).map(({ name, type }) => [name, JSON.stringify(type)]));
      const odd = [...own.keys(), ...earlier.keys()].find(
        (name) => earlier.get(name) !== JSON.stringify(own.get(name)?.type),
      );
      if (odd !== undefined) {
        const what = `${this.files[0]?.label} and ${input.file.label} aren't alike: they differ in the column ${odd}`;
        throw new TableferryError("SCHEMA_MISMATCH", what, {
          hint: "A folder's files are one table. Name one file, or give each table a folder of its own inside this one.",
        });
      }
      first = (first ?? columns).map((column) => ({
        ...column,
        nullable: column.nullable || own.get(column.name)?.nullable === true,
      }));
    }
    return first ?? [];
  }
}

/**
 * Reads a Parquet file, and fails if it changes meanwhile. That error replaces any other, since the change caused it.
 */
async function* readUnchanged(file: StoredFile, schema: BatchSchema): AsyncGenerator<RowBatch> {
  expectUnchanged(file);
  try {
    for await (const batch of (await parquet()).readParquet(file.path, schema)) {
      expectUnchanged(file);
      yield batch;
    }
  } finally {
    expectUnchanged(file);
  }
}
