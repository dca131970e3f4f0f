import { Socket } from "node:net";
import {
  abortedError,
  type ClientOptions,
  closeOnAbort,
  type Endpoint,
  isRefusal,
  Lifeline,
  type Location,
  type ServerSession,
  type SqlClient,
  sharedBufferSocket,
  TableferryError,
  type TextRow,
} from "@tableferry/sdk";
import mysql from "mysql2";
import { isTooWideForStrictMode, strictModeError, translate } from "./errors.js";
import { FACTS, type ServerFacts, serverSession, sessionSettings } from "./session.js";
import { quote } from "./syntax.js";
import { commandFor, type OnResult } from "./target/byte-command.js";
import { type Address, parseUrl } from "./url.js";
import { expectSupported, versionNumber } from "./versions.js";

type Answer = [result: unknown, fields: mysql.FieldPacket[]];

export class MysqlClient implements SqlClient {
  location!: Location;
  facts!: ServerFacts;
  /** Undefined behind a proxy that shares connections, where the session may change. */
  session: ServerSession | undefined;
  missingDatabase = false;
  /** How long the server may be silent when it should be sending. */
  silenceSeconds = 60;
  /** The quickest answer so far, which is about the network's round trip. */
  roundTripMilliseconds = Infinity;
  readonly driver: mysql.Connection;
  readonly #socket: Socket;
  readonly #life = new Lifeline();
  #running = 0;

  static async connect(endpoint: Endpoint, options: ClientOptions): Promise<MysqlClient> {
    const address = parseUrl(endpoint, options.warn);
    const { database } = address;
    try {
      const client = await MysqlClient.#open(address, database, options);
      client.silenceSeconds = endpoint.silenceSeconds ?? client.silenceSeconds;
      return client;
    } catch (error) {
      if (options.role === "source" || TableferryError.from(error).code !== "DATABASE_NOT_FOUND") throw error;
      const admin = await MysqlClient.#open(address, undefined, options);
      if (options.inspectOnly) return admin;
      const create = `CREATE DATABASE IF NOT EXISTS ${quote.name(database ?? "")} CHARACTER SET utf8mb4`;
      await admin.query(create).finally(() => admin.close());
      return MysqlClient.#open(address, database, options);
    }
  }

