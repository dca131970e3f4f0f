import type { Column, TableId } from "../schema.js";
import type { Subset } from "./subset.js";

/** What to read, as plain data. */
export interface ReadRequest {
  /** The table, or the name given to the query's rows. */
  table: TableId;
  /** The `options` of the table's schema. */
  options?: Record<string, string>;
  /** The `version` of the table's schema. */
  version?: string;
  /** A query to read instead of the table. */
  query?: string;
  /** The user's own condition. */
  where?: string;
  /** For a source with `subsets`: only the rows that are in this one. */
  subset?: Subset;
  /** Inclusive bounds on a column. */
  between?: { column: Column; lower?: string; upper?: string };
  /** Only the rows whose column is at least this canonical value, with bytes in hexadecimal. */
  since?: { column: Column; value: string };
  /** Only the rows in which each of these columns has one of its canonical values are needed. A source may give others too. */
  among?: { column: Column; values: string[] }[];
  /** For a source with `definitions`: read at most this many rows. */
  most?: number;
  columns: Column[];
  /** Every column is `verbatim` and nothing reads the cells, so whole batches may use the dialect's own `encoding`. */
  opaque?: boolean;
  /** Nothing reads the cells, and the sink `accepts` this encoding, so a reader may give whole batches in it. */
  accepted?: "csv";
  /** The columns that the bounds of a `range` split refer to. */
  splitKey?: Column[];
}

/**
 * A part of a table. Ranges include `from` and exclude `to`, and a missing end is open. They hold no row
 * with a NULL in the key: those rows are the `nulls` split. Bounds are text that only the dialect reads.
 */
export type Split =
  | { kind: "all" }
  | { kind: "nulls" }
  | { kind: "range"; from?: string[]; to?: string[] }
  | { kind: "physical"; from?: string; to?: string };
