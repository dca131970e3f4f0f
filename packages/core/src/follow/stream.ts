import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import type { ChangeSink, ChangeStream, Position, Sink, Source } from "@tableferry/sdk";
import { TableferryError } from "@tableferry/sdk";
import { WHOLE_ROW } from "../job/shape/format.js";
import { hasMaskRules } from "../job/shape/options.js";
import { type Checkpoint, earliestPosition, type StreamEntry } from "../ledger/checkpoint.js";
import { encode, KEYS } from "../ledger/format.js";
import { GrantedHold } from "../ledger/granted-hold.js";
import { HOLD_POLL_MILLISECONDS } from "../ledger/hold.js";
import { QUOTING_IN_LOG, withoutOriginals } from "../mapping/rows/withhold-values.js";
import { openSink, openSource, readsChangelog } from "../source/connect.js";
import { changesOf } from "../source/source-log.js";
import { assignWriters } from "./apply/assign-writers.js";
import type { Interruption } from "./apply/interruption.js";
import { asTargetHasIt, warnOfUnmatched } from "./changelog-table.js";
import { type FollowState, matchTables } from "./follow-state.js";
import type { FollowedPipeline } from "./followed-pipeline.js";
import { keysBlockingChange } from "./foreign-key-mirror.js";
import { Producer } from "./producer.js";
import { type RetryHints, Writer } from "./writer.js";

/** What the writers' queues may hold together before the producer pauses. */
const BUFFER_BYTES = 32 << 20;
const TICK_MILLISECONDS = 1000;
const TICKS_PER_TABLE_CHECK = 5;
/** How long writers get to commit what they have, once the stream is to end. */
const DRAIN_MILLISECONDS = 10_000;

type StreamProblem = Interruption | { kind: "failed"; error: unknown };

/** An older checkpoint has no `copiedAt`. Until it is given a change, it stays at its copy's position. */
const copiedAt = ({ copiedAt, applied, position }: Checkpoint) =>
  copiedAt ?? (applied.rows === 0 ? position : undefined);

/** Applies changes until the job is stopped or has caught up, a new table turns up, or something fails. */
export class Stream {
  readonly #connectionAbort = new AbortController();
  readonly #ending = new AbortController();
  readonly #connections: { close?(): Promise<void> }[] = [];
  readonly #hold: GrantedHold;
  #writers: Writer[] = [];
  #entry: StreamEntry;
  /** The first failure or interruption. */
  #firstProblem: StreamProblem | undefined;
  /** The tables that the job's paths matched at the last check. */
  #matched: ReadonlySet<string>;
  #caughtUp = false;
  #wakeProducer = () => {};

  constructor(
    private readonly pipeline: FollowedPipeline,
    private readonly state: FollowState,
    private readonly hints: RetryHints,
    private readonly untilCaughtUp: boolean,
    /** Called whenever the position is stored. */
    private readonly onProgress: () => void,
  ) {
    this.#matched = state.matched;
    this.#entry = state.stream;
    const positions = state.replicas.map(({ checkpoint }) => checkpoint.position);
    this.#hold = new GrantedHold(pipeline.lease, positions.sort().at(-1) ?? "");
  }

