import { setTimeout as sleep } from "node:timers/promises";
import { TableferryError, takenOverError } from "@tableferry/sdk";
import type { PipelineRun } from "../copy/run-pipeline.js";
import type { OnStepEnded, RemoteSplits } from "../copy/run-steps.js";
import { workOf } from "../copy/step-runner.js";
import { type Step, tableOf } from "../job/plan-format.js";
import type { Submission } from "../job/submission.js";
import { holdsJob } from "../ledger/find-jobs.js";
import { encode, KEYS, type RangeEntry, type RangeReport } from "../ledger/format.js";
import type { JobLease } from "../ledger/job-lease.js";
import type { SharedSnapshot } from "../source/shared-snapshot.js";
import { packRanges, type Range, takeRound } from "./ranges.js";

const POLL_MILLISECONDS = 50;
const POLLS_BETWEEN_CHECKS = 40;

/** The leader's side of a distributed job. It writes ranges of splits to the ledger, and polls it for reports. */
export class Rounds implements RemoteSplits {
  #count = 0;

  constructor(
    private readonly copy: Pick<PipelineRun, "plan" | "pipeline" | "context">,
    private readonly submission: Submission,
    private readonly lease: JobLease,
    private readonly snapshot: SharedSnapshot,
  ) {}

  /** Without a snapshot, a table that is split by physical positions is read in one piece, by the leader. */
  takes(step: Step): boolean {
    if (step.kind !== "split" || step.done) return false;
    return this.snapshot.ticket !== undefined || tableOf(this.copy.plan, step).splits[0]?.kind !== "physical";
  }

  /** Rejects if the snapshot is lost, since only a new attempt can fence out the workers that still read from it. */
  async run(splits: readonly Step[], width: number, onEnded: OnStepEnded): Promise<void> {
    const { submission, lease } = this;
    for (let waiting = packRanges(this.copy.plan, splits, width); waiting.length > 0; ) {
      const [now, later] = takeRound(waiting);
      const from = this.#count;
      this.#count += now.length;
      const ranges = new Map(now.map((range, at) => [from + at, range]));
      await lease.use(({ ledger }) => ledger.update(lease.claim, this.#entriesOf(ranges)));
      const round = { pipeline: this.copy.pipeline, claim: lease.claim, from, to: this.#count };
      await submission.dispatch({ ...round, width: Math.min(width, now.length) });
      await this.#awaitReports(ranges, width, onEnded);
      waiting = later;
    }
  }

  #entriesOf(ranges: ReadonlyMap<number, Range>): Record<string, string> {
    const entries: Record<string, string> = {};
    for (const [number, { steps }] of ranges) {
      const splits = steps.map((step) => {
        const table = tableOf(this.copy.plan, step);
        // A subset's graph is large and the same for all its tables, so they only name it.
        const { subset } = table.read;
        const read = { ...table.read, subset: subset && { digest: subset.digest } };
        if (subset) entries[KEYS.subset] ??= encode(subset);
        entries[KEYS.work(table.source)] ??= encode({ ...workOf(table), read });
        return [table.source, step.split as number] as const;
      });
      entries[KEYS.range(number)] = encode({ snapshot: this.snapshot.ticket, splits } satisfies RangeEntry);
    }
    return entries;
  }

  async #awaitReports(open: Map<number, Range>, width: number, onEnded: OnStepEnded): Promise<void> {
    const { lease } = this;
    for (let polls = 1; open.size > 0; polls++) {
      await sleep(POLL_MILLISECONDS);
      this.copy.context.throwIfAborted();
      // Ranges start in order, so only the earliest open ones can have ended.
      const numbers = firstOf(open.keys(), 50 + 4 * width);
      const found = await lease.use(async ({ ledger }) => {
        if (polls % POLLS_BETWEEN_CHECKS === 0 && !(await holdsJob(ledger, lease.claim))) throw takenOverError();
        return ledger.entries(lease.claim.job, numbers.map(KEYS.report));
      });
      for (const number of numbers) {
        const report = found.get(KEYS.report(number));
        if (!report) continue;
        this.#applyReport(open.get(number) as Range, JSON.parse(report), onEnded);
        open.delete(number);
      }
    }
  }

  #applyReport({ steps }: Range, { ends, warnings }: RangeReport, onEnded: OnStepEnded): void {
    for (const warning of warnings) this.copy.context.warn(warning);
    for (const [at, end] of ends.entries()) {
      if ("code" in end && end.code === "NO_SNAPSHOT") throw new SnapshotLost(end.message);
      onEnded(steps[at] as Step, "code" in end ? TableferryError.fromJSON(end) : end);
    }
  }
}

/** Ends an attempt, so that the next resumes under a new snapshot. */
export class SnapshotLost extends Error {}

function firstOf<Item>(items: Iterable<Item>, count: number): Item[] {
  const first: Item[] = [];
  for (const item of items) {
    first.push(item);
    if (first.length === count) break;
  }
  return first;
}
