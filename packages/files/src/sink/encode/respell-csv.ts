// Turns a source's own CSV into the very bytes that `CsvEncoder` writes, without finding every cell.

const NEWLINE = 10;
const RETURN = 13;
const QUOTE = 34;
const COMMA = 44;
const BACKSLASH = 92;

/** The most that `respellCsv` writes. The worst case is a row of one control character: two bytes become five. */
export const respelledRoom = (length: number): number => 3 * length + 4;

/**
 * Copies rows in the encoding `csv` to `out`, and gives their length. It ends each with CRLF, and quotes what only we
 * quote: a cell with a control character below 14, or of a backslash and one more byte.
 */
export function respellCsv(rows: Buffer, out: Buffer): number {
  const from = new DataView(rows.buffer, rows.byteOffset, rows.length);
  const to = new DataView(out.buffer, out.byteOffset, out.length);
  const lastWord = rows.length - 4;
  let at = 0;
  let length = 0;
  while (at < rows.length) {
    // Copies four bytes at a time, up to the first that is below 14, a quote or a backslash.
    while (at <= lastWord) {
      const word = from.getInt32(at, true);
      to.setInt32(length, word, true);
      const quotes = word ^ 0x22222222;
      const slashes = word ^ 0x5c5c5c5c;
      const special = ((word - 0x0e0e0e0e) | (quotes - 0x01010101) | (slashes - 0x01010101)) & ~word & 0x80808080;
      if (special !== 0) {
        const plain = (31 - Math.clz32(special & -special)) >> 3;
        at += plain;
        length += plain;
        break;
      }
      at += 4;
      length += 4;
    }
    const byte = rows[at] as number;
    if (byte === NEWLINE) {
      out[length++] = RETURN;
      out[length++] = NEWLINE;
      at++;
    } else if (byte === QUOTE) {
      // A doubled quote ends one quoted stretch and starts the next.
      out[length++] = rows[at++] as number;
      while (at < rows.length && rows[at] !== QUOTE) out[length++] = rows[at++] as number;
      out[length++] = rows[at++] as number;
    } else if (byte < RETURN || (byte === BACKSLASH && isPair(rows, at))) {
      for (; !isBoundary(rows[at - 1]); at--) length--;
      out[length++] = QUOTE;
      while (!isBoundary(rows[at])) out[length++] = rows[at++] as number;
      out[length++] = QUOTE;
    } else {
      out[length++] = byte;
      at++;
    }
  }
  return length;
}

const isBoundary = (byte: number | undefined) => byte === COMMA || byte === NEWLINE || byte === undefined;

/** Whether a cell of two bytes starts here. */
const isPair = (rows: Buffer, at: number) =>
  isBoundary(rows[at - 1]) && !isBoundary(rows[at + 1]) && isBoundary(rows[at + 2]);
