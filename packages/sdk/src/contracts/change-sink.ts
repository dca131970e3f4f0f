import type { RowBatch } from "../batch/row-batch.js";
import type { Column, ForeignKey, TableId } from "../schema.js";
import type { ColumnChange, ExistingTable, Statement } from "./ddl.js";
import type { RelatedRows } from "./related-rows.js";
import type { SinkTransaction, TransactionOptions } from "./transaction.js";

/** The capability of a sink to apply a source's changes. */
export interface ChangeSink {
  /** True if altering or dropping a table commits the open transaction. Emptying a table never does. */
  readonly ddlCommits: boolean;
  /** It is a log itself. It gets every change through `append`, and not the net effect of many. */
  readonly isLog?: boolean;
  /** It is done with a batch once `flush` has resolved, so the batch may be freed. A wrapper that keeps any unsets it. */
  readonly releasesBatches?: boolean;
  begin(options: TransactionOptions): Promise<ChangeTransaction>;
  /** How this login can keep the target's own rules from acting on changes. Without it, they act. */
  replicaSupport?(): Promise<ReplicaSupport>;
  /** For a repair, if a table's description doesn't show all that acts on its writes. Undefined for a missing table. */
  writeRules?(ids: readonly TableId[]): Promise<(WriteRules | undefined)[]>;
}

/** What acts on the writes to one table. */
export interface WriteRules {
  /** The foreign keys from and to other tables that have some of its rows, such as its partitions. */
  foreignKeys: ForeignKey[];
  referencedBy: ForeignKey[];
  /** The triggers that fire in an ordinary transaction, and those that fire under `asReplica`. */
  triggers: string[];
  replicaTriggers: string[];
  /** Checks of the constraints that `asReplica` turns off, apart from foreign keys. */
  replicaChecks: Statement[];
}

/** What a transaction's `asReplica` option does on a target. */
export interface ReplicaSupport {
  /**
   * `bypass`: foreign keys neither check nor act. `suspend`: they do, until `Ddl.suspendForeignKeys` has run.
   * `check`: they stay in force and may refuse a change, but have no actions, so cascades are repeated for them.
   */
  foreignKeys: "bypass" | "suspend" | "check";
  /** Ordinary triggers don't fire. */
  bypassesTriggers?: boolean;
  /** The statement that would let this login bypass foreign keys. */
  grant?: string;
}

/**
 * Changes that commit together or not at all, in the order of the calls. `write` inserts. Consecutive calls of one
 * method with the same schema object may be applied as one, so a key never appears twice in them. No cell is
 * `ABSENT_CELL`. A row is identified by its schema's `key`. Without a key, it matches any one row that is exactly equal
 * in all the schema's columns, NULLs included.
 */
export interface ChangeTransaction extends SinkTransaction {
  /** Inserts the rows, or updates those whose key already exists. */
  upsert(batch: RowBatch): Promise<void>;
  /** Updates the batch's non-key columns in the rows whose key exists. */
  update(batch: RowBatch): Promise<void>;
  /** Deletes one matching row, if any, for each row of the batch. */
  delete(batch: RowBatch): Promise<void>;
  /** Gives the row that matches `from`, if any, the values of `to`, including its key. Each batch has one row. */
  move(from: RowBatch, to: RowBatch): Promise<void>;
  /** Resolves once the server has applied all earlier calls, and rejects if one of them failed. */
  flush(): Promise<void>;
  /**
   * Resolves to the altered table once this connection sees the change. A change that has already been made does
   * nothing and is no error, so an interrupted one can be repeated.
   */
  applySchemaChange(table: TableId, change: TargetChange): Promise<ExistingTable | undefined>;
  /** Needed if the sink `isLog`. */
  append?(change: RowChange): Promise<void>;
  /** Needed if the sink has `replicaSupport`. */
  readonly related?: RelatedRows;
}

/** One change to one row, for a sink that is a log. Each batch has one row, and lacks the columns that the source left out. */
export interface RowChange {
  kind: "insert" | "update" | "delete";
  /** An update has none if the row kept its key and the source's log has no old row. */
  before?: RowBatch;
  after?: RowBatch;
  /** When the source committed it, in epoch milliseconds. */
  time: number;
  /**
   * Set if a replay gives the table's changes in the same order. `number` then rises within a `series`, by two after an
   * update that has its old row, and a change that is given again has the same.
   */
  sequence?: { series: string; number: number };
}

/** One change to a target table. Existing rows get an added column's default. */
export type TargetChange =
  | ColumnChange
  /** Drops a column, with the indexes and foreign keys that include it. */
  | { kind: "drop"; name: string }
  /** Sets a column in all rows: to another column's values, or to a canonical value with bytes in hexadecimal. */
  | { kind: "fill"; column: Column; from: { column: string } | { value: string } }
  /** Deletes all rows. It works even if other tables have foreign keys to this one, as long as no row uses them. */
  | { kind: "empty" }
  /** Drops the table, with the foreign keys that refer to it. */
  | { kind: "drop-table" };
