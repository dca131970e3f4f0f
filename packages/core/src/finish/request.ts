import type { TableId } from "@tableferry/sdk";
import type { LaneSetup } from "../copy/lanes/lane.js";
import type { Context } from "../job/context.js";
import type { TargetConfig } from "../job/job.js";
import type { ValidJob } from "../job/validate-job.js";
import type { TableComparison } from "../job/verify-result.js";
import type { JobLease } from "../ledger/job-lease.js";
import type { End } from "../source/connect.js";
import type { CopiedTable } from "./task.js";

/** Where a source table went, and how the job made that table. */
export interface Placement {
  target: TableId;
  made: CopiedTable["made"];
}

export interface FinishRequest {
  job: ValidJob;
  setup: LaneSetup & { target: End<TargetConfig> };
  lease: JobLease | undefined;
  context: Context;
  /** By each source table's label. */
  tables: ReadonlyMap<string, Placement>;
  /** Compares the rows of a job's tables, which here are views. */
  verify(job: ValidJob, context: Context, allowsExtraRows: () => boolean): Promise<TableComparison[]>;
}
