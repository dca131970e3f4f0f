// What the dialect of FakeSource is given: plain data, from which every row follows.
import type { Operation, TableSchema } from "@tableferry/sdk";
import type { FieldType } from "../job-file/schema/field-type.js";

export const NUMBER_TYPES = ["tinyint", "smallint", "int", "bigint", "float", "double"] as const;
export type NumberType = (typeof NUMBER_TYPES)[number];
export type TimePart = "year" | "month" | "day" | "hour" | "minute" | "second";

/** How values are made up. All of them are in canonical form. */
export interface ValueSettings {
  stringLength: number;
  bytesLength: number;
  arraySize: number;
  mapSize: number;
  /** Both ends are included. */
  ranges: Record<NumberType, [min: string, max: string]>;
  templates: Partial<Record<NumberType | "string", string[]>>;
  timeParts: Record<TimePart, number[]>;
}

export interface FakeColumn {
  name: string;
  type: FieldType;
  nullable: boolean;
  /** Of a string or of bytes. */
  length?: number;
  /** The places to which a float is rounded. */
  scale?: number;
  /** The value of every row. Like a listed row's cells, it is canonical, with bytes in hexadecimal. */
  constant?: string;
  /** `constant` is the time at which the command started. */
  isNow?: boolean;
  comment?: string;
  /** For a column that keeps a key unique: it takes its next value after this many rows. */
  countsEvery?: number;
}

export interface ListedRow {
  operation: Operation;
  cells: (string | null)[];
}

export interface FakeTable extends Pick<TableSchema, "id" | "comment" | "primaryKey" | "primaryKeyName" | "indexes"> {
  columns: FakeColumn[];
  seed: number;
  rowCount: number;
  splitCount: number;
  /** Each split after the first `readers` waits this many milliseconds. */
  pause: number;
  readers: number;
  values: ValueSettings;
  /** In place of made-up rows. The list is repeated up to `rowCount`. */
  listed?: ListedRow[];
}
