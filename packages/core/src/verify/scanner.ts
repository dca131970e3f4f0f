import type { LaneGroup } from "../copy/lanes/lane-group.js";
import type { ScanGoal, ScanResult, ScanTask } from "./scan-rows.js";
import type { TableCheck } from "./verify-plan.js";

/** Runs scans, at most `width` at once. */
export interface Scanner {
  width: number;
  scan(task: ScanTask): Promise<ScanResult>;
}

/** A scanner that runs on a started lane group, with its snapshot and its retries. With `end`, all scans read that end. */
export function laneScanner(lanes: LaneGroup, end?: Side): Scanner {
  const module = new URL("./scan-rows.js", import.meta.url).href;
  return {
    width: lanes.width,
    scan: async (scan) =>
      (await lanes.run({ kind: "scan", side: end ?? scan.side, module, scan })).scanned as ScanResult,
  };
}

export type Side = ScanTask["side"];
export type ResultOf<Kind extends ScanGoal["kind"]> = Extract<ScanResult, { kind: Kind }>;

/** A task for each split of the table. Source and target tasks are interleaved, so that both servers work at once. */
export function scanTasks({ reads, columns, keyLength }: TableCheck, goal: ScanGoal): ScanTask[] {
  const placed = reads.flatMap(({ splits, ...tableRead }) =>
    splits.map((split, at) => ({ share: at / splits.length, task: { ...tableRead, columns, keyLength, split, goal } })),
  );
  return placed.sort((a, b) => a.share - b.share).map(({ task }) => task);
}

/** Works through `items`, `width` at once. After a failure it starts no more, and waits for those that run. */
export async function inParallel<Item>(
  items: Iterable<Item>,
  width: number,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const queue = items[Symbol.iterator]();
  const failures: unknown[] = [];
  async function worker(): Promise<void> {
    for (let next = queue.next(); !next.done && failures.length === 0; next = queue.next()) {
      await work(next.value).catch((error) => failures.push(error));
    }
  }
  await Promise.all(Array.from({ length: width }, worker));
  if (failures.length > 0) throw failures[0];
}
