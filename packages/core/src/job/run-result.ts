import { type ErrorData, groupBy, TableferryError } from "@tableferry/sdk";
import type { Context } from "./context.js";
import type { RunResult, SnapshotOutcome, TableResult } from "./events.js";
import { allItems, type LeftBehindItem, noteOfItem } from "./left-behind.js";
import { listSome } from "./problems.js";
import type { TableComparison } from "./verify-result.js";

export function runResult(tables: TableResult[], snapshot: SnapshotOutcome, startedAt: number, { warnings }: Context) {
  const ok = tables.every((table) => table.status === "done");
  const rows = tables.reduce((sum, table) => sum + table.rows, 0);
  return { version: 1, ok, rows, seconds: secondsSince(startedAt), snapshot, tables, warnings } satisfies RunResult;
}

/** The error for a run with failed tables or differences. `thrown` has the original errors, which keep their causes. */
export function failureOf(result: RunResult, thrown?: readonly TableferryError[]): TableferryError {
  return withResult(errorFor(result, thrown), result);
}

/** The result isn't enumerable, so logging the error doesn't print every table and the rows that differ. */
export function withResult(error: TableferryError, result: RunResult | undefined): TableferryError {
  return Object.defineProperty(error, "result", { value: result });
}

function errorFor(result: RunResult, thrown?: readonly TableferryError[]): TableferryError {
  const { tables, verified = [] } = result;
  const errorsOf = (all: readonly { error?: ErrorData }[]) =>
    all.flatMap(({ error }) => (error ? TableferryError.fromJSON(error) : []));
  const failed = thrown?.length ? thrown : errorsOf(tables);
  const [first] = failed;
  if (first) {
    const message = `${failed.length} of ${tables.length} tables failed. ${first.message}`;
    return new TableferryError("TABLES_FAILED", message, { problems: failed, hint: first.hint, cause: first.cause });
  }
  const problems = errorsOf(verified);
  if (problems.length > 0) {
    const message = `the copy is done, but verifying it failed. ${problems[0]?.message}`;
    return new TableferryError("TABLES_FAILED", message, { problems });
  }
  const names = verified.filter(({ status }) => status !== "same").map(({ target }) => target);
  const tooStrict = names.length === 0 && strictFailure(result);
  if (tooStrict) return tooStrict;
  const message = `the target differs from the source in ${names.slice(0, 20).join(", ")}`;
  return new TableferryError("DIFFERENCES_FOUND", message, {
    hint: "Look for triggers and for other writers on the target. Without one snapshot, a live source differs too.",
  });
}

/** Adds the comparisons to a result, which stays `ok` only if every table is the same. */
export function withVerified(result: RunResult, verified: TableComparison[]): RunResult {
  return { ...result, verified, ok: result.ok && verified.every(({ status }) => status === "same") };
}

/** What the finishing of a schema left behind: by source table, and under `undefined` for no table. */
export type ItemsByTable = ReadonlyMap<string | undefined, LeftBehindItem[]>;

export function withItems(result: RunResult, found: readonly ItemsByTable[]): RunResult {
  const of = (label: string | undefined) => found.flatMap((items) => items.get(label) ?? []);
  const tables = result.tables.map((table) => ({
    ...table,
    leftBehind: [...table.leftBehind, ...of(table.source).map(noteOfItem)],
    leftBehindItems: [...(table.leftBehindItems ?? []), ...of(table.source)],
  }));
  return { ...result, tables, leftBehindItems: [...(result.leftBehindItems ?? []), ...of(undefined)] };
}

/** The error for a `strict` job that has otherwise succeeded, if it left behind anything that changes behaviour. */
export function strictFailure(result: RunResult): TableferryError | undefined {
  const items = allItems(result).filter(({ affects }) => affects === "behaviour");
  if (items.length === 0) return rejectsFailure(result);
  const kinds = [...groupBy(items, ({ kind }) => kind)].map(([kind, { length }]) => `${kind} (${length})`);
  const message = `the rows are there, but the target will behave differently without: ${listSome(kinds, 5)}`;
  const hint = "Add what the application needs to the target by hand. No new copy is needed.";
  return new TableferryError("LEFT_BEHIND", message, { hint });
}

function rejectsFailure({ tables }: RunResult): TableferryError | undefined {
  const counts = tables.flatMap(({ source, rejected }) => (rejected ? `${rejected} of ${source}` : []));
  if (counts.length === 0) return undefined;
  const hint = "They are in the target's _tableferry_rejects, with their reasons. The other rows are there.";
  return new TableferryError("LEFT_BEHIND", `rows were rejected: ${listSome(counts, 5)}`, { hint });
}

export function secondsSince(start: number): number {
  return Math.round(performance.now() - start) / 1000;
}
