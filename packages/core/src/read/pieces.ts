import type { Position, RowBatch } from "@tableferry/sdk";

/** A unit of a read's output, before it becomes objects or JSON lines. */
export type Piece = Records | { watermark: string };

/** Rows of one table, or a single record saying that it was truncated or dropped. */
export interface Records {
  table: string;
  content: RowBatch | "TRUNCATE" | "DROP";
  /** With event time, one for each record. */
  stamps?: Stamp[];
  /** Set when the last record ends a transaction or the first copy. */
  position?: Position;
}

export interface Stamp {
  eventTime: string;
  late: boolean;
  /** The new watermark, if this record moved it. */
  watermark?: string;
}

/** Holds back the latest records until it is known whether they end a transaction, and so must carry its position. */
export class Outbox {
  readonly #pieces: Piece[] = [];
  #heldBack: Records | undefined;

  add(piece: Piece | undefined): void {
    if (!piece) return;
    this.#pieces.push(piece);
    if ("table" in piece) this.#heldBack = piece;
  }

  /** Sets the position on the last records. Returns false if there were none since the last commit. */
  commit(position: Position): boolean {
    const last = this.#heldBack;
    this.#heldBack = undefined;
    if (last) last.position = position;
    return last !== undefined;
  }

  take(): Piece[] {
    return this.#pieces.splice(0, this.#heldBack ? this.#pieces.lastIndexOf(this.#heldBack) : Infinity);
  }
}