  async run(): Promise<Interruption | { kind: "caught-up" | "stopped" }> {
    const { signal } = this.pipeline.context;
    const end = () => this.#ending.abort();
    const disconnect = () => this.#connectionAbort.abort();
    signal.addEventListener("abort", disconnect);
    try {
      const { log, watcher, goal } = await this.#open();
      signal.removeEventListener("abort", disconnect);
      signal.addEventListener("abort", end);
      const producer = new Producer(this.#writers);
      // A hold outlasts the stream that granted it.
      const hold = this.state.canBeHeld && (await this.#hold.poll(() => ({ isCommitted: false })));
      if (hold === "lost") return { kind: "replay" };
      const halt = (problem: StreamProblem) => {
        if (!this.#connectionAbort.signal.aborted) this.#firstProblem ??= problem;
        end();
      };
      const guarded = (work: Promise<unknown>) => work.catch((error) => halt({ kind: "failed", error }));
      const write = (writer: Writer) =>
        guarded(writer.run().then((interruption) => interruption && halt(interruption)));
      const writing = Promise.all(this.#writers.map(write));
      const ticking = Promise.all([this.#tick(producer, log, watcher), this.#serveHolds(producer, halt)].map(guarded));
      guarded(this.#produce(producer, log, goal));
      if (!this.#ending.signal.aborted) await once(this.#ending.signal, "abort");

      for (const writer of this.#writers) writer.stop();
      const deadline = this.#caughtUp && !signal.aborted ? undefined : setTimeout(disconnect, DRAIN_MILLISECONDS);
      if (!deadline) signal.addEventListener("abort", disconnect);
      await Promise.all([writing, ticking]).finally(() => clearTimeout(deadline));
      await Promise.all(this.#connections.filter((each) => "begin" in each).map((sink) => sink.close?.()));
      if (this.#firstProblem?.kind === "failed") throw this.#firstProblem.error;
      if (this.#firstProblem) return this.#firstProblem;
      await this.#storePosition(producer, log);
      return { kind: this.#caughtUp && !this.#connectionAbort.signal.aborted ? "caught-up" : "stopped" };
    } finally {
      for (const listener of [end, disconnect]) signal.removeEventListener("abort", listener);
      for (const connection of this.#connections.reverse()) await connection.close?.();
    }
  }

  async #open() {
    const { job, source, target, lease, context } = this.pipeline;
    const { replicas, schemaPolicy, keys, maxWriters = Infinity } = this.state;
    const options = { signal: this.#connectionAbort.signal, warn: context.warn };
    const keep = <Connection extends Sink | Source | ChangeStream>(connection: Connection) => {
      this.#connections.push(connection);
      return connection;
    };
    const changes = changesOf(keep(await openSource(source, options)), source.dialect);
    const watcher = keep(await openSource(source, options));
    const { name, position: floor = "" } = this.#entry;
    const tables = replicas.map((replica) => ({
      table: readsChangelog(source)
        ? asTargetHasIt(replica, schemaPolicy, context, source.dialect)
        : replica.checkpoint.table,
      position: replica.checkpoint.position > floor ? replica.checkpoint.position : floor,
      copiedAt: copiedAt(replica.checkpoint),
      offsets: replica.checkpoint.offsets,
      joinedLater: replica.checkpoint.joinedLater,
      // Only a policy for all of a table's columns covers a message that has none.
      skipsUnreadable: replica.rules.policy({ name: WHOLE_ROW }) === "skip",
    }));
    const present = replicas.filter(({ checkpoint }) => this.state.today.has(checkpoint.source));
    const ids = present.map((replica) => replica.source.id);
    await changes.retain({ name }, ids);
    const goal = this.untilCaughtUp ? await changes.position() : undefined;
    const cascades = keys.mode !== "enforce";
    const streamOptions = { serverId: source.config.serverId, cascades, keepsInserts: this.state.targetIsLog };
    const log = keep(await changes.open({ name }, tables, streamOptions));
    const writing = {
      run: lease.run,
      claim: lease.claim,
      schemaPolicy,
      keys: {
        bypassed: keys.mode === "bypass",
        repeatCascades: !cascades && !keys.logsCascades,
        expectsRows: readsChangelog(source),
      },
      keysBlockingChange: keysBlockingChange.bind(undefined, this.state),
      hints: this.hints,
      onUnmatched: readsChangelog(source) ? warnOfUnmatched(replicas, context) : undefined,
      context,
    };
    for (const share of assignWriters(replicas, Math.min(job.parallelism, maxWriters))) {
      const sink = keep(await openSink(target, options)).changes as ChangeSink;
      this.#writers.push(new Writer(share, { ...writing, sink, onTaken: () => this.#wakeProducer() }));
    }
    const sources = replicas.map(({ checkpoint }) => checkpoint.source);
    context.emit({ type: "following", tables: sources.length, sources });
    return { log, watcher, goal };
  }

  async #produce(producer: Producer, log: ChangeStream, goal: Position | undefined): Promise<void> {
    const { signal } = this.#ending;
    const full = () => this.#writers.reduce((sum, writer) => sum + writer.bytes, 0) > BUFFER_BYTES;
    for await (const events of withoutOriginals(log, hasMaskRules(this.pipeline.source.config), QUOTING_IN_LOG)) {
      if (signal.aborted) return;
      for (const event of events) {
        const held = event.type === "begin" && this.#hold.admit(event.position);
        if (held) {
          for (const writer of this.#writers) writer.wake();
          await held;
          if (signal.aborted) return;
        }
        producer.accept(event);
        this.#caughtUp = event.type === "settled" && goal !== undefined && (event.caughtUp ?? event.position >= goal);
        if (this.#caughtUp || (producer.needsRegrouping && event.type === "commit")) return this.#ending.abort();
      }
      for (const writer of this.#writers) writer.wake();
      while (full()) {
        await new Promise<void>((resolve) => {
          this.#wakeProducer = resolve;
        });
      }
    }
    if (!signal.aborted) throw new TableferryError("CONNECTION_LOST", "the source's log ended");
  }

  async #tick(producer: Producer, log: ChangeStream, watcher: Source): Promise<void> {
    const { signal } = this.#ending;
    const pause = this.#tickMilliseconds;
    const storePosition = () => this.#storePosition(producer, log);
    const ticksPerCheck = Math.round((TICKS_PER_TABLE_CHECK * TICK_MILLISECONDS) / pause);
    for (let ticks = 1; ; ticks++) {
      await sleep(pause, undefined, { signal }).catch(() => {});
      if (signal.aborted) return;
      const { name, position = earliestPosition(this.state.replicas.map(({ checkpoint }) => checkpoint)) } =
        this.#entry;
      const retainedBytes = await watcher.changes?.retainedBytes({ name }, position ?? "");
      this.#entry = { ...this.#entry, retainedBytes };
      await this.#useLease(storePosition);
      if (ticks % ticksPerCheck === 0 && (await this.#lookForNewTables(watcher))) this.#ending.abort();
    }
  }

  /** Holds the stream still for a live verify, when one asks. */
  async #serveHolds(producer: Producer, halt: (problem: StreamProblem) => void): Promise<void> {
    if (!this.state.canBeHeld) return;
    const { signal } = this.#ending;
    const progress = () => ({
      position: producer.position,
      isCommitted: this.#writers.every((writer) => !writer.pending),
    });
    const poll = async () => {
      if (signal.aborted || (await this.#hold.poll(progress)) !== "lost") return;
      this.pipeline.context.emit({ type: "warning", message: "A live verify has lost its hold, and the job goes on." });
      halt({ kind: "replay" });
    };
    while (!signal.aborted) {
      const pause = this.#hold.isActive ? HOLD_POLL_MILLISECONDS : this.#tickMilliseconds;
      await sleep(pause, undefined, { signal }).catch(() => {});
      await this.#useLease(poll);
    }
  }

  get #tickMilliseconds(): number {
    return Math.min(TICK_MILLISECONDS, this.pipeline.job.checkpointInterval ?? Infinity);
  }

  /** With a single writer, the lease's connection would block on this thread's own open transaction, so `work` waits. */
  async #useLease(work: () => Promise<void>): Promise<void> {
    if (this.state.maxWriters === 1) this.#writers[0]?.between(work);
    else await work();
  }

  /** True if the job's paths match a new table, or one that has been dropped and created again. */
  async #lookForNewTables(source: Source): Promise<boolean> {
    const labels = await matchTables({ ...this.pipeline.source, source }, this.pipeline.context);
    const ended = this.state.replicas.flatMap(({ checkpoint }) => (checkpoint.end ? checkpoint.source : []));
    const previous = this.#matched;
    this.#matched = new Set(labels);
    return labels.some((label) => !previous.has(label) || ended.includes(label));
  }

  /** Stores the position that every table has reached, and only then acknowledges it to the source. */
  async #storePosition(producer: Producer, log: ChangeStream): Promise<void> {
    const { lease, context } = this.pipeline;
    const pending = this.#writers.flatMap((writer) => writer.pending ?? []);
    const reached = [producer.position ?? "", ...pending.map(({ start }) => start)].sort()[0] ?? "";
    const position = reached > (this.#entry.position ?? "") ? reached : this.#entry.position;
    const at = Date.now();
    const idle = producer.settled !== undefined && producer.settled === producer.position;
    const behind = Math.min(idle ? at : producer.time, ...pending.map(({ time }) => time));
    const lagSeconds = Math.max(0, at - behind) / 1000;
    this.#entry = { ...this.#entry, position, lagSeconds, at };
    await lease.update({ [KEYS.stream]: encode(this.#entry) });
    if (position !== undefined) log.ack(position);
    this.onProgress();
    const changes = this.state.replicas.reduce((sum, { checkpoint }) => sum + checkpoint.applied.rows, 0);
    context.emit({ type: "checkpoint", position, lagSeconds, retainedBytes: this.#entry.retainedBytes, changes });
  }
}
