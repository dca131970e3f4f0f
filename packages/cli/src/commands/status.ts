import { forget, type JobReference, type JobStatus, type Options, status } from "@tableferry/core";
import type { Terminal } from "../output/terminal.js";
import { alignColumns, counted, duration, escapeControls, grouped, shownName } from "../output/text.js";
import { parseMaxLag, problemsOf } from "./status-check.js";

export async function showStatus(reference: JobReference, terminal: Terminal, options: Options): Promise<0 | 1> {
  const { check, maxLag } = terminal.flags;
  const mostLag = maxLag === undefined ? undefined : parseMaxLag(maxLag);
  const jobs = await status(reference, options);
  const problems = check ? problemsOf(jobs, mostLag) : undefined;
  const none = ["No job is in the ledger. A copy that has finished leaves nothing there."];
  await terminal.report(jobs.length > 0 ? jobs.flatMap(describeJob).slice(0, -1) : none);
  for (const problem of problems ?? []) terminal.say(`error: ${problem}`, "red");
  // A single job's state is also at the top level, where a monitor can pick it up.
  await terminal.json({
    version: 1,
    ...(problems && { ok: problems.length === 0, problems }),
    ...(jobs.length === 1 && jobs[0]),
    jobs,
    tables: jobs.flatMap((job) => job.tables),
  });
  return problems?.length ? 1 : 0;
}

function describeJob({
  id,
  name,
  source,
  state,
  lastHeartbeat,
  tables,
  position,
  lagSeconds = 0,
  retainedBytes = 0,
  lastError,
}: JobStatus): string[] {
  const rows = tables.map((table) => [shownName(table.source), stateOf(table), ...countsOf(table), progressOf(table)]);
  const head = ["Table", "State", "Splits", "Rows", tables.some(({ cursor }) => cursor) ? "Cursor" : ""];
  return [
    escapeControls(`Job ${name ?? id}: ${state}${lastHeartbeat ? `, last active ${lastHeartbeat}` : ""}`),
    ...(source ? [escapeControls(`From ${source}`)] : []),
    ...(position
      ? [`At ${position}, ${duration(lagSeconds)} behind, with ${(retainedBytes / 2 ** 20).toFixed(1)} MiB of log kept`]
      : []),
    ...(lastError ? [describeError(lastError)] : []),
    ...(rows.length > 0 ? alignColumns([head, ...rows], [2, 3]).map((line) => `  ${line}`) : []),
    "",
  ];
}

function describeError({ time, table, message, code }: NonNullable<JobStatus["lastError"]>): string {
  const place = table === undefined ? "" : `, in ${table}`;
  const cause = message.startsWith(`${table}: `) ? message.slice(`${table}: `.length) : message;
  return escapeControls(shownName(`Last error, at ${time}${place}: ${cause} [${code}]`));
}

type TableStatus = JobStatus["tables"][number];

function stateOf({ done, splits, finishedSplits, changes }: TableStatus): string {
  if (changes !== undefined) return done ? "followed" : "to copy again";
  if (done) return "done";
  if (finishedSplits === splits) return "keys";
  return finishedSplits > 0 ? "rows" : "waiting";
}

function countsOf({ done, rows, estimatedRows, splits, finishedSplits }: TableStatus): [splits: string, rows: string] {
  if (splits === 0) return ["", ""];
  const estimate = done || estimatedRows === undefined ? "" : ` of about ${grouped(estimatedRows)}`;
  return [`${grouped(finishedSplits)} of ${grouped(splits)}`, grouped(rows) + estimate];
}

function progressOf({ cursor, changes }: TableStatus): string {
  if (cursor) return `${cursor.column} = ${cursor.value}`;
  return changes === undefined ? "" : counted(changes, "change");
}

export async function forgetJob(reference: JobReference, terminal: Terminal, options: Options): Promise<void> {
  const forgotten = await forget(reference, options);
  terminal.note(`Forgot the job ${forgotten.join(", ")}. The rows that it wrote are still there.`, "green");
  await terminal.json({ version: 1, ok: true, forgotten, tables: [] });
}
