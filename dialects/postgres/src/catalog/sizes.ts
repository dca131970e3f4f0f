import type { TableId } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { byPlace, fromTables, IS_HEAP } from "./from-tables.js";

/** The table `c` hasn't changed since it was analysed. A standby keeps no counts, so there this is never true. */
const UNCHANGED = `pg_stat_get_mod_since_analyze(c.oid) = 0
  AND pg_stat_get_analyze_count(c.oid) + pg_stat_get_autoanalyze_count(c.oid) > 0`;

/**
 * For each table, its file's length, which is always current, and its rows by the statistics' count for a page.
 * `OFFSET 0` keeps the server from measuring a file for each use of its length, or scanning `pg_class` for each table.
 */
const sizesOf = (ids: readonly TableId[]) => `SELECT at, size.rows, bytes, ${IS_HEAP} AND bytes = 0 AS empty,
    ${IS_HEAP} AND c.reltuples > 0 AND c.relpages = pages AND ${UNCHANGED} AS current
  ${fromTables(ids)} CROSS JOIN LATERAL (
    SELECT round(sum(length / current_setting('block_size')::int * per_page)) AS rows,
      sum(length) / current_setting('block_size')::int AS pages,
      sum(CASE WHEN length > 0 AND toast <> 0 THEN length + pg_relation_size(toast) ELSE length END) AS bytes
    FROM (SELECT c.oid UNION ALL SELECT relid FROM pg_partition_tree(c.oid) WHERE c.relkind = 'p' AND level > 0) part (oid),
      LATERAL (SELECT pg_relation_size(oid) AS length, reltoastrelid AS toast,
          CASE WHEN reltuples > 0 AND relpages > 0 THEN reltuples / relpages ELSE 50 END AS per_page
        FROM pg_class WHERE oid = part.oid OFFSET 0) file) size`;

export async function estimate(client: PostgresClient, ids: readonly TableId[]) {
  const rows = await client.catalog<Record<"at" | "rows" | "bytes" | "empty" | "current", string>>(sizesOf(ids));
  return byPlace(ids, rows).map(
    (row) =>
      row && {
        rows: Number(row.rows),
        bytes: Number(row.bytes),
        isEmpty: row.empty === "t",
        isCurrent: row.current === "t",
      },
  );
}
