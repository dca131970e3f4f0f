import { NULL_CELL, type RowBatch } from "./row-batch.js";

const [TAB, NEWLINE, BACKSLASH] = [9, 10, 92];
const HEX = Buffer.from("0123456789abcdef");
/** For each byte, the letter that follows a backslash in its place, or 0. */
const ESCAPES = new Uint8Array(256);
for (const [byte, letter] of Object.entries({ "\t": "t", "\n": "n", "\r": "r", "\\": "\\" })) {
  ESCAPES[byte.charCodeAt(0)] = letter.charCodeAt(0);
}

/**
 * Encodes a batch as bulk loaders read text: tabs between cells, a line for each row, `\N` for NULL and
 * backslash escapes. Columns for which `hex` is true are written as `hexPrefix` and hexadecimal digits.
 */
export function encodeTabText(batch: RowBatch, hex: readonly boolean[], hexPrefix = ""): Buffer {
  const { data, cells, rowCount } = batch;
  const width = hex.length;
  const prefix = Buffer.from(hexPrefix);
  // Room for the worst case. The pages that stay untouched cost nothing.
  const out = Buffer.allocUnsafe(2 * batch.byteLength + rowCount * width * (3 + prefix.length));
  let length = 0;
  for (let row = 0, at = 0; row < rowCount; row++) {
    for (let column = 0; column < width; column++, at += 2) {
      const start = cells[at] as number;
      const end = cells[at + 1] as number;
      if (start === NULL_CELL) {
        out[length++] = BACKSLASH;
        out[length++] = 78;
      } else if (hex[column]) {
        for (let i = 0; i < prefix.length; i++) out[length++] = prefix[i] as number;
        for (let i = start; i < end; i++) {
          const byte = data[i] as number;
          out[length++] = HEX[byte >> 4] as number;
          out[length++] = HEX[byte & 15] as number;
        }
      } else {
        for (let i = start; i < end; i++) {
          const byte = data[i] as number;
          const letter = ESCAPES[byte] as number;
          if (letter === 0) {
            out[length++] = byte;
          } else {
            out[length++] = BACKSLASH;
            out[length++] = letter;
          }
        }
      }
      out[length++] = TAB;
    }
    out[length - 1] = NEWLINE;
  }
  return out.subarray(0, length);
}
