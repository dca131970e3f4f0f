import { type ErrorCode, TableferryError } from "@tableferry/sdk";
import type { TableResult } from "../job/events.js";
import type { ValueNotes } from "../job/plan-format.js";
import { Problems } from "../job/problems.js";
import { isTransient, onceReached, pause, pauseBefore, snapshotWasBlocked } from "../job/retry.js";
import { withResult } from "../job/run-result.js";
import {
  asMadeKey,
  type Checkpoint,
  earliestPosition,
  type StreamEntry,
  storingCheckpoints,
} from "../ledger/checkpoint.js";
import { encode, KEYS } from "../ledger/format.js";
import { markingStale, removing } from "../ledger/history.js";
import { endHold } from "../ledger/hold-entries.js";
import { recordError } from "../ledger/last-error.js";
import { addNotes, badValuesOf, noNotes } from "../mapping/rows/value-notes.js";
import { startPlanning } from "../plan/target/planning.js";
import { readsChangelog, withEnds } from "../source/connect.js";
import { changesOf, missesName, wasOvertakenByDdl, withLog } from "../source/source-log.js";
import { reportLanded } from "./apply/change-counts.js";
import { advanceCounters, checkBypassedKeys, undoCutOver } from "./cut-over.js";
import { firstCopy } from "./first-copy.js";
import { ddlForChanges, type FollowState, LEFT_THE_JOB, loadFollowState, selectionOf } from "./follow-state.js";
import type { FollowedPipeline } from "./followed-pipeline.js";
import { keyWarnings } from "./foreign-key-handling.js";
import { type KeyChange, KeyMirror } from "./foreign-key-mirror.js";
import { oneForEachTarget } from "./merged-tables.js";
import { openRejects } from "./open-rejects.js";
import { prepareRecopy, recopyInstead, restartStream } from "./recopy.js";
import { Stream } from "./stream.js";
import { restoreSuspendedKeys, suspendKeys, takeOffKeys } from "./suspended-foreign-keys.js";
import { dropVanished } from "./vanished-tables.js";
import type { RetryHints } from "./writer.js";

/** A table or column that is missing more often than this wasn't merely caught in the middle of DDL. */
const MOST_REPEATS = 3;
/** A name that matches nothing is looked for again after this long, since a rename or a rebuild hides a table briefly. */
const LOOK_AGAIN_MILLISECONDS = 250;
/** A stream that lasts this long has got past the errors before it. */
const STEADY_MILLISECONDS = 60_000;

/** A service that DDL keeps interrupting waits at most this long, so that it finds the gaps between the statements. */
const DDL_PAUSE_MILLISECONDS = 1000;

