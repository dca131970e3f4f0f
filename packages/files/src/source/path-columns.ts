// Columns whose values come from the names of partition folders.

import { CellReader } from "@tableferry/changelog/internal";
import { type BatchSchema, type Column, NULL_CELL, RowBatch } from "@tableferry/sdk";
import { ColumnProfile, textKinds } from "./infer-types.js";
import { type InputFile, textColumn } from "./input-file.js";

/** The columns that the files' paths give, and the files themselves don't have. */
export function pathColumns(inputs: readonly InputFile[], inFiles: readonly Column[]): Column[] {
  const taken = new Set(inFiles.map(({ name }) => name.toLowerCase()));
  const names = new Set(inputs.flatMap(({ file }) => [...(file.partitions?.keys() ?? [])]));
  const isHidden = (name: string) => taken.has(name.toLowerCase());
  for (const name of [...names].filter(isHidden)) {
    inputs[0]?.warn(
      `The files in folders named ${name}=... have a column of that name, so the folders' values aren't read. A row without a value of its own has NULL.`,
    );
  }
  return [...names].filter((name) => !isHidden(name)).map((name) => describe(name, inputs));
}

function describe(name: string, inputs: readonly InputFile[]): Column {
  const lacking = inputs.find(({ file }) => !file.partitions?.has(name));
  lacking?.warn(`${lacking.file.label} is in no folder named ${name}=..., so its rows have NULL in ${name}.`);
  const unsure = inputs.find(({ file, options }) => !options.nulls && /^null$/i.test(file.partitions?.get(name) ?? ""));
  const word = unsure?.file.partitions?.get(name);
  unsure?.warn(`The folder ${name}=${word} gives the text ${word}. If it means NULL, add ?null=["${word}",""].`);
  if (!inputs[0]?.options.inferTypes) return textColumn(name);
  const profile = new ColumnProfile();
  for (const input of inputs) {
    const value = valueInPath(name, input);
    if (value !== null) profile.note(textKinds(input, name, false)(value), value);
  }
  return profile.column(name);
}

function valueInPath(name: string, { file, options, manifest }: InputFile): string | null {
  const value = file.partitions?.get(name) ?? null;
  return value !== null && !manifest && options.nulls?.includes(value) ? null : value;
}

/** Reads a file's rows with `read`, and adds the columns named in `fromPath`. */
export async function* withPathColumns(
  input: InputFile,
  schema: BatchSchema,
  fromPath: readonly string[],
  read: (schema: BatchSchema) => AsyncIterable<RowBatch>,
): AsyncGenerator<RowBatch> {
  const inFile = schema.columns.filter(({ name }) => !fromPath.includes(name));
  if (inFile.length === schema.columns.length) return yield* read(schema);
  const places = schema.columns.map((column) => inFile.indexOf(column));
  const values = schema.columns.map((column) => (fromPath.includes(column.name) ? cellOf(column, input) : null));
  for await (const narrow of read({ ...schema, columns: inFile })) {
    const { rowCount } = narrow;
    const width = places.length;
    const cells = new Int32Array(2 * width * rowCount).fill(NULL_CELL);
    const wide = new RowBatch(schema, narrow.data, cells, rowCount, narrow.byteLength);
    for (const [column, place] of places.entries()) {
      // A value from the path is stored once, and every row points to it.
      if (place < 0) wide.set(0, column, values[column] ?? null);
      const from = place < 0 ? cells : narrow.cells;
      const step = place < 0 ? 0 : 2 * inFile.length;
      for (let row = 0, at = 2 * (place < 0 ? column : place); row < rowCount; row++, at += step) {
        cells[2 * (row * width + column)] = from[at] as number;
        cells[2 * (row * width + column) + 1] = from[at + 1] as number;
      }
    }
    yield wide;
  }
}

function cellOf(column: Column, input: InputFile): string | Uint8Array | null {
  const value = valueInPath(column.name, input);
  const reader = CellReader.of(column, { ...input, file: { label: `the path of ${input.file.label}` } });
  return value === null || !reader ? value : reader.read(value, 1);
}
