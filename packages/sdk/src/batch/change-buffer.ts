import type { ChangeEvent } from "../contracts/changes.js";
import { BatchBuilder } from "./batch-builder.js";
import { freeBatch } from "./free-memory.js";
import { type BatchSchema, type Operation, RowBatch } from "./row-batch.js";

type Rows = Extract<ChangeEvent, { type: "rows" }>;

const MOST_EVENTS = 20_000;
const MOST_BYTES = 1 << 20;
/** A builder that has grown past this holds a huge row, which isn't copied. */
const MOST_REUSED_BYTES = 4 * MOST_BYTES;

/** The batches that are known to share their memory with no other. */
const buffered = new WeakSet<RowBatch>();

/** Frees a batch's memory at once, if it came from a `ChangeBuffer`. Nobody may use it or a slice of it afterwards. */
export function freeChanges(batch: RowBatch): void {
  if (buffered.delete(batch)) freeBatch(batch);
}

/** Collects a log's change events. The rows of one table share a batch, even across transactions. */
export class ChangeBuffer {
  #events: ChangeEvent[] = [];
  #tables = new Map<BatchSchema, { builder: BatchBuilder; operations: Operation[]; events: Rows[] }>();
  #last: { schema: BatchSchema; event: Rows } | undefined;
  /** The builder of the table that had the most bytes last time. A new one would grow step by step, leaving garbage. */
  #spare: BatchBuilder | undefined;

  get empty(): boolean {
    return this.#events.length === 0;
  }

  get full(): boolean {
    let bytes = 0;
    for (const { builder } of this.#tables.values()) bytes += builder.full ? MOST_BYTES : builder.length + 4096;
    return bytes >= MOST_BYTES || this.#events.length >= MOST_EVENTS;
  }

  add(event: Exclude<ChangeEvent, Rows>): void {
    this.#events.push(event);
    this.#last = undefined;
  }

  /**
   * Starts a row, and returns the builder on which to add its cells and call `endRow`. Don't call `take` between the
   * two rows of an update.
   */
  row(schema: BatchSchema, operation: Operation): BatchBuilder {
    let table = this.#tables.get(schema);
    if (!table) {
      const builder = this.#spare?.schema === schema ? this.#spare : new BatchBuilder(schema);
      table = { builder, operations: [], events: [] };
      this.#tables.set(schema, table);
    }
    if (this.#last?.schema === schema) this.#last.event.count++;
    else {
      const event = { type: "rows", batch: undefined, first: table.operations.length, count: 1 } as unknown as Rows;
      this.#events.push(event);
      table.events.push(event);
      this.#last = { schema, event };
    }
    table.operations.push(operation);
    return table.builder;
  }

  /** Discards the last `count` rows that were started, all of one table and since the last `add`. */
  discardRows(count: number): void {
    const table = this.#last && this.#tables.get(this.#last.schema);
    if (!table || !this.#last || count === 0) return;
    table.operations.length -= count;
    table.builder.keepRows(table.operations.length);
    this.#last.event.count -= count;
    if (this.#last.event.count > 0) return;
    this.#events.pop();
    this.#last = undefined;
  }

  /** Returns the events so far, and empties the buffer. A batch that a stream yields may be freed once it is written. */
  take(): ChangeEvent[] {
    let largest: BatchBuilder | undefined;
    for (const { builder } of this.#tables.values()) if (builder.length >= (largest?.length ?? 0)) largest = builder;
    this.#spare = largest && largest.data.length <= MOST_REUSED_BYTES ? largest : undefined;
    for (const { builder, operations, events } of this.#tables.values()) {
      const batch = builder === this.#spare ? moveRowsOut(builder) : builder.finish();
      batch.operations = new Uint8Array(operations);
      buffered.add(batch);
      for (const event of events) event.batch = batch;
    }
    const events = this.#events;
    this.#events = [];
    this.#tables = new Map();
    this.#last = undefined;
    return events;
  }
}

/** Copies the rows to a batch of just their size, and empties the builder. */
function moveRowsOut(builder: BatchBuilder): RowBatch {
  const { schema, data, cells, rowCount, byteLength } = builder.finish();
  const copy = Buffer.allocUnsafeSlow(byteLength);
  data.copy(copy, 0, 0, byteLength);
  builder.length = 0;
  builder.keepRows(0);
  return new RowBatch(schema, copy, cells.slice(0, 2 * rowCount * schema.columns.length), rowCount, byteLength);
}
