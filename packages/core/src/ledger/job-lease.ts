import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Claim, ConnectOptions, Ddl, Ledger, LedgerChanges, Sink } from "@tableferry/sdk";
import { spellOption, TableferryError, takenOverError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import { type RetryOptions, withRetries } from "../job/retry.js";
import type { Submission } from "../job/submission.js";
import { holdsJob, readJobEntry } from "./find-jobs.js";
import { checkFormat, encode, type JobEntry, KEYS, LEDGER_FORMAT } from "./format.js";
import { History, removing } from "./history.js";
import type { Identity } from "./identity.js";

const HEARTBEAT_MILLISECONDS = 2000;
/** Where the target has no locks, a run without a heartbeat for this long is presumed dead. */
export const LEASE_MILLISECONDS = 3 * HEARTBEAT_MILLISECONDS;
/** How long to wait for the lock, since a server takes a moment to release that of a killed run. */
const LOCK_MILLISECONDS = 1000;

type LedgerSink = Sink & { ledger: Ledger; ddl: Ddl };

/** One run's exclusive hold on a job: its own connection to the target, which has the lock and sends heartbeats. */
export class JobLease {
  /** The id of this run. Its first claim has the same, and a later one doesn't. */
  readonly run: string = randomUUID();
  claim: Claim;
  history = new History();
  #sink: LedgerSink | undefined;
  /** The job's entry as this run writes it, once the job is in the ledger. */
  #entry: JobEntry | undefined;
  #working = false;
  #queue: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  #everLocked = false;
  #hasLock = false;
  /** The claim that is being changed to. It is kept, since a change that fails may have been stored. */
  #nextClaim: Claim | undefined;

  constructor(
    readonly identity: Identity,
    private readonly connect: (options: ConnectOptions) => Promise<Sink>,
    private options: RetryOptions & { submission?: Submission },
  ) {
    this.claim = { job: identity.id, run: this.run };
  }

  get isInLedger(): boolean {
    return this.#entry !== undefined;
  }

  /** Locks the job. If it is already in the ledger, fences out the previous run and loads its history. */
  async takeOver(): Promise<void> {
    await this.use(async ({ ledger }) => {
      const jobs = await ledger.jobs();
      checkFormat(jobs);
      if (!jobs.some(({ job }) => job === this.claim.job)) return;
      const isOwn = await this.#isHeldByEarlierAttempt(ledger);
      if (!this.#hasLock) await (isOwn ? ledger.seize?.(this.claim.job) : this.#waitForLeaseExpiry(ledger));
      await ledger.takeOver({ ...this.claim, format: LEDGER_FORMAT });
      this.history = new History(await ledger.entries(this.claim.job));
      this.#entry = { state: "unfinished", activeAt: 0, ...this.history.job, submission: this.#attempt };
    });
    if (this.#entry) await this.update({});
  }

  /** Changes the claim, once all transactions under the old one have ended. Whoever has the old one is fenced out. */
  async changeClaim(): Promise<void> {
    await this.use(async ({ ledger }) => {
      this.#nextClaim ??= { job: this.claim.job, run: randomUUID() };
      const isOwn = (await holdsJob(ledger, this.claim)) || (await holdsJob(ledger, this.#nextClaim));
      if (!isOwn) throw takenOverError();
      await ledger.takeOver({ ...this.#nextClaim, format: LEDGER_FORMAT });
      this.claim = this.#nextClaim;
      this.#nextClaim = undefined;
    });
  }

  /** Adds the job to the ledger if it isn't there yet, and stores its plan. */
  async begin(changes: LedgerChanges): Promise<void> {
    if (!this.#entry) {
      await this.use(async ({ ledger }, retried) => {
        const isAdded = retried && (await holdsJob(ledger, this.claim));
        if (!isAdded) await ledger.add({ ...this.claim, format: LEDGER_FORMAT });
      });
      moment("after-claim");
    }
    const { name, source } = this.identity;
    this.#entry = { name, source, state: "unfinished", activeAt: 0, submission: this.#attempt };
    this.#working = true;
    const spent = [...this.history.entries.keys()].filter((key) => key.startsWith("run:"));
    await this.update({ ...removing(spent), ...changes });
  }

  async update(changes: LedgerChanges): Promise<void> {
    const { maxWriters } = await this.use((sink) => this.#write(sink, changes).then(() => sink));
    const entries = new Map(this.history.entries);
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) entries.delete(key);
      else entries.set(key, value);
    }
    this.history = new History(entries);
    // On a target with a single writer, a heartbeat would block behind a running split.
    if (maxWriters !== 1) this.#timer ??= setTimeout(() => this.#beat(), HEARTBEAT_MILLISECONDS).unref();
  }

  /** Reloads the history, to see the steps that lanes have recorded. */
  async refresh(): Promise<History> {
    this.history = new History(await this.use(({ ledger }) => ledger.entries(this.claim.job)));
    return this.history;
  }

  /** Releases the job, and keeps its entries in the ledger. */
  async leave(state?: JobEntry["state"], changes: LedgerChanges = {}): Promise<void> {
    const entry = this.#entry;
    if (!entry) return;
    this.#stopBeating();
    const activeAt = this.#working ? Date.now() : entry.activeAt;
    const last = { ...entry, state: state ?? entry.state, activeAt, heartbeat: undefined };
    await this.use(({ ledger }) => ledger.update(this.claim, { ...changes, [KEYS.job]: encode(last) }));
    this.#entry = last;
    this.#working = false;
  }

  async remove(): Promise<void> {
    this.#stopBeating();
    await this.use(({ ledger }) => ledger.remove(this.claim));
    this.#entry = undefined;
  }

  /** Closes the connection. After an interrupt or a lost server, first tries once to record that the run stopped. */
  async close(): Promise<void> {
    if (this.#timer) {
      const signal = AbortSignal.timeout(LEASE_MILLISECONDS);
      if (this.options.signal.aborted) this.#sink = undefined;
      this.options = { ...this.options, signal, retries: 0 };
      await this.leave().catch(() => {});
    }
    await this.#queue;
    await this.#sink?.close?.();
  }

  /** Runs `work` on the lease's connection, one call at a time. After a transient error it reconnects and retries. */
  use<Result>(work: (sink: LedgerSink, retried: boolean) => Promise<Result>, retries = this.options.retries) {
    const attempt = async (retried: boolean) => {
      try {
        return await work(this.#sink ?? (await this.#open()), retried);
      } catch (error) {
        await this.#sink?.close?.();
        this.#sink = undefined;
        throw error;
      }
    };
    const result = this.#queue.then(() => withRetries({ ...this.options, retries }, attempt));
    this.#queue = result.catch(() => {});
    return result;
  }

  async #open(): Promise<LedgerSink> {
    const sink = (await this.connect(this.options)) as LedgerSink;
    this.#sink = sink;
    const deadline = Date.now() + LOCK_MILLISECONDS;
    this.#hasLock = false;
    while (sink.ledger.lock && !(await this.#lock(sink))) {
      if (Date.now() < deadline) await sleep(50);
      // The holder may be this run's lost connection or a frozen attempt. If it is another run, fencing catches that.
      else if (this.#everLocked || (this.#attempt?.attempt ?? 1) > 1) break;
      else throw this.#alreadyRunningError();
    }
    this.#everLocked = true;
    return sink;
  }

  async #lock({ ledger }: LedgerSink): Promise<boolean> {
    this.#hasLock ||= (await ledger.lock?.(this.claim.job)) ?? false;
    return this.#hasLock;
  }

  get #attempt(): JobEntry["submission"] {
    const { submission } = this.options;
    return submission && { id: submission.id, attempt: submission.attempt };
  }

  /** Whether an earlier attempt of this submission holds the job. Throws if this attempt has been superseded. */
  async #isHeldByEarlierAttempt(ledger: Ledger): Promise<boolean> {
    const { submission } = this.options;
    if (!submission) return false;
    const holder = (await readJobEntry(ledger, this.claim.job))?.submission;
    const isOwn = holder?.id === submission.id;
    const isSuperseded = isOwn ? holder.attempt > submission.attempt : submission.begun;
    if (isSuperseded) throw takenOverError();
    return isOwn;
  }

  async #waitForLeaseExpiry(ledger: Ledger): Promise<void> {
    const readHeartbeat = async () => (await readJobEntry(ledger, this.claim.job))?.heartbeat;
    const first = await readHeartbeat();
    // The other machine's clock may differ, so only a changing heartbeat proves that its run is alive.
    for (let waited = 0; first !== undefined && waited < LEASE_MILLISECONDS; waited += 250) {
      await sleep(250);
      const now = await readHeartbeat();
      if (now === undefined) return;
      if (now !== first) throw this.#alreadyRunningError();
    }
  }

  #alreadyRunningError(): TableferryError {
    const message = `the job ${this.identity.name ?? this.identity.id} is running already`;
    const alternative = `To run another job beside it, give that one a ${spellOption("name")} of its own.`;
    return new TableferryError("JOB_RUNNING", message, { hint: `Wait for that run, or stop it. ${alternative}` });
  }

  #write({ ledger }: LedgerSink, changes: LedgerChanges): Promise<void> {
    const heartbeat = Date.now();
    const entry = { ...this.#entry, heartbeat, ...(this.#working && { activeAt: heartbeat }) };
    return ledger.update(this.claim, { ...changes, [KEYS.job]: encode(entry) });
  }

  /** Sends a heartbeat. A failure is ignored, since the next one reconnects and takes the lock again. */
  async #beat(): Promise<void> {
    const beat = async (sink: LedgerSink) => this.#timer && this.#lock(sink).then(() => this.#write(sink, {}));
    await this.use(beat, 0).catch(() => {});
    this.#timer?.refresh();
  }

  #stopBeating(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }
}
