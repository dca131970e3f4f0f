import { type Position, spellOption } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import { notSupported } from "../../job/errors.js";
import { RequestedHold } from "../../ledger/requested-hold.js";
import { type End, openSink } from "../../source/connect.js";
import type { Scanner } from "../scanner.js";
import type { PlannedPipeline } from "../sides.js";
import { findFollowingJob, readRunningJob } from "./following-job.js";
import { SideSnapshot, scannerOf } from "./side-snapshot.js";

const RELEASE_MILLISECONDS = 2000;

/** Both snapshots, with the job still held. */
export interface Held {
  scanner: Scanner;
  hold: RequestedHold;
}

/** One try at holding the job and taking both snapshots. */
export class HoldAttempt {
  /** What it has got to. */
  step: "job" | "source" | "target" = "job";
  readonly #snapshots: { source: SideSnapshot; target: SideSnapshot };
  #closeHold = async () => {};

  constructor(
    private readonly planned: PlannedPipeline,
    targetLanes: number,
  ) {
    this.#snapshots = {
      source: new SideSnapshot(planned, "source"),
      target: new SideSnapshot(planned, "target", targetLanes),
    };
  }

  async hold(sourceLabel: string, seconds: number): Promise<Held> {
    const { source, target } = this.#snapshots;
    const hold = await this.#findJob(sourceLabel);
    await hold.pause();
    this.step = "source";
    moment("job-paused");
    await source.open(seconds);
    await hold.reach(source.lanes.snapshot.position as Position);
    moment("job-held");
    this.step = "target";
    await target.open(seconds);
    return { scanner: scannerOf(this.#snapshots), hold };
  }

  async #findJob(sourceLabel: string): Promise<RequestedHold> {
    const { plan, setup, context } = this.planned;
    const target = setup.target as End;
    // The connection outlives an interrupt for a moment, so that it can let the job go on at once.
    const closing = new AbortController();
    const closeSoon = () => setTimeout(() => closing.abort(), RELEASE_MILLISECONDS).unref();
    context.signal.addEventListener("abort", closeSoon);
    const sink = await openSink(target, { signal: closing.signal, warn: context.warn });
    let closed: Promise<void> | undefined;
    const close = async () => {
      closed ??= sink.close?.();
      await closed;
    };
    let hold: RequestedHold | undefined;
    this.#closeHold = async () => {
      // If this fails, the job ends the hold itself.
      await hold?.release().catch(() => {});
      await close();
      context.signal.removeEventListener("abort", closeSoon);
    };
    const { ledger, ddl, changes } = sink;
    if (!ledger || !ddl || !changes) {
      const hint = `Leave out ${spellOption("live")}.`;
      throw notSupported(`the ${target.dialect.name} dialect can't take changes, so no job follows into it`, hint);
    }
    const claim = await findFollowingJob(ledger, plan, sourceLabel);
    hold = new RequestedHold({ ledger, ddl, close }, claim, context, () => readRunningJob(ledger, claim));
    return hold;
  }

  async close(): Promise<void> {
    await Promise.all([this.#closeHold(), this.#snapshots.source.close(), this.#snapshots.target.close()]);
  }
}
