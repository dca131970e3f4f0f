import { decodeValue, type Row } from "../canonical/decode-value.js";
import type { Column, ForeignKey, TableId } from "../schema.js";

/** A batch's table, and its columns in order. */
export interface BatchSchema {
  table: TableId;
  columns: readonly Column[];
  /** The columns that identify a row. */
  key?: readonly string[];
  /** See `ReadRequest.opaque`. */
  opaque?: boolean;
  /** See `ReadRequest.accepted`. */
  accepted?: "csv";
  /**
   * In changes: the rows are values of this foreign key of the table, and come just before the parent row that has
   * them. `DELETE` and the two rows of an update say that the key's action ran. `INSERT` says that the parent row went
   * while checks were off, and left its children.
   */
  cascade?: ForeignKey;
}

/** In place of a cell's start offset: the value is NULL. */
export const NULL_CELL = -1;
/**
 * In place of a cell's start offset, in a change: the log doesn't carry the value, since it is unchanged or not needed.
 */
export const ABSENT_CELL = -2;

/**
 * The kinds of row in a batch of changes. An `UPDATE_AFTER` follows its `UPDATE_BEFORE` in the same event. It has none
 * if the row kept its key and the log has no old row.
 */
export const OPERATIONS = { INSERT: 0, UPDATE_BEFORE: 1, UPDATE_AFTER: 2, DELETE: 3 } as const;
/** One of `OPERATIONS`. */
export type Operation = (typeof OPERATIONS)[keyof typeof OPERATIONS];

/**
 * Rows as one byte buffer and a table of offsets. The cell of row `r` and column `c` runs from
 * `cells[i]` to `cells[i + 1]` in `data`, where `i = 2 * (r * columns + c)`. Its bytes are in the
 * canonical form of the column's logical type. Whoever is handed a batch owns it and may change it.
 */
export class RowBatch {
  /** For changes: each row's `Operation`. */
  operations?: Uint8Array;
  /**
   * The encoding that `data` is in: the dialect's own for an `opaque` read, or else the `accepted` one. There are then
   * no cells.
   */
  encoding?: string;
  /**
   * If set, this many bytes at the start of `data` are the rows as `TabTextEncoder` would write them. Changing a cell
   * clears it.
   */
  tabText?: number;

  constructor(
    public schema: BatchSchema,
    public data: Buffer,
    readonly cells: Int32Array,
    readonly rowCount: number,
    /** How much of `data` is in use. */
    public byteLength: number,
  ) {}

  /** A view of the cell's bytes. */
  cell(row: number, column: number): Buffer | null {
    const at = this.#index(row, column);
    const start = this.cells[at] as number;
    return start < 0 ? null : this.data.subarray(start, this.cells[at + 1]);
  }

  isAbsent(row: number, column: number): boolean {
    return this.cells[this.#index(row, column)] === ABSENT_CELL;
  }

  text(row: number, column: number): string | null {
    const at = this.#index(row, column);
    const start = this.cells[at] as number;
    return start < 0 ? null : this.data.toString("utf8", start, this.cells[at + 1]);
  }

  /** Replaces a cell. This may move `data`. */
  set(row: number, column: number, value: string | Uint8Array | null): void {
    const at = this.#index(row, column);
    this.tabText = undefined;
    if (value === null) {
      this.cells[at] = NULL_CELL;
      return;
    }
    const start = this.byteLength;
    if (typeof value === "string" && putShortAscii(this.data, start, value)) this.byteLength += value.length;
    else {
      this.data = withRoom(this.data, start, Buffer.byteLength(value));
      this.byteLength += put(this.data, start, value);
    }
    this.cells[at] = start;
    this.cells[at + 1] = this.byteLength;
  }

  /** Replaces each non-NULL value of a column with `convert` of its text. */
  mapText(column: number, convert: (text: string) => string | Uint8Array): void {
    for (let row = 0; row < this.rowCount; row++) {
      const text = this.text(row, column);
      if (text !== null) this.set(row, column, convert(text));
    }
  }

  /** The rows as objects. This is far slower than using the bytes. */
  *rows(): Generator<Row> {
    const { columns } = this.schema;
    for (let row = 0; row < this.rowCount; row++) {
      yield Object.fromEntries(columns.map(({ name, type }, at) => [name, decodeValue(this.cell(row, at), type)]));
    }
  }

  #index(row: number, column: number): number {
    return 2 * (row * this.schema.columns.length + column);
  }
}

/** Quicker than two calls into the runtime. False if the text is long, isn't ASCII or doesn't fit. */
function putShortAscii(buffer: Buffer, offset: number, text: string): boolean {
  if (text.length > 40 || offset + text.length > buffer.length) return false;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) return false;
    buffer[offset + at] = code;
  }
  return true;
}

/** Returns `buffer` if it has room for `more` bytes after the first `used`, or else a larger copy of those. */
export function withRoom(buffer: Buffer, used: number, more: number): Buffer {
  if (used + more <= buffer.length) return buffer;
  const larger = Buffer.allocUnsafe(Math.max(used + more, used * 2));
  buffer.copy(larger, 0, 0, used);
  return larger;
}

/** Writes `value` at `offset` and gives its length in bytes. */
export function put(buffer: Buffer, offset: number, value: string | Uint8Array): number {
  if (typeof value === "string") return buffer.write(value, offset);
  buffer.set(value, offset);
  return value.length;
}
