import type { BatchSchema, RowBatch } from "../batch/row-batch.js";
import type { ChangeSupport } from "../contracts/changes.js";
import type { Endpoint, SinkOptions, SourceOptions } from "../contracts/connection.js";
import type { SourceDefinitions } from "../contracts/definitions.js";
import type { ReadRequest, Split } from "../contracts/read-request.js";
import type { ListedTable, TableSize } from "../contracts/source.js";
import type { LogicalType } from "../logical-type.js";
import type { Column, ForeignKey, TableId, TableSchema } from "../schema.js";
import type { SqlClient } from "./connection/client.js";
import type { Reconnect, ServerSession } from "./connection/watchdog.js";
import type { SqlSnapshot } from "./source/snapshot.js";
import type { SqlSyntax } from "./syntax/syntax.js";
import type { SqlTarget } from "./target/target.js";

/** What `sqlDialect` needs to know of a database. `Client` is the dialect's own connection class. */
export interface SqlDialectDefinition<Client extends SqlClient> {
  name: string;
  schemes: readonly string[];
  /** `import.meta.url` of the module whose default export is the dialect. */
  module?: string;
  /** True for a database that runs inside the process, on this machine's files. */
  inProcess?: boolean;
  syntax: SqlSyntax;
  /** The syntax of one connection's statements, where that depends on the database, as `catalogOf` does. */
  syntaxFor?(client: Client): SqlSyntax;
  connect(endpoint: Endpoint, options: ClientOptions): Promise<Client>;
  catalog: SqlCatalog<Client>;
  types: TypeTable<Client>;
  /**
   * Runs a `SELECT` of the schema's columns and gives its rows in canonical form. The default takes the
   * client's text as canonical, reads bytes as hexadecimal digits, and knows `true` and `false`.
   */
  read?(client: Client, sql: string, schema: BatchSchema): AsyncIterable<RowBatch>;
  physical?: PhysicalPositions<Client>;
  /** The log of changes, for a source's connection. */
  changes?(client: Client, reconnect: Reconnect<Client>): ChangeSupport;
  /** Checks, views, triggers and the like, for a source's connection. */
  definitions?(client: Client): SourceDefinitions;
  /** Without it, each split reads its own point in time. */
  snapshot?(client: Client, reconnect: Reconnect<Client>): SqlSnapshot;
  /** Lets a silent peer be told from a slow statement. Without one, calls wait for as long as the socket is open. */
  session?(client: Client): ServerSession | undefined;
  /** The parts of a target that aren't standard SQL, or that the database does faster another way. */
  target?(client: Client): SqlTarget;
}

/** What `sqlSourceDialect` needs to know of a database. Its catalog gives the columns their types. */
export type SqlSourceDefinition<Client extends SqlClient> = Omit<SqlDialectDefinition<Client>, "types" | "target">;

/** A database's types, to and from the logical ones. */
export interface TypeTable<Client> {
  /** What a column of this type holds, or nothing if the dialect can't carry it exactly. */
  logical(nativeType: string, client: Client): LogicalType | undefined;
  /** A type that holds every value of this one, spelt as the catalog spells it. `isIndexed` is for a key or an index. */
  native(type: LogicalType, client: Client, isIndexed?: boolean): string;
}

/** Which end of a job a connection is for, with that end's options. */
export type ClientOptions = (SourceOptions & { role: "source" }) | (SinkOptions & { role: "target" });

/** A database's catalog queries. Each takes many tables at once. */
export interface SqlCatalog<Client> {
  listTables(client: Client, otherDatabases: readonly string[]): Promise<ListedTable[]>;
  /** The database names, without the server's system databases. */
  listDatabases?(client: Client): Promise<string[]>;
  /** The tables in any order, leaving out those that don't exist. */
  describeTables(client: Client, ids: readonly TableId[]): Promise<TableSchema[]>;
  /** See `Source.describesFully`. */
  describesFully?: boolean;
  /** The names of the tables that exist, if that is much quicker than describing them. They are all in one schema. */
  tablesNamed?(client: Client, ids: readonly TableId[]): Promise<string[]>;
  describeQuery(client: Client, sql: string): Promise<Column[]>;
  /** See `SubsetSupport.partitionKeys`. */
  partitionKeys?(client: Client, ids: readonly TableId[]): Promise<ForeignKey[]>;
  /**
   * For each id, the columns that the catalog shows this login can read. A read of only these, with no filter, isn't
   * tried on the server while planning. Give none for a table that is in any doubt.
   */
  readableColumns?(client: Client, ids: readonly TableId[]): Promise<string[][]>;
  /**
   * Sizes from the server's statistics, in the order of `ids`. A small table is counted, unless it surely `isEmpty`, or
   * its size `isCurrent`: the server has seen no change since it counted the rows.
   */
  estimate?(
    client: Client,
    ids: readonly TableId[],
  ): Promise<((TableSize & { isEmpty?: boolean; isCurrent?: boolean }) | undefined)[]>;
  /** `select` writes the request's `SELECT` for any of its columns, and for all its rows or one split. */
  inspect?(
    client: Client,
    request: ReadRequest,
    select: (columns: Column[], split?: Split) => string,
  ): Promise<Column[]>;
}

/** Splits for a table that has no key, by where its rows are stored. */
export interface PhysicalPositions<Client> {
  /** The pseudo-column that holds a row's position, or nothing if this table has none. */
  name(request: ReadRequest, client: Client): string | undefined;
  boundaries(client: Client, request: ReadRequest, count: number): Promise<string[]>;
  literal(position: string): string;
}
