import type { Dialect, Endpoint, Row, Sink, Value } from "@tableferry/sdk";
import type { RowTransform, ShapeOptions } from "./shape/options.js";

/** One pipeline, or several that run one after another. */
export type Job = JobSettings & (Pipeline | { pipelines: Pipeline[] });

export interface JobSettings {
  /** The job's name in the ledger. Without one, it is identified by its source, target and tables. */
  name?: string;
  /** Start over, and first remove what an unfinished run wrote. */
  restart?: boolean;
  /** After the copy, compare the target with the source as the copy saw it. */
  verify?: boolean;
  /** Fail with `LEFT_BEHIND` if anything that changes behaviour was left behind. The rows are there all the same. */
  strict?: boolean;
  /** Make the schema, and copy no rows. */
  schemaOnly?: boolean;
  /** After the copy, apply the source's changes until the signal is aborted. */
  follow?: boolean;
  /** With `follow`: end once all that was committed before the start has been applied. */
  untilCaughtUp?: boolean;
  /** With `follow`: the longest time between two saves of the position, in milliseconds. Capped at one second. */
  checkpointInterval?: number;
  /** The default is `auto`. */
  snapshot?: SnapshotMode;
  /** How often a step is tried again after a lost connection or a deadlock. The default is 10. */
  retries?: number;
  /** How many splits run at once. The default is the number of cores, at most 8. */
  parallelism?: number;
  rowsPerSecond?: number;
  bytesPerSecond?: number;
  /** For `read`: a column or an expression, `@commit` for the commit time, or a function. A number is epoch milliseconds. */
  eventTime?: string | ((row: Row, table: string) => Date | Value);
  /** How far an event time may lag without being late: milliseconds, or a time such as `10s`, which is the default. */
  maxOutOfOrderness?: number | string;
  /** How long a partition may be silent before the watermark goes on without it. By default, for ever. */
  idleness?: number | string;
}

/** Whether to read the source from one snapshot: `auto` where possible, `required` or else fail, `none` never. */
export type SnapshotMode = "auto" | "required" | "none";

/** One source and where its tables go. */
export interface Pipeline {
  source: SourceConfig;
  /** A database, or a sink object. `read` and `tables` need none. */
  target?: TargetConfig | Sink;
}

/** Gives a password that may expire, such as an IAM token. It is called for each new connection. */
export type PasswordFunction = () => string | Promise<string>;

export interface Connection extends Omit<Endpoint, "password"> {
  password?: string | PasswordFunction;
  /** A dialect, or the package that has it. By default the URL's scheme finds one. */
  dialect?: Dialect | string;
}

/** Per-table options. When set on a source, they are the defaults for its tables. */
export interface TableOptions {
  query?: string;
  where?: string;
  /** Read only these columns, in this order. */
  columns?: string[];
  /** The last part of the path is a regular expression. */
  regex?: boolean;
  partitionColumn?: string;
  /** The number of splits, in place of `splitSize`. */
  partitionCount?: number;
  /** Inclusive filters on the source's own `query`, by its `partitionColumn`. */
  partitionLowerBound?: string;
  partitionUpperBound?: string;
  /** The intended number of rows per split. */
  splitSize?: number;
  /** Upsert only the rows in which this column is at or past the last run's highest value. */
  cursor?: string;
  /** How far before that value to start: a whole number, or a time such as `15m`. */
  lookback?: string;
  /** Gets each row after all other rules, masks included. */
  transform?: RowTransform;
}

/** A table or a query, with options of its own. */
export interface TableEntry extends TableOptions {
  /** A table path, or a pattern with `*`. */
  path?: string;
  /** In place of a path: regular expressions for the whole of each name. `table` is for the dotted path. */
  match?: { database?: string; schema?: string; table?: string };
}

