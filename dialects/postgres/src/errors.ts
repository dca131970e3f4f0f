import { driverError, type ErrorCode, messageOf, spellOption, TableferryError, takenOverError } from "@tableferry/sdk";
import type pg from "pg";
import { TYPE_CHANGED } from "./copy/binary-types.js";
import { DatabaseError } from "./driver.js";

/** Our codes by SQLSTATE, or by its two-character class. */
const CODES: Record<string, ErrorCode> = {
  "08": "CONNECTION_LOST",
  "22": "BAD_VALUE",
  "23": "CONSTRAINT_VIOLATION",
  "25P03": "CONNECTION_LOST",
  "25P04": "CONNECTION_LOST",
  "28": "AUTHENTICATION_FAILED",
  "3D000": "DATABASE_NOT_FOUND",
  "40001": "DEADLOCK",
  "40P01": "DEADLOCK",
  "42501": "PERMISSION_DENIED",
  "42703": "COLUMN_NOT_FOUND",
  "42P01": "TABLE_NOT_FOUND",
  "53100": "DISK_FULL",
  "53300": "TOO_MANY_CONNECTIONS",
  "55P03": "LOCK_TIMEOUT",
  "57P01": "CONNECTION_LOST",
  "57P02": "CONNECTION_LOST",
  "57P03": "CONNECTION_FAILED",
  "57P05": "CONNECTION_LOST",
};

/** `otherwise` is the code for a failure that didn't come from the server. */
export function translate(
  cause: unknown,
  label: string,
  otherwise: "CONNECTION_FAILED" | "CONNECTION_LOST",
): TableferryError {
  if (cause instanceof TableferryError) return cause;
  if (!(cause instanceof DatabaseError)) return driverError(otherwise, label, messageOf(cause), { cause });

  const state = cause.code ?? "";
  let code = CODES[state] ?? CODES[state.slice(0, 2)] ?? "QUERY_FAILED";
  if (code === "CONNECTION_LOST") code = otherwise;
  // The ledger's fence is sent in the same round trip as the step's work, so its failure shows up here.
  if (/^(23|42P01)/.test(state) && /_tableferry_(jobs|entries)/.test(cause.message)) return takenOverError(cause);
  // A snapshot is imported in the same round trip as its read. That failure has generic codes which vary by version, so
  // go by the routine.
  if (cause.routine === "ImportSnapshot" || cause.routine === "SetTransactionSnapshot") return snapshotGone(cause);
  if (cause.message.includes(TYPE_CHANGED))
    return driverError("SCHEMA_MISMATCH", label, TYPE_CHANGED, { cause, hint: "Run the job again." });
  const column = cause.column ?? /^COPY .*?, line \d+, column (.*?)(: |$)/ms.exec(cause.where ?? "")?.[1];
  const message = [column && `column ${column}:`, cause.message, cause.detail && `(${cause.detail})`];
  return driverError(code, label, message.filter(Boolean).join(" "), { cause, column, hint: hintFor(cause) });
}

function hintFor({ message, code, routine, hint }: pg.DatabaseError): string | undefined {
  if (/row-level security/.test(message))
    return `This login sees only some of the rows. Use one that sees all, or pass ${spellOption("visibleRowsOnly", true)} to copy just those.`;
  // The planner's one refusal of a table, which is the same in every language.
  if (code === "0A000" && routine === "get_relation_info")
    return `A standby has no rows of an unlogged table. Leave it out with ${spellOption("exclude")}, or copy it from the primary.`;
  return hint;
}

export function snapshotGone(cause: Error): TableferryError {
  return new TableferryError("NO_SNAPSHOT", `the server no longer has the snapshot: ${cause.message}`, {
    hint: "The connection that holds it must stay open, and every connection must reach the same server.",
    cause,
  });
}
