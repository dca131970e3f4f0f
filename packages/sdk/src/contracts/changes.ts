import type { RowBatch } from "../batch/row-batch.js";
import type { TableferryError } from "../errors/error.js";
import type { Column, ForeignKey, TableId } from "../schema.js";

/**
 * A place in a source's log, between two transactions. Positions are ASCII, and sort in log order as plain strings.
 * Users store them.
 */
export type Position = string;

/**
 * How far a table has been read, in a log whose partitions have no order among them, such as a topic. In such a log a
 * `Position` only counts a stream's transactions, and goes on from the highest that the stream was opened with.
 */
export interface Offsets {
  table: TableId;
  /** The next offset to read in each of the table's partitions. */
  next: Record<string, string>;
  /** Whatever else the dialect needs to go on from there. */
  options?: Record<string, string>;
}

/** How to open a stream of changes. */
export interface StreamOptions {
  serverId?: number;
  /** The stream also tells when one of a table's `cascades` acts. */
  cascades?: boolean;
  /** For a changelog: it must give whole old rows, even if it has a key. */
  wholeRows?: boolean;
  /** For a changelog: it gives inserts as inserts. Otherwise, with a key, they are updates that have no old row. */
  keepsInserts?: boolean;
  /** For a changelog: changes with different times don't share a transaction. */
  exactTimes?: boolean;
}

/** A source's log of changes, bound to one connection. */
export interface ChangeSupport {
  /** Whether the log includes the rows that a foreign key's cascade deletes or updates. */
  readonly logsCascades: boolean;
  /**
   * Every problem that prevents following these tables, each with the statements that would fix it. It creates nothing.
   * With `wholeRows`, the log must carry whole old rows. Otherwise their key is enough, if they have one.
   */
  check(tables: readonly TableId[], options: { wholeRows: boolean }): Promise<TableferryError[]>;
  /** One entry for each id, in order. Two descriptions are equal as JSON unless DDL has touched the table in between. */
  describe(tables: readonly TableId[]): Promise<(LoggedTable | undefined)[]>;
  /** Adds what a description from an earlier version of the dialect lacks. `today` is the table as it is now. */
  upgrade?(stored: LoggedTable, today: LoggedTable | undefined): Promise<LoggedTable>;
  /** Makes the source keep its log for this stream from now on, and log exactly these tables. Safe to repeat. */
  retain(stream: StreamName, tables: readonly TableId[]): Promise<void>;
  /** A position after everything committed so far. A stream reaches it without waiting for further writes. */
  position(): Promise<Position>;
  /**
   * Opens a second connection for the log, and uses this one for the catalog. Rejects with `POSITION_LOST` if the log
   * no longer has a table's position.
   */
  open(stream: StreamName, tables: readonly FollowedTable[], options?: StreamOptions): Promise<ChangeStream>;
  /** The bytes of log after the position, or the bytes that the source keeps for the stream if that is more. */
  retainedBytes(stream: StreamName, position: Position): Promise<number | undefined>;
  /** Drops whatever the source keeps for the stream. False if there was nothing. */
  release(stream: StreamName): Promise<boolean>;
  /** For a source that can remember a reader's progress: the last position that the stream has acknowledged. */
  acknowledged?(stream: StreamName): Promise<Position | undefined>;
  /** Only with `acknowledged`: a text that the source stores for a retained stream, until the stream is released. */
  readonly memo?: {
    load(stream: StreamName): Promise<string | undefined>;
    save(stream: StreamName, text: string): Promise<void>;
  };
}

/**
 * A name has at most 63 lower-case letters, digits and `_`. The source keeps a `temporary` stream's state only until
 * the connection ends.
 */
export interface StreamName {
  name: string;
  temporary?: boolean;
}

/** A table's schema at one position in the log. Users store it as JSON. */
export interface LoggedTable {
  id: TableId;
  /** The columns that the log carries. */
  columns: Column[];
  /** The columns by which the log identifies a row. Without a key, it carries whole old rows. */
  key?: string[];
  /** The log has no updates or deletes, and so needs no key. */
  onlyInserts?: boolean;
  /** For a log that leaves cascades out: the table's own foreign keys that have `CASCADE` or `SET NULL`. */
  cascades?: ForeignKey[];
  /** Whatever else the dialect needs to notice and decode changes. */
  options?: Record<string, string>;
}

/** A table as it was at `position`, which is where its changes are to start. */
export interface FollowedTable {
  table: LoggedTable;
  position: Position;
  /** The position of the table's copy. No cascade before it has been passed on to the table's own children. */
  copiedAt?: Position;
  /** Those of the table's last `commit`, if it had any. */
  offsets?: Offsets;
  /** It joined a job that was already following, so all that its log holds is new to the job. */
  joinedLater?: boolean;
  /** A message that can't be decoded is to be given as `unreadable`. Otherwise the stream fails. */
  skipsUnreadable?: boolean;
}

/**
 * Yields changes in commit order, in groups, as soon as they arrive. While the consumer takes none, it stops buffering
 * but keeps its connection alive. It never ends by itself.
 */
export interface ChangeStream extends AsyncIterable<ChangeEvent[]> {
  /**
   * Promises that nothing before this position will be asked for again. Only acknowledged positions reach the source.
   */
  ack(position: Position): void;
  /** Sends the last `ack` to the source if it can, and closes the stream. It never rejects. */
  close(): Promise<void>;
}

/**
 * Every change to a table lies between a `begin` and a `commit`. A table gets a transaction's events if the `begin`'s
 * position is at or after the table's own, which then advances to the `commit`'s. Times are epoch milliseconds.
 */
export type ChangeEvent =
  /** In a log with `Offsets`, a transaction has the changes of one `partition` of one table. */
  | { type: "begin"; position: Position; time: number; partition?: string }
  /**
   * `count` rows of a batch that has `operations`. The batch's schema is the same object until the table is altered.
   */
  | { type: "rows"; batch: RowBatch; first: number; count: number }
  /** `table` is the table after the changes. If `changes` is empty, only its `options` differ. */
  | { type: "schema"; table: LoggedTable; changes: SchemaChange[] }
  | { type: "truncate"; tables: TableId[] }
  /** A message that can't be decoded. `place` says where it is, such as its partition and offset. */
  | { type: "unreadable"; table: TableId; place: Record<string, number>; reason: string; message: Uint8Array }
  /** After this or `recopy`, nothing more comes for the table. */
  | { type: "drop"; table: TableId }
  /** The log can't tell what the table now holds. `reason` completes "the table must be copied again, because". */
  | { type: "recopy"; table: TableId; reason: string }
  /** `offsets` are stored along with the transaction's changes. A stream gives each table's before its first change. */
  | { type: "commit"; position: Position; offsets?: Offsets }
  /**
   * Everything before the position has been delivered, including schema changes that the log doesn't carry. Sent about
   * once a second, on a busy or an idle source, unless the stream is behind. A log with `Offsets` says with
   * `caughtUp` whether the stream has reached the ends that its partitions had when it was opened.
   */
  | { type: "settled"; position: Position; time: number; caughtUp?: boolean };

/** A change to a source table's columns. Those of one event apply in order. */
export type SchemaChange =
  /** `fill` is the new column's value in existing rows: a canonical value, with bytes in hexadecimal. */
  | { kind: "add"; column: Column; fill: string | null }
  | { kind: "drop"; name: string }
  | { kind: "rename"; from: string; to: string }
  /** The type or the nullability differs. Values stay as they were, as far as the new type holds them. */
  | { kind: "retype"; from: Column; to: Column };
