import { randomUUID } from "node:crypto";
import type { Claim, Ddl, Ledger, LedgerChanges, Position } from "@tableferry/sdk";
import { TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { pause } from "../job/retry.js";
import { encode, KEYS } from "./format.js";
import { History, removing } from "./history.js";
import { HOLD_POLL_MILLISECONDS, type HoldAnswer, type HoldRequest, holdLocks } from "./hold.js";

const HEARTBEAT_MILLISECONDS = 1000;
/** A job looks for a request each second, unless it is copying a table. */
const ANSWER_SECONDS = 30;
const WARN_AFTER_MILLISECONDS = 10_000;

/** The verify's side of a hold. `hold.ts` has the steps. A call rejects with `JOB_RUNNING` if the job has ended the hold. */
export class RequestedHold {
  #request: HoldRequest = { id: randomUUID(), heartbeat: 0 };
  #queue: Promise<unknown> = Promise.resolve();
  #isRequested = false;
  #failure: TableferryError | undefined;
  #heartbeat: NodeJS.Timeout | undefined;
  /** When the job was last seen to be busy with something that it must finish first. */
  #busyAt = performance.now();

  constructor(
    private readonly sink: { ledger: Ledger; ddl: Ddl; close(): Promise<void> },
    private readonly claim: Claim,
    private readonly context: Context,
    /** Reads the job's entries, and rejects if the job has stopped. */
    private readonly readRunningJob: () => Promise<History>,
  ) {}

  /** What keeps a repair's transactions from committing after the job has gone on. */
  get guard(): { fence: Claim; seize: string } {
    return { fence: this.claim, seize: holdLocks(this.#request.id).repair };
  }

  /** Resolves once the job starts no more of the source's transactions. It waits for another verify's hold to end. */
  async pause(): Promise<void> {
    const { ledger, ddl } = this.sink;
    const expectInTime = () => {
      if (performance.now() - this.#busyAt > ANSWER_SECONDS * 1000) throw noAnswer();
    };
    await ledger.seize?.(holdLocks(this.#request.id).request);
    await this.#waitUntil((entries) => !entries.get(KEYS.hold), expectInTime);
    // The fence's step is inserted, so of two verifies at once only one gets the hold.
    await ddl.execute([], { ...this.claim, step: KEYS.hold }, { [KEYS.hold]: encode(this.#request) });
    this.#isRequested = true;
    await this.#waitForAnswer("paused", expectInTime);
    this.#heartbeat = setInterval(() => this.#send().catch(() => {}), HEARTBEAT_MILLISECONDS);
  }

  /** Resolves once the target has exactly the transactions before `position`. */
  async reach(position: Position): Promise<void> {
    this.#request = { ...this.#request, position };
    await this.#send();
    await this.#waitForAnswer("reached");
  }

  history(): Promise<History> {
    return this.#inTurn(this.readRunningJob);
  }

  /** Lets the job go on. If this resolves, the job has been held until now. */
  async release(): Promise<void> {
    if (!this.#isRequested) return;
    this.#isRequested = false;
    clearInterval(this.#heartbeat);
    await this.#write(removing([KEYS.hold]));
  }

  #waitForAnswer(state: HoldAnswer["state"], onWait?: () => void): Promise<void> {
    const { id } = this.#request;
    return this.#waitUntil((entries) => {
      if (entries.get<HoldRequest>(KEYS.hold)?.id !== id) throw holdLost();
      const answer = entries.get<HoldAnswer>(KEYS.holdAnswer);
      return answer?.id === id && answer.state === state;
    }, onWait);
  }

  async #waitUntil(isDone: (entries: History) => boolean, onWait?: () => void): Promise<void> {
    const read = () => this.sink.ledger.entries(this.claim.job, [KEYS.hold, KEYS.holdAnswer]);
    const startedAt = performance.now();
    let lookedAt = startedAt;
    while (!isDone(new History(await this.#inTurn(read)))) {
      if (performance.now() - lookedAt > HEARTBEAT_MILLISECONDS) {
        const isCopying = (await this.history()).tables.some(({ stale }) => !stale);
        lookedAt = performance.now();
        if (isCopying) this.#busyAt = lookedAt;
      }
      if (lookedAt - startedAt > WARN_AFTER_MILLISECONDS) this.context.warn("Waiting for the job to catch up.");
      onWait?.();
      await pause(HOLD_POLL_MILLISECONDS, this.context.signal);
    }
  }

  #send(): Promise<void> {
    this.#request = { ...this.#request, heartbeat: this.#request.heartbeat + 1 };
    return this.#write({ [KEYS.hold]: encode(this.#request) });
  }

  /** A write that fails may leave its transaction open, and the job waiting for that. So the connection is closed. */
  #write(changes: LedgerChanges): Promise<void> {
    return this.#inTurn(() =>
      this.sink.ledger.update(this.claim, changes).catch(async (error) => {
        this.#failure = TableferryError.from(error);
        await this.sink.close();
        throw error;
      }),
    );
  }

  /** The connection runs one call at a time. A job that ends the hold also ends the connection. */
  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#queue
      .then(() => (this.#failure ? Promise.reject(this.#failure) : work()))
      .catch((error) => {
        throw TableferryError.from(error).code === "CONNECTION_LOST" ? holdLost(error) : error;
      });
    this.#queue = result.catch(() => {});
    return result;
  }
}

export function holdLost(cause?: unknown): TableferryError {
  return new TableferryError("JOB_RUNNING", "the hold on the job was lost", {
    hint: "The job ends a hold when it reconnects, restarts or copies a table again. Run the command again.",
    cause,
  });
}

function noAnswer(): TableferryError {
  return new TableferryError("NOT_FOLLOWING", `the job couldn't be held within ${ANSWER_SECONDS} s`, {
    hint: "It may have lost a server, or be held by another verify. If an older Tableferry runs it, start it with this one.",
  });
}
