import type { TableId } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { byPlace, fromTables, IS_HEAP } from "./from-tables.js";

/** Nothing about the table `c` could make the server refuse a plain `SELECT`, or keep it waiting. */
const SURELY_READABLE = `${IS_HEAP} AND c.relpersistence = 'p' AND NOT c.relrowsecurity
  AND has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(c.oid, 'SELECT')
  AND c.oid <> ALL (ARRAY(SELECT relation FROM pg_locks WHERE mode = 'AccessExclusiveLock' AND relation IS NOT NULL))`;

export async function readableColumns(client: PostgresClient, ids: readonly TableId[]): Promise<string[][]> {
  // In a `WHERE`, the test could be run on every table of a schema, for each table that is asked for.
  const sql = `SELECT at, CASE WHEN ${SURELY_READABLE}
      THEN to_json(ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped))
      END AS names ${fromTables(ids)}`;
  const rows = await client.catalog<{ at: string; names: string | null }>(sql).catch((error) => {
    // A server may hide `pg_locks` from this login. Every table is then tried.
    if (error.code === "PERMISSION_DENIED") return [];
    throw error;
  });
  return byPlace(ids, rows).map((row) => JSON.parse(row?.names ?? "[]"));
}
