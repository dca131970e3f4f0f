import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  abortedError,
  type ClientOptions,
  driverError,
  type Endpoint,
  type ErrorCode,
  type Location,
  messageOf,
  type SqlClient,
  spellOption,
  TableferryError,
  type TextRow,
} from "@tableferry/sdk";
import Database from "better-sqlite3";
import { type Cursor, RowVisits, type Visit, type VisitOptions } from "./row-visits.js";
import { type Address, parseUrl } from "./url.js";
import type { TimeUnit } from "./values/epoch-times.js";

const UNFINISHED_WRITE =
  "A program was killed while it wrote to the file. Open it once with sqlite3 or its application, which undoes that write.";

const CODES: [RegExp, ErrorCode, hint?: string][] = [
  [/^SQLITE_CONSTRAINT_DATATYPE|^SQLITE_MISMATCH/, "BAD_VALUE"],
  [/^SQLITE_CONSTRAINT/, "CONSTRAINT_VIOLATION"],
  [/^SQLITE_(NOTADB|CANTOPEN)/, "CONNECTION_FAILED", "Check that the path names a SQLite file."],
  [/^SQLITE_READONLY_ROLLBACK/, "CONNECTION_FAILED", UNFINISHED_WRITE],
  [/^SQLITE_(READONLY|PERM)/, "PERMISSION_DENIED", "Check the rights on the file and on its folder."],
  [/^SQLITE_BUSY_SNAPSHOT/, "DEADLOCK"],
  [/^SQLITE_(BUSY|LOCKED)/, "LOCK_TIMEOUT", "Another connection holds the file's lock. Stop it and run again."],
  [/^SQLITE_FULL/, "DISK_FULL"],
  [/no such table/, "TABLE_NOT_FOUND"],
  [/no such column/, "COLUMN_NOT_FOUND"],
];

const LOCK_MILLISECONDS = 30_000;

/**
 * True only on our connections. A trigger sees nothing of its connection but its functions, and must run on others that
 * have only the built-in ones. So we replace one of those.
 */
export const IS_US = "sqlite_source_id() = 'tableferry'";

/** The driver ignores these pragmas outside its unsafe mode, which they therefore enter and leave. */
export const EDITING_SCHEMA = { begin: "PRAGMA writable_schema = ON", end: "PRAGMA writable_schema = RESET" };

export class SqliteClient implements SqlClient {
  readonly location: Location;
  readonly missingDatabase: boolean;
  readonly db: Database.Database;
  readonly timeUnit: TimeUnit | undefined;
  readonly signal: AbortSignal;
  /** The open cursors. The driver refuses to close while there are any. */
  readonly #cursors = new Set<Cursor>();
  readonly #visits: RowVisits;

  static async connect(endpoint: Endpoint, options: ClientOptions): Promise<SqliteClient> {
    return new SqliteClient(parseUrl(endpoint, options.warn), options);
  }

  constructor(
    readonly address: Address,
    options: ClientOptions,
  ) {
    const { path, timeUnit } = address;
    const onlyReads = options.role === "source" || options.inspectOnly;
    // Only a file that is open for writing can roll back the journal that a killed run has left.
    const readonly = options.role === "source" && !options.isTarget;
    const exists = existsSync(path);
    this.signal = options.signal;
    this.timeUnit = timeUnit;
    this.missingDatabase = !exists && onlyReads;
    this.location = { label: `sqlite:${path}`, server: exists ? realpathSync(path) : path };
    checkFile(path, exists, options.role, this.location.label);
    this.db = this.attempt(() =>
      this.missingDatabase ? new Database(":memory:") : new Database(path, { readonly, timeout: LOCK_MILLISECONDS }),
    );
    try {
      // Opening is lazy, so the first pragma is what detects a file that isn't a database. The second keeps a rename
      // from rewriting the views and foreign keys that name the table being replaced.
      this.attempt(() => this.db.defaultSafeIntegers().exec("PRAGMA schema_version; PRAGMA legacy_alter_table = ON"));
      if (onlyReads && !readonly) this.attempt(() => this.db.pragma("query_only = ON"));
      // A scan reads each page once, and staged rows are scanned too. SQLite's own default is 2 MB, and the driver's 16.
      this.attempt(() => this.db.pragma(`${onlyReads ? "main" : "temp"}.cache_size = -2000`));
      if (!onlyReads) this.db.function("sqlite_source_id", () => "tableferry");
      this.#visits = new RowVisits(this.db);
    } catch (error) {
      this.db.close();
      throw error;
    }
  }

