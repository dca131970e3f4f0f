import type { Dialect, Endpoint, Sink } from "@tableferry/sdk";

/** One pipeline, or several that run one after another. */
export type Job = JobSettings & (Pipeline | { pipelines: Pipeline[] });

export interface JobSettings {
  /** How many splits run at once. The default is the number of cores, at most 8. */
  parallelism?: number;
  rowsPerSecond?: number;
  bytesPerSecond?: number;
}

export interface Pipeline {
  source: SourceConfig;
  /** A database, or a sink object. `read` and `tables` need none. */
  target?: TargetConfig | Sink;
}

export interface Connection extends Endpoint {
  /** A dialect, or the package that has it. By default the URL's scheme finds one. */
  dialect?: Dialect | string;
}

/** Set on a source, these apply to each of its tables that doesn't set them itself. */
export interface TableOptions {
  query?: string;
  where?: string;
  /** Read only these columns. */
  columns?: string[];
  /** The last part of the path is a regular expression. */
  regex?: boolean;
  partitionColumn?: string;
  /** The number of splits, in place of `splitSize`. */
  partitionCount?: number;
  /** Inclusive filters on the source's own `query`, by its `partitionColumn`. */
  partitionLowerBound?: string;
  partitionUpperBound?: string;
  /** The intended rows in a split. */
  splitSize?: number;
}

export interface TableEntry extends TableOptions {
  /** A table path, or a pattern with `*`. */
  path?: string;
}

export interface SourceConfig extends Connection, TableOptions {
  /** With neither this nor `query`, every table of the database. */
  tables?: (string | TableEntry)[];
  exclude?: string[];
  /** Patterns such as `*.ssn`. */
  excludeColumns?: string[];
  /** Read a table even though a row-level policy hides some of its rows. */
  visibleRowsOnly?: boolean;
}

export type SaveMode = "create" | "replace" | "truncate" | "append" | "upsert";
export type BadValuePolicy = "fail" | "null" | "nearest";
export type ExpansionMode = "disabled" | "check" | "try_expand" | "expand";
export type SchemaChangeBehavior = "lenient" | "evolve" | "try_evolve" | "ignore" | "exception";

export interface TargetConfig extends Connection {
  /** What to do with a table that exists. The default is `create`, which loads it only if it is empty. */
  mode?: SaveMode;
  /** Makes `append` an upsert for each table that has a key. */
  upsertIfKeyed?: boolean;
  /** False makes a missing table an error. */
  createTables?: boolean;
  /** A name, or a template with `${database_name}`, `${schema_name}` and `${table_name}`. */
  into?: string;
  /** The first route whose pattern matches a table wins over `into`. */
  routes?: { from: string; into: string }[];
  /** Where tables land when their names don't say. Both may be templates. */
  database?: string;
  schema?: string;
  names?: "keep" | "lower" | "upper";
  /** The key of a created table and of an upsert, in place of the source's. Empty means none. */
  primaryKey?: string[];
  /** False leaves out unique keys and plain indexes. */
  indexes?: boolean;
  foreignKeys?: boolean;
  /** From a source type or a `table.column` to the target's type. */
  types?: Record<string, string>;
  /** One setting, or one for each `table.column` pattern, with `*` for the rest. */
  onBadValue?: BadValuePolicy | Record<string, BadValuePolicy>;
  expand?: ExpansionMode;
  schemaChanges?: SchemaChangeBehavior;
}

export function isSink(target: TargetConfig | Sink): target is Sink {
  return "begin" in target;
}
