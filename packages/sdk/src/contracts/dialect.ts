import type { TableId, TablePath } from "../schema.js";
import type { Endpoint, SinkOptions, SourceOptions } from "./connection.js";
import type { Sink } from "./sink.js";
import type { Source } from "./source.js";

/** A kind of database. A dialect package gives one as its default export. */
export interface Dialect {
  readonly name: string;
  /** The URL schemes that it serves, without the colon. */
  readonly schemes: readonly string[];
  /**
   * The URL of a module whose default export is this dialect. Worker threads load it, so without it jobs stay on the
   * main thread.
   */
  readonly module?: string;
  /** True if its databases are local files that this process reads and writes, so a job can't use other machines. */
  readonly inProcess?: boolean;
  /**
   * For a dialect that is `inProcess`: true if writing here takes no more of the processor than writing to a server.
   * Unless a table has rules, threads are then started only where a copy between servers would have them.
   */
  writesCheaply?(endpoint: Endpoint): boolean;
  parseTablePath(text: string): TablePath;
  /** Prints a path that `parseTablePath` reads back. */
  formatTablePath(id: TableId): string;
  /** Without it, queries are passed on as they are, and all count as complex. */
  parseQuery?(sql: string, tablePath?: string): ParsedQuery;
  /** Whether the source holds changes instead of rows. A job then follows it to its end, even without `follow`. */
  isChangelog?(endpoint: Endpoint): boolean;
  /** Its changelogs have no end, so a job with `follow` waits for more changes. */
  readonly isEndless?: boolean;
  /** The name that a table gets in a target by default, if not its own. */
  shortName?(id: TableId): string;
  /** Opens one connection, which never writes. */
  openSource(endpoint: Endpoint, options: SourceOptions): Promise<Source>;
  /** Opens one connection. */
  openSink?(endpoint: Endpoint, options: SinkOptions): Promise<Sink>;
}

/** What can be known of a user's query without a server. */
export interface ParsedQuery {
  /** The query without its trailing semicolon and comments. */
  sql: string;
  /** The first table that it reads. */
  from?: {
    path: string;
    /** Returns the query with that path replaced by the table's quoted name. */
    bind(table: TableId): string;
  };
  /** Only for a simple query: which of the table's columns it returns unchanged. */
  unchanged?: { all: boolean; named: { column: string; as: string }[] };
}
