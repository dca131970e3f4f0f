import type { ReadRequest, Source, Split, SplitSupport, TableSize } from "@tableferry/sdk";
import { spellOption, TableferryError } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { isOrdinary } from "../../job/problems.js";
import type { SourceTable } from "./source-table.js";
import { type SplitKey, splitKeys } from "./split-key.js";

const MAX_SPLITS = 1_000_000;
/** Below this many rows, counting is cheap and statistics aren't trusted. */
const COUNTED_ROWS = 20_000;
const ALL_ROWS = Number.MAX_SAFE_INTEGER;
/** A smaller split isn't worth its round trips, and a larger one takes more than seconds. */
const MIN_SPLIT_BYTES = 4 << 20;
const MAX_SPLIT_BYTES = 128 << 20;

export interface SplitPlan {
  request: ReadRequest;
  splits: Split[];
  splitBy: string[];
  size?: Required<TableSize>;
}

export interface SplitChoices {
  /** Whether the table may be split by physical positions. */
  physical(table: SourceTable): boolean;
  /** The splits of an earlier run, which a resumed table must keep. */
  earlier?(table: SourceTable): (Pick<SplitPlan, "splits" | "splitBy"> & Pick<ReadRequest, "splitKey">) | undefined;
}

/** Estimates the sizes of all tables in few round trips. A complex query is counted only if it is to be split. */
export async function estimateSizes(
  source: Source,
  tables: readonly SourceTable[],
): Promise<Map<SourceTable, Required<TableSize>>> {
  const sizes = new Map<SourceTable, Required<TableSize>>();
  async function estimate(group: SourceTable[], countUpTo: number) {
    if (group.length === 0 || !source.splits) return;
    const requests = group.map((table) => table.request);
    for (const [at, { rows, bytes }] of (await source.splits.estimate(requests, countUpTo)).entries()) {
      const table = group[at] as SourceTable;
      sizes.set(table, { rows, bytes: Math.round(bytes || rows * 12 * table.request.columns.length) });
    }
  }
  for (const table of tables) if (source.parts) sizes.set(table, (await source.parts(table.request)).size);
  // A table that a subset cuts down has no size until its keys are found, and so gets one split.
  const whole = tables.filter((table) => !table.request.subset);
  const measurable = whole.filter((table) => !table.isComplexQuery || table.entry.partitionColumn !== undefined);
  const countUpTo = measurable.reduce((most, table) => Math.max(most, (table.entry.splitSize ?? 0) + 1), COUNTED_ROWS);
  const needsCount = (table: SourceTable) => table.isComplexQuery || table.entry.partitionCount !== undefined;
  const estimated = measurable.filter((table) => !needsCount(table));
  await estimate(estimated, countUpTo);
  // A count that reached its limit shows that the statistics are stale or missing.
  const counted = measurable.filter((table) => needsCount(table) || sizes.get(table)?.rows === countUpTo);
  await estimate(counted, ALL_ROWS);
  return sizes;
}

function splitCount({ entry }: SourceTable, { rows, bytes }: Required<TableSize>, parallelism: number): number {
  if (entry.partitionCount !== undefined) return Math.min(rows, entry.partitionCount);
  if (entry.splitSize !== undefined) return Math.ceil(rows / entry.splitSize);
  // A multiple of the parallelism keeps every thread busy to the end.
  const balanced = Math.ceil(bytes / MAX_SPLIT_BYTES / parallelism) * parallelism;
  return Math.min(rows, balanced, Math.floor(bytes / MIN_SPLIT_BYTES));
}

