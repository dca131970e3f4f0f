// A source that is written to, and a target that a job keeps current, read as of one position in the source's log.
import { TableferryError } from "@tableferry/sdk";
import { isTransient, pause, pauseBefore, snapshotWasBlocked } from "../../job/retry.js";
import { holdEnded } from "../../ledger/requested-hold.js";
import { withSource } from "../../source/connect.js";
import type { PlannedPipeline, WithSides } from "../sides.js";
import type { VerifySettings } from "../verify-job.js";
import { type Held, HoldAttempt } from "./hold-attempt.js";
import { planLive } from "./plan-live.js";

/** How long the job is held for a snapshot, at first and at most. Each try doubles it. */
const FIRST_WAIT_SECONDS = 5;
const LONGEST_WAIT_SECONDS = 60;
/** A job that copies a table again ends the hold. That is no failure, so it isn't counted among the retries. */
const MOST_LOST_HOLDS = 50;

/** Each call takes a new pair of snapshots. */
const withLiveSides: WithSides = async (planned, use) => {
  const source = await withSource(planned.setup.source, planned.context, async ({ location }) => location.label);
  return use({
    isLive: true,
    read: (work) => withSnapshots(planned, source, { keepsHeld: false }, ({ scanner }) => work(scanner)),
    write: (work) =>
      withSnapshots(planned, source, { keepsHeld: true }, ({ scanner, hold }) => work(scanner, hold.guard)),
  });
};

export const LIVE: VerifySettings = { withSides: withLiveSides, planner: planLive };

/** Tries for the snapshots until it has them, and then runs `work` once. */
async function withSnapshots<Result>(
  planned: PlannedPipeline,
  source: string,
  { keepsHeld }: { keepsHeld: boolean },
  work: (held: Held) => Promise<Result>,
): Promise<Result> {
  const { job, context } = planned;
  let targetLanes = job.parallelism;
  let failures = 0;
  let lostHolds = 0;
  for (;;) {
    const attempt = new HoldAttempt(planned, targetLanes);
    let wait = 0;
    try {
      const held = await attempt.hold(source, Math.min(FIRST_WAIT_SECONDS * 2 ** failures, LONGEST_WAIT_SECONDS));
      if (!keepsHeld) await held.hold.release();
      attempt.step = "work";
      return await work(held);
    } catch (thrown) {
      context.throwIfAborted();
      const cause = TableferryError.from(thrown);
      const isHoldLost = cause.code === "JOB_RUNNING";
      const error = isHoldLost ? holdEnded(cause) : cause;
      if (attempt.step === "work") throw error;
      // A single reader needs no lock, and so no right to take one.
      if (attempt.step === "target" && error.code === "NO_SNAPSHOT" && targetLanes > 1) targetLanes = 1;
      else if (isHoldLost && ++lostHolds < MOST_LOST_HOLDS) context.warn(`Trying again: ${error.message}`);
      else if (mayPass(error) && failures < job.retries) {
        context.warn(`Trying again: ${error.message}`);
        wait = pauseBefore(failures++);
      } else throw error;
    } finally {
      await attempt.close();
    }
    await pause(wait, context.signal);
  }
}

function mayPass(error: TableferryError): boolean {
  return snapshotWasBlocked(error) || isTransient(error, ["LOCK_TIMEOUT"]);
}
