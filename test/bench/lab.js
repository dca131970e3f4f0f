import { readFileSync } from "node:fs";
import { connect, createDatabase, startProxy, startServer } from "@tableferry/testkit";
import { findProgram, howToGet } from "@tableferry/testkit/internal";
import { shellQuote } from "./measure.js";

const workload = (engine) =>
  readFileSync(
    new URL(`workloads/lineitem.${engine === "postgres" ? "postgres" : "mysql"}.sql`, import.meta.url),
    "utf8",
  );
const CREATE = /CREATE TABLE lineitem[^;]*/;

/** The defaults are too small to hold the table, and would have every contender wait for the disk. */
const SETTINGS = {
  // A subscription that is enabled would otherwise wait up to five seconds for its worker.
  postgres: { max_wal_size: "8GB", timezone: "UTC", wal_retrieve_retry_interval: "10ms" },
  mariadb: { innodb_buffer_pool_size: "2G", innodb_log_file_size: "1G", max_allowed_packet: "1G" },
  mysql: { innodb_buffer_pool_size: "2G", innodb_redo_log_capacity: "1G" },
};

/** The benchmark's servers and its source databases, each made when it is first needed. */
export class Lab {
  #servers = new Map();
  #sources = new Map();

  /** With `logs`, it is another server, whose log can be followed. */
  async server(engine, { logs = false } = {}) {
    const key = `${engine} ${logs}`;
    if (!this.#servers.has(key)) {
      const server = await startServer(engine, { own: true, durable: true, logs, settings: SETTINGS[engine] });
      if (!server) throw new Error(`The benchmark needs ${engine}: ${howToGet(engine)}.`);
      this.#servers.set(key, server);
    }
    return this.#servers.get(key);
  }

  async empty(engine, options) {
    const server = await this.server(engine, options);
    const database = await createDatabase(server.url);
    return { ...database, engine, client: nativeClient(server, database.url) };
  }

  /** The same database, reached through a proxy that delays all traffic. Close its `proxy` afterwards. */
  async behindDelay(database, delayMilliseconds) {
    const proxy = await startProxy(database.url, { delayMilliseconds });
    const client = nativeClient(await this.server(database.engine), proxy.url);
    return { ...database, url: proxy.url, client, proxy };
  }

  /** Inserts the workload's rows, in one statement, into a `lineitem` that is there. */
  async fill({ engine, query }, rows) {
    const inserts = workload(engine).replace(CREATE, "SELECT 1");
    await query(engine === "postgres" ? inserts.replace(/, :rows/, `, ${rows}`) : `SET @rows = ${rows}; ${inserts}`);
    if (engine === "postgres") await query("VACUUM lineitem");
  }

  /** A new database with `lineitem`. */
  async filled(engine, rows, options) {
    const database = await this.empty(engine, options);
    await database.query(createStatement(engine, true));
    await this.fill(database, rows);
    return database;
  }

  /** One that nobody changes, and the digest of its rows. */
  async source(engine, rows) {
    const key = `${engine} ${rows}`;
    if (!this.#sources.has(key)) {
      const database = await this.filled(engine, rows);
      this.#sources.set(key, { ...database, digest: await digest(database) });
    }
    return this.#sources.get(key);
  }

  /** Writes out what earlier runs left, so that the next doesn't pay for it. */
  async settle() {
    for (const { url } of [...this.#servers.values()].filter(({ engine }) => engine === "postgres")) {
      const connection = await connect(url);
      await connection.query("CHECKPOINT").finally(() => connection.close());
    }
  }

  async close() {
    await Promise.all([...this.#servers.values()].map((server) => server.stop()));
  }
}

function nativeClient({ engine, programs }, url) {
  const program = findProgram({ postgres: "psql", mariadb: "mariadb", mysql: "mysql" }[engine], [programs]);
  if (engine === "postgres") return `${program} -X -q -v ON_ERROR_STOP=1 ${shellQuote(url)}`;
  const { username, password, port, pathname } = new URL(url);
  return `${program} --no-defaults -h 127.0.0.1 -P ${port} -u ${username} -p${password} --default-character-set=utf8mb4 -D ${pathname.slice(1)}`;
}

const PLAIN_COLUMNS = `id, orderkey, partkey, suppkey, linenumber, quantity, extendedprice, discount, tax, returnflag,
  linestatus, shipdate, commitdate, shipinstruct, shipmode, coalesce(comment, 'null')`;

const ROW_HASHES = {
  postgres: `('x' || left(md5(concat_ws('|', ${PLAIN_COLUMNS}, to_char(received, 'YYYY-MM-DD HH24:MI:SS.US'))), 15))::bit(60)::bigint`,
  duckdb: `('0x' || left(md5(concat_ws('|', ${PLAIN_COLUMNS}, strftime(received, '%Y-%m-%d %H:%M:%S.%f'))), 15))::bigint`,
  mysql: `CAST(CONV(LEFT(md5(concat_ws('|', ${PLAIN_COLUMNS}, received)), 15), 16, 10) AS UNSIGNED)`,
};

/** The row count, a sum of hashes of every value, and the count of primary keys. The server works it out. */
export async function digest(database) {
  const hash = ROW_HASHES[database.engine] ?? ROW_HASHES.mysql;
  const ownSchema = ["postgres", "duckdb"].includes(database.engine) ? "current_schema()" : "DATABASE()";
  const [row] =
    await database.query(`SELECT count(*), sum(${hash}), (SELECT count(*) FROM information_schema.table_constraints
    WHERE table_schema = ${ownSchema} AND table_name = 'lineitem' AND constraint_type = 'PRIMARY KEY') FROM lineitem`);
  return row.join(" ");
}

/** The workload's `CREATE TABLE`. By default PostgreSQL's is without the key, which is quicker to build afterwards. */
export function createStatement(engine, keyed = engine !== "postgres") {
  const create = CREATE.exec(workload(engine))[0];
  return keyed ? create : create.replace(" PRIMARY KEY", "");
}
