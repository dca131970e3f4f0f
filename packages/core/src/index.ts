export {
  type Dialect,
  type ErrorCode,
  type Row,
  type RowBatch,
  type Sink,
  TableferryError,
  type Value,
} from "@tableferry/sdk";

export { forget } from "./commands/forget.js";
export type { JobReference } from "./commands/job-reference.js";
export { type PlanOptions, plan } from "./commands/plan.js";
export { type Reading, read, readJsonLines } from "./commands/read.js";
export { run } from "./commands/run.js";
export { status } from "./commands/status.js";
export { type TableSummary, tables } from "./commands/tables.js";
export { type VerifyOptions, verify } from "./commands/verify.js";
export type { JobEvent, Options, RunResult, SnapshotOutcome, TableResult } from "./job/events.js";
export type {
  BadValuePolicy,
  ExpansionMode,
  Job,
  Pipeline,
  SaveMode,
  SchemaChangeBehavior,
  SnapshotMode,
  SourceConfig,
  TableEntry,
  TargetConfig,
} from "./job/job.js";

export type { LeftBehindItem } from "./job/left-behind.js";
export type { Plan, Step, TablePlan } from "./job/plan-format.js";
export type { MaskRule, Stage } from "./job/shape/options.js";
export { validate } from "./job/validate-job.js";
export type { RowDifference, TableComparison, TableRepair, VerifyResult } from "./job/verify-result.js";
export type { JobStatus, TableStatus } from "./ledger/job-status.js";
export type { ReadRecord, TableRecord, WatermarkRecord } from "./read/records.js";
