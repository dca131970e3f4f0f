import { TableferryError } from "../errors/error.js";
import { spellOption } from "../errors/spell-option.js";
import { BATCH_BYTES, BATCH_CELLS, borrowMemory, hasSpareMemory, lendIfHuge } from "./batch-memory.js";
import { type BatchSchema, NULL_CELL, put, RowBatch, withRoom } from "./row-batch.js";

const MAX_ROW_BYTES = 256 << 20;

/**
 * Fills batches. Either `add` each cell, or for speed `reserve` room, write into `data` from `length`,
 * and `mark` where each cell lies. Call `endRow` after each row, and `take` the batch when it is `full`.
 */
export class BatchBuilder {
  // Both start small, because most tables are.
  data: Buffer = Buffer.allocUnsafe(1 << 14);
  length = 0;
  rowCount = 0;
  #cells: Int32Array = new Int32Array(1 << 11);
  #marks = 0;
  #rowStart = 0;

  constructor(readonly schema: BatchSchema) {}

  /** For reading a split. It starts in memory that earlier batches have left, and so makes no garbage by growing. */
  static reusing(schema: BatchSchema): BatchBuilder {
    const builder = new BatchBuilder(schema);
    if (hasSpareMemory()) ({ data: builder.data, cells: builder.#cells } = borrowMemory());
    return builder;
  }

  get full(): boolean {
    // The margin leaves room for one more socket read, so that the buffer needn't grow.
    return this.length >= BATCH_BYTES - (1 << 17) || this.#marks >= 2 * (BATCH_CELLS - this.schema.columns.length);
  }

  /** Makes room for `bytes` more. This may move `data`. */
  reserve(bytes: number): void {
    if (this.length + bytes <= this.data.length) return;
    if (this.length - this.#rowStart + bytes > MAX_ROW_BYTES + BATCH_BYTES) {
      throw new TableferryError("LIMIT_EXCEEDED", "a row is larger than the limit of 256 MiB", {
        hint: `Leave out the row with ${spellOption("where")}, or its largest column with ${spellOption("excludeColumns")}.`,
      });
    }
    // With some to spare, the rows and cells that come after a huge value don't move it.
    this.data = withRoom(this.data, this.length, bytes + Math.min(bytes >> 3, BATCH_BYTES));
    lendIfHuge(this.data);
  }

  /** Records the next cell as `data[start..end]`, or as NULL when `start` is `NULL_CELL`. */
  mark(start: number, end: number): void {
    if (this.#marks === this.#cells.length) this.#doubleCells();
    this.#cells[this.#marks++] = start;
    this.#cells[this.#marks++] = end;
  }

  /** Records and ends many rows at once. `cells` has each cell's start and end, as `mark` takes them. */
  markRows(cells: Int32Array, rows: number): void {
    while (this.#marks + cells.length > this.#cells.length) this.#doubleCells();
    this.#cells.set(cells, this.#marks);
    this.#marks += cells.length;
    this.#endRows(rows);
  }

  #doubleCells(): void {
    const larger = new Int32Array(this.#cells.length * 2);
    larger.set(this.#cells);
    this.#cells = larger;
  }

  add(value: string | Uint8Array | null): void {
    if (value === null) {
      this.mark(NULL_CELL, 0);
      return;
    }
    this.reserve(typeof value === "string" && value.length < 1024 ? value.length * 3 : Buffer.byteLength(value));
    const start = this.length;
    this.length += put(this.data, start, value);
    this.mark(start, this.length);
  }

  endRow(): void {
    this.#endRows(1);
  }

  #endRows(count: number): void {
    this.endUnmarkedRows(count);
    if (this.#marks !== 2 * this.rowCount * this.schema.columns.length) {
      throw new TableferryError("INTERNAL", `a row doesn't have the ${this.schema.columns.length} cells of its schema`);
    }
  }

  /** Discards all but the first `count` rows, and any that isn't ended. */
  keepRows(count: number): void {
    this.rowCount = count;
    this.#marks = 2 * count * this.schema.columns.length;
    this.#rowStart = this.length;
  }

  /** Counts rows that were written without marking cells, for a batch with an `encoding`. */
  endUnmarkedRows(count: number): void {
    this.rowCount += count;
    this.#rowStart = this.length;
  }

  /** Returns the rows as a batch. The builder must not be used afterwards. */
  finish(): RowBatch {
    return new RowBatch(this.schema, this.data, this.#cells, this.rowCount, this.length);
  }

  /** Returns the rows so far as a batch, and starts a new one. */
  take(): RowBatch {
    const batch = this.finish();
    const memory = this.full ? borrowMemory() : { data: Buffer.alloc(0), cells: new Int32Array(2) };
    this.data = memory.data;
    this.#cells = memory.cells;
    this.length = 0;
    this.rowCount = 0;
    this.#marks = 0;
    this.#rowStart = 0;
    return batch;
  }
}
