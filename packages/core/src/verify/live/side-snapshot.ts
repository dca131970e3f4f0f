import { TableferryError } from "@tableferry/sdk";
import { LaneGroup } from "../../copy/lanes/lane-group.js";
import { Context } from "../../job/context.js";
import type { End } from "../../source/connect.js";
import { SharedSnapshot } from "../../source/shared-snapshot.js";
import { laneScanner, type Scanner, type Side } from "../scanner.js";
import type { PlannedPipeline } from "../sides.js";

/** Lanes that read one side in a snapshot. */
export class SideSnapshot {
  readonly #giveUp = new AbortController();
  readonly lanes: LaneGroup;

  /** Threads start now, so that the job needn't be held while they load. */
  constructor(
    { job, plan, setup, context }: PlannedPipeline,
    private readonly side: Side,
    mostLanes = job.parallelism,
  ) {
    const reads = plan.tables.flatMap((table) => table.reads).filter((read) => read.side === side);
    const splits = reads.reduce((sum, read) => sum + read.splits.length, 0);
    const own = new Context({
      signal: AbortSignal.any([context.signal, this.#giveUp.signal]),
      onEvent: (event) => event.type === "warning" && context.warn(event.message),
    });
    // A lane joins a snapshot of its source, so the target's lanes have the target as theirs.
    const ends = side === "source" ? setup : { source: setup.target as End, target: setup.target };
    const requests = reads.map(({ read }) => read);
    const need = { mode: "required" as const, requests, reads: splits, live: side, writesToSource: side === "target" };
    const snapshot = new SharedSnapshot(ends.source, need, own);
    const load = { lanes: Math.min(mostLanes, splits), bytes: plan.estimatedBytes, verifies: true };
    this.lanes = new LaneGroup(ends, { ...load, retries: job.retries, snapshot }, own);
  }

  /** A server may wait for others' transactions, and the job is held meanwhile. So it gives up after `seconds`. */
  async open(seconds: number): Promise<void> {
    const timer = setTimeout(() => this.#giveUp.abort(), seconds * 1000);
    try {
      await this.lanes.start();
    } catch (error) {
      if (!this.#giveUp.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
    }
    if (!this.#giveUp.signal.aborted) return;
    throw new TableferryError("LOCK_TIMEOUT", `the ${this.side} gave no snapshot within ${seconds} s`, {
      hint: "It waits for transactions that are open. Run the command again when the long ones have ended.",
    });
  }

  close(): Promise<void> {
    return this.lanes.close();
  }
}

/** Scans each side on its own lanes. */
export function scannerOf(snapshots: Record<Side, SideSnapshot>): Scanner {
  const scanners = {
    source: laneScanner(snapshots.source.lanes, "source"),
    target: laneScanner(snapshots.target.lanes, "source"),
  };
  return {
    width: Math.max(scanners.source.width, scanners.target.width),
    scan: (task) => scanners[task.side].scan(task),
  };
}
