import { JsonCells, JsonColumns, JsonObject, type Line } from "@tableferry/changelog/internal";
import { BatchBuilder, type BatchSchema, type Column, type RowBatch } from "@tableferry/sdk";
import { formatOfName } from "../file-names.js";
import { Undecodable } from "../source/decode-text.js";
import type { InputFile } from "../source/input-file.js";
import { documentsOf } from "./read-documents.js";
import { linesOf } from "./read-lines.js";

/** Finds the columns by reading every object of every file, since any may add a key. */
export async function describeJsonLines(inputs: readonly InputFile[]): Promise<Column[]> {
  const found = new JsonColumns();
  for (const input of inputs) {
    const object = new JsonObject(input.file, { takesNaN: true });
    let count = 0;
    for await (const lines of await objectsOf(input)) {
      for (const line of lines) found.note(object.scan(line));
      count += lines.length;
    }
    if (count === 1) warnOfWrapper(object, input);
  }
  return found.columns;
}

/** The rows of a file of JSON objects. A key that one lacks is NULL. */
export async function* readJsonLines(input: InputFile, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const builder = new BatchBuilder(schema);
  const object = new JsonObject(input.file, { takesNaN: true });
  const cells = new JsonCells(object, schema.columns, input);
  for await (const lines of await objectsOf(input)) {
    for (const line of lines) {
      object.scan(line);
      for (let column = 0; column < schema.columns.length; column++) cells.add(column, builder);
      builder.endRow();
      if (builder.full) yield builder.take();
    }
  }
  if (builder.rowCount > 0) yield builder.finish();
}

/** JSON Lines is cut at its line ends, which is faster, and tells which line is broken. */
async function objectsOf(input: InputFile): Promise<AsyncIterable<Line[]>> {
  if (input.manifest) return linesOf(input);
  const isJson = input.options.format === "json" || formatOfName(input.file.path) === "json";
  return isJson || (await startsWithArray(input)) ? documentsOf(input) : linesOf(input);
}

async function startsWithArray(input: InputFile): Promise<boolean> {
  try {
    for await (const chunk of input.text()) {
      const first = /\S/.exec(chunk.toString("latin1"));
      if (first) return first[0] === "[";
    }
  } catch (error) {
    // The read itself reports this, with its line.
    if (!(error instanceof Undecodable)) throw error;
  }
  return false;
}

function warnOfWrapper(object: JsonObject, { file, warn }: InputFile): void {
  const key = object.names.find((_, member) => /^\[\s*\{/.test(object.json(member)));
  if (key === undefined || formatOfName(file.path) !== "json") return;
  warn(
    `${file.label} is one object, and so one row. If the rows are in its key ${key}, take that array out first, as with jq.`,
  );
}
