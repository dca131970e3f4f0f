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
  for (let tries = 0; ; tries++) {
    const attempt = new HoldAttempt(planned, targetLanes);
    try {
      const held = await attempt.hold(source, Math.min(FIRST_WAIT_SECONDS * 2 ** tries, LONGEST_WAIT_SECONDS));
      if (!keepsHeld) await held.hold.release();
      attempt.step = "work";
      return await work(held);
    } catch (thrown) {
      context.throwIfAborted();
      const cause = TableferryError.from(thrown);
      const error = cause.code === "JOB_RUNNING" ? holdEnded(cause) : cause;
      // A single reader needs no lock, and so no right to take one.
      if (attempt.step === "target" && error.code === "NO_SNAPSHOT" && targetLanes > 1) {
        targetLanes = 1;
        continue;
      }
      if (attempt.step === "work" || tries >= job.retries || !mayPass(error)) throw error;
      context.emit({ type: "warning", message: `Trying again: ${error.message}` });
    } finally {
      await attempt.close();
    }
    await pause(pauseBefore(tries), context.signal);
  }
}

function mayPass(error: TableferryError): boolean {
  return snapshotWasBlocked(error) || isTransient(error, ["JOB_RUNNING", "LOCK_TIMEOUT"]);
}