export async function planSplits(
  source: Source,
  tables: readonly SourceTable[],
  parallelism: number,
  context: Context,
  choices: SplitChoices = { physical: () => false },
): Promise<Map<SourceTable, SplitPlan>> {
  const sizes = await estimateSizes(source, tables);
  const counts = new Map([...sizes].map(([table, size]) => [table, splitCount(table, size, parallelism)]));
  checkLimit([...counts.values()].reduce((sum, count) => sum + count, 0));

  async function splitsOf(table: SourceTable): Promise<SplitPlan> {
    const { request, entry, label } = table;
    const earlier = request.subset ? undefined : choices.earlier?.(table);
    if (earlier)
      return { request: { ...request, splitKey: earlier.splitKey }, splits: earlier.splits, splitBy: earlier.splitBy };
    const keys = splitKeys(table, source).filter((key) => key.kind !== "physical" || choices.physical(table));
    const whole: SplitPlan = {
      request,
      splits: (await source.parts?.(request))?.splits ?? [{ kind: "all" }],
      splitBy: keys[0]?.names ?? [],
    };
    const count = counts.get(table) ?? 1;
    if (count <= 1) return whole;
    const asked = entry.partitionCount === undefined ? entry.splitSize : undefined;
    const rows = asked ?? Math.ceil((sizes.get(table)?.rows ?? 0) / count);
    for (const key of keys) {
      try {
        const keyed = key.kind === "columns" ? { ...request, splitKey: key.columns } : request;
        const splits = await splitByKey(source.splits as SplitSupport, keyed, key, count, rows);
        return { request: keyed, splits, splitBy: key.names };
      } catch (error) {
        if (!isOrdinary(error) || (key.kind === "columns" && key.chosen))
          throw TableferryError.from(error).about(label);
        context.warn(`${label} can't be split by ${key.names.join(", ")}: ${error.message}`);
      }
    }
    return whole;
  }

  const plans = new Map<SourceTable, SplitPlan>();
  let total = 0;
  for (const table of tables) {
    const plan = await splitsOf(table);
    total += plan.splits.length;
    checkLimit(total);
    plans.set(table, { size: sizes.get(table), ...plan });
  }
  return plans;
}

export function unsplit(tables: readonly SourceTable[]): Map<SourceTable, SplitPlan> {
  return new Map(tables.map((table) => [table, { request: table.request, splits: [{ kind: "all" }], splitBy: [] }]));
}

function checkLimit(splits: number): void {
  if (splits <= MAX_SPLITS) return;
  throw new TableferryError("LIMIT_EXCEEDED", `the job would have ${splits} splits, and the limit is ${MAX_SPLITS}`, {
    hint: `Raise ${spellOption("splitSize")}, or leave it out.`,
  });
}

/** Splits a table into half-open ranges, the first and last unbounded, so that every row is in exactly one. */
async function splitByKey(
  support: SplitSupport,
  request: ReadRequest,
  key: SplitKey,
  count: number,
  rows: number,
): Promise<Split[]> {
  if (key.kind === "physical") {
    const bounds = (await support.physical?.boundaries(request, count)) ?? [];
    return bounds.length === 0
      ? [{ kind: "all" }]
      : [...bounds, undefined].map((to, at) => ({ kind: "physical", from: bounds[at - 1], to }));
  }
  const mayBeDense = key.unique && key.columns.length === 1 && key.columns[0]?.type.kind === "integer";
  const dense = mayBeDense ? denseBoundaries(await support.bounds(request), count, rows) : undefined;
  const bounds = dense ?? (await support.boundaries(request, rows, { indexed: key.indexed, limit: MAX_SPLITS }));
  if (bounds.length === 0) return [{ kind: "all" }];
  const ranges = [...bounds, undefined].map((to, at): Split => ({ kind: "range", from: bounds[at - 1], to }));
  return key.columns.some((column) => column.nullable) ? [...ranges, { kind: "nulls" }] : ranges;
}

/** Evenly spaced boundaries for a unique integer key, unless a split could then get more than twice `rows`. */
function denseBoundaries(bounds: [string, string] | undefined, count: number, rows: number): string[][] | undefined {
  if (!bounds?.every((text) => /^-?\d+$/.test(text))) return undefined;
  const low = BigInt(bounds[0]);
  const high = BigInt(bounds[1]);
  const span = high - low + 1n;
  if (span > 2n * BigInt(count) * BigInt(rows)) return undefined;
  const parts = span < count ? span : BigInt(count);
  return Array.from({ length: Number(parts) - 1 }, (_, at) => [String(low + (span * BigInt(at + 1)) / parts)]);
}
