import type {
  BatchSchema,
  Column,
  ForeignKey,
  ReadRequest,
  Split,
  Statement,
  TableId,
  TriggersOff,
} from "@tableferry/sdk";
import type { BadValuePolicy } from "./job.js";
import type { LeftBehindItem } from "./left-behind.js";
import type { Shape } from "./shape/format.js";

/** What a job would do, as JSON with no secret in it. Everything that runs a job consumes this. */
export interface Plan {
  version: 1;
  parallelism: number;
  pipelines: PipelinePlan[];
  /** Largest first within each pipeline. */
  tables: TablePlan[];
  steps: Step[];
  /** What belongs to no table, and would be left behind. */
  leftBehindItems?: LeftBehindItem[];
  warnings: string[];
}

export interface PipelinePlan {
  source: string;
  target: string;
  /** The DDL that runs before any table's: new schemas and types. */
  ddl: string[];
  /** The DDL that runs after all tables', and belongs to none: views, routines and the like. */
  lastDdl?: string[];
  createsDatabase: boolean;
  maxWriters?: number;
  /** The target can roll DDL back. */
  atomicDdl: boolean;
  /** Source and target are the same server or file. */
  writesToSource: boolean;
  /** In the result of `plan`: the subset that its tables are read with. A run has it in each table's `read`. */
  subset?: ReadRequest["subset"];
  /** The job's entry in the target's ledger. Without one, the pipeline isn't resumed. */
  job?: { id: string; name?: string; resumes: boolean };
}

/** What becomes of the target table. `swap` and `refill` are the two ways to replace one. */
export type TargetAction = "create" | "append" | "truncate" | "upsert" | "swap" | "refill";

/** What will happen to one source table. */
export interface TablePlan extends TableWork {
  pipeline: number;
  target: string;
  /** The target table itself. `write` names its staging table, if it has one. */
  targetId?: TableId;
  action: TargetAction;
  /** Every statement that changes the target table, apart from the load. */
  ddl: string[];
  splits: Split[];
  /** The columns, or the physical row position, that the table is split by. */
  splitBy: string[];
  estimatedRows?: number;
  estimatedBytes?: number;
  /** The target may have rows that the job didn't write, and they stay. */
  keepsRows: boolean;
  /** The rows that earlier runs have committed. */
  resumedRows?: number;
  /** For physical splits: the statements that empty the table for a reload if the snapshot is lost. */
  emptyAgain?: Statement[];
  /** In a job with a subset: why the table has the rows that it has, and whether it is linked with a starting table. */
  subset?: { reasons: string[]; isLinked: boolean };
  /** What the source table has and the created one won't. */
  leftBehind: string[];
  /** Everything that is left behind, as items. It includes what `leftBehind` says. */
  leftBehindItems?: LeftBehindItem[];
  /** It is created from the source's own statements. */
  native?: boolean;
  /** The columns that get another type than they have in the source. `why` is set if that isn't the usual one. */
  changedTypes?: { column: string; from: string; to: string; why?: string }[];
  /** After a scan: the values that the target can't hold, by column. */
  badValues?: { column: string; count: number; example: string }[];
}

/** Which source columns go to which destination columns. `mapColumns` builds it, and a `RowPipeline` applies it. */
export interface ColumnMapping {
  /** The source table's label. */
  source: string;
  read: Pick<ReadRequest, "table" | "columns">;
  /** What the job's filters, computed columns and masks make of the rows. */
  shape?: MappedShape;
  /** Its columns pair with `mappedColumns`, by position. With a `key`, a copy into a table upserts the rows. */
  write: BatchSchema;
  /** The bad-value policy of each column. */
  onBadValue: BadValuePolicy[];
  /** The columns that identify a row in messages. */
  rowKey: string[];
}

/** A shape within a `ColumnMapping`. */
export interface MappedShape extends Shape {
  /** The result's columns that are written. */
  columns: Column[];
  /** The policy for a value that can't be computed, by the column's name. That of filters is under `WHOLE_ROW`. */
  onBadValue: Record<string, BadValuePolicy>;
}

/** The columns that are written, as they are before their values are fitted. */
export const mappedColumns = ({ shape, read }: ColumnMapping) => shape?.columns ?? read.columns;

/** Where a table's rejected rows go. */
export interface RejectsPlan {
  write: BatchSchema;
  /** The label of the table that they were meant for. */
  target: string;
  /** The table fails if it has more. */
  most: number;
  /** Removes them all. */
  clear: Statement[];
}

/** Everything needed to copy one split of a table. */
export interface TableWork extends ColumnMapping {
  read: ReadRequest;
  checkReferences: boolean;
  /** A statement run for each row instead of a bulk load. `places` has the column index of each parameter. */
  query?: { sql: string; places: number[] };
  /** Only the table's schema or its changes are wanted. */
  skipsRows?: boolean;
  triggersOff?: TriggersOff;
  rejects?: RejectsPlan;
}

/** A unit of work that one lane runs from start to end. */
export interface Step {
  /** The same in every plan of the same job. */
  id: string;
  kind:
    | "setup"
    | "alter"
    | "create"
    | "empty"
    | "custom"
    | "suspend"
    | "split"
    | "key"
    | "index"
    | "swap"
    | "refill"
    | "restore"
    | "validate"
    | "foreign-key"
    | "definition"
    | "cleanup";
  pipeline: number;
  /** The step's tables, as indexes into the plan's. They fail if the step fails. */
  tables: number[];
  /** The ids of the steps that must succeed first. */
  after: string[];
  statements?: Statement[];
  /** For a `split` step: the index into its table's splits. */
  split?: number;
  /** Names what an optional step creates. If the step fails, that is reported as left behind and nothing else fails. */
  optional?: string;
  /** For an optional `definition` step: what to report if it fails, in place of a note. */
  item?: Omit<LeftBehindItem, "reason">;
  /** For an optional `validate` step: the key that it checks. */
  foreignKey?: ForeignKey;
  /** The id of a step to undo. If that succeeded, this runs even after a failure in `after` or an interrupt. */
  undoes?: string;
  /** At most `limit` steps with this group name run at once. */
  group?: { name: string; limit: number };
  /** Set if an earlier run has completed the step. */
  done?: StepOutcome;
}

/** What a step did, as the ledger keeps it. */
export interface StepOutcome {
  rows: number;
  /** When the step ended, in epoch milliseconds. */
  at: number;
  notes?: ValueNotes;
  /** About how much a split has read. */
  bytes?: number;
  /** How many rows were set aside. */
  rejected?: number;
  /** For an optional step that failed: what is missing, and why. */
  leftBehind?: string;
}

/** What the row pipeline noticed about values, by source column. */
export interface ValueNotes {
  /** How many values the target couldn't hold, and why the first couldn't. */
  bad: Record<string, { count: number; example: string }>;
  /** The SRIDs of spatial values that became plain well-known binary. */
  srids: Record<string, number[]>;
}

/** The first of a step's tables. A split step has only one. */
export const tableOf = (plan: Plan, step: Step) => plan.tables[step.tables[0] as number] as TablePlan;

export function sqlOf(statements: readonly Statement[] = []): string[] {
  return statements.flatMap((each) => {
    if (typeof each === "string") return each;
    if ("sql" in each) return each.sql;
    return "description" in each ? each.description : [];
  });
}