/** A database to read, and what to read from it. */
export interface SourceConfig extends Connection, TableOptions, ShapeOptions {
  /** With neither this nor `query`, every table of the database. */
  tables?: (string | TableEntry)[];
  exclude?: string[];
  /** Patterns such as `*.ssn`. */
  excludeColumns?: string[];
  /** Read a table even though a row-level policy hides some of its rows. */
  visibleRowsOnly?: boolean;
  /** For `follow`: the replication slot's name, and the server id for reading the binlog. Both have defaults. */
  slotName?: string;
  serverId?: number;
  /** For `follow`: start at the log's end, and copy no rows. Missing tables are created, and inserts are upserts. */
  changesOnly?: boolean;
  /** The columns to use as the primary key, by table path. */
  primaryKeys?: Record<string, string[]>;
  /** Read only these rows, what belongs to them, and what those need. */
  subset?: SubsetRule[];
  /** For `subset` and `mask`: foreign keys that the schema lacks. */
  links?: LinkRule[];
}

/** The starting rows of a subset. `table` may hold `*`, and `where` is in the source's SQL. */
export interface SubsetRule {
  table: string;
  where: string;
}

/** A reference from one `table.column` to another. `from` may hold `*`. A composite key is `table.first,second`. */
export interface LinkRule {
  from: string;
  to: string;
}

/** What to do with a target table that exists. */
export type SaveMode = "create" | "replace" | "truncate" | "append" | "upsert";
/** What to do with a value that the target can't hold. */
export type BadValuePolicy = "fail" | "null" | "nearest" | "skip";
/** Whether an existing table's columns are checked, or added and widened, before the load. */
export type ExpansionMode = "disabled" | "check" | "try_expand" | "expand";
/** How a job handles schema changes. `ignore` and `exception` turn expansion off. */
export type SchemaChangeBehavior = "lenient" | "evolve" | "try_evolve" | "ignore" | "exception";

/** A database to write to, and how its tables are named, created and loaded. */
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
  /** The database and schema for tables whose target names don't include one. Both may be templates. */
  database?: string;
  schema?: string;
  names?: "keep" | "lower" | "upper";
  /** The key of a created table and of an upsert, in place of the source's. Empty means none. Takes placeholders. */
  primaryKey?: string[];
  /** False leaves out unique keys and plain indexes. */
  indexes?: boolean;
  foreignKeys?: boolean;
  /** `full` also carries checks, defaults, views, triggers and the like. The default is `basic`. */
  definitions?: "basic" | "full";
  /** With `off`, the target's triggers don't run on the job's writes. The default is `fire`. */
  triggers?: "fire" | "off";
  /** Maps a source type or a `table.column` to a target type. */
  types?: Record<string, string>;
  /** Like `types`, but an entry needn't match any column, and `types` wins. */
  defaultTypes?: Record<string, string>;
  /** One setting, or one for each `table.column` pattern, with `*` for the rest. */
  onBadValue?: BadValuePolicy | Record<string, BadValuePolicy>;
  /** How many rows of a table the setting `skip` may set aside before the table fails. The default is 1,000. */
  maxRejects?: number;
  expand?: ExpansionMode;
  schemaChanges?: SchemaChangeBehavior;
  /** The kinds of schema change to follow, such as `add.column` or `column`. The default is all. */
  includeSchemaChanges?: string[];
  /** These are skipped even if they are included. */
  excludeSchemaChanges?: string[];
  /** A statement to run for each row, with `?` or `:name` parameters. No table is then created or emptied. */
  query?: string;
  /** Statements to run once, after the tables are created and before the first row. */
  customSql?: string;
}

export function isSink(target: TargetConfig | Sink): target is Sink {
  return "begin" in target;
}

/** Whether the policy puts another value in a bad one's place, so that its column may have to take NULL. */
export const replacesValues = (policy: BadValuePolicy) => policy === "null" || policy === "nearest";

export function usesCursor(source: SourceConfig | undefined): boolean {
  return [source, ...(source?.tables ?? [])].some((each) => typeof each === "object" && each.cursor !== undefined);
}

export function skipsBadRows({ onBadValue = {} }: Pick<TargetConfig, "onBadValue">): boolean {
  return (typeof onBadValue === "string" ? [onBadValue] : Object.values(onBadValue)).includes("skip");
}
