import type { Context } from "../../job/context.js";
import type { Pipeline } from "../../job/job.js";
import { pause } from "../../job/retry.js";
import type { StreamEntry } from "../../ledger/checkpoint.js";
import { KEYS } from "../../ledger/format.js";
import { type End, endsOf, withLedger, withSource } from "../../source/connect.js";
import { changesOf } from "../../source/source-log.js";
import { planVerify } from "../plan-verify.js";
import type { VerifyPlan } from "../verify-plan.js";
import { findFollowingJob, readRunningJob } from "./following-job.js";

const POLL_MILLISECONDS = 250;
const MOST_WAITS = 10;

/** As `planVerify`. A column that the target lacks may only be on its way, so then it waits for the job and looks again. */
export const planLive: typeof planVerify = async (pipeline, parallelism, allowsExtra, context, forWriting) => {
  let waitedFor = "";
  for (let waits = 0; ; waits++) {
    const plan = await planVerify(pipeline, parallelism, allowsExtra, context, forWriting);
    const differences = plan.tables
      .flatMap(({ target, schemaDifferences }) => schemaDifferences.map((each) => `${target}: ${each}`))
      .sort()
      .join();
    if (differences === "" || differences === waitedFor || waits === MOST_WAITS) return plan;
    waitedFor = differences;
    await waitForJob(pipeline, plan, context);
  }
};

/** Resolves once the job has applied all that the source has committed so far. */
async function waitForJob(pipeline: Pipeline, plan: VerifyPlan, context: Context): Promise<void> {
  const ends = await endsOf(pipeline, context.options);
  const { label, goal } = await withSource(ends.source, context, async (source) => ({
    label: source.location.label,
    goal: await changesOf(source, ends.source.dialect).position(),
  }));
  await withLedger((ends.target as End).config, context, async (ledger) => {
    const claim = await findFollowingJob(ledger, plan, label);
    for (;;) {
      const stream = (await readRunningJob(ledger, claim)).get<StreamEntry>(KEYS.stream);
      if ((stream?.position ?? "") >= goal) return;
      await pause(POLL_MILLISECONDS, context.signal);
    }
  });
}
