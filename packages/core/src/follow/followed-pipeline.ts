import type { ChangeSink, ChangeTransaction } from "@tableferry/sdk";
import type { LaneSetup } from "../copy/lanes/lane.js";
import type { Context } from "../job/context.js";
import type { TargetConfig } from "../job/job.js";
import type { ValidJob } from "../job/validate-job.js";
import type { JobLease } from "../ledger/job-lease.js";
import type { End } from "../source/connect.js";
import { openSink } from "../source/connect.js";

/** One pipeline of a job that follows changes. Never pass this to code that handles rows. */
export interface FollowedPipeline extends LaneSetup {
  job: ValidJob;
  target: End<TargetConfig>;
  lease: JobLease;
  context: Context;
}

/** Changes the target in one transaction, while no stream is open. */
export async function alterTarget(
  { target, context, lease }: FollowedPipeline,
  work: (transaction: ChangeTransaction) => Promise<unknown>,
) {
  const sink = await openSink(target, context);
  try {
    const transaction = await (sink.changes as ChangeSink).begin({ checkReferences: true, fence: lease.claim });
    await work(transaction);
    await transaction.commit();
  } finally {
    await sink.close?.();
  }
}
