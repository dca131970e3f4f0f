import { type Sink, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { TableResult } from "../job/events.js";
import type { Plan, Step, StepOutcome, TablePlan } from "../job/plan-format.js";
import { callSink } from "./lanes/sink-object.js";
import type { RunProgress } from "./run-progress.js";

interface OpenTable {
  /** The sink's `startTable`, for which all of the table's splits wait. */
  started: Promise<void>;
  splitsLeft: number;
  rows: number;
}

/** Tells a sink object when each of its tables starts and ends. A table is known by its index in the plan. */
export class SinkTables {
  readonly #open = new Map<number, OpenTable>();

  constructor(
    private readonly sink: Sink,
    private readonly plan: Plan,
    private readonly progress: RunProgress,
    private readonly context: Context,
  ) {}

  /** Starts the table before its first split, and ends it after its last, so that it isn't done until the sink is. */
  async around(split: Step, copy: () => Promise<StepOutcome>): Promise<StepOutcome> {
    this.context.throwIfAborted();
    const at = split.tables[0] as number;
    const table = this.#start(at);
    await table.started;
    const outcome = await copy();
    table.rows += outcome.rows;
    table.splitsLeft--;
    if (table.splitsLeft === 0) await this.#endAsDone(at);
    return outcome;
  }

  /** Call it when no split runs any more. It ends the tables that no last split has ended. */
  async endRest(pipeline: number): Promise<void> {
    for (const at of [...this.#open.keys()]) await this.#endUnfinished(at);
    for (const [at, table] of this.plan.tables.entries()) {
      if (table.pipeline === pipeline && table.splits.length === 0) await this.#startAndEnd(at);
    }
  }

  #start(at: number): OpenTable {
    const { write, splits } = this.#planOf(at);
    const { signal } = this.context;
    const table = this.#open.get(at) ?? {
      started: callSink(() => this.sink.startTable?.(write, { signal })),
      splitsLeft: splits.length,
      rows: 0,
    };
    this.#open.set(at, table);
    return table;
  }

  async #end(at: number, status: TableResult["status"]): Promise<void> {
    const { rows } = this.#open.get(at) as OpenTable;
    const { signal } = this.context;
    this.#open.delete(at);
    await callSink(() => this.sink.endTable?.(this.#planOf(at).write, { status, rows, signal }));
  }

  async #endAsDone(at: number): Promise<void> {
    await this.#end(at, "done").catch((error) => this.#fail(at, error));
  }

  async #endUnfinished(at: number): Promise<void> {
    const [start] = await Promise.allSettled([this.#open.get(at)?.started]);
    if (start.status === "rejected") return;
    const status = this.progress.hasTableFailed(at) ? "failed" : "interrupted";
    await this.#end(at, status).catch((error) => {
      this.context.warn(`The sink failed to end ${this.#planOf(at).source}: ${error.message}`);
    });
  }

  /** A source that stores tables in parts may have no split for an empty one. */
  async #startAndEnd(at: number): Promise<void> {
    if (this.context.signal.aborted) return;
    await this.#start(at).started.then(
      () => this.#endAsDone(at),
      (error) => this.#fail(at, error),
    );
  }

  /** Fails the table and not its last split, whose rows have committed. */
  #fail(at: number, error: unknown): void {
    this.context.throwIfAborted();
    this.progress.failTable(at, TableferryError.from(error));
  }

  #planOf(at: number): TablePlan {
    return this.plan.tables[at] as TablePlan;
  }
}
