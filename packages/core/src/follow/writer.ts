import { setTimeout as sleep } from "node:timers/promises";
import type {
  ChangeSink,
  ChangeTransaction,
  Claim,
  ForeignKey,
  LoggedTable,
  Offsets,
  Position,
  TransactionOptions,
} from "@tableferry/sdk";
import { TableferryError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { Context } from "../job/context.js";
import { isTransient } from "../job/retry.js";
import { type PendingChange, storingCheckpoints } from "../ledger/checkpoint.js";
import { digest } from "../ledger/format.js";
import { appendChanges } from "./apply/append-changes.js";
import { ChangeCounts, type Unanswered } from "./apply/change-counts.js";
import { refusedByTarget, type SchemaPolicy, type SourceChange } from "./apply/evolve.js";
import { IncomingRows } from "./apply/incoming-rows.js";
import type { Interruption } from "./apply/interruption.js";
import type { KeyEffects } from "./apply/net-changes.js";
import { PendingCascades } from "./apply/pending-cascades.js";
import { type BatchLimits, PendingChanges } from "./apply/pending-changes.js";
import { markSiblings, planChange } from "./apply/plan-change.js";
import type { Unreadable } from "./apply/table-rejects.js";
import { indexInBatch, type TableReplica } from "./apply/table-replica.js";
import { renameInRecordedKeys } from "./suspended-foreign-keys.js";

/** The least and most time between commits. The minimum lets a trickle of changes still go in batches. */
const SHORTEST_MILLISECONDS = 50;
const LONGEST_MILLISECONDS = 1000;

export interface SourceTransaction {
  start: Position;
  time: number;
}

/** One task for a writer. With only `replica`, it takes the gate's next item. A `repeat` only moves the checkpoint. */
export type WriterTask = { transaction: SourceTransaction } & (
  | {
      replica: TableReplica;
      schema?: LoggedTable;
      recopy?: string;
      repeat?: boolean;
      offsets?: Offsets;
      unreadable?: Unreadable;
      end?: undefined;
    }
  | { end: Position }
);

/** What a run has learnt from failures, kept for when the stream is replayed. */
export interface RetryHints {
  batchLimits: BatchLimits;
  /** The target's reason for each schema change that it refused under `try_evolve`, by table and change number. */
  refusedChanges: Map<string, string>;
  /** The added columns for which the catalog has been read again, named in the same way. */
  lookedUp: Set<string>;
  unanswered: Unanswered;
}

export interface Writing {
  sink: ChangeSink;
  run: string;
  claim: Claim;
  schemaPolicy: SchemaPolicy;
  keys: KeyEffects;
  /** The foreign keys that may be dropped so that these columns of the table can change. */
  keysBlockingChange(replica: TableReplica, columns: readonly string[]): ForeignKey[];
  hints: RetryHints;
  context: Context;
  onUnmatched: TransactionOptions["onUnmatched"];
  /** Called when the writer has taken tasks off its queue, so that a paused producer can go on. */
  onTaken(): void;
}

/** Applies some tables' changes on one connection. It alone runs their DDL, and commits rows with their checkpoints. */
export class Writer {
  #tasks: WriterTask[] = [];
  #next = 0;
  #wake = () => {};
  #stopping = false;
  readonly #idleTasks = new Set<() => Promise<void>>();
  #targetTransaction: ChangeTransaction | undefined;
  /** The first source transaction that has been taken and not committed, and when it was taken. */
  #oldest: { transaction: SourceTransaction; since: number } | undefined;
  /** `#touched`: the current source transaction's tables. `#dirty`: those whose checkpoints the next commit saves. */
  readonly #touched = new Set<TableReplica>();
  readonly #dirty = new Set<TableReplica>();
  #altered = false;
  readonly #changes: PendingChanges;
  readonly #cascades: PendingCascades;
  readonly #counts: ChangeCounts;
  readonly #incoming: Map<TableReplica, IncomingRows>;

  constructor(
    readonly replicas: readonly TableReplica[],
    private readonly writing: Writing,
  ) {
    this.#incoming = new Map(replicas.map((replica) => [replica, new IncomingRows(replica)]));
    this.#counts = new ChangeCounts(writing.hints.unanswered, writing.context);
    this.#cascades = new PendingCascades(replicas);
    this.#changes = new PendingChanges(() => this.#begin(), writing.keys, writing.hints.batchLimits, this.#cascades);
  }

  /** The first source transaction that it has been given and hasn't committed. */
  get pending(): SourceTransaction | undefined {
    return this.#oldest?.transaction ?? this.#tasks[this.#next]?.transaction;
  }

  /** About how much memory its queue takes. */
  get bytes(): number {
    return this.replicas.reduce((sum, { gate }) => sum + gate.bytes, 100 * (this.#tasks.length - this.#next));
  }

  push(task: WriterTask): void {
    this.#tasks.push(task);
  }

  wake(): void {
    this.#wake();
  }

  /** Schedules `idleTask` for when no transaction is open. One that is still waiting isn't added again. */
  between(idleTask: () => Promise<void>): void {
    this.#idleTasks.add(idleTask);
    this.#wake();
  }

  /** Makes `run` return once the complete source transactions in the queue are committed. */
  stop(): void {
    this.#tasks.length = Math.max(this.#next, this.#tasks.findLastIndex((task) => task.end !== undefined) + 1);
    this.#stopping = true;
    this.#wake();
  }

  /** Returns when stopped, or with the reason why the stream must be reopened. */
  async run(): Promise<Interruption | undefined> {
    let interruption: Interruption | undefined;
    // Before any row, finish the DDL that an earlier run may have left half done.
    for (const replica of this.replicas) if (replica.checkpoint.pending) interruption ??= await this.#alter(replica);
    interruption ??= await this.#commit();
    while (!interruption) {
      const task = this.#tasks[this.#next];
      if (task) {
        this.#next++;
        if (this.#next >= 10_000 && 2 * this.#next >= this.#tasks.length) this.#compact();
        this.#oldest ??= { transaction: task.transaction, since: performance.now() };
        const sending = this.#handle(task);
        if (sending) interruption = await sending;
      } else if (this.#touched.size === 0 && this.#oldest) {
        const early = this.#oldest.since + SHORTEST_MILLISECONDS - performance.now();
        this.writing.onTaken();
        if (early > 0 && !this.#stopping) await sleep(early);
        else interruption = await this.#commit();
      } else if (this.#stopping) break;
      else if (this.#idleTasks.size > 0 && !this.#oldest) interruption = await this.#commit();
      else {
        this.writing.onTaken();
        await new Promise<void>((wake) => {
          this.#wake = wake;
        });
      }
    }
    return interruption;
  }

  #compact(): void {
    this.#tasks = this.#tasks.slice(this.#next);
    this.#next = 0;
    this.writing.onTaken();
  }

  #handle(task: WriterTask): Promise<Interruption | undefined> | undefined {
    if (task.end !== undefined) {
      for (const replica of this.#touched) replica.reach(task.end);
      this.#touched.clear();
      const isOverdue = performance.now() - (this.#oldest?.since ?? 0) > LONGEST_MILLISECONDS;
      return isOverdue || this.#altered || this.#changes.halfFull ? this.#commit() : undefined;
    }
    const { replica, schema, recopy, repeat, transaction } = task;
    const { source } = replica.checkpoint;
    if (recopy !== undefined)
      return this.#commitEarlier(transaction).then((failed) => failed ?? { kind: "recopy", source, reason: recopy });
    if (schema) return this.#redescribe(replica, schema);
    const item = repeat ? undefined : replica.gate.take();
    if (item && "change" in item) return this.#change(replica, item.change, transaction);
    if (!item && !repeat) throw new TableferryError("INTERNAL", "a table's changes came out of order");
    this.#touched.add(replica);
    this.#dirty.add(replica);
    replica.offsets = task.offsets ?? replica.offsets;
    if (task.unreadable) replica.rejects?.addUnreadable(task.unreadable);
    const rows = item && this.#incoming.get(replica)?.take(item, transaction.time);
    if (!rows || "kind" in rows) return rows && Promise.resolve(rows);
    this.#counts.addRows(source, item, rows);
    if (this.writing.sink.isLog) return appendChanges(this.#begin(), replica, rows, transaction.time);
    const adding = this.#changes.add(replica, rows);
    const endsBatch = indexInBatch(item) + item.count === item.batch.rowCount;
    if (!endsBatch || !this.writing.sink.releasesBatches) return adding;
    return Promise.resolve(adding).finally(() => this.#changes.release(item.batch));
  }

  async #redescribe(replica: TableReplica, schema: LoggedTable): Promise<Interruption | undefined> {
    // Buffered cascades go by the foreign keys as they were.
    const failed = this.#cascades.hasWork ? await this.#changes.flush() : undefined;
    this.#cascades.reset();
    // Cascades don't count the rows that they delete.
    if (replica.source.cascades?.length) replica.leastRows = 0;
    replica.source = schema;
    replica.altering = undefined;
    this.#touched.add(replica);
    this.#dirty.add(replica);
    return failed;
  }

  /** Commits the earlier source transactions, so that a change which stops the job doesn't roll them back. */
  async #commitEarlier(transaction: SourceTransaction): Promise<Interruption | undefined> {
    return this.#touched.size === 0 ? this.#commit(transaction) : undefined;
  }

  async #change(
    replica: TableReplica,
    change: SourceChange,
    transaction: SourceTransaction,
  ): Promise<Interruption | undefined> {
    const { schemaPolicy, sink } = this.writing;
    const failed = (await this.#commitEarlier(transaction)) ?? (await this.#changes.flush());
    if (failed) return failed;
    this.#cascades.reset();
    this.#touched.add(replica);
    if (change.kind === "truncate") replica.leastRows = 0;
    if (this.#needsCatalog(replica, change)) return { kind: "replay" };
    const planned = planChange(change, replica, schemaPolicy);
    const { end } = planned.outcome;
    if (end?.kind === "recopy") return { ...end, source: replica.checkpoint.source };
    for (const sibling of markSiblings(replica, planned)) this.#dirty.add(sibling);
    replica.checkpoint.pending = { ...planned, digest: digest(change) };
    this.#dirty.add(replica);
    // Where DDL commits implicitly, it is recorded as pending before it runs, and as done before any later row.
    const commitsItself = sink.ddlCommits && planned.steps.some(({ kind }) => kind !== "empty");
    const commitIfNeeded = async () => (commitsItself ? this.#commit(transaction) : undefined);
    const interruption = (await commitIfNeeded()) ?? (await this.#alter(replica)) ?? (await commitIfNeeded());
    this.#dirty.add(replica);
    this.#altered = true;
    return interruption;
  }

  /** A new column may refer to a masked key, or be generated from a masked column. A replay reads the catalog again. */
  #needsCatalog({ shapes, checkpoint, gate }: TableReplica, change: SourceChange): boolean {
    const { lookedUp } = this.writing.hints;
    const name = `${checkpoint.source} ${gate.passed.changes + 1}`;
    if (change.kind !== "add" || !shapes?.isNewToMasks(change.column.name) || lookedUp.has(name)) return false;
    lookedUp.add(name);
    return true;
  }

  async #alter(replica: TableReplica): Promise<Interruption | undefined> {
    const { hints, context } = this.writing;
    const { behavior } = this.writing.schemaPolicy;
    const { source } = replica.checkpoint;
    const { description, steps, outcome, fallback, digest } = replica.checkpoint.pending as PendingChange;
    const name = `${source} ${replica.gate.passed.changes + 1}`;
    const refusal =
      behavior === "ignore" && steps.length > 0 ? "schema changes are ignored" : hints.refusedChanges.get(name);
    const toApply = refusal === undefined ? steps : [];
    try {
      for (const step of toApply) {
        moment("before-ddl");
        const transaction = await this.#begin();
        replica.target = (await transaction.applySchemaChange(replica.target.id, step)) ?? replica.target;
        for (const sibling of replica.mergedWith) sibling.target = replica.target;
        if (step.kind === "empty" || step.kind === "drop-table") replica.rejects?.clear();
        moment("after-ddl");
      }
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      if (isTransient(error) || error.code === "ABORTED" || error.code === "JOB_RUNNING") throw error;
      const changed = steps.flatMap((step) => (step.kind === "change" ? step.from.name : []));
      const keys = this.writing.keysBlockingChange(replica, changed);
      if (keys.length > 0) return { kind: "drop-keys", keys };
      if (behavior !== "try_evolve") throw refusedByTarget(replica.checkpoint, description, error);
      hints.refusedChanges.set(name, error.message);
      return { kind: "replay" };
    }
    const result =
      refusal === undefined ? outcome : { ...fallback, skipped: `${description}, and the target refused: ${refusal}` };
    replica.confirm(result, digest);
    this.#dirty.add(replica);
    for (const other of renameInRecordedKeys(this.replicas, replica.target.id, toApply)) this.#dirty.add(other);
    if (result.skipped) context.warn(`Skipped in ${source}: ${result.skipped}.`);
    if (toApply.length > 0) context.emit({ type: "schema-change", table: source, description });
    return undefined;
  }

  async #begin(): Promise<ChangeTransaction> {
    const { sink, keys, claim } = this.writing;
    this.#targetTransaction ??= await sink.begin({
      checkReferences: !keys.bypassed,
      asReplica: keys.bypassed,
      fence: claim,
      onUnmatched: this.writing.onUnmatched,
    });
    return this.#targetTransaction;
  }

  /** `underWay` is the source transaction that continues after this commit, if there is one. */
  async #commit(underWay?: SourceTransaction): Promise<Interruption | undefined> {
    const failed = await this.#changes.flush();
    if (failed) return failed;
    if (this.#dirty.size > 0) {
      const checkpoints = [...this.#dirty].map((replica) => [replica, replica.current(this.writing.run)] as const);
      const transaction = await this.#begin();
      for (const { rejects, checkpoint } of this.#dirty) {
        this.#counts.addRejected(checkpoint.source, rejects?.unwritten ?? 0);
        await rejects?.writeTo(transaction);
      }
      const stored = checkpoints.map(([, checkpoint]) => checkpoint);
      this.#counts.beforeCommit(stored);
      moment("before-checkpoint");
      await transaction.commit(storingCheckpoints(stored));
      this.#counts.afterCommit();
      moment("after-checkpoint");
      for (const [replica, checkpoint] of checkpoints) replica.checkpoint = checkpoint;
    }
    this.#dirty.clear();
    // Their checkpoints move again when the source transaction ends.
    for (const replica of this.#touched) this.#dirty.add(replica);
    this.#targetTransaction = undefined;
    this.#altered = false;
    this.#oldest = underWay && { transaction: underWay, since: performance.now() };
    const idleTasks = [...this.#idleTasks];
    this.#idleTasks.clear();
    for (const idleTask of idleTasks) await idleTask();
    this.writing.onTaken();
    return undefined;
  }
}
