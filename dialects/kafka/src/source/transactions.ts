import { ChangeBuffer, type Offsets, type Position } from "@tableferry/sdk";

/** A position only counts transactions, since offsets have no single order. */
export const positionOf = (count: number): Position => String(count).padStart(16, "0");

/** A stream's events, in transactions that are numbered on from a position. */
export class Transactions {
  readonly buffer = new ChangeBuffer();
  /** The time of the open transaction, if there is one. */
  openTime: number | undefined;
  #count: number;

  constructor(after: Position) {
    this.#count = Number(after);
  }

  /** Begins a transaction, unless one is open. */
  begin(time: number, partition?: number): void {
    if (this.openTime !== undefined) return;
    this.openTime = time;
    this.buffer.add({ type: "begin", position: positionOf(this.#count), time, partition: partition?.toString() });
  }

  /** Without an open transaction, it makes one that only moves the offsets. */
  commit(offsets: Offsets): void {
    this.begin(Date.now());
    this.openTime = undefined;
    this.buffer.add({ type: "commit", position: positionOf(++this.#count), offsets });
  }

  /** Only for a stream that has caught up. */
  settle(): void {
    this.buffer.add({ type: "settled", position: positionOf(this.#count), time: Date.now(), caughtUp: true });
  }
}
