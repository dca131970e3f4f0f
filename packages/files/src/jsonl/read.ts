import { JsonCells, JsonColumns, JsonObject } from "@tableferry/changelog/internal";
import { BatchBuilder, type BatchSchema, type Column, type RowBatch } from "@tableferry/sdk";
import type { InputFile } from "../source/input-file.js";
import { linesOf } from "./read-lines.js";

/** Finds the columns by reading every line of every file, since any line may add a key. */
export async function describeJsonLines(inputs: readonly InputFile[]): Promise<Column[]> {
  const found = new JsonColumns();
  for (const input of inputs) {
    const object = new JsonObject(input.file);
    for await (const lines of linesOf(input)) for (const line of lines) found.note(object.scan(line));
  }
  return found.columns;
}

/** The rows of a file of JSON Lines. A key that a line lacks is NULL. */
export async function* readJsonLines(input: InputFile, schema: BatchSchema): AsyncGenerator<RowBatch> {
  const builder = new BatchBuilder(schema);
  const object = new JsonObject(input.file);
  const cells = new JsonCells(object, schema.columns, input);
  for await (const lines of linesOf(input)) {
    for (const line of lines) {
      object.scan(line);
      for (let column = 0; column < schema.columns.length; column++) cells.add(column, builder);
      builder.endRow();
      if (builder.full) yield builder.take();
    }
  }
  if (builder.rowCount > 0) yield builder.finish();
}
