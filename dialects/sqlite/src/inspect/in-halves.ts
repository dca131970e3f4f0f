// Nothing else runs while a job is planned, so a second thread takes half of a large table. The two share
// no snapshot, and need none: each value is checked again as it is copied.

import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { type ErrorData, type ReadRequest, TableferryError } from "@tableferry/sdk";
import type { SqliteClient } from "../client.js";
import { quote } from "../syntax.js";
import type { Address } from "../url.js";
import { combined, type Findings } from "./column-profile.js";
import { type Hints, observeRows } from "./observe-rows.js";

/** With fewer values, starting a thread costs about what it saves. */
const THREAD_VALUES = 4_000_000;

export interface Assignment {
  address: Address;
  sql: string;
  hints: Hints;
}

export type Answer = { findings: Findings[] } | { error: ErrorData };

/** The rowid halfway between the first and the last, if the table has rowids and is worth a thread. */
export async function middleRowid(client: SqliteClient, request: ReadRequest): Promise<string | undefined> {
  const rowid = request.query === undefined && request.options?.rowid;
  if (!rowid) return undefined;
  const table = quote.table(request.table);
  const rows = Math.ceil(THREAD_VALUES / request.columns.length);
  const [found] = await client.query<{ middle: string }>(
    `SELECT (SELECT min(${rowid}) FROM ${table}) / 2 + (SELECT max(${rowid}) FROM ${table}) / 2 AS middle
     FROM ${table} NOT INDEXED LIMIT 1 OFFSET ${rows}`,
  );
  return found?.middle;
}

/** What each column holds in the rows of both queries. */
export async function observeHalves(
  client: SqliteClient,
  [first, second]: [string, string],
  hints: Hints,
): Promise<Findings[]> {
  const thread = new Worker(new URL("./thread.js", import.meta.url), {
    workerData: { address: client.address, sql: second, hints } satisfies Assignment,
    // Flags such as `--input-type` belong to the caller's script, and would stop a thread from starting.
    execArgv: [],
    resourceLimits: { maxYoungGenerationSizeMb: 3 },
  });
  const exited = new Promise((resolve) => thread.on("exit", resolve));
  // The driver can't be terminated safely in the middle of a call, so the thread is asked.
  const stop = () => thread.postMessage("stop");
  client.signal.addEventListener("abort", stop);
  const own = observeRows(client, first, hints);
  try {
    const [ours, theirs] = await Promise.all([own, findingsOf(thread)]);
    return ours.map((findings, at) => combined(findings, theirs[at] as Findings));
  } finally {
    client.signal.removeEventListener("abort", stop);
    stop();
    await Promise.allSettled([own, exited]);
  }
}

async function findingsOf(thread: Worker): Promise<Findings[]> {
  const [answer] = (await once(thread, "message")) as [Answer];
  if ("error" in answer) throw TableferryError.fromJSON(answer.error);
  return answer.findings;
}
