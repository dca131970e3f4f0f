import type { Plan, RunResult, TableResult } from "@tableferry/core";
import { writeDocuments } from "./documents.js";
import { printLeftBehind } from "./left-behind.js";
import { printDifferences, verifiedNote } from "./print-differences.js";
import type { Terminal } from "./terminal.js";
import { alignColumns, counted, duration, escapeControls, grouped, shownName } from "./text.js";

const SNAPSHOT: Record<RunResult["snapshot"], string> = {
  held: "All rows are from one point in time.",
  lost: "The rows aren't from one point in time, because the snapshot was lost, or ended with an earlier run.",
  unavailable: "The rows aren't from one point in time, because the source gave no snapshot.",
  off: "The rows were read without a snapshot, as asked.",
};

/** All that is said at a copy's end. */
export async function printResult(
  terminal: Terminal,
  result: RunResult,
  resumable: boolean,
  plan?: Plan,
): Promise<void> {
  printSummary(terminal, result, resumable);
  await printDifferences(terminal, result.verified ?? []);
  await writeDocuments(terminal, { plan, result });
  await terminal.json(result);
}

export function printSummary(terminal: Terminal, result: RunResult, resumable: boolean): void {
  const tables = result.tables.toSorted((a, b) => (a.source < b.source ? -1 : 1));
  const rows = tables.map(({ source, target, status, rows, seconds }) => [
    shownName(source),
    target,
    grouped(rows),
    duration(seconds),
    status === "done" ? "" : status,
  ]);
  terminal.note(alignColumns([["Source", "Target", "Rows", "Time", ""], ...rows], [2, 3]).join("\n"));

  printLeftBehind(terminal, result);
  const changed = tables.flatMap(({ source, alteredValues }) =>
    alteredValues.map(
      ({ column, count, example }) =>
        `  ${escapeControls(`${shownName(source)}.${column}: ${counted(count, "value")}. For one, ${example}.`)}`,
    ),
  );
  if (changed.length > 0) terminal.say(["", "Changed by --on-bad-value:", ...changed].join("\n"), "yellow");
  printRejected(terminal, tables);

  const done = tables.filter((table) => table.status === "done").length;
  const resumed = tables.reduce((sum, table) => sum + table.resumedRows, 0);
  const totals = `${counted(result.rows, "row")}${resumed > 0 ? ` (${grouped(resumed)} by earlier runs)` : ""} in ${duration(result.seconds)}`;
  const verified = verifiedNote(result);
  if (done === tables.length)
    terminal.note(`\nCopied ${counted(done, "table")} and ${totals}. ${SNAPSHOT[result.snapshot]}${verified}`, "green");
  else {
    terminal.note(`\nCopied ${grouped(done)} of ${counted(tables.length, "table")}, and ${totals}.`, "red");
    if (tables.some((table) => table.status !== "done" && table.rows > 0))
      terminal.note("Tables that aren't done may hold part of their rows.");
    if (resumable) terminal.note("Run the same command again to go on.");
  }
}

export function printRejected(terminal: Terminal, tables: readonly TableResult[]): void {
  const lines = tables.flatMap(({ source, rejected }) =>
    rejected ? `  ${escapeControls(source)}: ${counted(rejected, "row")}` : [],
  );
  if (lines.length > 0)
    terminal.say(["", "Rejected, and kept in the target's _tableferry_rejects:", ...lines].join("\n"), "yellow");
}
