import { type Job, type Options, type RunResult, run } from "@tableferry/core";
import { printSummary } from "../output/print-summary.js";
import { Progress } from "../output/progress.js";
import type { Terminal } from "../output/terminal.js";
import { counted } from "../output/text.js";

export async function copy(job: Job, terminal: Terminal, options: Options): Promise<void> {
  let progress: Progress | undefined;
  let result: RunResult | undefined;
  const onEvent: Options["onEvent"] = (event) => {
    options.onEvent?.(event);
    progress?.update(event);
    if (event.type === "ended") result = event.result;
    if (event.type !== "planned") return;
    for (const [at, { source, target }] of event.plan.pipelines.entries()) {
      const count = event.plan.tables.filter((table) => table.pipeline === at).length;
      terminal.note(`Copying ${counted(count, "table")} from ${source} to ${target}\n`);
    }
    progress = new Progress(event.plan, terminal);
  };
  try {
    await run(job, { ...options, onEvent });
  } finally {
    progress?.stop();
    if (result) {
      printSummary(terminal, result);
      await terminal.json(result);
    }
  }
}
