// An engine such as Temporal stores what passes through it, so anything that may quote a row is withheld from it.

import { type ErrorCode, type ErrorData, groupBy } from "@tableferry/sdk";
import type { EndedPipeline } from "../copy/conclude.js";
import { Context } from "../job/context.js";
import type { Options, RunResult } from "../job/events.js";
import type { Connection } from "../job/job.js";
import { type LeftBehindItem, noteOfItem } from "../job/left-behind.js";
import type { Plan } from "../job/plan-format.js";
import { encode, KEYS } from "../ledger/format.js";
import { History } from "../ledger/history.js";
import { withLedger } from "../source/connect.js";

/** The codes whose messages come from a server or quote a value. Other codes only describe connections and tables. */
const QUOTING: ErrorCode[] = [
  "BAD_VALUE",
  "CONSTRAINT_VIOLATION",
  "QUERY_FAILED",
  "LIMIT_EXCEEDED",
  "DEADLOCK",
  "INTERNAL",
];
const MOST_STORED = 100;

export function mayQuoteRows(error: ErrorData | undefined): boolean {
  return error !== undefined && (QUOTING.includes(error.code) || (error.problems?.some(mayQuoteRows) ?? false));
}

/** Replaces a message that may quote a row. `elsewhere` says where the full message can be found. */
export function errorWithoutRows(error: ErrorData, elsewhere: string): ErrorData {
  if (!mayQuoteRows(error)) return error;
  const about = [error.table, error.column].filter(Boolean).join(".") || "the job";
  const message = `${about} failed. The message may quote a row, so it is ${elsewhere}`;
  return { ...error, message, problems: undefined };
}

/** Removes the examples and messages that may quote a row from a result. */
export function resultWithoutRows(result: RunResult, plan: Plan, elsewhere: string): RunResult {
  const withheld = (error?: ErrorData) => error && errorWithoutRows(error, elsewhere);
  const steps = plan.steps.filter((step) => step.optional);
  const optional = groupBy(steps, (step) => step.tables[0]);
  const withoutCause = (text: string, table: number) => {
    const what = optional.get(table)?.find((step) => text.startsWith(`${step.optional}: `))?.optional;
    return what ? `${what}: the cause is ${elsewhere}` : text;
  };
  // A server's refusal may quote a row.
  const withoutReason = (item: LeftBehindItem) => ({ ...item, reason: `the cause is ${elsewhere}` });
  return {
    ...result,
    tables: result.tables.map((table, at) => ({
      ...table,
      alteredValues: table.alteredValues.map((each) => ({ ...each, example: `see the example ${elsewhere}` })),
      leftBehind: table.leftBehind.map((text) => {
        const item = table.leftBehindItems?.find((each) => noteOfItem(each) === text);
        return item ? noteOfItem(withoutReason(item)) : withoutCause(text, at);
      }),
      leftBehindItems: table.leftBehindItems?.map(withoutReason),
      error: withheld(table.error),
    })),
    leftBehindItems: result.leftBehindItems?.map(withoutReason),
    verified: result.verified?.map((table) => ({ ...table, examples: [], error: withheld(table.error) })),
  };
}

/** Stores the errors that may quote a row in the ledger, for `restoreErrors`, if the target is still reachable. */
export async function storeErrors(pipelines: readonly EndedPipeline[]) {
  for (const { lease, results } of pipelines) {
    const errors = results.flatMap(({ error }) => (error && mayQuoteRows(error) ? error : []));
    const changes = { [KEYS.errors]: encode(errors.slice(0, MOST_STORED)) };
    if (errors.length > 0) await lease.use(({ ledger }) => ledger.update(lease.claim, changes), 0).catch(() => {});
  }
}

/** Puts the full error messages back into a result, from the ledgers that this machine can reach. */
export async function restoreErrors(
  result: RunResult,
  jobs: readonly { target: Connection; id: string }[],
  options: Options,
): Promise<void> {
  if (!result.tables.some(({ error }) => mayQuoteRows(error))) return;
  for (const job of jobs) {
    const stored = await withLedger(job.target, new Context({ ...options, onEvent: undefined }), async (ledger) =>
      new History(await ledger.entries(job.id, [KEYS.errors])).get<ErrorData[]>(KEYS.errors),
    ).catch(() => undefined);
    for (const error of stored ?? []) {
      const table = result.tables.find((each) => each.error?.table === error.table && each.error?.code === error.code);
      if (table) table.error = error;
    }
  }
}
