import type { Claim, ConnectOptions, RowBatch, Sink, SinkTransaction, Source } from "@tableferry/sdk";
import { TableferryError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { StepOutcome } from "../../job/plan-format.js";
import { isMasked } from "../../job/shape/format.js";
import { holdsJob } from "../../ledger/find-jobs.js";
import type { SnapshotTicket } from "../../ledger/format.js";
import { RowPipeline } from "../../mapping/row-pipeline.js";
import { withoutOriginals } from "../../mapping/rows/withhold-values.js";
import { type Ends, openSink, openSource } from "../../source/connect.js";
import { paced, type RateLimit } from "../../source/rate-limit.js";
import { LaneSource } from "./lane-source.js";
import { guardSink } from "./sink-object.js";
import { SplitRejects } from "./split-rejects.js";
import type { OnRows, SplitTask, Task, TaskResult } from "./task.js";
import { entriesOf, resultOf, withCompanions } from "./task.js";
import { writingBehind } from "./writing-behind.js";

/** Runs one task at a time, on connections that it keeps. */
export interface Lane {
  run(task: Task, onRows?: OnRows): Promise<TaskResult>;
  close(): Promise<void>;
}

export interface LaneSetup extends Ends {
  limit?: RateLimit;
}

/** A lane on the current thread. Every way of running a job ends up in its `run`. */
export class LocalLane implements Lane {
  #source: LaneSource | undefined;
  #sink: Sink | undefined;
  /** A read connection to the target, for verify. It is never open at the same time as the sink. */
  #targetReader: Source | undefined;

  constructor(
    private readonly setup: LaneSetup,
    private readonly options: ConnectOptions,
  ) {}

  async run(task: Task, onRows: OnRows = () => {}): Promise<TaskResult> {
    try {
      return await this.#perform(task, onRows);
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      await this.#recover();
      const earlier = error.code === "JOB_RUNNING" && task.fence && (await this.#committedResult(task, task.fence));
      if (earlier) return earlier;
      throw error;
    }
  }

  async #perform(task: Task, onRows: OnRows): Promise<TaskResult> {
    const noRows = { rows: 0, at: Date.now() };
    if (task.seizes) await (await this.#openSink()).ledger?.seize?.(task.seizes);
    switch (task.kind) {
      case "connect":
        await this.#openSource();
        return noRows;
      case "connect-both":
        for (const end of await Promise.allSettled([this.#openSource(), this.#openSink()]))
          if (end.status === "rejected") throw end.reason;
        return noRows;
      case "disconnect":
        await this.close();
        return noRows;
      case "release-target":
        await this.#closeTarget();
        return noRows;
      case "join":
        await this.#source?.join(task.snapshot as SnapshotTicket);
        return noRows;
      case "statements": {
        const tasks = withCompanions(task);
        const statements = tasks.flatMap((each) => each.statements);
        const outcomes = tasks.map(({ leftBehind }) => ({ ...noRows, leftBehind }));
        const { ddl } = await this.#openSink();
        if (statements.length > 0 || task.fence) await ddl?.execute(statements, task.fence, entriesOf(tasks, outcomes));
        return resultOf(outcomes);
      }
      case "script": {
        const { sql, fence } = task;
        await (await this.#openSink()).queries?.execute(sql, fence, entriesOf([task], [noRows]));
        return noRows;
      }
      case "split":
        return this.#copy(await this.#openSink(), await this.#sourceFor(task), task, onRows);
      case "scan":
        return { ...noRows, scanned: await this.#scan(task) };
      case "recall":
        return { ...noRows, recalled: await (await this.#openSink()).ledger?.entries(task.job, task.keys) };
      case "record":
        await (await this.#openSink()).ddl?.execute([], task.fence, { [task.fence.step]: task.value });
        return noRows;
    }
  }

  async #scan(task: Task & { kind: "scan" }): Promise<unknown> {
    const { scanRows } = await import(task.module);
    if (task.side === "target") return scanRows(await this.#openTargetReader(), task.scan);
    const source = await this.#sourceFor(task);
    const read: Source["read"] = (...what) => paced(source.read(...what), this.setup.limit, this.options.signal);
    return scanRows({ read }, task.scan, this.setup.source.config);
  }

  async #copy(sink: Sink, source: Source, task: SplitTask, onRows: OnRows) {
    const { work, fence } = task;
    // A sink without tables is told the key, but has no save mode that could ask for an upsert.
    const writer = work.write.key && sink.ddl && sink.upsert ? sink.upsert : sink;
    const options = {
      checkReferences: work.checkReferences,
      triggersOff: work.triggersOff,
      fence,
      split: task.place,
      schema: task.companions ? undefined : work.write,
      signal: this.options.signal,
      willClose: !("sink" in this.setup.target),
    };
    const begun = await (work.query && sink.queries ? sink.queries.begin(options, work.query) : writer.begin(options));
    const transaction = task.companions ? writingBehind(begun) : begun;
    try {
      const tasks = withCompanions(task);
      const outcomes: StepOutcome[] = [];
      for (const each of tasks) outcomes.push(await this.#copyRows(source, transaction, each, onRows));
      moment("before-commit");
      await transaction.commit(entriesOf(tasks, outcomes));
      moment("after-commit");
      return resultOf(outcomes);
    } catch (error) {
      await transaction.abort().catch(() => {});
      throw error;
    }
  }

  async #copyRows(source: Source, into: SinkTransaction, { work, split }: SplitTask, onRows: OnRows) {
    const { limit } = this.setup;
    const rejects = work.rejects && new SplitRejects(work, work.rejects);
    const pipeline = await RowPipeline.open(work, this.setup.source.config, { onReject: rejects?.add });
    // A query on either side, or a rate limit, needs the rows as cells.
    const needsCells = work.read.query !== undefined || work.query || limit;
    const opaque = pipeline.passesUntouched && !needsCells;
    const accepted = needsCells || pipeline.checksValues ? undefined : await into.accepts?.(work.write);
    const reading = () =>
      withoutOriginals(source.read({ ...work.read, opaque, accepted }, split), isMasked(work.shape));
    let bytes = 0;
    const onRead = (batch: RowBatch) => {
      bytes += batch.byteLength;
    };
    const batches = work.skipsRows ? [] : paced(reading(), limit, this.options.signal, onRead);
    let rows = 0;
    for await (const read of batches) {
      const batch = pipeline.apply(read);
      if (batch.rowCount > 0) await into.write(batch);
      if (rejects?.isFull) await rejects.writeTo(into);
      rows += batch.rowCount;
      onRows(batch.rowCount);
      moment("after-batch");
    }
    await rejects?.writeTo(into);
    return { rows, bytes, at: Date.now(), notes: pipeline.notes, rejected: rejects?.count || undefined };
  }

  /** The result of an earlier attempt at the step, if that committed and this run still holds the job. */
  async #committedResult(task: Task, claim: Claim): Promise<TaskResult | undefined> {
    try {
      const { ledger } = await this.#openSink();
      if (!ledger || !(await holdsJob(ledger, claim))) return undefined;
      const steps = withCompanions(task).flatMap(({ fence }) => fence?.step ?? []);
      const entries = await ledger.entries(claim.job, steps);
      const found = steps.flatMap((step) => entries.get(step) || []);
      return found.length === steps.length ? resultOf(found.map((entry) => JSON.parse(entry))) : undefined;
    } catch (error) {
      await this.#recover();
      throw error;
    }
  }

  async #sourceFor({ snapshot }: Task): Promise<Source> {
    // Once the snapshot is lost, reconnect: the old connection would try to import it for each read.
    if (!snapshot && this.#source?.joined?.staysOpen) await this.#closeSource();
    if (snapshot && !snapshot.staysOpen && !this.#source?.joined) {
      throw new TableferryError("NO_SNAPSHOT", "a connection that held it was lost");
    }
    const source = await this.#openSource();
    if (snapshot && !source.joined) await source.join(snapshot);
    return source.source;
  }

  async #openSource(): Promise<LaneSource> {
    this.#source ??= new LaneSource(await openSource(this.setup.source, this.options));
    return this.#source;
  }

  async #openSink(): Promise<Sink> {
    const { target } = this.setup;
    if (this.#targetReader) await this.#closeTarget();
    this.#sink ??=
      "sink" in target ? guardSink(target.sink, this.options.signal) : await openSink(target, this.options);
    return this.#sink;
  }

  async #openTargetReader(): Promise<Source> {
    const { target } = this.setup;
    if ("sink" in target) throw new TableferryError("INTERNAL", "a sink object can't be read");
    if (this.#sink) await this.#closeTarget();
    this.#targetReader ??= await openSource(target, { ...this.options, isTarget: true });
    return this.#targetReader;
  }

  /** After a failure either connection may be mid-statement, so close them, unless that would lose the snapshot. */
  async #recover(): Promise<void> {
    await this.#closeTarget();
    if (!(await this.#source?.survives())) await this.#closeSource();
  }

  async #closeSource(): Promise<void> {
    const source = this.#source;
    this.#source = undefined;
    await source?.close();
  }

  async #closeTarget(): Promise<void> {
    const sink = this.#sink;
    const reader = this.#targetReader;
    this.#sink = undefined;
    this.#targetReader = undefined;
    await Promise.all([sink?.close?.(), reader?.close()]);
  }

  async close(): Promise<void> {
    await Promise.all([this.#closeSource(), this.#closeTarget()]);
  }
}
