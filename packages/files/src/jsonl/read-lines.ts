import { errorAt, type Line } from "@tableferry/changelog/internal";
import { type InputFile, MAX_ROW_BYTES, withLineNumber } from "../source/input-file.js";

const LF = 10;
const CR = 13;

/** Yields the non-blank lines in groups. LF, CR and CRLF all end a line. */
export async function* linesOf(input: InputFile): AsyncGenerator<Line[]> {
  let number = 1;
  let afterCr = false;
  let heldBytes = 0;
  const held: Buffer[] = [];
  const isBlank = (bytes: Buffer) => bytes.every((byte) => byte === 32 || byte === 9);
  try {
    for await (const chunk of input.text()) {
      if (chunk.length === 0) continue;
      const find = (byte: number, from: number) => (chunk.indexOf(byte, from) + 1 || chunk.length + 1) - 1;
      const lines: Line[] = [];
      let start = afterCr && chunk[0] === LF ? 1 : 0;
      for (let lf = -1, cr = -1; ; number++) {
        if (lf < start) lf = find(LF, start);
        if (cr < start) cr = find(CR, start);
        const end = Math.min(lf, cr);
        if (end === chunk.length) break;
        const own = chunk.subarray(start, end);
        const bytes = held.length > 0 ? Buffer.concat([...held.splice(0), own]) : own;
        if (!isBlank(bytes)) lines.push({ bytes, number });
        start = end + (end === cr && chunk[end + 1] === LF ? 2 : 1);
        heldBytes = 0;
      }
      afterCr = chunk.at(-1) === CR;
      if (start < chunk.length) held.push(chunk.subarray(start));
      heldBytes += chunk.length - start;
      yield lines;
      if (heldBytes > MAX_ROW_BYTES)
        throw errorAt(
          input.file,
          number,
          "the row is larger than the limit of 256 MiB",
          "Put one object on each line.",
          "LIMIT_EXCEEDED",
        );
    }
  } catch (error) {
    throw withLineNumber(error, input, number);
  }
  const bytes = Buffer.concat(held);
  if (!isBlank(bytes)) yield [{ bytes, number }];
}
