// Keeps a job's last error for `status`. Whoever reads the target can read it, so it must hold no secret.

import { type ErrorCode, TableferryError } from "@tableferry/sdk";
import { hidePasswords } from "../job/endpoint.js";
import type { Pipeline } from "../job/job.js";
import { hasMaskRules, transformsOf } from "../job/shape/options.js";
import { type ErrorEntry, encode, KEYS } from "./format.js";
import type { JobLease } from "./job-lease.js";

const LONGEST_MESSAGE = 2000;

/** The codes whose messages never quote a value. */
const WITHOUT_VALUES: ErrorCode[] = [
  "CONNECTION_FAILED",
  "CONNECTION_LOST",
  "AUTHENTICATION_FAILED",
  "TOO_MANY_CONNECTIONS",
  "PERMISSION_DENIED",
  "DATABASE_NOT_FOUND",
  "TABLE_NOT_FOUND",
  "COLUMN_NOT_FOUND",
  "DISK_FULL",
  "LOG_UNAVAILABLE",
  "POSITION_LOST",
];

/** Tries once, and never rejects: the target may be what has failed. */
export async function recordError(lease: JobLease | undefined, thrown: unknown, pipeline: Pipeline | undefined) {
  const whole = TableferryError.from(thrown);
  const error = whole.problems?.find(({ code }) => code !== "DEPENDENCY_FAILED") ?? whole;
  const { code, table } = error;
  if (!lease?.isInLedger || !pipeline || code === "ABORTED" || code === "JOB_RUNNING") return;
  const entry: ErrorEntry = { code, message: safeMessage(error, pipeline), table, at: Date.now() };
  const changes = { [KEYS.lastError]: encode(entry) };
  await lease.use(({ ledger }) => ledger.update(lease.claim, changes), 0).catch(() => {});
}

function safeMessage({ code, message }: TableferryError, { source }: Pipeline): string {
  // A program's function may be a mask of its own.
  const hidesValues = hasMaskRules(source) || transformsOf(source).some(Boolean);
  if (hidesValues && !WITHOUT_VALUES.includes(code))
    return "the message may quote a value that the job masks, so it is only in the job's own output";
  // What a password function throws may be the secret itself.
  return hidePasswords(message.replace(/(the password function failed): .*/s, "$1")).slice(0, LONGEST_MESSAGE);
}
