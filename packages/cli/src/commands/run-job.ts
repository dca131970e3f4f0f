import type { Job, Options } from "@tableferry/core";
import { followingChangelogs } from "@tableferry/core/internal";
import type { Terminal } from "../output/terminal.js";
import { copy } from "./copy.js";

/** Runs a job on the engine that the flags name. */
export async function runJob(given: Job, terminal: Terminal, options: Options): Promise<unknown> {
  const { engine, taskQueue } = terminal.flags;
  if (engine === "temporal") return (await import("./temporal.js")).submitCopy(given, taskQueue, terminal, options);
  const job = await followingChangelogs(given, options);
  if (!job.follow) return copy(job, terminal, options);
  const isChangelog = job !== given;
  return (await import("./follow.js")).follow(job, terminal, options, isChangelog);
}
