import type { BatchSchema, RowBatch } from "../../batch/row-batch.js";
import type { ChangeSink } from "../../contracts/change-sink.js";
import type {
  ColumnType,
  Ddl,
  DdlStatements,
  DraftColumn,
  ExistingTable,
  TableDraft,
  TargetLimits,
} from "../../contracts/ddl.js";
import type { TransactionOptions } from "../../contracts/transaction.js";
import type { Column, TableId, TableSchema } from "../../schema.js";
import type { TextRow } from "../connection/client.js";
import type { Evolution } from "../ddl/evolution.js";
import type { Staging } from "../staging/staging.js";

/** A database as a target, bound to one connection. Every part has a default. */
export interface SqlTarget extends Partial<Omit<FullTarget, "limits" | "statements" | "staging" | "evolution">> {
  limits?: Partial<TargetLimits>;
  statements?: Partial<DdlStatements>;
  staging?: Partial<Staging>;
  evolution?: Partial<Evolution>;
}

/** A target with its defaults filled in. */
export interface FullTarget extends Pick<Ddl, "takenNames" | "resolveType" | "maxWriters" | "definitions"> {
  limits: TargetLimits;
  /** How many transactions may write to the database at once. */
  maxDatabaseWriters?: number;
  /** The tables in any order, leaving out those that don't exist. */
  describeTables(ids: readonly TableId[]): Promise<ExistingTable[]>;
  /** The type of each column of a new table. */
  columnTypes(draft: TableDraft): ColumnType[];
  /** Why the column can't be an identity column, if it can't. */
  refuseIdentity?(column: DraftColumn, table: TableSchema): string | undefined;
  /** The database has nowhere to keep comments. */
  noComments?: boolean;
  prerequisites: Ddl["prerequisites"];
  statements: DdlStatements;
  /** DDL commits the open transaction, so a statement that can't be repeated must say when it is `done`. */
  ddlCommits?: boolean;
  /** Without locks, a second run of a job detects the first by its heartbeat. */
  locks?: NamedLocks;
  /**
   * A `SELECT` that keeps its rows from changing until the transaction ends. Not needed if only one writer runs at a
   * time.
   */
  selectShared?(columns: string, table: string, where: string): string;
  /** By default, these three send `BEGIN`, `COMMIT` and `ROLLBACK` through the client's `query`. */
  begin(options: TransactionOptions): Promise<void>;
  commit(): Promise<void>;
  rollback(): Promise<void>;
  /**
   * Runs a statement with a value for each of its placeholders: canonical text, or bytes. With it, loads, upserts and the
   * content of the ledger's entries are written one by one, with their values bound.
   */
  bind?(sql: string, values: readonly BoundValue[]): Promise<TextRow[]>;
  /** An `INSERT` takes only one row of values. */
  oneRowInserts?: boolean;
  /** A transaction can't create a temporary table and use it. Upserts then go row by row, and no changes are taken. */
  noTemporaryTables?: boolean;
  replicaSupport?: ChangeSink["replicaSupport"];
  writeRules?: ChangeSink["writeRules"];
  /** Starts loading rows into a table, inside the open transaction. */
  load(schema: BatchSchema): TableLoad;
  /** Starts running a user's statement for each row, inside the open transaction. The default writes literals. */
  loadByQuery(query: BoundQuery, schema: BatchSchema): TableLoad;
  staging: Staging;
  evolution: Evolution;
}

/** A value for a placeholder, with the column that it is for. */
export interface BoundValue {
  value: string | Buffer | null;
  column: Column;
}

/** A user's statement: the text around its parameters, and the batch's column for each of them. */
export interface BoundQuery {
  pieces: readonly string[];
  places: readonly number[];
}

/** Locks that belong to a connection, and end with it. */
export interface NamedLocks {
  /** Takes the lock, or resolves to false at once if another connection holds it. */
  take(name: string): Promise<boolean>;
  release(name: string): Promise<unknown>;
  /** Ends the connection that holds the lock, which has the same login as this one. */
  evict?(name: string): Promise<unknown>;
  /** Releases every lock, for a dialect whose locks don't end when the client closes. */
  releaseAll?(): void;
}

/** A load of one table's rows into an open transaction. */
export interface TableLoad {
  /** The batch's memory is reused once this resolves. */
  write(batch: RowBatch): Promise<void>;
  /** Resolves once the server has taken every row, and rejects if it changed or skipped any. */
  end(): Promise<void>;
}
