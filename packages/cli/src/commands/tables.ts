import { type Job, type Options, tables } from "@tableferry/core";
import type { Terminal } from "../output/terminal.js";
import { alignColumns, grouped, shownName } from "../output/text.js";

export async function listTables(job: Job, terminal: Terminal, options: Options): Promise<void> {
  const found = await tables(job, options);
  const rows = found.map(({ source, primaryKey, estimatedRows, splitBy }) => [
    shownName(source),
    primaryKey.join(", ") || "-",
    estimatedRows === undefined ? "-" : grouped(estimatedRows),
    splitBy.join(", ") || "-",
  ]);
  await terminal.report(alignColumns([["Table", "Key", "Rows", "Split by"], ...rows], [2]));
  await terminal.json({ version: 1, tables: found });
}
