import { setFlagsFromString } from "node:v8";
import { type Job, type JobEvent, type Options, type Plan, type RunResult, run } from "@tableferry/core";
import { writeDocuments } from "../output/documents.js";
import { printLeftBehind } from "../output/left-behind.js";
import { printDifferences, verifiedNote } from "../output/print-differences.js";
import { printRejected, printSummary } from "../output/print-summary.js";
import { Progress } from "../output/progress.js";
import type { Terminal } from "../output/terminal.js";
import { alignColumns, counted, duration, escapeControls, grouped } from "../output/text.js";
import { announce } from "./copy.js";

/** Where there is no terminal, a line about the stream comes this often, if it has moved. */
const LINE_MILLISECONDS = 30_000;

/**
 * Buffered changes live just long enough to reach the old heap, which V8 would let grow to four times what is in use.
 * This makes it twice. It comes after the first copy, since threads start more slowly once a flag has changed.
 */
const limitGarbage = () => setFlagsFromString("--heap-growing-percent=100");

/** A changelog has no rows to copy first, so only its changes are reported. */
export async function follow(job: Job, terminal: Terminal, options: Options, isChangelog = false): Promise<void> {
  let progress: Progress | undefined;
  let result: RunResult | undefined;
  let tables = 0;
  let isFinished = false;
  let copiesRows = true;
  let lastLine = { at: performance.now(), changes: 0 };

  function onEvent(event: JobEvent): void {
    options.onEvent?.(event);
    progress?.update(event);
    switch (event.type) {
      case "planned":
        progress?.stop();
        copiesRows = !isChangelog && !event.plan.tables.every(({ skipsRows }) => skipsRows);
        if (copiesRows) announce(event.plan, terminal);
        else announceChanges(event.plan, terminal, isChangelog);
        progress = copiesRows ? new Progress(event.plan, terminal) : undefined;
        break;
      case "copied":
        progress?.stop();
        if (!copiesRows && event.result.ok) printLeftBehind(terminal, event.result);
        else printSummary(terminal, event.result, true);
        break;
      case "following":
        if (tables === 0) limitGarbage();
        if (event.tables !== tables && !(isChangelog && job.untilCaughtUp))
          terminal.note(`Following the changes of ${counted(event.tables, "table")}.`);
        tables = event.tables;
        break;
      case "schema-change":
        terminal.note(escapeControls(`Mirrored in ${event.table}: ${event.description}.`));
        break;
      case "checkpoint": {
        const line = `${counted(event.changes, "change")} so far, ${duration(event.lagSeconds)} behind`;
        if (terminal.interactive && !terminal.flags.quiet) terminal.live([line]);
        else if (performance.now() - lastLine.at > LINE_MILLISECONDS && event.changes !== lastLine.changes) {
          terminal.progress(line);
          lastLine = { at: performance.now(), changes: event.changes };
        }
        break;
      }
      case "finishing":
        terminal.live([]);
        terminal.note("Finishing the schema.");
        isFinished = true;
        break;
      case "ended":
        result = event.result;
    }
  }

  try {
    await run(job, { ...options, onEvent });
  } finally {
    progress?.stop();
    terminal.live([]);
    // Otherwise all of it was printed after the copy.
    if (result && isFinished) printLeftBehind(terminal, result);
    if (result) await printEnd(job, result, terminal, isChangelog);
  }
}

function announceChanges({ pipelines }: Plan, terminal: Terminal, isChangelog: boolean): void {
  const since = isChangelog ? "" : " from now on, and copying no rows";
  for (const { source, target } of pipelines) terminal.note(`Applying the changes in ${source} to ${target}${since}`);
}

async function printEnd(
  { untilCaughtUp }: Job,
  result: RunResult,
  terminal: Terminal,
  isChangelog: boolean,
): Promise<void> {
  const skipped = result.tables.flatMap(({ source, skipped = [] }) =>
    skipped.map((what) => `  ${escapeControls(`${source}: ${what}`)}`),
  );
  if (skipped.length > 0) terminal.say(["", "Changes that were skipped:", ...skipped].join("\n"), "yellow");
  const altered = result.tables.flatMap(({ source, alteredValues }) =>
    alteredValues.map(({ column, count }) => `  ${escapeControls(`${source}.${column}: ${counted(count, "value")}`)}`),
  );
  if (altered.length > 0) terminal.say(["", "Changed by --on-bad-value:", ...altered].join("\n"), "yellow");
  printRejected(terminal, result.tables);
  await printDifferences(terminal, result.verified ?? []);
  const changes = result.tables.reduce((sum, table) => sum + (table.changes ?? 0), 0);
  const verified = verifiedNote(result);
  const end = `${untilCaughtUp ? "Caught up" : "Stopped"}, with ${counted(changes, "change")}`;
  const goesOn = "The same command goes on from here.";
  if (isChangelog) {
    const rows = result.tables.map(({ source, target, changes = 0 }) => [source, target, grouped(changes)]);
    terminal.note(["", ...alignColumns([["Source", "Target", "Changes"], ...rows.sort()], [2])].join("\n"));
    terminal.note(`\n${end} applied to ${counted(rows.length, "table")} in all. ${goesOn}`, "green");
  } else {
    const keepsLog = "Until tableferry forget, the source may keep its log for the job.";
    terminal.note(`${end} since the copy.${verified}\n${goesOn} ${keepsLog}`, "green");
  }
  await writeDocuments(terminal, { result });
  await terminal.json(result);
}