  /** Runs driver calls, and translates their errors. */
  attempt<Result>(work: () => Result): Result {
    if (this.signal.aborted) throw abortedError();
    try {
      return work();
    } catch (cause) {
      if (cause instanceof TableferryError) throw cause;
      const message = messageOf(cause);
      const known = CODES.find(([pattern]) => pattern.test(`${(cause as { code?: string }).code} ${message}`));
      throw driverError(known?.[1] ?? "QUERY_FAILED", this.location.label, message, {
        cause,
        hint: known?.[2] ?? hintForMissing(message),
      });
    }
  }

  /**
   * Runs writes in an open transaction with no busy timeout. While anybody reads the file, SQLite can't spill its
   * cache, and would wait for the lock once for every page. This way it keeps the pages in memory until the commit.
   */
  withoutWaiting(work: () => void): void {
    this.attempt(() => {
      this.db.pragma("busy_timeout = 0");
      try {
        work();
      } finally {
        this.db.pragma(`busy_timeout = ${LOCK_MILLISECONDS}`);
      }
    });
  }

  async query<Row = TextRow>(sql: string): Promise<Row[]> {
    const rows = this.attempt(() => {
      if (sql === EDITING_SCHEMA.begin) this.db.unsafeMode(true);
      const statement = this.db.prepare<[], Record<string, unknown>>(sql);
      if (statement.reader) return statement.all();
      statement.run();
      if (sql === EDITING_SCHEMA.end) this.db.unsafeMode(false);
      return [];
    });
    for (const row of rows) {
      for (const name of Object.keys(row)) if (row[name] !== null) row[name] = String(row[name]);
    }
    return rows as Row[];
  }

  /**
   * Calls `visit` for each row, and yields whenever it returns true. The driver blocks, so yielding lets signals be
   * handled.
   */
  async *scan(sql: string, visit: Visit, options: VisitOptions = {}): AsyncGenerator<void> {
    const cursor = this.attempt(() => this.#visits.open(sql, visit, options));
    this.#cursors.add(cursor);
    try {
      while (this.attempt(cursor.advance)) {
        yield;
        await nextTurn();
        if (!this.db.open) throw abortedError();
      }
    } finally {
      if (this.db.open) cursor.close();
      this.#cursors.delete(cursor);
    }
  }

  async close(): Promise<void> {
    for (const cursor of this.#cursors) cursor.close();
    this.#cursors.clear();
    this.db.close();
  }
}

/** The way around a collation or a function that only the application has. */
function hintForMissing(message: string): string | undefined {
  const exclude = `leave the table out with ${spellOption("exclude")}`;
  if (message.startsWith("no such collation")) {
    return `Only the application has it. In a ${spellOption("query")} or a condition, write COLLATE BINARY after the column. Or ${exclude}.`;
  }
  if (message === "no query solution") {
    return `A WITHOUT ROWID table can't be read without the collation of its key. Have the application copy it into a plain table, and ${exclude}.`;
  }
  if (/^(no such|unknown) function/.test(message)) {
    return `If a generated column calls it, leave that out with ${spellOption("excludeColumns")}.`;
  }
  return undefined;
}

function checkFile(path: string, exists: boolean, role: ClientOptions["role"], label: string): void {
  const fail = (code: ErrorCode, message: string, hint: string) => driverError(code, label, message, { hint });
  if (exists && statSync(path).isDirectory()) throw fail("CONNECTION_FAILED", "it is a folder", "Name a file.");
  if (role === "source") {
    if (!exists) throw fail("DATABASE_NOT_FOUND", "the file doesn't exist", "Check the path.");
    return;
  }
  if (!existsSync(dirname(path))) throw fail("DATABASE_NOT_FOUND", "its folder doesn't exist", "Create the folder.");
  try {
    if (exists) accessSync(path, constants.W_OK);
    accessSync(dirname(path), constants.W_OK);
  } catch {
    throw fail("PERMISSION_DENIED", `${label} can't be written`, "Check the rights on the file and on its folder.");
  }
}
