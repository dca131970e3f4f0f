// Turns what a driver gives into rows of text, and refuses a value that the driver may have changed.

import { TableferryError, type TextRow, textRow } from "@tableferry/sdk";

const POSTGRES = { types: { getTypeParser: () => (text: string) => text } };
const MYSQL = { typeCast: (field: { string(encoding: string): string | null }) => field.string("utf8") };

/** By driver: the options of a query that keep it from turning the server's text into numbers and dates. */
export const TEXT_OPTIONS: Record<string, object> = {
  pg: POSTGRES,
  "pg-redshift": POSTGRES,
  cockroachdb: POSTGRES,
  mysql: MYSQL,
  mysql2: MYSQL,
  "better-sqlite3": { safeIntegers: true },
};

/** The rows in what `knex.raw` resolves to, which differs by driver. */
export function rowsOf(response: unknown, dialect: string): object[] | undefined {
  if (!Array.isArray(response)) return Object(response).rows;
  if (dialect === "mysql") return Array.isArray(response[0]) ? response[0] : undefined;
  // pg gives a result for each of several statements.
  const last = response.at(-1);
  return Array.isArray(last?.rows) && Array.isArray(last.fields) ? last.rows : response;
}

export function textRows(rows: object[] | undefined, sql: string, driver: string): TextRow[] {
  if (!Array.isArray(rows)) {
    if (!/^[\s(]*SELECT\b/i.test(sql)) return [];
    throw new TableferryError("NOT_SUPPORTED", `no rows were found in what knex's ${driver} client gave for a SELECT`, {
      hint: "Give knexClient a rows function that finds them.",
    });
  }
  // Where a driver gives integers as `bigint`s, a number is a float, and so is exact however large it is.
  if (driver !== "better-sqlite3") for (const row of rows) refuseRounded(row);
  return rows.map(textRow);
}

function refuseRounded(row: object): void {
  const [column] =
    Object.entries(row).find(([, value]) => Number.isInteger(value) && !Number.isSafeInteger(value)) ?? [];
  if (column === undefined) return;
  const message = `the driver gave a number beyond 53 bits for ${column}, which may not be exact`;
  const hint = "Have the server print it as text, in the dialect's syntax.select.";
  throw new TableferryError("UNSUPPORTED_TYPE", message, { column, hint });
}
