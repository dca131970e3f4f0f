// The parts of a query that asks the catalog about many tables at once.

import type { TableId } from "@tableferry/sdk";
import { quote } from "../syntax.js";

/**
 * A `FROM` clause for these tables: `pg_class` is `c`, `pg_namespace` is `n`, and `wanted.at` is the id's place from 1.
 */
export function fromTables(ids: readonly TableId[]): string {
  const pairs = quote.literal(JSON.stringify(ids.map((id) => [id.schema, id.name])));
  return `FROM json_array_elements(${pairs}) WITH ORDINALITY wanted (pair, at)
    JOIN pg_namespace n ON n.nspname = (pair->>0)::name
    JOIN pg_class c ON c.relnamespace = n.oid AND c.relname = (pair->>1)::name`;
}

/** The row of a `fromTables` query for each id. */
export function byPlace<Row extends { at: string }>(
  ids: readonly TableId[],
  rows: readonly Row[],
): (Row | undefined)[] {
  const found = new Map(rows.map((row) => [Number(row.at) - 1, row]));
  return ids.map((_, at) => found.get(at));
}

/** The table `c` is an ordinary one that is stored in the usual way. An extension's way may keep its rows elsewhere. */
export const IS_HEAP = "c.relkind = 'r' AND c.relam = (SELECT oid FROM pg_am WHERE amname = 'heap')";
