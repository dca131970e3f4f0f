import { type ErrorCode, type Job, type JobReference, type Options, TableferryError } from "@tableferry/core";
import { loadDialect } from "@tableferry/core/internal";
import { spellOptionsAsFlags } from "@tableferry/sdk/internal";
import type { Flags } from "./flags.js";
import { refuseFlagsBesideFile, refuseFollow, refuseIdleFlags, refuseKnexfile, refuseMetrics } from "./idle-flags.js";
import { endsOf, endsOfFile } from "./job-ends.js";
import type { JobFile } from "./job-file/read-job-file.js";
import { isUrl, jobFromFlags, migrationFlags, pairs } from "./job-from-flags.js";
import { resolveKnexUrls } from "./knex/resolve-urls.js";
import { OPTION_FLAGS } from "./option-flags.js";
import { printError } from "./output/print-error.js";
import { Terminal } from "./output/terminal.js";

const USAGE_ERRORS: ErrorCode[] = ["INVALID_JOB", "INVALID_URL", "NOT_SUPPORTED", "DIALECT_NOT_FOUND"];
const SIGNALS = ["SIGINT", "SIGTERM"];
const LONG_JOB_MILLISECONDS = 60_000;

/** Runs a parsed command, and gives its exit code. */
export async function execute(command: string, args: string[], flags: Flags): Promise<number> {
  spellOptionsAsFlags(OPTION_FLAGS);
  const terminal = new Terminal(flags);
  await terminal.useLogFormat();
  const interrupt = new AbortController();
  const onSignal = (signal: string) => (interrupt.signal.aborted ? process.exit(130) : interrupt.abort(signal));
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    const resolveFrom = import.meta.url;
    const exitCode = await dispatch(command, args, flags, terminal, {
      signal: interrupt.signal,
      resolveFrom,
      dialects: await Promise.all((flags.dialect ?? []).map((name) => loadDialect(name, { resolveFrom }))),
      onEvent: (event) => event.type === "warning" && terminal.warn(event.message, { pipeline: event.pipeline }),
    });
    if (typeof exitCode === "number") return exitCode;
    // A job that follows changes returns normally when it is stopped, but Ctrl-C still exits with 130.
    return interrupt.signal.reason === "SIGINT" ? 130 : 0;
  } catch (thrown) {
    const error = interrupt.signal.aborted
      ? new TableferryError("ABORTED", "interrupted")
      : TableferryError.from(thrown);
    printError(terminal, error);
    if (command !== "read") await terminal.json({ version: 1, ok: false, tables: [], error });
    if (error.code === "ABORTED") return 130;
    if (error.code === "DIFFERENCES_FOUND") return 3;
    if (error.code === "LEFT_BEHIND") return 4;
    return (error.problems ?? [error]).every(({ code }) => USAGE_ERRORS.includes(code)) ? 2 : 1;
  } finally {
    // Nothing is left to interrupt, so a signal now ends the process.
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}

/** Runs a command, which may resolve to an exit code. Each is loaded on demand, to start quickly. */
async function dispatch(
  command: string,
  args: string[],
  flags: Flags,
  terminal: Terminal,
  options: Options,
): Promise<unknown> {
  const [first = "", ...rest] = args;
  if (command === "demo" || command === "worker") refuseKnexfile(flags);
  if (command === "demo") return (await import("./commands/demo.js")).demo(terminal, options);
  if (command === "create-dialect")
    return (await import("./commands/create-dialect.js")).createDialect(first, rest[0], flags.tarballs, terminal);
  if (command === "worker") return (await import("./commands/temporal.js")).serveWorker(flags, terminal, options);
  refuseIdleFlags(command, args, flags);
  if (flags.todo || flags.report) (await import("./output/documents.js")).checkWritable(flags);
  if (command === "migrate") Object.assign(flags, migrationFlags(flags));
  if (command === "tables" || command === "read") {
    const job = jobFromFlags(first, undefined, rest, flags);
    await resolveKnexUrls(endsOf(job), terminal);
    if (command === "read") return (await import("./commands/read.js")).printRows(job, terminal, options);
    return (await import("./commands/tables.js")).listTables(job, terminal, options);
  }

  const isAboutLedger = command === "status" || command === "forget";
  if (isAboutLedger ? !isUrl(first) : rest.length === 0) return withJobFile(command, first, flags, terminal, options);
  if (isAboutLedger) {
    const reference = jobReference(args, flags);
    await resolveKnexUrls(endsOf(reference), terminal);
    return withLedger(command, reference, terminal, options);
  }
  const job = jobFromFlags(first, rest[0], rest.slice(1), flags);
  await resolveKnexUrls(endsOf(job), terminal);
  return withJob(command, job, flags, terminal, options);
}

