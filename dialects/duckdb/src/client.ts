import type { DuckDBAppender, DuckDBConnection, DuckDBDataChunk, DuckDBInstance, DuckDBResult } from "@duckdb/node-api";
import {
  abortedError,
  type ClientOptions,
  driverError,
  type Endpoint,
  isRefusal,
  type Location,
  type Quoting,
  quoting,
  type SqlClient,
  type TableId,
  type TextRow,
} from "@tableferry/sdk";
import { api } from "./driver.js";
import { translate } from "./errors.js";
import { checkFile, futureName } from "./file.js";
import { trimCache } from "./instance/cache.js";
import { pauseThreads } from "./instance/threads.js";
import { quote, syntax, syntaxIn } from "./syntax.js";
import { type Address, invalidSetting, parseUrl } from "./url.js";
import { textRows } from "./vectors/text-rows.js";

const INTERRUPT_MILLISECONDS = 20;
const TRIM_EVERY_BYTES = 32 << 20;

export class DuckdbClient implements SqlClient {
  /** The name under which DuckDB has attached the file, or will. */
  catalogName = "";
  syntax = syntax;
  /** The results that are being read. Each keeps the file open. */
  readonly #results = new Set<DuckDBResult>();
  readonly #appenders = new Set<DuckDBAppender>();
  #lastCall: Promise<unknown> = Promise.resolve();
  #bytesSinceTrim = 0;
  #resumeThreads: (() => Promise<void>) | undefined;
  #closed = false;

  static async connect(endpoint: Endpoint, options: ClientOptions): Promise<DuckdbClient> {
    const address = parseUrl(endpoint, options.warn);
    const label = `duckdb:${address.path}`;
    const { realPath, exists, readOnly } = await checkFile(address, options.role, label);
    const missingDatabase = !exists && options.role === "target" && options.inspectOnly;
    // The cache gives all connections to a file one instance, as long as they ask with the same options.
    const opening = missingDatabase
      ? api.DuckDBInstance.create(":memory:")
      : api.DuckDBInstance.fromCache(realPath, readOnly ? { access_mode: "read_only" } : undefined);
    const instance = await opening.catch((error) => Promise.reject(translate(error, label, "CONNECTION_FAILED")));
    const location = { label, server: realPath, searchPath: ["main"] };
    const client = new DuckdbClient(instance, await instance.connect(), location, missingDatabase);
    await client.#setUp(address).catch(async (error) => {
      await client.close();
      throw error;
    });
    return client;
  }

  private constructor(
    private readonly instance: DuckDBInstance,
    private readonly connection: DuckDBConnection,
    readonly location: Location,
    readonly missingDatabase: boolean,
  ) {}

  async #setUp({ path, settings }: Address): Promise<void> {
    // A query that names an extension's function or file would otherwise download and run that extension.
    await this.query("SET GLOBAL autoinstall_known_extensions = false");
    const databases = await this.query(
      "SELECT database_name, path, type FROM duckdb_databases() ORDER BY database_name = current_database() DESC",
    );
    const [database] = databases;
    // DuckDB opens a CSV or Parquet file as a database in memory, and would lose whatever is written to that.
    if (!this.missingDatabase && (!database?.path || database.type !== "duckdb")) {
      throw driverError("CONNECTION_FAILED", this.location.label, "it isn't a DuckDB file", {
        hint: "Check the path.",
      });
    }
    this.catalogName = this.missingDatabase ? futureName(path) : (database?.database_name ?? "");
    this.syntax = syntaxIn(
      this.catalogName,
      databases.map((each) => each.database_name ?? ""),
    );
    // Both default to the machine's locale.
    await this.query("SET SESSION TimeZone = 'UTC'; SET SESSION Calendar = 'gregorian'");
    for (const [name, value] of settings) {
      await this.query(`SET GLOBAL ${name} = ${quote.literal(value)}`).catch((error) => {
        throw isRefusal(error) ? invalidSetting(name, value, error) : error;
      });
    }
  }

  /** Runs driver calls, and translates their errors. They take turns, so that `close` can wait for the last. */
  attempt<Result>(work: (connection: DuckDBConnection) => Result | Promise<Result>): Promise<Result> {
    const result = this.#lastCall.then(async () => {
      if (this.#closed) throw abortedError();
      try {
        return await work(this.connection);
      } catch (error) {
        throw this.#closed ? abortedError() : translate(error, this.location.label);
      }
    });
    this.#lastCall = result.catch(() => {});
    return result;
  }

  query<Row = TextRow>(sql: string): Promise<Row[]> {
    return this.attempt(async (connection) => {
      const result = await connection.run(sql);
      try {
        return (await textRows(result)) as Row[];
      } finally {
        result.closeSync();
      }
    });
  }

  /** The rows of a `SELECT`, as DuckDB produces them. */
  async *chunks(sql: string): AsyncGenerator<DuckDBDataChunk> {
    const result = await this.attempt(async (connection) => {
      const started = await connection.stream(sql);
      this.#results.add(started);
      return started;
    });
    try {
      for (;;) {
        const chunk = await this.attempt(() => result.fetchChunk());
        if (!chunk?.rowCount) return;
        yield chunk;
      }
    } finally {
      if (this.#results.delete(result)) result.closeSync();
    }
  }

  /** A table without a schema may be a temporary one. */
  openAppender({ schema, name }: TableId): Promise<DuckDBAppender> {
    return this.attempt(async (connection) => {
      const appender = await connection.createAppender(name, schema, schema && this.catalogName);
      this.#appenders.add(appender);
      return appender;
    });
  }

  closeAppender(appender: DuckDBAppender): Promise<void> {
    return this.attempt(async () => {
      appender.closeSync();
      this.#appenders.delete(appender);
      await this.#endPause();
    });
  }

  /** Stops DuckDB's background threads until the appender is closed. */
  pauseThreads(): Promise<void> {
    return this.attempt(async () => {
      this.#resumeThreads ??= await pauseThreads(this.instance, this.location.server);
    });
  }

  async #endPause(): Promise<void> {
    const resume = this.#resumeThreads;
    this.#resumeThreads = undefined;
    await resume?.();
  }

  /** Counts bytes that were read or written, and now and then frees what DuckDB has cached of them. */
  async countBytes(bytes: number): Promise<void> {
    this.#bytesSinceTrim += bytes;
    if (this.#bytesSinceTrim < TRIM_EVERY_BYTES) return;
    this.#bytesSinceTrim = 0;
    await this.attempt(() => trimCache(this.instance));
  }

  get quote(): Quoting {
    return quoting(this.syntax);
  }

  /** The names of a table's columns, in their order. */
  async columnNames(id: TableId): Promise<string[]> {
    const rows = await this.query<{ column_name: string }>(`DESCRIBE ${this.quote.table(id)}`);
    return rows.map((row) => row.column_name);
  }

  get isClosed(): boolean {
    return this.#closed;
  }

  async close(): Promise<void> {
    this.#closed = true;
    // Repeated, because a statement that hasn't started yet forgets an interrupt.
    const interrupting = setInterval(() => this.connection.interrupt(), INTERRUPT_MILLISECONDS);
    await this.#lastCall;
    clearInterval(interrupting);
    for (const result of this.#results) result.closeSync();
    this.#results.clear();
    // An appender would try to write the rows that it still has when it is garbage collected.
    for (const appender of this.#appenders) appender.clear();
    this.#appenders.clear();
    this.connection.closeSync();
    await this.#endPause().catch(() => {});
    this.instance.closeSync();
  }
}
