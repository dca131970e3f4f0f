import type { Position } from "@tableferry/sdk";
import { encode, KEYS } from "./format.js";
import { History, removing } from "./history.js";
import { type HoldAnswer, type HoldRequest, holdLocks } from "./hold.js";
import { type JobLease, LEASE_MILLISECONDS } from "./job-lease.js";

/** How far a stream has got. */
export interface StreamProgress {
  /** All before this position has been given to the writers. */
  position: Position | undefined;
  /** The writers have committed all that they were given. */
  isCommitted: boolean;
}

/** The job's side of a hold, for one stream. `hold.ts` has the steps. */
export class GrantedHold {
  #request: HoldRequest | undefined;
  #answered: HoldAnswer["state"] | undefined;
  #heardAt = 0;
  /** Where the last transaction that was let through begins. */
  #admitted: Position = "";
  #waiting: { position: Position; resume(): void } | undefined;

  constructor(private readonly lease: JobLease) {}

  get isActive(): boolean {
    return this.#request !== undefined;
  }

  /** Lets the transaction that begins at `position` through, or gives a promise that resolves when it has done so. */
  admit(position: Position): Promise<void> | undefined {
    if (this.#allows(position)) {
      this.#admitted = position;
      return undefined;
    }
    return new Promise((resume) => {
      this.#waiting = { position, resume };
    });
  }

  /** Reads the request, and answers it. Returns false if the job must end the hold itself. */
  async poll(progress: () => StreamProgress): Promise<boolean> {
    const request = await this.#readRequest();
    if (!request) return true;
    const isSilent = performance.now() - this.#heardAt > LEASE_MILLISECONDS;
    // A server may send a transaction a moment before snapshots see it.
    const isTooLate = request.position !== undefined && request.position <= this.#admitted;
    if (isSilent || isTooLate) return false;
    const state = this.#hasReached(request, progress()) ? "reached" : "paused";
    if (state !== this.#answered) {
      await this.lease.update({ [KEYS.holdAnswer]: encode({ id: request.id, state } satisfies HoldAnswer) });
      this.#answered = state;
    }
    return true;
  }

  async #readRequest(): Promise<HoldRequest | undefined> {
    const entries = await this.lease.use(({ ledger }) => ledger.entries(this.lease.claim.job, [KEYS.hold]));
    const request = new History(entries).get<HoldRequest>(KEYS.hold);
    const isNew = request?.id !== this.#request?.id;
    if (isNew) this.#answered = undefined;
    if (isNew || request?.heartbeat !== this.#request?.heartbeat) this.#heardAt = performance.now();
    this.#request = request;
    if (this.#waiting && this.#allows(this.#waiting.position)) {
      this.#admitted = this.#waiting.position;
      this.#waiting.resume();
      this.#waiting = undefined;
    }
    return request;
  }

  #allows(position: Position): boolean {
    return !this.#request || position < (this.#request.position ?? "");
  }

  #hasReached({ position: goal }: HoldRequest, { position, isCommitted }: StreamProgress): boolean {
    return goal !== undefined && isCommitted && (this.#waiting !== undefined || (position ?? "") >= goal);
  }
}

/** Ends a hold that an earlier stream has granted, so that the job may write again. Its verify then asks afresh. */
export async function endHold(lease: JobLease): Promise<void> {
  const request = lease.history.get<HoldRequest>(KEYS.hold);
  if (!request || lease.history.get<HoldAnswer>(KEYS.holdAnswer)?.id !== request.id) return;
  for (const name of Object.values(holdLocks(request.id))) {
    // Without the right to end another login's connection, the renewal waits for it.
    await lease.use(async ({ ledger }) => ledger.seize?.(name), 0).catch(() => {});
  }
  await lease.renew();
  await lease.update(removing([KEYS.hold, KEYS.holdAnswer]));
}
