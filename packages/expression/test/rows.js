// Batches to evaluate expressions on.
import { BatchBuilder } from "@tableferry/sdk";
import { compileExpression, EvaluationFailure } from "../dist/internal.js";

export const column = (name, type, more) => ({ name, type, nativeType: type.kind, nullable: true, ...more });

/** `rows` are lists of cells in canonical form. */
export function batchOf(columns, rows) {
  const builder = new BatchBuilder({ table: { name: "t" }, columns });
  for (const row of rows) {
    for (const cell of row) builder.add(cell);
    builder.endRow();
  }
  return builder.finish();
}

/** Each row's value. A failure is its reason after "!", and bytes are in hexadecimal. */
export function valuesOf(sql, batch, options) {
  const evaluator = compileExpression(sql, { columns: batch.schema.columns, ...options });
  return Array.from({ length: batch.rowCount }, (_, row) => {
    try {
      const value = evaluator.value(batch, row);
      return value instanceof Uint8Array ? Buffer.from(value).toString("hex") : value;
    } catch (error) {
      if (error instanceof EvaluationFailure) return `!${error.reason}`;
      throw error;
    }
  });
}

export function refusalOf(work) {
  try {
    work();
  } catch ({ code, message, hint }) {
    return { code, message, hint };
  }
}
