// The terms that the contracts for tables and for their definitions share.

import type { Column, ForeignKey, TableSchema } from "../schema.js";

/**
 * Something for the target to run. A `check` is a query that fails with `problem` if it returns a row. Where DDL
 * commits by itself, `done` is a query that returns a row once `sql` has run, so that a step can be repeated.
 * With `always`, `done` is asked in every run, and not only in one that repeats a step.
 * A sink that has no SQL gives its own plain data as `work`, and a `description` for a plan to show.
 */
export type Statement =
  | string
  | { check: string; problem: string }
  | { sql: string; done: string; always?: boolean }
  | { description: string; work: unknown };

/** The part of a column that its type decides. */
export type ColumnType = Pick<Column, "type" | "nativeType" | "collation" | "options">;

/** A table that already exists in a target, with the objects that depend on it. */
export interface ExistingTable extends TableSchema {
  /** The foreign keys that refer to it, including its own. */
  referencedBy: ForeignKey[];
  /** What would be lost or broken if another table took its place, such as "view active_users". */
  attachments: string[];
  /** The rights on it that this login lacks. */
  denied: ("insert" | "update" | "delete" | "alter")[];
  /** Why it can't be a target at all, such as "a view". */
  unusable?: string;
  /** Why it can only be replaced, not loaded, such as "a file of another format". Its columns may be unknown. */
  onlyReplaceable?: string;
  /** A rollback doesn't undo writes to it. */
  nonTransactional?: boolean;
  /** For a log: it had others' messages when the table was created, so a job mustn't empty it unasked. */
  isShared?: boolean;
}
