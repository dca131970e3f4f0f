import type { Position } from "@tableferry/sdk";
import type { HoldAnswer, HoldRequest } from "./hold.js";
import { answer, readRequest } from "./hold-entries.js";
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

  /** Reads the request, and answers it. A hold that is `lost` must be ended with `endHold`. */
  async poll(progress: () => StreamProgress): Promise<HoldAnswer["state"] | undefined> {
    const request = await this.#takeRequest();
    if (!request) return undefined;
    const state = this.#stateOf(request, progress());
    if (state !== this.#answered) await answer(this.lease, { id: request.id, state });
    this.#answered = state;
    return state;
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
