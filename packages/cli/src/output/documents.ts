// The files that `--todo` and `--report` ask for.

import { accessSync, constants, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { TableferryError } from "@tableferry/core";
import type { Flags } from "../flags.js";
import type { Findings } from "../report/report.js";
import type { Terminal } from "./terminal.js";

/** Refuses a path before the job, which may take hours, and not after it. */
export function checkWritable({ todo, report }: Flags): void {
  for (const [flag, path] of Object.entries({ "--todo": todo, "--report": report })) {
    if (path === undefined) continue;
    try {
      const found = statSync(path, { throwIfNoEntry: false });
      if (found?.isDirectory()) throw new Error("it is a folder");
      accessSync(found ? path : dirname(path), constants.W_OK);
    } catch (cause) {
      const hint = "Name a file in a folder that exists, and that you may write to.";
      throw new TableferryError("INVALID_JOB", `${flag} can't write ${path}`, { hint, cause });
    }
  }
}

export async function writeDocuments(terminal: Terminal, findings: Findings): Promise<void> {
  const { todo, report } = terminal.flags;
  const withItems = findings.result ?? findings.plan;
  if (todo !== undefined && withItems) {
    writeFileSync(todo, (await import("./plan-script.js")).todoScript(withItems));
    terminal.note(`Wrote what is left to do to ${todo}.`);
  }
  if (report === undefined) return;
  writeFileSync(report, (await import("../report/report.js")).reportPage(findings));
  terminal.note(`Wrote the report to ${report}.`);
}
