import { TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { RowDifference, TableComparison } from "../job/verify-result.js";
import type { UnevenBucket } from "./bucket-balance.js";
import { describeRows } from "./describe-rows.js";
import { DifferenceCounter, EXAMPLES_OF_EACH_KIND, type Example } from "./difference-counter.js";
import { HashTable } from "./hash-table.js";
import { Chunk, type Keeping, NO_ROUND } from "./kept-rows.js";
import { RowCounts } from "./row-counts.js";
import type { Cells, ScanTask } from "./scan-rows.js";
import { inParallel, type ResultOf, type Scanner, scanTasks } from "./scanner.js";
import { closeSpill, openSpill } from "./spill-file.js";
import type { TableCheck } from "./verify-plan.js";

export type Differences = Pick<TableComparison, "missing" | "extra" | "changed" | "examples">;

/** What one scan has kept. */
export interface KeptSplit extends Omit<ResultOf<"keep">, "chunks"> {
  task: ScanTask;
  chunks: Chunk[];
}

/**
 * `rows` has the source's count of each of the round's rows, less the target's. `keys` is a scratch table with two
 * values for each key, which the callback may overwrite.
 */
type OnRound = (rows: RowCounts, keys: HashTable, round: number) => void;

/** Reads a table twice more: for the hashes of the rows in its uneven buckets, and for the values of some examples. */
export async function findDifferences(
  table: TableCheck,
  uneven: readonly UnevenBucket[],
  rowsPerRound: number,
  scanner: Scanner,
  context: Context,
): Promise<Differences> {
  const counter = new DifferenceCounter(table.allowExtra);
  // A bucket that is empty on one side can be counted without reading it. A few are still read, for examples.
  const missing = uneven.filter(({ target }) => target === 0).slice(EXAMPLES_OF_EACH_KIND);
  const extra = uneven.filter(({ source }) => source === 0).slice(table.allowExtra ? 0 : EXAMPLES_OF_EACH_KIND);
  for (const { source } of missing) counter.counts.missing += source;
  for (const { target } of extra) counter.counts.extra += target;
  const counted = new Set([...missing, ...extra]);
  const toRead = uneven.filter((bucket) => !counted.has(bucket));

  await compareHashes(table, inRounds(table, toRead, rowsPerRound), scanner, context, (rows, keys) =>
    counter.addRound(rows, keys),
  );
  return { ...counter.counts, examples: await readExamples(table, counter.examples, scanner, context) };
}

/** Shares the buckets out among rounds that each have at most `rowsPerRound`, counting both sides. */
export function inRounds(table: TableCheck, buckets: readonly UnevenBucket[], rowsPerRound: number): Keeping {
  const roundOf = new Int32Array(table.buckets).fill(NO_ROUND);
  let rounds = 0;
  let held = Infinity;
  for (const { bucket, source, target } of buckets) {
    held += source + target;
    if (held > rowsPerRound) {
      rounds++;
      held = source + target;
    }
    roundOf[bucket] = rounds - 1;
  }
  return { roundOf, rounds };
}

/**
 * Gives each round's rows to `onRound`. It reads both sides once, with a temporary file if there are several rounds. If
 * that file can't be written, it reads them once for each round.
 */
export async function compareHashes(
  table: TableCheck,
  keeping: Keeping,
  scanner: Scanner,
  context: Context,
  onRound: OnRound,
): Promise<void> {
  const { rounds, roundOf } = keeping;
  const read = (goal: Keeping) => keepRows(scanTasks(table, { kind: "keep", ...goal }), scanner, context);
  const spill = rounds > 1 ? openSpill() : undefined;
  const withoutFile = (thrown: unknown) => {
    const { code, message, hint } = TableferryError.from(thrown);
    if (code !== "DISK_FULL") throw thrown;
    context.warn(`${message}. So the table is read ${rounds} more times. ${hint}`);
  };
  try {
    const all = spill && (await read({ ...keeping, spill }).catch(withoutFile));
    if (all) return await forEachRound(all, rounds, context, onRound);
  } finally {
    closeSpill(spill);
  }
  for (let round = 0; round < rounds; round++) {
    const kept = await read({ rounds: 1, roundOf: roundOf.map((own) => (own === round ? 0 : NO_ROUND)) });
    await forEachRound(kept, 1, context, onRound);
  }
}

/** Runs tasks whose goal is to keep rows. The results are in the tasks' order. */
export async function keepRows(tasks: readonly ScanTask[], scanner: Scanner, context: Context): Promise<KeptSplit[]> {
  const kept: KeptSplit[] = [];
  await inParallel(tasks.entries(), scanner.width, async ([at, task]) => {
    context.throwIfAborted();
    const result = (await scanner.scan(task)) as ResultOf<"keep">;
    kept[at] = { ...result, task, chunks: result.chunks.map((place) => new Chunk(place, task.goal as Keeping)) };
  });
  return kept;
}

export async function forEachRound(
  kept: readonly KeptSplit[],
  rounds: number,
  context: Context,
  onRound: OnRound,
): Promise<void> {
  const rows = new RowCounts();
  const keys = new HashTable(2);
  for (let round = 0; round < rounds; round++) {
    // Lets a signal through, since a round never waits.
    await new Promise(setImmediate);
    context.throwIfAborted();
    rows.clear();
    for (const { task, chunks } of kept) {
      for (const chunk of chunks) rows.addRows(chunk.borrowHashes(chunk.round(round)), task.side === "source" ? 1 : -1);
    }
    onRound(rows, keys, round);
  }
  rows.free();
  keys.free();
}

/** Reads the values of the example rows. An example whose row has changed in the meantime is left out. */
export async function readExamples(
  table: TableCheck,
  examples: readonly Example[],
  scanner: Scanner,
  context: Context,
): Promise<RowDifference[]> {
  const found = examples.map(({ kind }) => ({ kind }) as { kind: Example["kind"]; source?: Cells; target?: Cells });
  await inParallel(scanTasks(table, { kind: "values", rows: [] }), scanner.width, async (task) => {
    context.throwIfAborted();
    const wanted = found.flatMap((row, at) => {
      const hash = examples[at]?.[task.side];
      return hash && !row[task.side] ? { row, hash } : [];
    });
    if (wanted.length === 0) return;
    const goal = { kind: "values" as const, rows: wanted.map(({ hash }) => hash) };
    const { rows } = (await scanner.scan({ ...task, goal })) as ResultOf<"values">;
    for (const [at, { row }] of wanted.entries()) row[task.side] ??= rows[at];
  });
  return describeRows(table, found);
}
