import { isAscii } from "node:buffer";
import { type Column, isBinary, type RowBatch, TableferryError } from "@tableferry/sdk";
import { maskedSources, type Shape } from "../../job/shape/format.js";
import { charsetOf, textEnd } from "../fit/charset.js";

/** Formats a value for a message, truncated to 60 bytes. */
export function showValue(cell: Buffer | null, { type, verbatim, asStored }: Column): string {
  if (cell === null) return "NULL";
  const more = cell.length > 60 ? "..." : "";
  if (isBinary(type) && !(asStored && isAscii(cell))) return `0x${cell.toString("hex", 0, 60)}${more}`;
  const text = cell.toString("utf8", 0, Math.min(60, charsetOf(type) ? textEnd(cell) : 60)) + more;
  const bare = ["integer", "decimal", "float", "boolean"].includes(type.kind) || (verbatim && text.startsWith("'"));
  return bare ? text : JSON.stringify(text);
}

/** The start of a sentence that names a row by its key, or nothing if it has none. */
export function inTheRow(batch: RowBatch, row: number, columns: readonly Column[], key: readonly string[]): string {
  const parts = key.map((name) => {
    const at = columns.findIndex((column) => column.name === name);
    return `${name} = ${showValue(batch.cell(row, at), columns[at] as Column)}`;
  });
  return parts.length > 0 ? `in the row with ${parts.join(", ")}, ` : "";
}

/** A reader's error about a masked column may quote its value, so this gives one that doesn't. */
export function withoutOriginals(thrown: unknown, { shape }: { shape?: Shape }): TableferryError {
  const error = TableferryError.from(thrown);
  const { code, column = "", table } = error;
  if (code !== "BAD_VALUE" || table !== undefined || !maskedSources(shape).includes(column)) return error;
  const hint = "The column is masked, so the value isn't shown. A job without the mask says which it is.";
  return new TableferryError(code, `a value of ${column} can't be read`, { column, hint });
}
