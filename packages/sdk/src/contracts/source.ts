import type { RowBatch } from "../batch/row-batch.js";
import type { TableferryError } from "../errors/error.js";
import type { Column, TableId, TableSchema } from "../schema.js";
import type { ChangeSupport } from "./changes.js";
import type { Location } from "./connection.js";
import type { SourceDefinitions } from "./definitions.js";
import type { ReadRequest, Split } from "./read-request.js";
import type { SnapshotSupport } from "./snapshot.js";
import type { SubsetSupport } from "./subset.js";

/** One connection to a database that is read. It runs one call at a time. */
export interface Source {
  readonly location: Location;
  /** The tables of the connection's database, and of `otherDatabases` where it can reach them. */
  listTables(otherDatabases: readonly string[]): Promise<ListedTable[]>;
  /** The users' databases, where one connection can read several. */
  listDatabases?(): Promise<string[]>;
  /** One entry for each id, in order; nothing for a table that doesn't exist. */
  describeTables(ids: readonly TableId[]): Promise<(TableSchema | undefined)[]>;
  /** The columns of a query, without running it to the end. */
  describeQuery(sql: string): Promise<Column[]>;
  /** For each request, why reading it would fail, if it would. */
  check?(requests: readonly ReadRequest[]): Promise<(TableferryError | undefined)[]>;
  /**
   * For a database whose declared types are only hints: the request's columns, with types inferred from their values.
   */
  inspect?(request: ReadRequest): Promise<Column[]>;
  /** Leaving the loop early stops the query, after which the connection can only be closed. */
  read(request: ReadRequest, split: Split): AsyncIterable<RowBatch>;
  /** The column's highest value among the request's rows, in the form that `since` takes. */
  highest?(request: ReadRequest, column: Column): Promise<string | undefined>;
  readonly splits?: SplitSupport;
  /** In place of `splits`, for tables that are stored in parts: a split for each part, and their total size. */
  parts?(request: ReadRequest): Promise<{ splits: Split[]; size: Required<TableSize> }>;
  readonly snapshot?: SnapshotSupport;
  readonly subsets?: SubsetSupport;
  /** Needs a `snapshot` that can have a position. */
  readonly changes?: ChangeSupport;
  /** Without it, what a table has besides its schema is known only by its `extras` and `triggers`. */
  readonly definitions?: SourceDefinitions;
  /**
   * `describeTables` misses nothing: what a schema has no field for is in its `extras` or `triggers`. Without this,
   * `definitions` or `hasOnlyTables`, a job reports that it can't tell what it has left behind.
   */
  readonly describesFully?: boolean;
  /** It has no views, routines or sequences, as files don't, so none can be left behind. */
  readonly hasOnlyTables?: boolean;
  close(): Promise<void>;
}

/** An entry in a database's list of tables. */
export interface ListedTable {
  id: TableId;
  /** Views and partitions are read only when named. */
  kind: "table" | "view" | "partition";
}

/** An estimate of a table's size. */
export interface TableSize {
  rows: number;
  bytes?: number;
}

/** The capability of a source to cut a table into splits. */
export interface SplitSupport {
  /** Statistics go stale, so it must count the rows before it reports a table as smaller than `countUpTo`. */
  estimate(requests: readonly ReadRequest[], countUpTo: number): Promise<TableSize[]>;
  /** The lowest and highest value of a split key that is one integer column. Undefined if there are no values. */
  bounds(request: ReadRequest): Promise<[string, string] | undefined>;
  /** Values of the split key about `rows` apart, rising in the order in which the server compares them. */
  boundaries(request: ReadRequest, rows: number, options: { indexed: boolean; limit: number }): Promise<string[][]>;
  readonly physical?: {
    /** The name of a row's physical position, such as `ctid`. Undefined if this table has none. */
    name(request: ReadRequest): string | undefined;
    /** Rising positions that cut the table into about `count` parts. */
    boundaries(request: ReadRequest, count: number): Promise<string[]>;
  };
}
