// The one way to a pipeline's source and target, for whatever compares or repairs them.
import type { Claim } from "@tableferry/sdk";
import type { LaneSetup } from "../copy/lanes/lane.js";
import { LaneGroup } from "../copy/lanes/lane-group.js";
import type { Context } from "../job/context.js";
import type { Pipeline } from "../job/job.js";
import type { ValidJob } from "../job/validate-job.js";
import { SharedSnapshot } from "../source/shared-snapshot.js";
import { laneScanner, type Scanner } from "./scanner.js";
import type { VerifyPlan } from "./verify-plan.js";

/** What a writer of the target does first: it takes the lock `seize`, and begins each transaction with `fence`. */
export interface WriteGuard {
  fence?: Claim;
  seize?: string;
}

export interface Sides {
  /** Both sides as of one moment. */
  read<Result>(work: (scanner: Scanner) => Promise<Result>): Promise<Result>;
  /** As `read`, and nothing else writes to the target until `work` ends. The scanner may not see what `work` writes. */
  write<Result>(work: (scanner: Scanner, guard: WriteGuard) => Promise<Result>): Promise<Result>;
  /** Rows may change between two calls. */
  readonly isLive: boolean;
}

/** A pipeline that is ready to be compared. */
export interface PlannedPipeline {
  job: ValidJob;
  pipeline: Pipeline;
  plan: VerifyPlan;
  setup: LaneSetup;
  context: Context;
}

/** Opens a pipeline's sides, and closes them once `use` has ended. */
export type WithSides = <Result>(planned: PlannedPipeline, use: (sides: Sides) => Promise<Result>) => Promise<Result>;

/** For a source and a target that nobody else writes to. All calls share one group of lanes. */
export const withStillSides: WithSides = async ({ job, plan, setup, context }, use) => {
  const reads = plan.tables.flatMap((table) => table.reads);
  const splits = reads.reduce((sum, read) => sum + read.splits.length, 0);
  const requests = reads.filter(({ side }) => side === "source").map(({ read }) => read);
  // A live source differs from its copy whatever the snapshot, so one isn't worth its locks unless it is required.
  const mode = job.snapshot === "required" ? "required" : "none";
  const snapshot = new SharedSnapshot(setup.source, { mode, requests, reads: splits }, context);
  const load = { lanes: Math.min(job.parallelism, splits), bytes: plan.estimatedBytes, verifies: true };
  const lanes = new LaneGroup(setup, { ...load, retries: job.retries, snapshot }, context);
  try {
    await lanes.start();
    return await use({
      read: (work) => work(laneScanner(lanes)),
      write: (work) => work(laneScanner(lanes), {}),
      isLive: false,
    });
  } finally {
    await lanes.close();
  }
};
