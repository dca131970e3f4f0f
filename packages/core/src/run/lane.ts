import {
  type ConnectOptions,
  type Dialect,
  type Sink,
  type Source,
  type Split,
  type Statement,
  TableferryError,
} from "@tableferry/sdk";
import { openSink, openSource } from "../connect.js";
import { BatchFitter, noNotes, type ValueNotes } from "../fit/batch-fitter.js";
import type { Connection, SourceConfig } from "../job.js";
import type { TableWork } from "../plan-format.js";
import { paced, type RateLimit } from "./rate-limit.js";

/** One step, with all that it takes to run it. Plain data, so that it can go to a thread. */
export type Task = { statements: readonly Statement[] } | { work: TableWork; split: Split };

export interface TaskResult {
  rows: number;
  notes: ValueNotes;
}

/** Runs one task at a time, on connections that it keeps. */
export interface Lane {
  /** `onRows` is told of each batch that was written, before the commit. */
  run(task: Task, onRows: (rows: number) => void): Promise<TaskResult>;
  close(): Promise<void>;
}

export interface LaneSetup {
  source: { dialect: Dialect; config: SourceConfig };
  target: { dialect: Dialect; config: Connection } | { sink: Sink };
  limit?: RateLimit;
}

/** A lane on the current thread. Every way of running a job ends up in its `run`. */
export class LocalLane implements Lane {
  #source: Source | undefined;
  #sink: Sink | undefined;

  constructor(
    private readonly setup: LaneSetup,
    private readonly options: ConnectOptions,
  ) {}

  async run(task: Task, onRows: (rows: number) => void): Promise<TaskResult> {
    const { source, target } = this.setup;
    try {
      this.#sink ??= "sink" in target ? target.sink : await openSink(target.dialect, target.config, this.options);
      if ("statements" in task) {
        if (task.statements.length > 0) await this.#sink.ddl?.execute(task.statements);
        return { rows: 0, notes: noNotes() };
      }
      this.#source ??= await openSource(source.dialect, source.config, this.options);
      return await this.#copy(this.#source, this.#sink, task.work, task.split, onRows);
    } catch (error) {
      // Either end may be in the middle of something, so the next task starts afresh.
      await this.close();
      throw TableferryError.from(error);
    }
  }

  async #copy(
    source: Source,
    sink: Sink,
    work: TableWork,
    split: Split,
    onRows: (rows: number) => void,
  ): Promise<TaskResult> {
    const fitter = new BatchFitter(work);
    const writer = work.write.key && sink.upsert ? sink.upsert : sink;
    const transaction = await writer.begin({ checkReferences: work.checkReferences });
    let rows = 0;
    try {
      for await (const batch of paced(source.read(work.read, split), this.setup.limit, this.options.signal)) {
        await transaction.write(fitter.apply(batch));
        rows += batch.rowCount;
        onRows(batch.rowCount);
      }
      await transaction.commit();
    } catch (error) {
      await transaction.abort().catch(() => {});
      throw error;
    }
    return { rows, notes: fitter.notes };
  }

  async close(): Promise<void> {
    const [source, sink] = [this.#source, "sink" in this.setup.target ? undefined : this.#sink];
    this.#source = this.#sink = undefined;
    await Promise.all([source?.close(), sink?.close?.()]);
  }
}
