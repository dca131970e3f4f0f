import type { BatchSchema } from "../../batch/row-batch.js";
import type { Column, TableId } from "../../schema.js";

/** A temporary table with the schema's columns, which holds `rows` rows for the schema's table. */
export interface Stage {
  id: TableId;
  schema: BatchSchema;
  rows: number;
  /** `seal` has run on it, as it does for a copy's upsert. */
  sealed?: boolean;
}

/** The SQL fragments of a statement that joins the target `t` with stages. */
export interface StagedJoin {
  /** The target table, without its alias. */
  table: string;
  /** The stages, each with its alias. */
  sources: string[];
  where: string;
}

/**
 * Upserts and changes load a temporary table, and apply its rows with statements made of these parts. None may commit
 * the transaction.
 */
export interface Staging {
  /** The id of a temporary table with this name. */
  id(name: string, target: TableId): TableId;
  /** Creates the stage. With `unique`, this or `seal` must reject two rows with the same key. */
  create(stage: Stage, unique: boolean): string[];
  /** Runs once a `unique` stage is loaded. */
  seal?(stage: Stage): string[];
  empty(stage: TableId): string;
  drop(stage: TableId): string;
  /**
   * A stage that has held more rows than this in total is dropped and created again, since emptying leaves dead rows.
   */
  reusableRows: number;
  /** No stage may outlast its transaction, because the next may run in another session. */
  dropAtCommit?: boolean;
  /** Joins several statements into one query, if the client accepts that. */
  together?(statements: readonly string[]): string;

  /** The table expression for the target, such that a statement reaches only that table's own rows. */
  target(id: TableId): Promise<string>;
  /** The table expression for a stage's rows. */
  source(stage: Stage): string;
  /**
   * A condition that compares a key column in the target and in a stage. It must be exact, and able to use an index.
   */
  sameKey(target: string, staged: string, column: Column): string;
  /** If the database can't update this column, a hint on what the user can do about it. */
  refuseUpdate?(column: Column): string | undefined;
  /** Whether the database changes this column by itself in an `UPDATE` that doesn't set it. */
  updatesItself?(column: Column): boolean;
  /** A condition that holds if any of these values differ, so that a copy needn't write an unchanged row again. */
  differs?(target: readonly string[], staged: readonly string[], columns?: readonly Column[]): string;
  /** An `UPDATE` of the joined rows. `set` has quoted names and their values. The join may have no sources. */
  update(join: StagedJoin, set: readonly (readonly [name: string, value: string])[]): string;
  delete(join: StagedJoin, target: TableId): string | Promise<string>;
  /** An `INSERT` of the rows of `select`, including their identity columns. */
  insert(schema: BatchSchema, select: string): string;
  /** Combines an upsert's `UPDATE` and `INSERT` into the statements to run. */
  merge(update: string, insert: string): string[];
  /**
   * An upsert that looks each row up once. A joined row gets the values of `set` if `differs` is undefined or holds, and
   * any other staged row is inserted. If it returns undefined, `merge` is used.
   */
  upsert?(
    stage: Stage,
    join: StagedJoin,
    set: readonly (readonly [name: string, value: string])[],
    differs: string | undefined,
  ): Promise<string[] | undefined>;

  /** For a table with no key: expressions that are never NULL, and are all equal only for rows that are identical. */
  likeness(alias: string, columns: readonly Column[]): string[];
  /** The quoted columns or pseudo-columns that identify a row in a table with no key. */
  rowId(table: TableId): Promise<string[]>;
  /**
   * In place of `rowId`: the statements that delete one identical row for each staged row. It may run the first of them
   * itself.
   */
  deleteAlike?(stage: Stage): Promise<string[]>;
  /**
   * In place of `rowId`: the statements that set these columns to `to`'s values in one row that is identical to `from`.
   */
  moveAlike?(from: Stage, to: Stage, columns: readonly Column[]): string[];
}
