import { type Job, type Options, run, TableferryError } from "@tableferry/core";
import { endpointOf, findDialect } from "@tableferry/core/internal";
import { assertRows } from "../assert/assert-rows.js";
import { perTableTargets } from "../job-file/per-table-targets.js";
import type { JobFile } from "../job-file/read-job-file.js";
import { type CopyJob, shareTables } from "../job-file/shared-tables.js";
import type { Terminal } from "../output/terminal.js";
import { counted } from "../output/text.js";
import { printRows } from "./read.js";
import { runJob } from "./run-job.js";

const UNTIMED = { eventTime: undefined, maxOutOfOrderness: undefined, idleness: undefined };

/**
 * The job for the part of a job file that writes to targets. If there is none, a job of only its sources, so that core
 * reports the missing target.
 */
export async function jobOf(file: JobFile, options: Options): Promise<Job> {
  const { settings, copies, printed, asserted } = file;
  if (copies.length > 0) return copyJobOf(file, options);
  return {
    ...settings,
    pipelines: [...printed, ...asserted.flatMap(({ sources }) => sources)].map((source) => ({ source })),
  };
}

/** The same job with the save modes that a run would use, which takes a look at both ends. */
export async function jobToPlan(file: JobFile, options: Options): Promise<Job> {
  if (file.copies.length === 0) return jobOf(file, options);
  return (await shareTables(await copyJobOf(file, options), options)).job;
}

async function copyJobOf({ settings, copies }: JobFile, options: Options): Promise<CopyJob> {
  return { ...settings, ...UNTIMED, pipelines: await perTableTargets(copies, options) };
}

async function runCopies(file: JobFile, terminal: Terminal, options: Options): Promise<void> {
  const { job, creations } = await shareTables(await copyJobOf(file, options), options);
  for (const creation of creations) await run(creation, options);
  await runJob(job, terminal, options);
}

/** Runs all of a job file's sinks: assertions first, or all at once where they follow changes. */
export async function runFile(file: JobFile, terminal: Terminal, options: Options): Promise<void> {
  const { settings, copies, printed, asserted } = file;
  // Console and Assert sinks keep no state between runs.
  const looking = { ...settings, name: undefined, restart: undefined, verify: undefined };
  // One read can follow only one log.
  const isLog = await Promise.all(
    printed.map(async (source) => (await findDialect(source, options)).isChangelog?.(endpointOf(source))),
  );
  const readsEach = settings.follow || printed.length === 0 || isLog.includes(true);
  const reads = readsEach ? printed.map((source) => [source]) : [printed];
  const checked: { source: string; rows: number }[] = [];
  const parts: ((options: Options) => Promise<void>)[] = [
    ...asserted.map(({ sources, assertions }) => async (own: Options) => {
      const tables = await assertRows({ ...looking, ...UNTIMED }, sources, assertions, own);
      const rows = tables.reduce((sum, table) => sum + table.rows, 0);
      terminal.note(
        `Read ${counted(rows, "row")} of ${counted(tables.length, "table")}, and no rule is broken.`,
        "green",
      );
      for (const table of tables) checked.push(table);
    }),
    ...reads.map(
      (sources) => (own: Options) =>
        printRows(
          { ...(file.isRead ? settings : looking), pipelines: sources.map((source) => ({ source })) },
          terminal,
          own,
        ),
    ),
  ];
  if (copies.length > 0) parts.push((own) => runCopies(file, terminal, own));

  if (settings.follow) await together(parts, options);
  else for (const part of parts) await part(options);
  if (printed.length === 0) await terminal.json({ version: 1, ok: true, tables: checked });
}

/** Runs the parts concurrently. The first to fail stops the others. */
async function together(parts: ((options: Options) => Promise<void>)[], options: Options): Promise<void> {
  const failed = new AbortController();
  const signal = AbortSignal.any([failed.signal, options.signal ?? failed.signal]);
  await Promise.all(
    parts.map((part) => part({ ...options, signal }).catch((error) => failed.abort(TableferryError.from(error)))),
  );
  failed.signal.throwIfAborted();
}
