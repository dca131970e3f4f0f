import type { Definition, Statement, TableSchema } from "@tableferry/sdk";
import { type LeftBehindItem, leftBehind } from "../job/left-behind.js";
import { sqlOf } from "../job/plan-format.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { isNew } from "../plan/target/target-table.js";

/** One definition to make, once all the rows are there. Its statements may run again. */
export interface FinishTask {
  key: string;
  definition: Definition;
  /** The label of its source table, if it has one. */
  label?: string;
  statements: Statement[];
  /** The keys of the tasks that must come first, whether or not they succeed. */
  needs: string[];
  /** It locks several tables, so no two such tasks run at once. */
  runsAlone?: boolean;
  /** Removes a trigger or an event that it makes. */
  drop?: Statement[];
}

/** What is to be made, and what can't be. */
export interface FinishPlan {
  tasks: FinishTask[];
  items: { label?: string; item: LeftBehindItem }[];
}

/** Runs tasks, and returns the reason for each that the target refused, by the task's key. */
export type RunTasks = (tasks: readonly FinishTask[]) => Promise<Map<string, string>>;

export function refusedAmong(tasks: readonly FinishTask[], reasons: ReadonlyMap<string, string>): FinishPlan["items"] {
  return tasks.flatMap(({ key, definition, label, statements }) => {
    const reason = reasons.get(key);
    return reason === undefined ? [] : { label, item: leftBehind(definition, reason, sqlOf(statements)) };
  });
}

/** How the job makes a table that its plan has. */
export function howMade(table: Parameters<typeof isNew>[0], isNative: boolean): CopiedTable["made"] {
  if (!isNew(table)) return undefined;
  return isNative ? "natively" : "translated";
}

/** A source table with the target table that it went into. */
export interface CopiedTable {
  source: SourceTable;
  target: TableSchema;
  /** How the job made it. One that was there before is left as it is. */
  made?: "natively" | "translated";
}
