// A source that is written to, and a target that a job keeps current, read as of one position in the source's log.
import { TableferryError } from "@tableferry/sdk";
import { isTransient, pause, pauseBefore, snapshotWasBlocked } from "../../job/retry.js";
import { holdLost } from "../../ledger/requested-hold.js";
import { withSource } from "../../source/connect.js";
import type { Scanner } from "../scanner.js";
import type { PlannedPipeline, Sides, WriteGuard } from "../sides.js";
import type { VerifySettings } from "../verify-job.js";
import { type Held, HoldAttempt } from "./hold-attempt.js";
import { planLive } from "./plan-live.js";
import { expectPlannedColumns, findUnseenChanges } from "./schema-checks.js";

/** How long the job is held for a snapshot, at first and at most. Each try doubles it. */
const FIRST_WAIT_SECONDS = 5;
const LONGEST_WAIT_SECONDS = 60;
/** A job that copies a table again ends the hold. That is no failure, so it isn't counted among the retries. */
const MOST_LOST_HOLDS = 50;
/** A stream that has caught up looks at the catalog once a second. */
const CATALOG_MILLISECONDS = 3000;

export const LIVE: VerifySettings = {
  isLive: true,
  planner: planLive,
  async withSides(planned, use) {
    const label = await withSource(planned.setup.source, planned.context, async ({ location }) => location.label);
    return use(new LiveSides(planned, label));
  },
};

/** Each call takes a new pair of snapshots. */
class LiveSides implements Sides {
  readonly isLive = true;
  #targetLanes: number;
  #hasJobAnswered = false;
  /** The differences between a checkpoint and the catalog that the job has had time to see. They are harmless. */
  readonly #waitedFor = new Set<string>();

  constructor(
    private readonly planned: PlannedPipeline,
    private readonly sourceLabel: string,
  ) {
    this.#targetLanes = planned.job.parallelism;
  }

  async read<Result>(work: (scanner: Scanner) => Promise<Result>): Promise<Result> {
    const { attempt, scanner } = await this.#takeSnapshots(({ hold }) => hold.release());
    return work(scanner).finally(() => attempt.close());
  }

  async write<Result>(work: (scanner: Scanner, guard: WriteGuard) => Promise<Result>): Promise<Result> {
    const { attempt, scanner, hold } = await this.#takeSnapshots(() => expectPlannedColumns(this.planned));
    return work(scanner, hold.guard)
      .catch((error) => Promise.reject(asLostHold(error)))
      .finally(() => attempt.close());
  }

  /** Tries until it has both snapshots, and `lastStep` has succeeded. */
  async #takeSnapshots(lastStep: (held: Held) => Promise<void>): Promise<Held & { attempt: HoldAttempt }> {
    const { job, context } = this.planned;
    let failures = 0;
    let lostHolds = 0;
    for (;;) {
      const attempt = new HoldAttempt(this.planned, this.#targetLanes);
      try {
        const seconds = Math.min(FIRST_WAIT_SECONDS * 2 ** failures, LONGEST_WAIT_SECONDS);
        const held = await attempt.hold(this.sourceLabel, seconds);
        await this.#expectNoUnseenChange(held);
        await lastStep(held);
        this.#hasJobAnswered = true;
        return { ...held, attempt };
      } catch (thrown) {
        await attempt.close();
        context.throwIfAborted();
        const error = asLostHold(thrown);
        this.#hasJobAnswered ||= attempt.step !== "job";
        // A single reader needs no lock, and so no right to take one.
        if (attempt.step === "target" && error.code === "NO_SNAPSHOT" && this.#targetLanes > 1) {
          this.#targetLanes = 1;
          continue;
        }
        const isLost = error.code === "JOB_RUNNING";
        if (isLost ? ++lostHolds > MOST_LOST_HOLDS : !this.#isRetryable(error) || ++failures > job.retries) throw error;
        context.warn(`Trying again: ${error.message}`);
        if (!isLost)
          await pause(
            error.code === "SOURCE_CHANGED" ? CATALOG_MILLISECONDS : pauseBefore(failures - 1),
            context.signal,
          );
      }
    }
  }

  async #expectNoUnseenChange({ hold }: Held): Promise<void> {
    const changes = await findUnseenChanges(this.planned, await hold.history());
    const [unseen] = changes.filter(({ print }) => !this.#waitedFor.has(print));
    for (const { print } of changes) this.#waitedFor.add(print);
    if (!unseen) return;
    throw new TableferryError("SOURCE_CHANGED", `${unseen.source} has just been altered`, {
      hint: "Run the command again when the source is quieter.",
    });
  }

  #isRetryable(error: TableferryError): boolean {
    // A job that was running a moment ago is probably being restarted.
    if (error.code === "NOT_FOLLOWING") return this.#hasJobAnswered;
    return snapshotWasBlocked(error) || isTransient(error, ["LOCK_TIMEOUT", "SOURCE_CHANGED"]);
  }
}

/** A write under the job's earlier claim fails as if another run had taken over. */
function asLostHold(thrown: unknown): TableferryError {
  const error = TableferryError.from(thrown);
  return error.code === "JOB_RUNNING" ? holdLost(error) : error;
}
