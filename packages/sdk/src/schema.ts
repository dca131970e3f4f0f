import type { LogicalType } from "./logical-type.js";

/** A table's exact name, with the levels that its dialect has. */
export interface TableId {
  database?: string;
  schema?: string;
  name: string;
}

/** A table's name as somebody typed it. A quoted part is exact; others may differ by case or hold `*`. */
export interface TablePath {
  database?: PathPart;
  schema?: PathPart;
  name: PathPart;
}

/** One name in a path, without its quotes. */
export interface PathPart {
  text: string;
  quoted: boolean;
}

/** `sql` is the source's own spelling. A literal's `value` is canonical, with bytes in hexadecimal. */
export type ColumnDefault =
  | { kind: "literal"; value: string; sql?: string }
  /** With `utc`, it is the time in UTC, whatever the session's time zone. */
  | { kind: "now"; utc?: boolean; sql?: string }
  | { kind: "expression"; sql: string };

/** A column, in logical and in native terms. */
export interface Column {
  name: string;
  type: LogicalType;
  /** The type as the database spells it, with its modifiers. */
  nativeType: string;
  nullable: boolean;
  collation?: string;
  default?: ColumnDefault;
  /** The database numbers new rows. `next` is the number that it would give next. */
  identity?: { next?: string };
  /** The database computes the value, so the column can be read and not written. */
  generated?: boolean;
  /** In a table to be created: the expression of a `generated` column, in the target's SQL. */
  computedAs?: string;
  comment?: string;
  /** The dialect can't read this type exactly, so a job must leave the column out. */
  unsupported?: boolean;
  /** The table has it without declaring it, so an existing target needn't have it. */
  implicit?: boolean;
  /** The database doesn't enforce `type`, so every value is checked as it is copied. */
  unchecked?: boolean;
  /** `type` isn't the declared one, since the column `holds` something else, such as `"soon"`. `hint` may avoid that. */
  widened?: { holds: string; hint?: string };
  /** The source declares no type, so `type` is inferred from the values. A request may replace it with the target's. */
  untyped?: boolean;
  /** The source parses the values from text, into a `type` that the user declared. */
  parsed?: boolean;
  /** In a request, with `untyped` or `parsed`: a value that can't be read as `type` is left to the job's `onBadValue` policy. */
  lenient?: boolean;
  /**
   * Both ends have this dialect and exactly this type, and nothing reads the values in between. The dialect may then
   * use its own byte form instead of the canonical one.
   */
  verbatim?: boolean;
  /** The column's own type has a `charset`, and `type` is `bytes` instead: values pass as the bytes that it stores. */
  asStored?: boolean;
  /** In a batch of changes, for a type with a `charset`: the character that converts to each byte, or U+FFFD. */
  codePage?: string;
  /** Whatever else the dialect needs to remember. Only the same dialect reads it. */
  options?: Record<string, string>;
}

/** A unique key or a plain index. It covers whole columns and all rows: no expression, prefix or filter. */
export interface Index {
  name: string;
  columns: string[];
  unique: boolean;
  descending?: string[];
  /** Rows may be duplicates for a time, until their statement or transaction ends. */
  deferrable?: boolean;
}

/** A reference from `columns` of `table` to a unique key of another table. */
export interface ForeignKey {
  name: string;
  table: TableId;
  columns: string[];
  references: TableId;
  referencedColumns: string[];
  /** `CASCADE`, `SET NULL`, `SET DEFAULT` or `RESTRICT`; absent for no action. */
  onDelete?: string;
  onUpdate?: string;
  options?: Record<string, string>;
}

/** A table or a view, as a catalog describes it. */
export interface TableSchema {
  id: TableId;
  columns: Column[];
  primaryKey?: string[];
  primaryKeyName?: string;
  indexes?: Index[];
  foreignKeys?: ForeignKey[];
  comment?: string;
  /** Features of the table that this description can't express, such as "check positive_total". */
  extras?: string[];
  triggers?: string[];
  /** The real paths of its files. They show when a source and a target share a file, whatever their URLs. */
  files?: string[];
  /** Changes whenever the rows may have. Reading another version fails, and a resumed job starts the table over. */
  version?: string;
  /** Whatever else the dialect needs to remember. Only the same dialect reads it. */
  options?: Record<string, string>;
}

/** The id as a string, for use as a Map's key. */
export function tableKey(id: TableId): string {
  return JSON.stringify([id.database, id.schema, id.name]);
}

/** The columns of the primary key, and then of each unique index. */
export function uniqueKeys({ primaryKey, indexes = [] }: Pick<TableSchema, "primaryKey" | "indexes">): string[][] {
  const others = indexes.filter((index) => index.unique).map((index) => index.columns);
  return primaryKey ? [primaryKey, ...others] : others;
}
