// Counts changes for the `committed` event: each once, and only when the target has it.

import { OPERATIONS } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import type { Committed } from "../../job/events.js";
import type { Checkpoint } from "../../ledger/checkpoint.js";
import { KEYS } from "../../ledger/format.js";
import type { History } from "../../ledger/history.js";
import { indexInBatch, type RowsItem } from "./table-replica.js";

/** The commits that were sent and got no answer, by source table, each with its checkpoint's count of change records. */
export type Unanswered = Map<string, { applied: number; counts: Committed }>;

/** The changes in one writer's open transaction. */
export class ChangeCounts {
  readonly #bySource = new Map<string, Committed>();

  constructor(
    private readonly unanswered: Unanswered,
    private readonly context: Context,
  ) {}

  /** `logged` is the rows as they were read, and `shaped` what the job's rules have made of them. */
  addRows(source: string, logged: RowsItem, shaped: RowsItem): void {
    const { operations, schema } = shaped.batch;
    // These stand for a cascade that the log left out, and aren't rows.
    if (schema.cascade) return;
    const counts = this.#countsOf(source);
    counts.bytes += (logged.count * logged.batch.byteLength) / logged.batch.rowCount;
    const first = indexInBatch(shaped);
    for (let row = first; row < first + shaped.count; row++) {
      const operation = operations?.[row];
      if (operation === OPERATIONS.INSERT) counts.inserts++;
      else if (operation === OPERATIONS.UPDATE_AFTER) counts.updates++;
      else if (operation === OPERATIONS.DELETE) counts.deletes++;
    }
  }

  addRejected(source: string, rejected: number): void {
    if (rejected > 0) this.#countsOf(source).rejected += rejected;
  }

  beforeCommit(checkpoints: readonly Checkpoint[]): void {
    for (const { source, applied } of checkpoints) {
      const counts = this.#bySource.get(source);
      if (counts) this.unanswered.set(source, { applied: applied.rows, counts });
    }
  }

  afterCommit(): void {
    for (const [source, counts] of this.#bySource) {
      this.unanswered.delete(source);
      report(source, counts, this.context);
    }
    this.#bySource.clear();
  }

  #countsOf(source: string): Committed {
    let counts = this.#bySource.get(source);
    if (!counts) {
      counts = { rows: 0, inserts: 0, updates: 0, deletes: 0, bytes: 0, rejected: 0 };
      this.#bySource.set(source, counts);
    }
    return counts;
  }
}

/** Reports the unanswered commits that the ledger shows to have happened. The changes of the others come again. */
export function reportLanded(unanswered: Unanswered, history: History, context: Context): void {
  for (const [source, { applied, counts }] of unanswered) {
    const stored = history.get<Checkpoint>(KEYS.checkpoint(source));
    if (stored?.applied.rows === applied) report(source, counts, context);
  }
  unanswered.clear();
}

function report(source: string, counts: Committed, context: Context): void {
  const { pipeline = 0 } = context;
  context.emit({ type: "committed", pipeline, source, ...counts, bytes: Math.round(counts.bytes) });
}
