import { TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { RunResult, SnapshotOutcome, TableResult } from "../job/events.js";
import { itemOfNote } from "../job/left-behind.js";
import { type Plan, type Step, type StepOutcome, sqlOf, type TablePlan, tableOf } from "../job/plan-format.js";
import { runResult, secondsSince } from "../job/run-result.js";
import { tooManyRejects } from "../mapping/rows/rejected-rows.js";
import { addNotes, badValuesOf, noNotes } from "../mapping/rows/value-notes.js";

class TableState {
  openSteps = 0;
  committed = 0;
  rejected = 0;
  /** Rows written, including those of splits that haven't committed yet. */
  written = 0;
  /** What `committed` events have told of. */
  readonly reported = { rows: 0, bytes: 0, rejected: 0 };
  startedAt: number | undefined;
  error: TableferryError | undefined;
  result: TableResult | undefined;
  notes = noNotes();
  readonly leftBehind: string[] = [];
}

/** Turns what happens to steps into each table's progress and result. */
export class RunProgress {
  readonly #states: TableState[];

  constructor(
    private readonly plan: Plan,
    private readonly context: Context,
    private readonly startedAt: number,
    /** Called with each table's first error. */
    private readonly onFailure?: (pipeline: number, error: TableferryError) => void,
  ) {
    this.#states = plan.tables.map(({ resumedRows = 0 }) => Object.assign(new TableState(), { written: resumedRows }));
    for (const step of plan.steps) for (const state of this.#statesOf(step)) state.openSteps++;
  }

  hasFailed(step: Step): boolean {
    return step.tables.some((table) => this.hasTableFailed(table));
  }

  hasTableFailed(table: number): boolean {
    return this.#states[table]?.error !== undefined;
  }

  /** A table keeps its first error. */
  failTable(table: number, error: TableferryError): void {
    const state = this.#states[table] as TableState;
    if (state.error) return;
    const { source, pipeline } = this.plan.tables[table] as TablePlan;
    state.error = error.about(source);
    this.onFailure?.(pipeline, state.error);
  }

  started(step: Step): void {
    if (step.kind === "split" || step.kind === "key") this.wrote(step, 0);
  }

  /** `rows` is negative when a split's rows were rolled back. */
  wrote(step: Step, rows: number): void {
    for (const table of step.tables) {
      const state = this.#states[table] as TableState;
      state.startedAt ??= performance.now();
      state.written += rows;
      const phase = step.kind === "split" ? "rows" : "keys";
      this.context.emit({ type: "progress", pipeline: step.pipeline, table, rows: state.written, phase });
    }
  }

  /** A `whole` outcome comes from reloading the table in one piece, and replaces those of its other splits. */
  succeeded(step: Step, outcome: StepOutcome & { whole?: boolean } = { rows: 0, at: 0 }): void {
    for (const state of this.#statesOf(step)) {
      if (outcome.whole) Object.assign(state, { committed: 0, rejected: 0, written: outcome.rows, notes: noNotes() });
      state.committed += outcome.rows;
      state.rejected += outcome.rejected ?? 0;
      if (outcome.notes) addNotes(state.notes, outcome.notes);
      if (outcome.leftBehind) state.leftBehind.push(outcome.leftBehind);
    }
    if (step.kind === "split" && !step.done) this.#reportCommit(step, outcome);
    if (outcome.rejected) this.#checkRejects(step.tables[0] as number);
    this.#endStep(step);
  }

  /** Unless `fatal`, a failed optional step is only reported as left behind. */
  failed(step: Step, error: TableferryError, fatal: boolean): void {
    for (const table of step.tables) {
      const state = this.#states[table] as TableState;
      // A definition is tried again at the end, and reported then.
      if (step.item && !fatal) continue;
      if (step.optional && !fatal) state.leftBehind.push(`${step.optional}: ${error.message}`);
      else if (step.undoes && state.error && error.code !== "DEPENDENCY_FAILED")
        this.context.warn(notUndone(step, error));
      else this.failTable(table, error);
    }
    this.#endStep(step);
  }

  skipped(step: Step, blockedBy: Step): void {
    const culprit = blockedBy.tables.find((table) => this.#states[table]?.error) ?? 0;
    const message = `it depends on ${this.plan.tables[culprit]?.source}, which failed`;
    const hint = "Put that table right, and run the job again.";
    this.failed(step, new TableferryError("DEPENDENCY_FAILED", message, { hint }), false);
  }

  get errors(): TableferryError[] {
    return this.#states.flatMap((state) => state.error ?? []);
  }

  result(snapshot: SnapshotOutcome): RunResult {
    const tables = this.#states.map((state, table) => state.result ?? this.#tableResult(table));
    const { leftBehindItems = [] } = this.plan;
    return { ...runResult(tables, snapshot, this.startedAt, this.context), leftBehindItems };
  }

  /** A reload replaces the table's rows, so only what it has beyond those that were reported is new. */
  #reportCommit(step: Step, outcome: StepOutcome & { whole?: boolean }): void {
    const { reported } = this.#statesOf(step)[0] as TableState;
    const added = { rows: 0, inserts: 0, updates: 0, deletes: 0, bytes: 0, rejected: 0 };
    for (const figure of ["rows", "bytes", "rejected"] as const) {
      added[figure] = Math.max(0, (outcome[figure] ?? 0) - (outcome.whole ? reported[figure] : 0));
      reported[figure] += added[figure];
    }
    const { source, pipeline } = tableOf(this.plan, step);
    this.context.emit({ type: "committed", pipeline, source, ...added });
  }

  /** A split knows only of its own rejects. */
  #checkRejects(table: number): void {
    const { source, rejects } = this.plan.tables[table] as TablePlan;
    const count = this.#states[table]?.rejected ?? 0;
    if (rejects && count > rejects.most) this.failTable(table, tooManyRejects(source, rejects.most));
  }

  #statesOf(step: Step): TableState[] {
    return step.tables.map((table) => this.#states[table] as TableState);
  }

  #endStep(step: Step): void {
    for (const table of step.tables) {
      const state = this.#states[table] as TableState;
      state.openSteps--;
      if (state.openSteps > 0) continue;
      state.result = this.#tableResult(table);
      this.context.emit({ type: "table-ended", pipeline: step.pipeline, table, result: state.result });
    }
  }

  #tableResult(table: number): TableResult {
    const {
      source,
      target,
      leftBehind,
      leftBehindItems = [],
      action,
      resumedRows = 0,
    } = this.plan.tables[table] as TablePlan;
    const state = this.#states[table] as TableState;
    const statusWithoutError = state.openSteps > 0 ? "interrupted" : "done";
    const status = state.error ? "failed" : statusWithoutError;
    const srids = Object.entries(state.notes.srids).map(
      ([column, found]) => `SRID ${found.join(", ")} of ${column}, which arrives as well-known binary`,
    );
    // If a replace didn't finish, its staged rows never reached the table.
    const discarded = status !== "done" && (action === "swap" || action === "refill");
    return {
      source,
      target,
      status,
      rows: discarded ? 0 : state.committed,
      resumedRows: discarded ? 0 : Math.min(resumedRows, state.committed),
      seconds: state.startedAt === undefined ? 0 : secondsSince(state.startedAt),
      alteredValues: badValuesOf(state.notes),
      rejected: state.rejected || undefined,
      leftBehind: status === "done" ? [...leftBehind, ...srids, ...state.leftBehind] : [],
      leftBehindItems:
        status === "done" ? [...leftBehindItems, ...[...srids, ...state.leftBehind].map(itemOfNote)] : [],
      error: state.error?.toJSON(),
    };
  }
}

export function notUndone(step: Step, error: TableferryError): string {
  return `Cleaning up failed (${error.message}). Run this on the target: ${sqlOf(step.statements).join("; ")};`;
}
