// Finds the cells in the rows of a text COPY, for `src/copy/find-cells.ts`.

const TAB: u8 = 9;
const NEWLINE: u8 = 10;
const BACKSLASH: u8 = 92;

/**
 * Reads the text from `text` to `end`, and up to 63 bytes past that. At `cells` it writes each cell's start and end,
 * with `shift` added. At `escaped` it writes the index of each cell that has a backslash. At `counts` it writes the
 * numbers of cells, of those with a backslash, and of rows.
 */
export function findCells(text: i32, end: i32, shift: i32, cells: i32, escaped: i32, counts: i32): void {
  let cellCount = 0;
  let escapedCount = 0;
  let rowCount = 0;
  let lastEscaped = -1;
  let start = text + shift;
  for (let block = text; block < end; block += 64) {
    // Each has a bit for each byte of the block.
    let tabs: u64 = 0;
    let newlines: u64 = 0;
    let backslashes: u64 = 0;
    for (let part = 0; part < 64; part += 16) {
      const bytes = v128.load(block + part);
      tabs |= (i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(TAB))) as u64) << part;
      newlines |= (i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(NEWLINE))) as u64) << part;
      backslashes |= (i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(BACKSLASH))) as u64) << part;
    }
    const inText = (-1 as u64) >> max(block + 64 - end, 0);
    const ends = (tabs | newlines) & inText;
    rowCount += popcnt(newlines & inText) as i32;
    for (let left = backslashes & inText; left !== 0; left &= left - 1) {
      const cell = cellCount + (popcnt(ends & (left ^ (left - 1))) as i32);
      if (cell === lastEscaped) continue;
      lastEscaped = cell;
      store<i32>(escaped + 4 * escapedCount++, cell);
    }
    for (let left = ends; left !== 0; left &= left - 1) {
      const cellEnd = block + shift + (ctz(left) as i32);
      store<i32>(cells + 8 * cellCount, start);
      store<i32>(cells + 8 * cellCount++, cellEnd, 4);
      start = cellEnd + 1;
    }
  }
  store<i32>(counts, cellCount);
  store<i32>(counts + 4, escapedCount);
  store<i32>(counts + 8, rowCount);
}
