import { connect as connectSocket, type Socket } from "node:net";
import {
  abortedError,
  type ClientOptions,
  closeOnAbort,
  divertSocket,
  driverError,
  type Endpoint,
  Lifeline,
  LOCK_WAIT_SECONDS,
  type Location,
  messageOf,
  type ServerSession,
  type SqlClient,
  sharedBufferSocket,
  TableferryError,
  type TextRow,
} from "@tableferry/sdk";
import type pg from "pg";
import type { ServerFacts } from "./catalog/server-facts.js";
import { Client, DatabaseError } from "./driver.js";
import { translate } from "./errors.js";
import { serverSession } from "./session.js";
import { collationName, quote } from "./syntax.js";
import { checkSessionKind, requireChannelBinding } from "./url/requirements.js";
import { type Address, parseUrl } from "./url.js";
import { checkVersion } from "./versions.js";

/** Set in each transaction, so that behind a pooler they neither vanish nor leak to other clients. */
const SETTINGS = {
  DateStyle: "ISO",
  IntervalStyle: "postgres",
  TimeZone: "UTC",
  bytea_output: "hex",
  extra_float_digits: "3",
  standard_conforming_strings: "on",
  array_nulls: "on",
  xmloption: "content",
  statement_timeout: "0",
  idle_in_transaction_session_timeout: "0",
};

/** Set while we write, so that the triggers which stand for `ON UPDATE CURRENT_TIMESTAMP` leave our rows alone. */
export const WRITING = "tableferry.writing";

const FACTS = `SELECT pg_backend_pid() AS pid, current_setting('server_version_num') AS version, current_setting('server_encoding') AS encoding,
  to_json(current_schemas(false)) AS search_path, pg_postmaster_start_time() AS started, 0::money AS money,
  scale(0::money::numeric) AS money_scale, pg_is_in_recovery() AS standby,
  current_setting('default_transaction_read_only') AS read_only,
  (SELECT rolcreatedb OR rolsuper FROM pg_roles WHERE rolname = current_user) AS creates_databases,
  (SELECT extract(epoch FROM backend_start) FROM pg_stat_get_activity(pg_backend_pid())) AS since`;

const COLLATIONS = `SELECT ${collationName("c.oid")} AS name FROM pg_collation c`;

/** The last query of a transaction, and its rows once it has run. */
export interface FinalQuery<Row> {
  sql: string;
  rows?: Row[];
}

export class PostgresClient implements SqlClient {
  location!: Location;
  facts!: ServerFacts;
  /** Undefined behind a pooler, where the session may change. */
  session: ServerSession | undefined;
  missingDatabase = false;
  readonly #life = new Lifeline();
  #settings: string;
  readonly #driver: pg.Client;
  #inTransaction = false;
  #deferred: string[] = [];
  #finalQuery: FinalQuery<unknown> | undefined;
  #busy = false;
  #queue: Promise<unknown> = Promise.resolve();
  /** Clean-ups to run when this connection closes. None may reject. */
  readonly dependents = new Set<() => Promise<void>>();

  static async connect(endpoint: Endpoint, options: ClientOptions): Promise<PostgresClient> {
    const address = parseUrl(endpoint, options.warn);
    const { database } = address.config;
    try {
      return await PostgresClient.#open(address, database, options);
    } catch (error) {
      if (options.role === "source" || TableferryError.from(error).code !== "DATABASE_NOT_FOUND") throw error;
      const admin = await PostgresClient.#open(address, "postgres", options, true).catch(() => Promise.reject(error));
      if (options.inspectOnly) return admin;
      await admin.#send(`CREATE DATABASE ${quote.name(database)}`).finally(() => admin.close());
      return PostgresClient.#open(address, database, options);
    }
  }

