import { type Job, type Options, type Plan, type RunResult, run } from "@tableferry/core";
import { printResult } from "../output/print-summary.js";
import { Progress } from "../output/progress.js";
import { resumeNote } from "../output/resume-note.js";
import type { Terminal } from "../output/terminal.js";
import { counted } from "../output/text.js";

export async function copy(job: Job, terminal: Terminal, options: Options): Promise<void> {
  let progress: Progress | undefined;
  let result: RunResult | undefined;
  let plan: Plan | undefined;
  const onEvent: Options["onEvent"] = (event) => {
    options.onEvent?.(event);
    progress?.update(event);
    if (event.type === "verifying") {
      progress?.stop();
      terminal.note("Verifying the copy.");
    }
    if (event.type === "finishing") {
      progress?.stop();
      terminal.note("Finishing the schema.");
    }
    if (event.type === "ended") result = event.result;
    if (event.type !== "planned") return;
    announce(event.plan, terminal);
    plan = event.plan;
    progress = new Progress(event.plan, terminal);
  };
  try {
    await run(job, { ...options, onEvent });
  } finally {
    progress?.stop();
    const resumable = plan?.pipelines.every((pipeline) => pipeline.job) ?? false;
    if (result) await printResult(terminal, result, resumable, plan);
  }
}

export function announce(plan: Plan, terminal: Terminal): void {
  for (const [at, { source, target, job }] of plan.pipelines.entries()) {
    const tables = plan.tables.filter((table) => table.pipeline === at);
    terminal.note(`Copying ${counted(tables.length, "table")} from ${source} to ${target}`);
    if (job?.resumes) terminal.say(resumeNote(plan, at));
    terminal.note("");
  }
}
