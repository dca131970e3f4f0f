import { type Job, type Options, type RunResult, TableferryError } from "@tableferry/core";
import type { Flags } from "../flags.js";
import { printResult } from "../output/print-summary.js";
import { ProgressLines, totalLine } from "../output/progress.js";
import { type Terminal, withTime } from "../output/terminal.js";
import { counted } from "../output/text.js";

/** Loads the Temporal package, which is optional. So are its dependencies, in an install from git. */
function loadTemporal() {
  return import("@tableferry/temporal").catch((cause) => {
    if (cause?.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const libraries = "activity client envconfig worker workflow"
      .split(" ")
      .map((name) => `@temporalio/${name}@1.24.0`);
    const missing = /'@temporalio\//.test(cause.message) ? libraries.join(" ") : "@tableferry/temporal";
    throw new TableferryError("NOT_SUPPORTED", "the Temporal engine isn't installed", {
      hint: `Run: npm install ${missing}`,
      cause,
    });
  });
}

export async function serveWorker(flags: Flags, terminal: Terminal, options: Options) {
  const { serve } = await loadTemporal();
  await serve({
    ...options,
    taskQueue: flags.taskQueue,
    parallelism: flags.parallelism,
    sourceServers: flags.sourceServer,
    targetServers: flags.targetServer,
    sourcePassword: process.env.TABLEFERRY_SOURCE_PASSWORD,
    targetPassword: process.env.TABLEFERRY_TARGET_PASSWORD,
    log(line) {
      const stamped = terminal.log ? line : withTime(line);
      if (/^(error|warning)/.test(line)) terminal.say(stamped, line.startsWith("error") ? "red" : "yellow");
      else terminal.note(stamped);
    },
  });
}

export async function submitCopy(job: Job, taskQueue: string | undefined, terminal: Terminal, options: Options) {
  const { submit } = await loadTemporal();
  let line = "Waiting for a worker to plan the job";
  let lines: ProgressLines | undefined;
  /** The first progress that was seen. The rate counts from there, since the job may have been running for long. */
  let first: { rows: number; at: number } | undefined;
  let result: RunResult | undefined;
  try {
    await submit(job, {
      ...options,
      taskQueue,
      onSubmitted({ id, joined }) {
        terminal.note(`${joined ? "Joining the running" : "Submitted the"} workflow ${id}. Ctrl-C cancels it.\n`);
        lines = new ProgressLines(terminal, () => [line]);
      },
      onProgress({ tables, endedTables, rows, resumedRows, rowsLeft }) {
        if (!first && resumedRows > 0)
          terminal.say(`Resuming the job, with ${counted(resumedRows, "row")} done so far.`);
        first ??= { rows, at: performance.now() };
        const rate = Math.max(0, rows - first.rows) / ((performance.now() - first.at + 1) / 1000);
        line = totalLine({ tables, endedTables, rows, rowsLeft, rate });
      },
      onEvent(event) {
        options.onEvent?.(event);
        if (event.type === "ended") result = event.result;
      },
    });
  } finally {
    lines?.stop();
    if (result) await printResult(terminal, result, true);
    else if (lines && options.signal?.aborted) terminal.note("Run the same command again to go on, on either engine.");
  }
}
