import type { TableferryError } from "../errors/error.js";
import type { LogicalType } from "../logical-type.js";
import type { Column, ForeignKey, Index, TableId, TableSchema } from "../schema.js";
import type { Location } from "./connection.js";
import type { ColumnType, ExistingTable, Statement } from "./ddl-terms.js";
import type { TargetDefinitions } from "./definitions.js";
import type { Fence, LedgerChanges } from "./ledger.js";

export type * from "./ddl-terms.js";

/** How a sink looks up, designs and alters its tables. Only `execute` changes anything. */
export interface Ddl extends DdlStatements {
  readonly location: Location;
  /** The database is missing, and opening the sink for writing will create it. */
  readonly missingDatabase?: boolean;
  readonly limits: TargetLimits;
  /** `execute` is all or nothing, so the steps of small tables may share a transaction. */
  readonly atomic?: boolean;
  /** Without it, a target gets only what a `TableSchema` describes. */
  readonly definitions?: TargetDefinitions;
  /** One entry for each id, in order; nothing for a table that doesn't exist. */
  describeTables(ids: readonly TableId[]): Promise<(ExistingTable | undefined)[]>;
  hasRows(ids: readonly TableId[]): Promise<boolean[]>;
  /** The names that a new index or constraint in these tables' schemas can't take, each with the table that owns it. */
  takenNames(ids: readonly TableId[]): Promise<{ table: TableId; name: string }[]>;
  /** The type that a user means by `name`, or nothing if this database has none. */
  resolveType(name: string): Promise<ColumnType | undefined>;
  /** The table that this sink would create for `draft`. It does no I/O. */
  design(draft: TableDraft): { table: TableSchema; leftBehind: string[] };
  /** The statements that must run before these tables can be created, and any problems that prevent creating them. */
  prerequisites(tables: readonly TableSchema[]): Promise<{ statements: Statement[]; problems: TableferryError[] }>;
  /** How many transactions can usefully write to the table at once. */
  maxWriters?(table: TableSchema): number | undefined;
  /** Runs the statements and writes the ledger's `changes`, in one transaction as far as the database allows. */
  execute(statements: readonly Statement[], fence?: Fence, changes?: LedgerChanges): Promise<void>;
}

/** Builds DDL statements without running them. */
export interface DdlStatements {
  createTable(table: TableSchema): Statement[];
  /** Runs once all of a table's splits have committed, whether the table is new or not. */
  finishLoad?(table: TableSchema): Statement[];
  /** Runs after the load. Creates the unique keys, and the primary key unless `createTable` did. */
  createKeys(table: TableSchema): Statement[];
  createIndex(table: TableSchema, index: Index): Statement[];
  /** The statements must fail if existing rows violate the key. */
  addForeignKey(key: ForeignKey): Statement[];
  dropForeignKeys(keys: readonly ForeignKey[]): Statement[];
  /** For a database that needs the whole table to add and drop its foreign keys. It doesn't check the rows. */
  alterForeignKeys?(table: TableSchema, add: readonly ForeignKey[], drop: readonly ForeignKey[]): Statement[];
  /**
   * Moves each identity column's counter past the data, and at least to its `next`. With `isAhead`, that is known to be
   * past the counter as it is now, which matters to a database that can only set one.
   */
  advanceIdentities(table: TableSchema, known?: { isAhead: boolean }): Statement[];
  alterTable(table: TableSchema, changes: readonly ColumnChange[]): Statement[];
  /** Does nothing if the table is missing. */
  dropTable(id: TableId): Statement[];
  /** Drops a staging table, for a database in which an interrupted swap can leave more than that behind. */
  dropStagingTable?(id: TableId): Statement[];
  /** Removes all rows of tables that may refer to each other. An `undoable` removal can be rolled back. */
  emptyTables(tables: readonly ExistingTable[], options: { undoable: boolean }): Statement[];
  /** Removes the rows that have this text in the column. With it, all tables' rejected rows share one table. */
  deleteRows?(table: TableId, column: string, text: string): Statement[];
  /** Inserts all rows of `from` into the columns of the same names. */
  copyRows(from: TableSchema, to: TableSchema): Statement[];
  /** Replaces each old table with its staged one, under the names of `final`, all at once. */
  swapTables(swaps: readonly TableSwap[]): Statement[];
  suspendForeignKeys(keys: readonly ForeignKey[]): Statement[];
  /** Puts suspended keys back without checking the rows, where the database allows that. */
  restoreForeignKeys(keys: readonly ForeignKey[]): Statement[];
  validateForeignKeys(keys: readonly ForeignKey[]): Statement[];
}

/** A target's rules for names, and what it can't hold or do. */
export interface TargetLimits {
  /** The level that groups tables. Without one, a table from another schema is named `schema_table`. */
  namespace?: "schema" | "database";
  nameLength?: { max: number; unit: "bytes" | "characters" };
  tableNamesIgnoreCase: boolean;
  columnNamesIgnoreCase: boolean;
  /** Names that no column may have. A source's column with one gets a `_` after it. */
  reservedColumnNames?: readonly string[];
  /** Two tables may each have an index of the same name. */
  indexNamesPerTable: boolean;
  /** A table can't be renamed, so `replace` refills it in place. */
  noRenames?: boolean;
  /** A foreign key can't be added to a table or dropped from it. New tables get none, and those that exist stay. */
  noForeignKeys?: boolean;
  /** The widest decimal. A wider or unbounded source column is sized from its data. */
  decimal?: { precision: number; scale: number };
  /** An array column has a fixed number of dimensions, so a source's are measured from its data. */
  fixedDimensions?: boolean;
}

/** A table to be designed: the target's names, with the source's types. */
export interface TableDraft extends TableSchema {
  columns: DraftColumn[];
}

/** A source column, from which a sink designs its own. */
export interface DraftColumn extends Column {
  /** `nativeType`, `collation` and `options` are in this sink's own terms, and should be kept. */
  native?: boolean;
  /** The user chose the type, so it must be kept. */
  chosen?: boolean;
}

/** One change to an existing table's columns. */
export type ColumnChange =
  | { kind: "add"; column: Column }
  /** The type or the nullability differs. Everything else about the column is to stay. */
  | { kind: "change"; from: Column; to: Column }
  | { kind: "rename"; from: string; to: string };

/** A loaded table and the one that it replaces. */
export interface TableSwap {
  old: ExistingTable;
  staged: TableSchema;
  /** `staged` under its final names, with its indexes in the same order. */
  final: TableSchema;
}

/** What schema expansion needs from a target. */
export interface ExistingTableSchemaExpansionSupport {
  /** The schema in logical types, with the table options that affect type mapping. */
  getExistingTableSchema(tableId: TableId): Promise<TableSchema | undefined>;
  /** The logical type of the column that this sink would create. It does no I/O. */
  normalizeToTargetDataType(
    tableId: TableId,
    columnName: string,
    pipelineDataType: LogicalType,
    existingTargetSchema: TableSchema,
  ): LogicalType;
  isColumnNameCaseSensitive(): boolean;
}
