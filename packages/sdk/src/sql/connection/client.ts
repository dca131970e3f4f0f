import type { Location } from "../../contracts/connection.js";
import { TableferryError } from "../../errors/error.js";

/** A row of a catalog or control query. Every value is the server's text. */
export type TextRow = Record<string, string | null>;

/**
 * One connection. An error that isn't a `TableferryError` is reported as `QUERY_FAILED`, or as `CONSTRAINT_VIOLATION`
 * if its message says so, or its `sqlState`, `sqlstate` or `code` is an SQLSTATE of class 23.
 */
export interface SqlClient {
  readonly location: Location;
  /** The database doesn't exist, so the connection can only inspect the server. */
  readonly missingDatabase?: boolean;
  query<Row = TextRow>(sql: string): Promise<Row[]>;
  /**
   * Saves a round trip in an open transaction: sends the statement along with the next, which rejects if this one
   * fails. A failure on the ledger's tables must then be reported as `takenOverError`. A target's own `commit`, `bind`
   * or `load` must send what is waiting first.
   */
  defer?(sql: string): void;
  /** The rows of a `SELECT`, a part at a time, for the default reader. */
  stream?(sql: string): AsyncIterable<TextRow[]>;
  /** Stops whatever is running, on the server too, and rolls back. It never rejects. */
  close(): Promise<void>;
}

/** A column of a result. A driver may give its name in another case than the statement did. */
export function fieldOf(row: TextRow | undefined, name: string): string | null {
  const exact = row?.[name];
  if (exact !== undefined) return exact;
  const folded = name.toLowerCase();
  return Object.entries(row ?? {}).find(([each]) => each.toLowerCase() === folded)?.[1] ?? null;
}

/** A driver's row as text, with bytes in hexadecimal. It refuses a `Date` or an object, which may not be exact. */
export function textRow(row: object): TextRow {
  return Object.fromEntries(Object.entries(row).map(([column, value]) => [column, textOf(value, column)]));
}

function textOf(value: unknown, column: string): string | null {
  if (value === null || value === undefined) return null;
  if (value instanceof Uint8Array) return Buffer.from(value).toString("hex");
  if (typeof value !== "object") return String(value);
  const message = `the driver gave ${value instanceof Date ? "a Date" : "an object"} for ${column}, which may not be exact`;
  const hint = "Have the server print it as text, in the dialect's syntax.select.";
  throw new TableferryError("UNSUPPORTED_TYPE", message, { column, hint });
}

/** Stands for a database that doesn't exist yet, where the driver can't connect without one. A plan then finds no tables. */
export function absentDatabase(location: Location): SqlClient {
  const query = () => Promise.reject(new TableferryError("DATABASE_NOT_FOUND", `${location.label} doesn't exist yet`));
  return { location, missingDatabase: true, query, close: async () => {} };
}

/** Runs a statement in the open transaction: along with the next one if the client can `defer`, or else now. */
export async function sendSoon(client: SqlClient, sql: string): Promise<void> {
  if (client.defer) client.defer(sql);
  else await client.query(sql);
}
