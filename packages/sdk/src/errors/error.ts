/** Stable codes that programs may match on. `docs/errors.md` says what to do about each. */
export type ErrorCode =
  | "INVALID_JOB"
  | "INVALID_URL"
  | "NOT_SUPPORTED"
  | "DIALECT_NOT_FOUND"
  | "CONNECTION_FAILED"
  | "AUTHENTICATION_FAILED"
  | "TOO_MANY_CONNECTIONS"
  | "CONNECTION_LOST"
  | "PERMISSION_DENIED"
  | "DATABASE_NOT_FOUND"
  | "TABLE_NOT_FOUND"
  | "COLUMN_NOT_FOUND"
  | "AMBIGUOUS_NAME"
  | "NAME_CLASH"
  | "UNSUPPORTED_TYPE"
  | "TARGET_NOT_EMPTY"
  | "UNSAFE_TARGET"
  | "SCHEMA_MISMATCH"
  | "BAD_VALUE"
  | "CONSTRAINT_VIOLATION"
  | "DEADLOCK"
  | "LOCK_TIMEOUT"
  | "DISK_FULL"
  | "NO_SNAPSHOT"
  | "SOURCE_CHANGED"
  | "JOB_RUNNING"
  | "JOB_NOT_FOUND"
  | "NOT_FOLLOWING"
  | "CANNOT_RESTART"
  | "LEDGER_TOO_NEW"
  | "LOG_UNAVAILABLE"
  | "POSITION_LOST"
  | "SCHEMA_CHANGED"
  | "QUERY_FAILED"
  | "SINK_FAILED"
  | "LIMIT_EXCEEDED"
  | "DEPENDENCY_FAILED"
  | "SEVERAL_PROBLEMS"
  | "TABLES_FAILED"
  | "DIFFERENCES_FOUND"
  | "LEFT_BEHIND"
  | "ASSERTION_FAILED"
  | "ABORTED"
  | "INTERNAL";

/** What an error may carry besides its code and message. */
export interface ErrorDetails {
  /** What the operator can do about it. */
  hint?: string;
  table?: string;
  column?: string;
  /** The individual errors, when this one reports several. */
  problems?: readonly TableferryError[];
  cause?: unknown;
}

/** An error as plain data, for JSON output and for crossing threads. */
export interface ErrorData {
  code: ErrorCode;
  message: string;
  hint?: string;
  table?: string;
  column?: string;
  problems?: ErrorData[];
}

/** The one error class. Its message and hint never hold a password. */
export class TableferryError extends Error {
  override readonly name = "TableferryError";
  readonly code: ErrorCode;
  readonly hint?: string;
  readonly table?: string;
  readonly column?: string;
  readonly problems?: readonly TableferryError[];

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    this.code = code;
    this.hint = details.hint;
    this.table = details.table;
    this.column = details.column;
    this.problems = details.problems;
  }

  /** Matches by name, because a separately installed dialect has its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): value is TableferryError {
    return value instanceof Error && value.name === "TableferryError" && "code" in value;
  }

  /** Gives back a `TableferryError` as it is, and wraps anything else. */
  static from(error: unknown): TableferryError {
    if (error instanceof TableferryError) return error;
    return new TableferryError("INTERNAL", error instanceof Error ? error.message : String(error), {
      hint: "The stack of the error's cause shows where it happened. The command prints it under --verbose.",
      cause: error,
    });
  }

  static fromJSON({ code, message, problems, ...details }: ErrorData, cause?: unknown): TableferryError {
    const revived = problems?.map((problem) => TableferryError.fromJSON(problem));
    return new TableferryError(code, message, { ...details, problems: revived, cause });
  }

  /** A copy of this error that names `table`, unless it already names a table. */
  about(table: string): TableferryError {
    if (this.table !== undefined) return this;
    return TableferryError.fromJSON({ ...this.toJSON(), table, message: `${table}: ${this.message}` }, this.cause);
  }

  toJSON(): ErrorData {
    const { code, message, hint, table, column } = this;
    return { code, message, hint, table, column, problems: this.problems?.map((problem) => problem.toJSON()) };
  }
}
