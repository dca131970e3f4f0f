// Refuses flags that would have no effect, instead of ignoring them.

import { TableferryError } from "@tableferry/core";
import type { Flags } from "./flags.js";
import { isUrl } from "./job-from-flags.js";

const JOB_FILE_FLAGS = [
  "variable",
  "dialect",
  "knexfile",
  "restart",
  "verify",
  "untilCaughtUp",
  "engine",
  "taskQueue",
  "dryRun",
  "scan",
  "allowExtra",
  "live",
  "repair",
  "deleteExtra",
  "force",
  "todo",
  "report",
  "sql",
  "metrics",
  "check",
  "maxLag",
  "logFormat",
  "json",
  "quiet",
  "verbose",
];

const TARGET_FLAGS = ["name", "dialect", "knexfile", "check", "maxLag", "logFormat", "json", "quiet", "verbose"];

/** Refuses a flag that the command accepts, but that has no effect with these arguments. */
export function refuseIdleFlags(command: string, [first = "", second]: string[], flags: Flags): void {
  const refuse = (names: string[], where: string, hint: string) => {
    const idle = givenFlags(flags).find((name) => names.includes(name));
    if (idle) throw noEffect(idle, where, hint);
  };
  if (flags.engine !== "temporal") refuse(["taskQueue"], "here", "Add --engine temporal.");
  else refuseMetrics(flags, "with --engine temporal, whose workers do the copying");
  if (!flags.check) refuse(["maxLag"], "without --check", "Add --check.");
  if (command === "verify" && !flags.repair) refuse(["dryRun"], "without --repair", "Add that, or leave it out.");
  if (flags.json) refuse(["sql"], "with --json", "Leave one out.");
  if (!isUrl(first)) return;
  if (command !== "run" && command !== "validate") refuse(["variable"], "without a job file", "Leave it out.");
  if ((command === "status" || command === "forget") && !isUrl(second)) {
    const others = givenFlags(flags).filter((name) => !TARGET_FLAGS.includes(name));
    refuse(others, "with only a target", "Give SOURCE TARGET as for the copy, or leave it out.");
  }
  if (flags.follow) return;
  if (command === "read") refuse(["name", "restart", "retries"], "on a read without --follow", "Add --follow.");
  // A changelog is followed without the flag.
  if (!/^(file|kafka):/i.test(first))
    refuse(["includeSchemaChanges", "excludeSchemaChanges"], "without --follow", "Add --follow.");
}

export function refuseFlagsBesideFile(command: string, flags: Flags): void {
  const allowed = command === "plan" ? [...JOB_FILE_FLAGS, "follow"] : JOB_FILE_FLAGS;
  const stray = givenFlags(flags).find((name) => !allowed.includes(name));
  if (stray) throw noEffect(stray, "on a job file", "Set it in the file.");
}

export function refuseFollow({ follow }: Flags): void {
  if (follow) throw noEffect("follow", "on a job file that follows no changes", "Set it in the file.");
}

/** For a command that has no `knex:` URL. */
export function refuseKnexfile({ knexfile }: Flags): void {
  if (knexfile !== undefined)
    throw noEffect("knexfile", "without a knex: URL", "Write an end as knex:ENV, or leave it out.");
}

export function refuseMetrics({ metrics }: Flags, where: string): void {
  if (metrics !== undefined) throw noEffect("metrics", where, "Leave it out.");
}

/** These flags are true unless their `--no-` form is given. */
const isNegated = (name: string) => name === "indexes" || name === "foreignKeys";

function givenFlags(flags: Flags): string[] {
  return Object.entries(flags).flatMap(([name, value]) => (value === (isNegated(name) || undefined) ? [] : name));
}

function noEffect(name: string, where: string, hint: string): TableferryError {
  const flag = `--${isNegated(name) ? "no-" : ""}${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return new TableferryError("INVALID_JOB", `${flag} has no effect ${where}`, { hint });
}
