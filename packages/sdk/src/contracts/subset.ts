import type { TableferryError } from "../errors/error.js";
import type { Column, ForeignKey, TableId } from "../schema.js";

/** Says which rows of some linked tables to read, as plain data. It holds no value of any row. */
export interface Subset {
  /** The same for subsets that select the same rows. */
  digest: string;
  tables: SubsetTable[];
  links: SubsetLink[];
}

/** A table that a subset takes only some rows of. */
export interface SubsetTable {
  table: TableId;
  /** The `options` of the table's schema. */
  options?: Record<string, string>;
  /**
   * How it gets its first rows. In step 1, they meet a condition or refer to a row of that step. In step 2, a row of
   * step 1 or 2 refers to them. In step 3, all their references point into the subset.
   */
  step: 1 | 2 | 3;
  /** A row that meets any of these conditions, which are in the source's SQL, is a starting row. */
  conditions: string[];
  /** A unique key without NULLs. For a table that has none, all the columns of its links. */
  key: Column[];
  isUnique: boolean;
}

/** A foreign key, or a link that the job declares. The tables are indexes into the subset's. */
export interface SubsetLink {
  child: number;
  parent: number;
  columns: Pick<Column, "name" | "nullable" | "nativeType" | "collation">[];
  referencedColumns: Pick<Column, "name" | "nullable" | "nativeType" | "collation">[];
  /** It is a foreign key to a unique key, so no row refers to two. */
  hasOneParent: boolean;
}

/** The capability of a source to read the requests that have a `subset`. */
export interface SubsetSupport {
  /** The foreign keys that single partitions of these tables have or are referred to by, as keys of whole tables. */
  partitionKeys(ids: readonly TableId[]): Promise<ForeignKey[]>;
  /** For each link, why following it would fail, if it would. */
  checkLinks(subset: Subset): Promise<(TableferryError | undefined)[]>;
  /** How many of the table's rows meet the condition. It rejects one whose result changes with time or by chance. */
  countMatches(table: Pick<SubsetTable, "table" | "options">, condition: string): Promise<number>;
  /** How many of the table's rows are in the subset. */
  countRows(subset: Subset, table: TableId): Promise<number>;
}
