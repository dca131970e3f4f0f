// Takes the rows of a COPY out of their messages, for `src/copy/join-rows.ts`.

const DATA: u8 = 100;
const HEADER_BYTES = 5;

/**
 * Copies rows to `out`, up to the first message that isn't a whole row of at least `leastBytes`. It reads and writes
 * up to 15 bytes too many. At `counts` it writes the number of rows. Returns the number of their bytes.
 */
export function joinRows(at: i32, end: i32, leastBytes: i32, out: i32, counts: i32): i32 {
  let length = 0;
  let rows = 0;
  while (at + HEADER_BYTES <= end && load<u8>(at) === DATA) {
    const start = at + HEADER_BYTES;
    const size = bswap(load<i32>(at + 1)) - 4;
    if (size < leastBytes || size > end - start) break;
    for (let done = 0; done < size; done += 16) v128.store(out + length + done, v128.load(start + done));
    at = start + size;
    length += size;
    rows++;
  }
  store<i32>(counts, rows);
  return length;
}
