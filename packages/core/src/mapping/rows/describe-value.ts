import { isAscii } from "node:buffer";
import { type Column, isBinary, type RowBatch } from "@tableferry/sdk";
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