  /** With `standIn`, the URL's database is missing, and `database` is only a way in to create it. */
  static async #open(address: Address, database: string, options: ClientOptions, standIn = false) {
    let failure: unknown;
    for (const ssl of address.tls) {
      const client = new PostgresClient(
        address,
        {
          database,
          ssl,
          stream: ssl ? undefined : sharedBufferSocket,
          enableChannelBinding: ssl !== false && address.channelBinding !== "disable",
          password: () => passwordFor(address, database),
        },
        options,
      );
      try {
        await client.#logIn();
        await client.#learnFacts(standIn);
        return client;
      } catch (error) {
        await client.close();
        failure = error;
        // Try the next TLS setting only if the server rejected this one.
        if (!/SSL|TLS|pg_hba/.test(messageOf(error))) break;
      }
    }
    throw translate(failure, address.label, "CONNECTION_FAILED");
  }

  private constructor(
    readonly address: Address,
    config: pg.ClientConfig,
    readonly options: ClientOptions,
  ) {
    const reading = options.role === "source";
    const settings = {
      ...SETTINGS,
      ...(reading || options.inspectOnly ? { transaction_read_only: "on" } : { [WRITING]: "on" }),
      // With row security off, a read that a policy would filter fails instead.
      ...(reading ? { row_security: options.visibleRowsOnly ? "on" : "off" } : {}),
      ...(reading ? { lock_timeout: `${LOCK_WAIT_SECONDS}s` } : {}),
    };
    this.#settings = Object.entries(settings)
      .map(([name, value]) => `SET LOCAL ${name} = '${value}';`)
      .join("");

    const asText = { getTypeParser: () => (text: string) => text } as pg.CustomTypesConfig;
    this.#driver = new Client({ ...address.config, ...config, types: asText });
    this.#driver.on("error", (error) => this.#life.cut(error));
    closeOnAbort(this, options.signal);
  }

  async #logIn(): Promise<void> {
    if (this.address.channelBinding === "require") requireChannelBinding(this.#driver.connection, this.address.label);
    let version = "";
    this.#driver.connection.on("parameterStatus", ({ parameterName, parameterValue }) => {
      if (parameterName === "server_version") version = parameterValue;
    });
    await this.#life.guard(() => this.#driver.connect());
    checkVersion(version, this.address.label);
  }

  /** Version 0.1.0 ignored the URL's `schema`, and a job that it began must still find its ledger and its tables. */
  async #schemaInForce(schema: string): Promise<string | undefined> {
    if (this.options.role === "source") return schema;
    const named = quote.literal(`${quote.name(schema)}._tableferry_jobs`);
    const [row] = await this.query(`SELECT current_schema() AS usual WHERE to_regclass(${named}) IS NULL
      AND to_regclass(quote_ident(current_schema()) || '._tableferry_jobs') IS NOT NULL`);
    if (!row) return schema;
    const remedy = `To use ${schema}, let them finish or forget them, or write currentSchema=${schema}.`;
    this.options.warn(`The URL's schema is ignored, because ${row.usual} has jobs that may need it so. ${remedy}`);
    return undefined;
  }

  async #learnFacts(standIn: boolean): Promise<void> {
    const { label, config } = this.address;
    const schema = this.address.schema && (await this.#schemaInForce(this.address.schema));
    // Set like the other settings, since a pooler refuses it among the options of a login.
    if (schema) this.#settings += `SET LOCAL search_path = ${quote.name(schema)};`;
    const [row = {}] = await this.query(FACTS);
    checkSessionKind(this.address, row);
    if (standIn && row.creates_databases !== "t") throw new Error("this login can't create databases");
    const found: string[] = standIn ? ["public"] : JSON.parse(row.search_path ?? "[]");
    const searchPath = schema ? [schema] : found;
    // The ledger goes into the default schema, so that can't wait for the job's first step.
    const writes = this.options.role === "target" && !this.options.inspectOnly && !standIn;
    if (schema && writes && found.length === 0) await this.query(`CREATE SCHEMA IF NOT EXISTS ${quote.name(schema)}`);
    this.missingDatabase = standIn;
    this.location = { label, server: `postgres ${row.started}`, database: config.database, searchPath };
    const money = { scale: Number(row.money_scale), point: /0(\D)0/.exec(row.money ?? "")?.[1] ?? "." };
    const designs = this.options.role === "target" && this.options.inspectOnly;
    const names = designs ? await this.catalog<{ name: string }>(COLLATIONS) : [];
    const collations = new Set(names.map(({ name }) => name));
    const pooled = Number(row.pid) !== (this.#driver as unknown as { processID: number }).processID;
    this.facts = { pooled, version: Number(row.version), encoding: row.encoding ?? "", collations, money };
    if (this.facts.version >= 170000) this.#settings += "SET LOCAL transaction_timeout = 0;";
    if (!pooled && row.since) this.session = serverSession(this.#driver.connection.stream as Socket, row);
  }

  /** The address for another connection. This one's password may have expired. */
  async renewedAddress(): Promise<Address> {
    const password = await this.options.newPassword?.(this.options.signal);
    return password ? { ...this.address, password: () => password } : this.address;
  }

  /**
   * Opens a connection that also takes replication commands. It formats values as this one does, and closes with it.
   */
  async replication(): Promise<PostgresClient> {
    const config = { ...this.address.config, replication: "database" };
    const address = { ...(await this.renewedAddress()), config };
    const other = await PostgresClient.#open(address, config.database, this.options);
    const close = () => other.close();
    this.dependents.add(close);
    other.dependents.add(async () => void this.dependents.delete(close));
    const settings = {
      ...SETTINGS,
      lock_timeout: "0",
      // A busy WAL sender may stay silent for half of this time.
      wal_sender_timeout: `${Math.ceil(Math.max(this.address.silenceSeconds, 30))}s`,
      ...(this.facts.version >= 140000 ? { idle_session_timeout: "0" } : {}),
      ...(this.facts.version >= 170000 ? { transaction_timeout: "0" } : {}),
    };
    const statements = Object.entries(settings).map(([name, value]) => `SET ${name} = '${value}';`);
    await other.command(statements.join("")).catch((error) => close().then(() => Promise.reject(error)));
    return other;
  }

  /** Sends the text without settings or deferred statements, as a replication command requires. */
  async command(text: string): Promise<TextRow[]> {
    return (await this.#send(text)).rows;
  }

  /**
   * Takes the socket from the driver, which would allocate an object for every message. Only `close` works afterwards.
   * The bytes are valid only during the call of `receiver`.
   */
  takeSocket(receiver: (bytes: Buffer) => void): Socket {
    const socket = this.#driver.connection.stream as Socket;
    divertSocket(socket, receiver);
    return socket;
  }

  get inTransaction(): boolean {
    return this.#inTransaction;
  }

  async query<Row = TextRow>(sql: string): Promise<Row[]> {
    return (await this.result(sql)).rows;
  }

  /** Outside a transaction, the settings are sent with the statement, since statements sent together share one. */
  async result(sql: string): Promise<pg.QueryResult> {
    const result = await this.#send(await this.#withDeferred(this.#inTransaction ? sql : `${this.#settings}\n${sql}`));
    if (sql === "COMMIT") {
      this.#inTransaction = false;
      if (result.command !== "COMMIT")
        throw new TableferryError("QUERY_FAILED", "the server rolled the transaction back");
    }
    return result;
  }

  /** Runs a catalog query, in which every name outside `pg_catalog` is printed with its schema. */
  catalog<Row>(sql: string): Promise<Row[]> {
    return this.query<Row>(`SET LOCAL search_path = pg_catalog; SET LOCAL jit = off; ${sql}`);
  }

  /** Begins a transaction. `first` runs in the same round trip. */
  async begin(first = ""): Promise<void> {
    this.#inTransaction = true;
    await this.#send(`BEGIN; ${first}; ${this.#settings}`);
  }

  /** Ends a read-only transaction. Returns the rows of `last`, which runs in the same round trip. */
  async finish<Row = TextRow>(last = ""): Promise<Row[]> {
    this.#finalQuery = undefined;
    const result = await this.#send(await this.#withDeferred(`${last}; ROLLBACK`), last ? -2 : -1);
    this.#inTransaction = false;
    return result.rows;
  }

  /** Like `finish`, but in the round trip of the next `COPY TO`, and only if that succeeds. */
  finishWithCopy<Row>(last: string): FinalQuery<Row> {
    const finalQuery = { sql: last };
    this.#finalQuery = finalQuery;
    return finalQuery;
  }

  /** Begins a transaction along with the next statement. */
  beginLater(first = ""): void {
    this.#inTransaction = true;
    this.#deferred = [`BEGIN; ${first}; ${this.#settings}`];
  }

  defer(sql: string): void {
    this.#deferred.push(sql);
  }

  /** `sql`, preceded by the deferred statements. */
  async #withDeferred(sql: string): Promise<string> {
    const all = [...this.#deferred.splice(0), sql];
    // The server parses all statements before it runs the first, whose settings decide what a backslash means.
    if (all.length > 1 && all[0]?.startsWith("BEGIN;") && all.some((each) => each.includes("\\")))
      await this.#send(all.shift() as string);
    return all.join("\n;");
  }

  /**
   * Starts a `COPY`. If it fails, every wait on the connection rejects, unless the caller `recovers` from server
   * errors.
   */
  async copy<Copy extends pg.Submittable & { ended: Promise<unknown>; rowsAfter?: TextRow[] }>(
    sql: string,
    make: (text: string) => Copy,
    recovers = false,
  ): Promise<Copy> {
    const finalQuery = this.#finalQuery;
    this.#finalQuery = undefined;
    const copy = make(await this.#withDeferred(finalQuery ? `${sql}; ${finalQuery.sql}; ROLLBACK` : sql));
    const recordFinalRows = () => {
      if (!finalQuery) return;
      finalQuery.rows = copy.rowsAfter;
      this.#inTransaction = false;
    };
    copy.ended.then(recordFinalRows, (error) => {
      if (!recovers || !(error instanceof DatabaseError)) this.#life.cut(error);
    });
    return this.#life.reason ? copy : this.#driver.query(copy);
  }

  /** Waits for `start`, but rejects as soon as the connection ends. */
  async wait<Result>(start: () => Promise<Result>): Promise<Result> {
    try {
      return await this.#life.guard(start);
    } catch (error) {
      throw translate(error, this.address.label, "CONNECTION_LOST");
    }
  }

  /** Sends SQL. If it has several statements, `which` is the index of the result to return. */
  async #send(sql: string, which = -1): Promise<pg.QueryResult> {
    // A change stream may query the catalog at any time, so statements are queued.
    const turn = this.#queue.then(() => {
      this.#busy = true;
      return this.wait(() => this.#driver.query(sql)).finally(() => {
        this.#busy = false;
      });
    });
    this.#queue = turn.then(
      () => {},
      () => {},
    );
    const results: pg.QueryResult | pg.QueryResult[] = await turn;
    return Array.isArray(results) ? results.at(which) : results;
  }

  async close(): Promise<void> {
    const dependents = [...this.dependents];
    const running = this.#busy || this.#inTransaction;
    const healthy = !running && !this.#life.reason && this.location !== undefined;
    this.#life.cut(abortedError());
    if (running) await this.#cancel();
    const { stream } = this.#driver.connection;
    // A server that has gone silent would never complete a clean close.
    const timer = setTimeout(() => stream.destroy(), 2000);
    if (healthy) await this.#driver.end();
    stream.destroy();
    clearTimeout(timer);
    await Promise.all(dependents.map((end) => end()));
  }

  /** Sends a cancel request, since a server that is busy with a query doesn't notice that its client has left. */
  #cancel(): Promise<void> {
    const { processID, secretKey } = this.#driver as unknown as { processID: number; secretKey: number };
    const request = Buffer.alloc(16);
    for (const [at, word] of [16, 80877102, processID, secretKey].entries()) request.writeInt32BE(word, 4 * at);
    const { host, port } = this.address.config;
    return new Promise((resolve) => {
      const socket = host.startsWith("/") ? connectSocket(`${host}/.s.PGSQL.${port}`) : connectSocket(port, host);
      socket.setTimeout(2000, () => socket.destroy());
      socket.on("error", () => {}).on("close", () => resolve());
      socket.resume().write(request);
    });
  }
}

function passwordFor({ password, label }: Address, database: string): string {
  const found = password(database);
  if (found !== undefined) return found;
  throw driverError("AUTHENTICATION_FAILED", label, "the server asks for a password, and none was given");
}