async function withLedger(command: string, job: JobReference, terminal: Terminal, options: Options) {
  const { showStatus, forgetJob } = await import("./commands/status.js");
  return (command === "status" ? showStatus : forgetJob)(job, terminal, options);
}

async function withJob(command: string, job: Job, flags: Flags, terminal: Terminal, options: Options) {
  const { allowExtra, live, repair, deleteExtra, force, dryRun, scan } = flags;
  if (command === "status" || command === "forget") return withLedger(command, job, terminal, options);
  if (command === "verify") {
    // A job file's own `dry-run` says nothing to a verify that changes nothing anyway.
    const repairing = { repair, deleteExtra, force, dryRun: repair && dryRun };
    return (await import("./commands/verify.js")).verifyJob(job, terminal, {
      ...options,
      allowExtra,
      live,
      ...repairing,
    });
  }
  if (command === "plan" || dryRun || scan)
    return (await import("./commands/plan.js")).showPlan(job, terminal, { ...options, scan });
  const { runJob } = await import("./commands/run-job.js");
  return asService(job, terminal, options, (own) => runJob(job, terminal, own));
}

/** Runs a job with what an operator watches it by: times on its lines, and metrics if they are asked for. */
async function asService(
  { follow, untilCaughtUp }: Pick<Job, "follow" | "untilCaughtUp">,
  terminal: Terminal,
  options: Options,
  work: (options: Options) => Promise<unknown>,
) {
  terminal.showTimesAfter(follow && !untilCaughtUp ? 0 : LONG_JOB_MILLISECONDS);
  const { metrics } = terminal.flags;
  if (metrics === undefined) return work(options);
  return (await import("./metrics/serve.js")).withMetrics(metrics, terminal, options, work);
}

async function withJobFile(command: string, path: string, flags: Flags, terminal: Terminal, given: Options) {
  const file = await jobFromFile(command, path, flags, terminal);
  const { dialect = [], ...own } = file.flags;
  // Changed in place, since the terminal holds the same object.
  Object.assign(flags, { ...own, ...flags });
  const dialects = await Promise.all(dialect.map((name) => loadDialect(name, given)));
  const options = { ...given, dialects: [...(given.dialects ?? []), ...dialects] };
  await resolveKnexUrls(endsOfFile(file), terminal);
  if (command === "validate")
    return (await import("./commands/validate.js")).validateFile(path, file, terminal, options);
  const { jobOf, jobToPlan, runFile } = await import("./commands/run-file.js");
  if (command === "run" && !flags.dryRun && !flags.scan) {
    if (file.copies.length === 0) refuseMetrics(flags, "on a job that only prints or checks rows");
    return asService(file.settings, terminal, options, (own) => runFile(file, terminal, own));
  }
  const job = await (command === "run" || command === "plan" ? jobToPlan : jobOf)(file, options);
  return withJob(command, job, flags, terminal, options);
}

function jobReference([first = "", second, ...tables]: string[], flags: Flags): JobReference {
  if (isUrl(second)) return jobFromFlags(first, second, tables, flags);
  return {
    target: { url: first, fallbackPassword: process.env.TABLEFERRY_TARGET_PASSWORD },
    name: second ?? flags.name,
    sourcePassword: process.env.TABLEFERRY_SOURCE_PASSWORD,
  };
}

async function jobFromFile(command: string, path: string, flags: Flags, terminal: Terminal): Promise<JobFile> {
  if (isUrl(path)) {
    const hint = command === "run" ? "To copy between URLs, use tableferry copy." : "Give a target's URL after it.";
    throw new TableferryError("INVALID_JOB", `${command} was given a URL where a job file should be`, { hint });
  }
  refuseFlagsBesideFile(command, flags);
  const variables = { ...process.env, ...pairs(flags.variable ?? [], "-i", "KEY=VALUE") };
  const { readJobFile } = await import("./job-file/read-job-file.js");
  // The file may name the format in which its own warnings are to be printed.
  const warnings: string[] = [];
  let file: JobFile;
  try {
    file = readJobFile(path, variables, (message) => warnings.push(message));
    if (file.flags.logFormat) flags.logFormat ??= file.flags.logFormat;
    await terminal.useLogFormat();
  } finally {
    for (const message of warnings) terminal.warn(message);
  }
  const { settings } = file;
  if (!settings.follow) refuseFollow(flags);
  const { restart = settings.restart, verify = settings.verify, untilCaughtUp = settings.untilCaughtUp } = flags;
  return { ...file, settings: { ...settings, restart, verify, untilCaughtUp } };
}
