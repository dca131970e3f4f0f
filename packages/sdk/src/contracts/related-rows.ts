import type { RowBatch } from "../batch/row-batch.js";
import type { Column, TableSchema } from "../schema.js";

/**
 * Finds a target's rows by the values of a foreign key, so that a job can repeat the cascades that its source doesn't
 * log. The calls are part of a `ChangeTransaction`.
 */
export interface RelatedRows {
  /** Keeps the batch's values in the target until the transaction's next `flush`. */
  hold(batch: RowBatch): Promise<HeldRows>;
  /** Like `hold`, for these columns of the matching rows. It skips a row that has exactly the values of `except`. */
  holdMatching(match: RowMatch, columns: readonly Column[], except?: NewValues): Promise<HeldRows>;
  delete(match: RowMatch): Promise<void>;
  /** Sets each column of the matching rows: to the column `from` of the one row in `values`, or else to NULL. */
  update(match: RowMatch, set: readonly { column: Column; from?: string }[], values?: HeldRows): Promise<void>;
  /** Up to `most` values of the child's columns that no parent row has. With `among`, it looks only at those rows. */
  orphans(reference: Reference, most: number, among?: HeldRows): Promise<string[][]>;
}

/** Rows that the target keeps aside. Only the `RelatedRows` that gave them can use them. */
export interface HeldRows {
  readonly rows: number;
}

/** The rows of `table` whose `columns` equal the `heldColumns` of any held row. */
export interface RowMatch {
  table: TableSchema;
  columns: readonly Column[];
  held: HeldRows;
  heldColumns: readonly string[];
  /** Compare text by the column's collation, and not by its bytes. */
  collated: boolean;
}

/** A reference between two of the target's tables, whether the target has a foreign key for it or not. */
export interface Reference extends Pick<RowMatch, "table" | "columns" | "collated"> {
  parent: TableSchema;
  parentColumns: readonly string[];
}

/** A value for each column: that of the column `from`, in the one row of `values`. */
export interface NewValues {
  set: readonly { column: Column; from: string }[];
  values: HeldRows;
}