  static async #open(address: Address, database: string | undefined, options: ClientOptions) {
    let failure: unknown;
    for (const ssl of address.tls) {
      const client = new MysqlClient(address, { database, ssl }, options);
      try {
        await client.#life.guard(() => client.driver.promise().connect());
        await client.#startSession();
        return client;
      } catch (error) {
        await client.close();
        failure = error;
        if (!/^HANDSHAKE_(NO_SSL_SUPPORT|SSL_ERROR)$/.test(String((error as { code?: string }).code))) break;
      }
    }
    throw translate(failure, address.label, "CONNECTION_FAILED");
  }

  private constructor(
    private readonly address: Address,
    private readonly config: mysql.ConnectionOptions,
    readonly options: ClientOptions,
  ) {
    [this.driver, this.#socket] = dial(address, config);
    this.driver.on("error", (error) => this.#life.cut(error));
    closeOnAbort(this, options.signal);
  }

  async #startSession(): Promise<void> {
    const [row = {}] = await this.query(FACTS);
    const version = row.version ?? "";
    expectSupported(version, this.options.role, this.address.label);
    await this.query(sessionSettings(row, this.options));
    const designs = this.options.role === "target" && this.options.inspectOnly;
    const collations = designs
      ? await this.query("SELECT * FROM information_schema.collation_character_set_applicability")
      : [];
    const { label, database } = this.address;
    this.missingDatabase = database !== undefined && row.db === null;
    this.location = { label, server: `mysql ${row.server}`, database: row.db ?? database };
    if (row.peer && Number(row.id) === this.driver.threadId) this.session = serverSession(this.#socket, row);
    const mariadb = /mariadb/i.test(version);
    this.facts = {
      mariadb,
      version: versionNumber(version),
      lateTimestamps: mariadb && row.lateTime !== null,
      requiresKeys: row.requiresKeys === "1",
      generatesKeys: row.generatesKeys === "1",
      logsCascades: row.nativeKeys === "0",
      localInfile: row.localInfile === "1",
      maxPacket: Number(row.maxPacket),
      tableNamesIgnoreCase: row.lowerCase !== "0",
      locksAutoIncrement: row.lockMode !== "2",
      collations: new Set(collations.map((each) => each.FULL_COLLATION_NAME ?? each.COLLATION_NAME ?? "")),
    };
  }

  async query<Row = TextRow>(sql: string): Promise<Row[]> {
    const [rows] = await this.send({ sql }).catch((error) =>
      isTooWideForStrictMode(sql, error) ? this.#sendUnstrictly(sql, error) : Promise.reject(error),
    );
    return Array.isArray(rows) ? (rows as Row[]) : [];
  }

  /** Without InnoDB's strict mode, only a row that really is too large fails. MySQL needs a right to turn it off. */
  async #sendUnstrictly(sql: string, refusal: TableferryError) {
    await this.send({ sql: "SET SESSION innodb_strict_mode = OFF" }).catch((error) => {
      throw isRefusal(error) ? strictModeError(refusal) : error;
    });
    return this.send({ sql }).finally(() => this.send({ sql: "SET SESSION innodb_strict_mode = DEFAULT" }));
  }

  /** Runs a query. `prepare` gets the driver's command before any response arrives. */
  send(options: mysql.QueryOptions, prepare?: (command: mysql.Query) => void): Promise<Answer> {
    return this.#run((onResult) => {
      const command = this.driver.query(options, onResult);
      prepare?.(command);
    });
  }

  /** Runs a statement in the form that `commandFor` takes. */
  sendBytes(bytes: Buffer): Promise<Answer> {
    return this.#run((onResult) => this.driver.query(commandFor(bytes, onResult) as unknown as mysql.QueryOptions));
  }

  #run(start: (onResult: OnResult) => void): Promise<Answer> {
    this.#running++;
    return this.wait(
      () =>
        new Promise<Answer>((resolve, reject) => {
          const sentAt = performance.now();
          start((error, result, fields) => {
            this.roundTripMilliseconds = Math.min(this.roundTripMilliseconds, performance.now() - sentAt);
            if (!error) return resolve([result, fields]);
            if (error.fatal) this.#life.cut(error);
            reject(error);
          });
        }),
    ).finally(() => this.#running--);
  }

  /** Waits for `start`, but rejects as soon as the connection ends. */
  async wait<Result>(start: () => Promise<Result>): Promise<Result> {
    try {
      return await this.#life.guard(start);
    } catch (error) {
      throw translate(error, this.address.label, "CONNECTION_LOST");
    }
  }

  async close(): Promise<void> {
    const running = this.#running > 0;
    const connected = this.location !== undefined && !this.#life.reason;
    this.#life.cut(abortedError());
    if (connected && !running) return hangUp(this.driver, this.#socket);
    this.#socket.destroy();
    if (!connected) return;
    // Kill the query from a new connection, since a busy server doesn't notice that its client has left.
    // This connection's password may have expired. Closing mustn't wait long for a new one, or fail without it.
    const renewed = await this.options.newPassword?.(AbortSignal.timeout(2000)).catch(() => undefined);
    const [killer, socket] = dial({ ...this.address, password: renewed ?? this.address.password }, this.config);
    killer.on("error", () => {}).query(`KILL ${this.driver.threadId}`, () => {});
    await hangUp(killer, socket);
  }
}

function dial(address: Address, config: mysql.ConnectionOptions): [mysql.Connection, Socket] {
  const { host, port, socketPath, user, password, connectTimeout, allowPublicKeyRetrieval } = address;
  const socket = config.ssl ? new Socket() : sharedBufferSocket();
  if (socketPath) socket.connect(socketPath);
  else socket.connect({ host, port }).setNoDelay(true).setKeepAlive(true, 30_000);
  // For an IP address the driver gives TLS no server name, and Node then checks the certificate against this field.
  Object.assign(socket, { _host: host });
  const isVerified = typeof config.ssl === "object" && config.ssl.rejectUnauthorized === true;
  const driver = mysql.createConnection({
    host,
    port,
    user,
    password,
    connectTimeout,
    allowPublicKeyRetrieval,
    ...config,
    // A server that takes tokens, such as IAM's, asks for the password as it is. So could one that poses as it.
    enableCleartextPlugin: address.enableCleartextPlugin ?? isVerified,
    stream: socket,
    charset: "utf8mb4_general_ci",
    flags: ["-IGNORE_SPACE"],
    typeCast: (field) => field.string("utf8"),
  });
  return [driver, socket];
}

/** Closes a connection cleanly, but doesn't wait long for a server that has gone silent. */
function hangUp(driver: mysql.Connection, socket: Socket): Promise<void> {
  return new Promise((resolve) => {
    if (socket.destroyed) return resolve();
    const timer = setTimeout(() => socket.destroy(), 2000);
    socket.once("close", () => {
      clearTimeout(timer);
      resolve();
    });
    driver.end(() => {});
  });
}
