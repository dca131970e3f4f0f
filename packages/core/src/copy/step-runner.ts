import { type Claim, type Split, TableferryError } from "@tableferry/sdk";
import type { Plan, Step, StepOutcome, TablePlan, TableWork } from "../job/plan-format.js";
import { sqlOf, tableOf } from "../job/plan-format.js";
import { KEYS } from "../ledger/format.js";
import { isRecorded } from "../plan/resume/stored-tables.js";
import type { LaneGroup } from "./lanes/lane-group.js";
import type { OnRows, Task } from "./lanes/task.js";

/** Turns a plan's steps into tasks for a lane group, each fenced by its ledger key. */
export class StepRunner {
  /** For each table with physical splits: the splits started so far, or `reloading` once its snapshot is lost. */
  readonly #started = new Map<TablePlan, Promise<StepOutcome>[] | "reloading">();

  constructor(
    private readonly plan: Plan,
    private readonly lanes: LaneGroup,
    private readonly claim: Claim | undefined,
  ) {}

  /** A `whole` outcome covers all of the table's splits. */
  run(step: Step, onRows: OnRows): Promise<StepOutcome & { whole?: boolean }> {
    if (step.statements) return this.lanes.run(this.statementsOf(step));
    const table = tableOf(this.plan, step);
    const split = table.splits[step.split as number] as Split;
    const task = this.#splitTask(table, split, step.split as number);
    return split.kind === "physical" ? this.#runPhysicalSplit(table, task, onRows) : this.lanes.run(task, onRows);
  }

  /** Runs a bundle of steps in one transaction, and returns the outcome of each. */
  async runTogether(steps: readonly Step[]): Promise<StepOutcome[]> {
    const [first, ...others] = steps.map((step) => {
      if (step.statements) return this.statementsOf(step);
      const table = tableOf(this.plan, step);
      return this.#splitTask(table, table.splits[0] as Split, 0);
    });
    const { companions = [], ...outcome } = await this.lanes.run({ ...(first as Task), companions: others });
    return [outcome, ...companions];
  }

  statementsOf(step: Step): Task {
    const { statements = [] } = step;
    // A step that every run repeats is recorded under this run's id, so that a retry doesn't repeat it.
    const fence = this.#fence(KEYS.step(isRecorded(step) ? step.id : `${step.id} ${this.claim?.run}`));
    if (step.kind === "custom") return { kind: "script", sql: sqlOf(statements).join(""), fence };
    return { kind: "statements", statements, fence };
  }

  /** Records that an optional step was tried, so that a later run doesn't try it on a table that has been swapped. */
  async giveUp(step: Step, leftBehind: string): Promise<void> {
    const fence = isRecorded(step) && this.#fence(KEYS.step(step.id));
    if (fence) await this.lanes.run({ kind: "statements", statements: [], leftBehind, fence });
  }

  /** Physical positions hold only in their snapshot. If that is lost, the table is emptied and read in one piece. */
  async #runPhysicalSplit(table: TablePlan, task: Task, onRows: OnRows) {
    const started = this.#started.get(table) ?? [];
    const noRows = { rows: 0, at: Date.now() };
    if (started === "reloading") return noRows;
    const running = this.lanes.snapshot.ticket && this.lanes.run(task, onRows, true);
    if (running) this.#started.set(table, [...started, running]);
    try {
      if (running) return await running;
    } catch (error) {
      if (TableferryError.from(error).code !== "NO_SNAPSHOT" || this.lanes.snapshot.hasFailed) throw error;
    }
    const all = this.#started.get(table) ?? [];
    if (all === "reloading") return noRows;
    this.#started.set(table, "reloading");
    await Promise.allSettled(all);
    const fence = this.#fence(KEYS.split(table.source, "emptied"));
    if (all.length > 0) await this.lanes.run({ kind: "statements", statements: table.emptyAgain ?? [], fence });
    return { ...(await this.lanes.run(this.#splitTask(table, { kind: "all" }, "whole"), onRows)), whole: true };
  }

  #splitTask(table: TablePlan, split: Split, place: number | "whole"): Task {
    const fence = this.#fence(KEYS.split(table.source, place));
    return { kind: "split", work: workOf(table), split, place: place === "whole" ? 0 : place, fence };
  }

  #fence(step: string) {
    return this.claim && { ...this.claim, step };
  }
}

/** The table without what only its planning needs. Fields are left out by name, so that no new rule is lost here. */
export function workOf(table: TablePlan): TableWork {
  const { ddl, splits, leftBehind, leftBehindItems, changedTypes, emptyAgain, ...work } = table;
  return work;
}
