import { copyJob } from "../copy/copy-job.js";
import type { Distribution } from "../copy/run-pipeline.js";
import { Rounds } from "../distributed/rounds.js";
import { storeErrors } from "../distributed/withhold.js";
import { withContext } from "../job/call.js";
import type { Options, RunResult } from "../job/events.js";
import type { Job } from "../job/job.js";
import { requireMaskKey } from "../job/shape/mask-key.js";
import type { Submission } from "../job/submission.js";
import { validateJob } from "../job/validate-job.js";
import { finisherOf } from "./finishing.js";

/** Runs a job as `run` does, but has other machines copy its splits. */
export async function lead(job: Job, submission: Submission, options: Options): Promise<RunResult> {
  const valid = validateJob(job);
  requireMaskKey(
    valid.pipelines,
    "all workers must mask alike",
    "Give every worker the same one. A job never carries it.",
  );
  const verifier = valid.verify ? await import("../verify/verify-job.js") : undefined;
  const distribution: Distribution = {
    submission,
    remoteSplits: (run, lease, snapshot) => new Rounds(run, submission, lease, snapshot),
    onFailure: storeErrors,
  };
  const finish = (await finisherOf(valid))?.afterCopy;
  const additions = { verify: verifier?.verifyCopy, finish, distribution };
  return withContext(options, (context) => copyJob(valid, context, additions));
}
