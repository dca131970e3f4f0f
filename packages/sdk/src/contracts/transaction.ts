import type { BatchSchema, RowBatch } from "../batch/row-batch.js";
import type { TableId } from "../schema.js";
import type { TriggersOff } from "./definitions.js";
import type { Fence, LedgerChanges } from "./ledger.js";

/** How a sink's transaction is to behave. */
export interface TransactionOptions {
  /** False when foreign keys are validated afterwards, so that rows may come in any order. */
  checkReferences: boolean;
  /** For changes, with `checkReferences` off: bypass the target's own rules, as its `ReplicaSupport` says. */
  asReplica?: boolean;
  /** What the sink's `definitions` gave, for a transaction that must not fire triggers. */
  triggersOff?: TriggersOff;
  /** For changes: to be called when some match no row. Deletes by key aren't counted, since they may be repeats. */
  onUnmatched?(table: TableId): void;
  /** Given only to a sink that has a ledger. */
  fence?: Fence;
  /** In a copy: the split's index within its source table, from 0. */
  split?: number;
  /** In a copy: the table of the rows, even if there are none. Unset if a sink with a ledger gets several tables. */
  schema?: BatchSchema;
  /** In a copy: aborted when the job is. The job waits for a call in progress, so pass this to whatever is slow. */
  signal?: AbortSignal;
  /** In a copy: whether the job will call the sink's `close`. It does for a dialect's sink, and not for a sink object. */
  willClose?: boolean;
}

/** Rows that commit together or not at all. A copy uses one transaction for each split. */
export interface SinkTransaction {
  /** Takes batches of any table. A failure may surface in a later call, at the latest in `commit`. */
  write(batch: RowBatch): Promise<void>;
  /**
   * An `encoding` in which `write` also takes this table's batches. In `csv`, values are in canonical form with commas
   * between them, each row ends in LF, and NULL is an empty field. A value is quoted if it is empty or has a comma, a
   * quote, CR or LF. Of the others, only `\.` may be.
   */
  accepts?(schema: BatchSchema): Promise<"csv" | undefined>;
  /** `changes` are written to the ledger entries of the fence's job, and commit with the rows. */
  commit(changes?: LedgerChanges): Promise<void>;
  /** Discards what was written. Afterwards a dialect's sink can only be closed. */
  abort(): Promise<void>;
}