/** Follows one pipeline: copies what must be copied, streams, and starts again from the ledger whenever that ends. */
export class Follower {
  readonly #copied = new Map<string, TableResult>();
  readonly #notes = new Map<string, ValueNotes>();
  readonly #hints: RetryHints = {
    batchLimits: new Map(),
    refusedChanges: new Map(),
    lookedUp: new Set(),
    unanswered: new Map(),
  };
  /** The `restart` option applies once to the followed tables, and once to an unfinished copy. */
  #restartsStream: boolean;
  #restartsCopy: boolean;
  readonly #keyMirror: KeyMirror;
  #failures = 0;
  #hasConnected = false;
  /** Keys that must act again are put back once. One that the rows break stays on record, and isn't tried again. */
  #hasRestoredKeys = false;
  /** How often each error that DDL may have caused has come since the last copy or steady stream. */
  readonly #overtaken = new Map<string, number>();

  constructor(private readonly pipeline: FollowedPipeline) {
    this.#keyMirror = new KeyMirror(pipeline);
    this.#restartsStream = pipeline.job.restart === true;
    this.#restartsCopy = this.#restartsStream;
  }

  /** Returns true once it has caught up, and false if it is stopped. */
  async run(): Promise<boolean> {
    const { job, context } = this.pipeline;
    const { signal } = context;
    let caughtUp = false;
    while (!signal.aborted) {
      try {
        const state = await this.#takeOverAndLoad();
        const updated = await this.#updateTables(state);
        if (updated) {
          caughtUp = false;
          continue;
        }
        const stream = await this.#storeStream(state);
        // Foreign keys change only once every table has caught up, so a service that needs that catches up first.
        const keyChanges: KeyChange[] = caughtUp || !job.untilCaughtUp ? await this.#keyMirror.find(state) : [];
        const mustCatchUp = job.untilCaughtUp === true || keyChanges.length > 0;
        if (caughtUp || !mustCatchUp) await this.#keyMirror.apply(keyChanges, state);
        if (caughtUp && job.untilCaughtUp) return await this.#finish(state, keyChanges).then(() => true);
        const mustReload: boolean = caughtUp || (await this.#prepareKeys(state));
        caughtUp = !mustReload && (await this.#stream({ ...state, stream }, mustCatchUp));
      } catch (error) {
        caughtUp = false;
        if (!signal.aborted) await this.#retryOrThrow(TableferryError.from(error));
      }
    }
    return false;
  }

  /** Takes the target's foreign keys off or puts them back, as the changes need. Returns false if it altered nothing. */
  async #prepareKeys({ replicas, retired, keys }: FollowState): Promise<boolean> {
    const { lease, context } = this.pipeline;
    const tables = oneForEachTarget([...replicas, ...retired]);
    if (keys.mode !== "enforce") this.#hasRestoredKeys = false;
    if (keys.mode === "suspend") return suspendKeys(lease, tables, keys, context.warn);
    if (keys.mode === "bypass" || this.#hasRestoredKeys) return false;
    const suspended = tables.flatMap(({ checkpoint }) => (checkpoint.suspended?.length ? checkpoint : []));
    await restoreSuspendedKeys(lease, suspended, context.warn);
    this.#hasRestoredKeys = true;
    return suspended.length > 0;
  }

  /** Makes the target ready for its application. */
  async #finish({ replicas, keys }: FollowState, keyChanges: readonly KeyChange[]): Promise<void> {
    const { job, lease, context } = this.pipeline;
    await restoreSuspendedKeys(lease, lease.history.checkpoints, context.warn);
    const dropped = keyChanges.filter(({ kind }) => kind === "drop").map(({ key }) => key);
    if (job.verify && keys.mode === "bypass") await checkBypassedKeys(this.pipeline, replicas, dropped);
    await advanceCounters(this.pipeline, replicas);
  }

  #takeOverAndLoad(): Promise<FollowState> {
    const { source: from, target, lease, context } = this.pipeline;
    return withEnds(this.pipeline, context, async (source, sink) => {
      const changes = changesOf(source, from.dialect);
      const ddl = ddlForChanges(sink, target.dialect);
      // Connecting would create a missing database, and the job may yet be refused.
      if (!lease.isInLedger && !ddl.missingDatabase) await lease.takeOver();
      const history = lease.isInLedger ? await lease.refresh() : lease.history;
      await endHold(lease, "reached", "lost");
      reportLanded(this.#hints.unanswered, history, context);
      const opened = { ...from, source, wanted: () => true };
      const planning = await startPlanning({ ...target, from: opened, sink, ddl, context, problems: new Problems() });
      const state = await loadFollowState(planning, changes, history, lease);
      this.#hasConnected = true;
      return state;
    });
  }

  /** Does the next restart, drop or copy that is needed before the stream can open. Returns false if there is none. */
  async #updateTables(state: FollowState): Promise<boolean> {
    const { job, lease, context } = this.pipeline;
    if (await undoCutOver(this.pipeline)) return true;
    const restarts = this.#restartsStream && lease.history.checkpoints.length > 0;
    this.#restartsStream = false;
    const leaving = lease.history.checkpoints.filter(({ source }) => restarts || state.obsolete.includes(source));
    await restoreSuspendedKeys(lease, leaving, context.warn);
    if (restarts) {
      await restartStream(this.pipeline, state);
      return true;
    }
    if (await dropVanished(this.pipeline, state)) return true;
    if (state.obsolete.length > 0) await lease.update(removing(state.obsolete.map(KEYS.checkpoint)));
    const round = (await prepareRecopy(this.pipeline, state)) ?? { labels: state.fresh };
    if (round.labels.length === 0) return false;

    await endHold(lease, "paused");
    const restart = this.#restartsCopy;
    this.#restartsCopy = false;
    const copy = await firstCopy({ ...this.pipeline, job: { ...job, restart } }, state, round);
    if (copy.kind === "source-changed") {
      if (job.untilCaughtUp && this.#failures >= job.retries) throw copy.error;
      await this.#pauseAfter(copy.error, job.untilCaughtUp ? Infinity : DDL_PAUSE_MILLISECONDS);
      return true;
    }
    for (const table of copy.tables) this.#copied.set(table.source, table);
    this.#keyMirror.tryAllAgain();
    this.#overtaken.clear();
    this.#failures = 0;
    return true;
  }

  /** Records that every table is now in the stream. */
  async #storeStream(state: FollowState): Promise<StreamEntry> {
    const { source, lease } = this.pipeline;
    const stream = { ...state.stream, selection: selectionOf(source.config) };
    const justCopied = state.replicas.filter(({ checkpoint }) => checkpoint.print === "");
    for (const replica of justCopied) {
      const madeKeys = replica.checkpoint.madeKeys ?? replica.targetKeys.map(asMadeKey);
      replica.checkpoint = { ...replica.current(lease.run), madeKeys };
    }
    await lease.begin({
      // The stream is about to pass the position of any copy that was left unfinished.
      ...markingStale(lease.history.tables, LEFT_THE_JOB),
      ...storingCheckpoints(justCopied.map(({ checkpoint }) => checkpoint)),
      [KEYS.stream]: encode(stream),
    });
    return stream;
  }

  /** Streams changes until that ends. Returns true if it has caught up. */
  async #stream(state: FollowState, untilCaughtUp: boolean): Promise<boolean> {
    const { lease, context } = this.pipeline;
    for (const warning of keyWarnings(state.keys, state.replicas)) context.warn(warning);
    const onProgress = () => {
      this.#failures = 0;
    };
    await openRejects(this.pipeline, state.replicas, state.targetIsLog);
    const startedAt = performance.now();
    try {
      const stream = new Stream(this.pipeline, state, this.#hints, untilCaughtUp, onProgress);
      const end = await stream.run().catch((error) => recopyInstead(error, this.pipeline, state));
      if (end.kind === "drop-keys") {
        this.#keyMirror.tryAllAgain();
        await takeOffKeys(lease, end.keys, (await lease.refresh()).checkpoints, context.warn);
      }
      if (end.kind !== "recopy") return end.kind === "caught-up";
      const checkpoint = (await lease.refresh()).get(KEYS.checkpoint(end.source)) as Checkpoint;
      await lease.update(storingCheckpoints([{ ...checkpoint, end: { kind: "recopy", reason: end.reason } }]));
      return false;
    } finally {
      if (performance.now() - startedAt > STEADY_MILLISECONDS) this.#overtaken.clear();
      for (const replica of state.replicas) {
        const { source } = replica.checkpoint;
        this.#notes.set(
          source,
          [replica.shapes?.notes ?? [], replica.pipelines.notes]
            .flat()
            .reduce(addNotes, this.#notes.get(source) ?? noNotes()),
        );
      }
    }
  }

  async #retryOrThrow(error: TableferryError): Promise<void> {
    const { untilCaughtUp, retries } = this.pipeline.job;
    const repeats = this.#overtaken.get(error.message) ?? 0;
    if (missesName(error) && repeats < Math.min(retries, MOST_REPEATS)) {
      this.#overtaken.set(error.message, repeats + 1);
      if (wasOvertakenByDdl(error)) return this.#pauseAfter(error);
      // It is more likely a typing mistake, so there is no warning.
      return pause(LOOK_AGAIN_MILLISECONDS, this.pipeline.context.signal).catch(() => {});
    }
    // The job wasn't stopped, so `ABORTED` comes from a connection that was closed because another was lost.
    const passing: ErrorCode[] = ["ABORTED", "LOCK_TIMEOUT", "TOO_MANY_CONNECTIONS"];
    const transient = snapshotWasBlocked(error) || isTransient(error, error.code === "TABLES_FAILED" ? [] : passing);
    const wasReached = this.#hasConnected || onceReached(error, this.#failures);
    // A job that follows indefinitely never gives up once it has connected.
    const hasTries = (this.#hasConnected && !untilCaughtUp) || this.#failures < retries;
    if (!transient || !wasReached || !hasTries) throw await this.#withLogSize(error);
    await this.#pauseAfter(error);
  }

  async #pauseAfter(error: TableferryError, longest = Infinity): Promise<void> {
    const { context } = this.pipeline;
    context.emit({ type: "warning", message: `Trying again: ${error.message}` });
    context.onRetry(error);
    const waiting = pause(Math.min(pauseBefore(this.#failures++), longest), context.signal).catch(() => {});
    await Promise.all([waiting, this.recordError(error)]);
  }

  recordError(error: unknown): Promise<void> {
    const { lease, job } = this.pipeline;
    return recordError(lease, error, job.pipelines[0]);
  }

  /** Adds to the error's hint how much log the source retains for the stopped job. */
  async #withLogSize(error: TableferryError): Promise<TableferryError> {
    const { source, lease, context } = this.pipeline;
    const stream = lease.history.get<StreamEntry>(KEYS.stream);
    if (!stream || error.code === "JOB_RUNNING" || error.code === "POSITION_LOST") return error;
    if (!isTransient(error)) await lease.leave("failed").catch(() => {});
    if (readsChangelog(source)) return error;
    const position = stream.position ?? earliestPosition(lease.history.checkpoints);
    const measured = await withLog(source, context, async (changes) =>
      changes.retainedBytes({ name: stream.name }, position ?? (await changes.position())),
    ).catch(() => undefined);
    const size = ((measured ?? stream.retainedBytes ?? 0) / 2 ** 20).toFixed(1);
    const command = `tableferry forget TARGET ${lease.identity.name ?? lease.identity.id}`;
    const need = `The job needs ${size} MiB of the source's log, and more until it runs again.`;
    const warning = `${need} To give it up: ${command}`;
    const hinted = <Data extends { hint?: string }>(data: Data) => ({
      ...data,
      hint: [data.hint, warning].filter(Boolean).join("\n  "),
    });
    const data = error.toJSON();
    const problems = data.problems?.map((each, at) => (at === 0 ? hinted(each) : each));
    return withResult(TableferryError.fromJSON({ ...hinted(data), problems }, error.cause), error.result);
  }

  /** Each table's result, from its checkpoint and from this run's copy of it, if any. */
  async results(): Promise<TableResult[]> {
    const { lease } = this.pipeline;
    const history = lease.isInLedger ? await lease.refresh() : lease.history;
    return history.checkpoints.map(({ source, label, applied, skipped, rejected }) => {
      const notCopied = { rows: 0, resumedRows: 0, seconds: 0, leftBehind: [], leftBehindItems: [], alteredValues: [] };
      const copied: TableResult = this.#copied.get(source) ?? { source, target: label, status: "done", ...notCopied };
      const alteredValues = [...copied.alteredValues, ...badValuesOf(this.#notes.get(source) ?? noNotes())];
      return { ...copied, alteredValues, rejected, changes: applied.rows, skipped };
    });
  }
}
