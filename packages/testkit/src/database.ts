import { randomBytes } from "node:crypto";

/** A value as the server sent it: its text, or bytes for a binary type. */
export type RawValue = string | Buffer | null;

/** A connection through the database's own driver, so that tests don't check Tableferry against itself. */
export interface RawConnection {
  url: string;
  /** Runs one or more statements, and gives the rows of the last. */
  query(sql: string): Promise<RawValue[][]>;
  close(): Promise<void>;
}

const isPostgres = (url: string) => url.startsWith("postgres");

export function connect(url: string): Promise<RawConnection> {
  return isPostgres(url) ? connectPostgres(url) : connectMysql(url);
}

/** A new, empty database on the server. Closing the connection drops it. */
export async function createDatabase(
  serverUrl: string,
  name = `tf_${randomBytes(6).toString("hex")}`,
): Promise<RawConnection & { name: string }> {
  const quoted = isPostgres(serverUrl) ? `"${name}"` : `\`${name}\``;
  const administer = async (sql: string) => {
    const admin = await connect(serverUrl);
    await admin.query(sql).finally(() => admin.close());
  };
  await administer(`CREATE DATABASE ${quoted}`);
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` });
  const connection = await connect(url.href);
  return {
    ...connection,
    name,
    async close() {
      await connection.close();
      await administer(
        isPostgres(serverUrl)
          ? `DROP DATABASE ${quoted} WITH (FORCE)`
          : `SET foreign_key_checks = 0; DROP DATABASE ${quoted}`,
      );
    },
  };
}

async function connectPostgres(url: string): Promise<RawConnection> {
  const { default: pg } = await import("pg");
  const BYTEA = 17;
  const getTypeParser = (oid: number) => (text: string) => (oid === BYTEA ? Buffer.from(text.slice(2), "hex") : text);
  const options =
    "-c TimeZone=UTC -c DateStyle=ISO,YMD -c IntervalStyle=postgres -c bytea_output=hex -c extra_float_digits=3 -c standard_conforming_strings=on -c array_nulls=on";
  const client = new pg.Client({ connectionString: url, options, types: { getTypeParser } as never });
  client.on("error", () => {});
  await client.connect();
  return {
    url,
    query: async (text) => [await client.query({ text, rowMode: "array" })].flat().at(-1)?.rows ?? [],
    close: () => client.end(),
  };
}

async function connectMysql(url: string): Promise<RawConnection> {
  const mysql = await import("mysql2/promise");
  const connection = await mysql.createConnection({
    uri: url,
    allowPublicKeyRetrieval: true,
    multipleStatements: true,
    rowsAsArray: true,
    charset: "utf8mb4",
    typeCast: (field) => field.buffer(),
  });
  connection.on("error", () => {});
  await connection.query(
    "SET autocommit = 1, time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,ALLOW_INVALID_DATES,NO_AUTO_VALUE_ON_ZERO'",
  );
  const [BINARY, BINARY_TYPES] = [63, [15, 16, 249, 250, 251, 252, 253, 254, 255]];
  return {
    url,
    async query(sql) {
      const [result, described] = await connection.query(sql);
      const several = Array.isArray(described) && (described[0] === undefined || Array.isArray(described[0]));
      const [rows, fields] = (several ? [(result as unknown[]).at(-1), described.at(-1)] : [result, described]) as [
        (Buffer | null)[][],
        typeof described | undefined,
      ];
      const binary = fields?.map(
        (field) => field.characterSet === BINARY && BINARY_TYPES.includes(field.columnType ?? 0),
      );
      return binary
        ? rows.map((row) => row.map((value, at) => (binary[at] ? value : (value?.toString() ?? null))))
        : [];
    },
    close: () => connection.end(),
  };
}
