// How each format is described and read.

import { isChangelogFormat } from "@tableferry/changelog/internal";
import { type BatchSchema, type Column, type RowBatch, TableferryError } from "@tableferry/sdk";
import { describeChangelog } from "../changelog/describe.js";
import { inferColumns } from "../csv/infer-columns.js";
import { readCsv } from "../csv/read.js";
import { detectLayout } from "../csv/read-layout.js";
import { describeJsonLines, readJsonLines } from "../jsonl/read.js";
import type { FileOptions, Format } from "../options.js";
import { type InputFile, textColumn } from "./input-file.js";
import { chunksOf } from "./unpack.js";

export interface Contents {
  columns: Column[];
  /** The number of lines, for a changelog. */
  lines?: number;
  /** The number of rows, if they were counted on the way. */
  rows?: number;
  /** The key that a changelog names. */
  key?: string[];
}

interface FormatReader {
  /** Whether `describe` reads every row. */
  scans(options: FileOptions): boolean;
  describe(inputs: InputFile[]): Promise<Contents>;
  read(input: InputFile, schema: BatchSchema): AsyncIterable<RowBatch>;
  /** For a format whose `describe` doesn't count them. */
  estimateRows?(inputs: InputFile[]): Promise<number>;
}

const parquet = () => import("../parquet/read.js");
const xlsx = () => import("../xlsx/read.js");
const total = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);

const DELIMITED: FormatReader = {
  scans: ({ inferTypes }) => inferTypes === true,
  async describe(inputs) {
    const columns = await sharedColumns(inputs, async (input) => (await detectLayout(input)).names.map(textColumn));
    return { columns: inputs[0]?.options.inferTypes ? await inferColumns(inputs, columns) : columns };
  },
  read: readCsv,
  async estimateRows(inputs) {
    const { manifest, options } = inputs[0] as InputFile;
    const hasHeader = manifest?.header ?? options.header ?? options.format !== "text";
    return Math.max(0, (await estimateLines(inputs)) - (hasHeader ? inputs.length : 0));
  },
};

const JSON_OBJECTS: FormatReader = {
  scans: () => true,
  describe: async (inputs) => ({ columns: await describeJsonLines(inputs) }),
  read: readJsonLines,
  estimateRows: estimateLines,
};

const PARQUET: FormatReader = {
  scans: () => false,
  async describe(inputs) {
    const { describeParquet } = await parquet();
    return { columns: await sharedColumns(inputs, async ({ file }) => (await describeParquet(file)).columns) };
  },
  async *read({ file }, schema) {
    yield* (await parquet()).readParquet(file, schema);
  },
  async estimateRows(inputs) {
    let rows = 0;
    for (const { file } of inputs) rows += total((await (await parquet()).describeParquet(file)).rowGroups);
    return rows;
  },
};

const SHEETS: FormatReader = {
  scans: () => true,
  async describe(inputs) {
    const { sheetColumns, typeColumns } = await xlsx();
    return typeColumns(inputs, await sharedColumns(inputs, sheetColumns));
  },
  async *read(input, schema) {
    yield* (await xlsx()).readSheet(input, schema);
  },
};

/** A changelog gives no rows, since its table starts empty. */
const CHANGELOG: FormatReader = {
  scans: () => true,
  describe: describeChangelog,
  async *read() {},
};

export function readerOf(format: Format): FormatReader {
  if (isChangelogFormat(format)) return CHANGELOG;
  if (format === "parquet") return PARQUET;
  if (format === "xlsx") return SHEETS;
  return format === "csv" || format === "text" ? DELIMITED : JSON_OBJECTS;
}

/** From the lines at the start of the largest file. */
async function estimateLines(inputs: InputFile[]): Promise<number> {
  const { file, options, signal } = inputs.reduce((one, other) => (other.file.size > one.file.size ? other : one));
  for await (const chunk of chunksOf(file, options, signal)) {
    const lines = chunk.toString("latin1").match(/[^\r\n\0][^\r\n]*/g)?.length ?? 0;
    return Math.round((lines * Math.max(chunk.length, total(inputs.map((input) => input.file.size)))) / chunk.length);
  }
  return 0;
}

/** The files' columns, in the order of the first. Throws unless every file has the same. */
async function sharedColumns(inputs: InputFile[], columnsOf: (input: InputFile) => Promise<Column[]>) {
  let first: Column[] | undefined;
  for (const input of inputs) {
    const columns = await columnsOf(input);
    const own = new Map(columns.map((column) => [column.name, column]));
    const earlier = new Map((first ?? columns).map(({ name, type }) => [name, JSON.stringify(type)]));
    const odd = [...own.keys(), ...earlier.keys()].find(
      (name) => earlier.get(name) !== JSON.stringify(own.get(name)?.type),
    );
    if (odd !== undefined) {
      const what = `${inputs[0]?.file.label} and ${input.file.label} aren't alike: they differ in the column ${odd}`;
      throw new TableferryError("SCHEMA_MISMATCH", what, {
        hint: "They would be one table. Name one file, pick some with ?name_pattern=, or give each table a folder of its own. With ?partitions=false, a folder such as kind=a is a table too.",
      });
    }
    first = (first ?? columns).map((column) => ({
      ...column,
      nullable: column.nullable || own.get(column.name)?.nullable === true,
    }));
  }
  return first ?? [];
}
