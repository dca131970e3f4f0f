import type { Position } from "@tableferry/sdk";
import { encode, KEYS } from "./format.js";
import { History, removing } from "./history.js";
import { type HoldAnswer, type HoldRequest, holdLocks } from "./hold.js";
import { type JobLease, LEASE_MILLISECONDS } from "./job-lease.js";

/** How far a stream has got. */
export interface StreamProgress {
  /** All before this position has been given to the writers. */
  position?: Position;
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

  constructor(
    private readonly lease: JobLease,
    /** The position of the table that was furthest when the stream opened. */
    private readonly furthest: Position,
  ) {}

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

  /** Reads the request, and answers it. Returns false if the hold is lost, and `endHold` must end it. */
  async poll(progress: () => StreamProgress): Promise<boolean> {
    const request = await this.#takeRequest();
    if (!request) return true;
    const state = this.#stateOf(request, progress());
    if (state !== this.#answered) await answer(this.lease, { id: request.id, state });
    this.#answered = state;
    return state !== "lost";
  }

  async #takeRequest(): Promise<HoldRequest | undefined> {
    const request = await readRequest(this.lease);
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

  #stateOf({ position: goal }: HoldRequest, { position = "", isCommitted }: StreamProgress): HoldAnswer["state"] {
    const isSilent = performance.now() - this.#heardAt > LEASE_MILLISECONDS;
    if (isSilent || this.#answered === "lost") return "lost";
    if (goal === undefined) return "paused";
    // A server may send a transaction a moment before snapshots see it.
    if (goal <= this.#admitted || goal < this.furthest) return "lost";
    return isCommitted && (this.#waiting !== undefined || position >= goal) ? "reached" : "paused";
  }
}

/**
 * Call it once a copy has its snapshot. A verify then takes its own right away, which leaves little room in between
 * for a change that needs yet another copy.
 */
export async function pauseDuringCopy(lease: JobLease): Promise<void> {
  const request = await readRequest(lease);
  if (request) await answer(lease, { id: request.id, state: "paused" });
}

/** Ends a hold that is in one of these states, so that the job may write again. Its verify then asks afresh. */
export async function endHold(lease: JobLease, ...states: HoldAnswer["state"][]): Promise<void> {
  const request = lease.history.get<HoldRequest>(KEYS.hold);
  const answered = lease.history.get<HoldAnswer>(KEYS.holdAnswer);
  if (!request || answered?.id !== request.id || !states.includes(answered.state)) return;
  for (const name of Object.values(holdLocks(request.id))) {
    // Without the right to end another login's connection, the renewal waits for it.
    await lease.use(async ({ ledger }) => ledger.seize?.(name), 0).catch(() => {});
  }
  await lease.renew();
  await lease.update(removing([KEYS.hold, KEYS.holdAnswer]));
}

async function readRequest(lease: JobLease): Promise<HoldRequest | undefined> {
  return new History(await lease.use(({ ledger }) => ledger.entries(lease.claim.job, [KEYS.hold]))).get(KEYS.hold);
}

function answer(lease: JobLease, answered: HoldAnswer): Promise<void> {
  return lease.update({ [KEYS.holdAnswer]: encode(answered) });
}
