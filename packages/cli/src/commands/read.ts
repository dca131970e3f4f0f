import { type Job, type Options, readJsonLines } from "@tableferry/core";
import type { Terminal } from "../output/terminal.js";

export async function printRows(job: Job, terminal: Terminal, options: Options): Promise<void> {
  for await (const lines of readJsonLines(job, options)) {
    if (!(await terminal.data(lines))) return;
  }
}
