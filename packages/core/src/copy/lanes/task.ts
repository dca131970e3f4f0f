import type { Fence, LedgerChanges, Split, Statement } from "@tableferry/sdk";
import type { StepOutcome, TableWork } from "../../job/plan-format.js";
import { encode, type SnapshotTicket } from "../../ledger/format.js";

/** One unit of work for a lane. It is plain data, so that it can be sent to a thread. */
export type Task = (
  | { kind: "connect" }
  | { kind: "connect-both" }
  | { kind: "disconnect" }
  | { kind: "join" }
  | { kind: "release-target" }
  | { kind: "statements"; statements: readonly Statement[]; leftBehind?: string }
  | { kind: "script"; sql: string }
  | { kind: "split"; work: TableWork; split: Split; place?: number }
  /** Reads one side for verify. `module` is the URL of the module with `scanRows`, so that a thread can import it. */
  | { kind: "scan"; side: "source" | "target"; module: string; scan: unknown }
  | { kind: "recall"; job: string; keys: readonly string[] }
  | { kind: "record"; fence: Required<Fence>; value: string }
) & {
  /** When set, the step commits at most once, however often the task is run. */
  fence?: Required<Fence>;
  /** The snapshot to read the source in. The task fails with `NO_SNAPSHOT` if the lane can't join it. */
  snapshot?: SnapshotTicket;
  /** The name of a lock to seize first. That ends the connection of any other machine that has begun this work. */
  seizes?: string;
  /** Tasks of the same kind, `statements` or `split`, that share its transaction. */
  companions?: readonly Task[];
};

/** Called for each batch that is written, before the commit. */
export type OnRows = (rows: number) => void;

export type SplitTask = Task & { kind: "split" };

export type TaskResult = StepOutcome & {
  scanned?: unknown;
  recalled?: Map<string, string>;
  companions?: StepOutcome[];
};

export const readsSource = (task: Task) => task.kind === "split" || (task.kind === "scan" && task.side === "source");

export const withCompanions = <Kind extends Task>(task: Kind) => [task, ...(task.companions ?? [])] as Kind[];

/** The ledger entries that record these tasks' outcomes. */
export function entriesOf(tasks: readonly Task[], outcomes: readonly StepOutcome[]): LedgerChanges | undefined {
  const entries = tasks.flatMap(({ fence }, at) => (fence ? [[fence.step, encode(outcomes[at])]] : []));
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

export function resultOf([first, ...companions]: readonly StepOutcome[]): TaskResult {
  return { ...(first as StepOutcome), ...(companions.length > 0 && { companions }) };
}
