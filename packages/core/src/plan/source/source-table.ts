import type { ReadRequest, TableId, TableSchema } from "@tableferry/sdk";
import type { TableEntry } from "../../job/job.js";
import type { TablePlan } from "../../job/plan-format.js";
import type { Shape } from "../../job/shape/format.js";

/** A table or a query, described and known to be readable. */
export interface SourceTable {
  label: string;
  entry: TableEntry;
  /** What the job gets: its columns, and the keys and indexes that lie within them. */
  schema: TableSchema;
  /** If the job's rules change the table: how, and `schema` as it would be without them. */
  shape?: Shape;
  unshaped?: TableSchema;
  /** The table with all its columns. A query has none. */
  whole?: TableSchema;
  /** The schema with every column that a split may use, including those that aren't read. */
  splittable: TableSchema;
  /** A query whose rows no table's statistics or keys describe. */
  isComplexQuery: boolean;
  request: ReadRequest;
  /** The tables that it is known to read. */
  reads: TableId[];
  subset?: TablePlan["subset"];
}
