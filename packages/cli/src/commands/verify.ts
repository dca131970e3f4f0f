import { type Job, TableferryError, type VerifyOptions, type VerifyResult, verify } from "@tableferry/core";
import { writeDocuments } from "../output/documents.js";
import { printDifferences } from "../output/print-differences.js";
import { printError } from "../output/print-error.js";
import type { Terminal } from "../output/terminal.js";
import { alignColumns, counted, duration, grouped, shownName } from "../output/text.js";

/** Gives the exit code. A table that couldn't be compared counts for more than one that differs. */
export async function verifyJob(job: Job, terminal: Terminal, options: VerifyOptions): Promise<0 | 1 | 3> {
  const result = await verify(job, options);
  const tables = result.tables.toSorted((a, b) => (a.source < b.source ? -1 : 1));
  const lines = tables.map(({ source, target, sourceRows, extra, rejected, status, repair }) => {
    const asides = [
      status === "same" && extra > 0 && counted(extra, "extra row"),
      rejected && counted(rejected, "rejected row"),
    ].filter(Boolean);
    const outcome = status === "same" && repair ? "repaired" : status;
    return [
      shownName(source),
      target,
      grouped(sourceRows),
      asides.length > 0 ? `${outcome}, with ${asides.join(" and ")}` : outcome,
    ];
  });
  terminal.note(`${alignColumns([["Source", "Target", "Rows", ""], ...lines], [2]).join("\n")}\n`);
  await printDifferences(terminal, tables);

  const problems = tables.flatMap(({ error }) => (error ? TableferryError.fromJSON(error) : []));
  if (problems.length > 0) printError(terminal, new TableferryError("TABLES_FAILED", "tables failed", { problems }));
  const rows = tables.reduce((sum, table) => sum + table.sourceRows, 0);
  const same = tables.filter((table) => table.status === "same").length;
  const compared = `Compared ${counted(rows, "row")} in ${duration(result.seconds)}.${repairNote(result, options)}`;
  if (result.ok) terminal.note(`${compared} No differences in ${counted(same, "table")}.`, "green");
  else
    terminal.note(
      `${compared} ${grouped(tables.length - same)} of ${counted(tables.length, "table")} did not pass.`,
      "red",
    );
  await writeDocuments(terminal, { comparison: result });
  await terminal.json(result);
  return problems.length > 0 ? 1 : result.ok ? 0 : 3;
}

function repairNote({ tables }: VerifyResult, { dryRun }: VerifyOptions): string {
  const repairs = tables.flatMap(({ repair }) => repair ?? []);
  if (repairs.length === 0) return "";
  const rows = repairs.reduce((sum, { inserted, updated, deleted }) => sum + inserted + updated + deleted, 0);
  return ` ${dryRun ? "A repair would write" : "The repair wrote"} ${counted(rows, "row")} in ${counted(repairs.length, "table")}.`;
}
