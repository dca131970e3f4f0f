import { driverError, type ErrorCode, errorCodeOf, messageOf, TableferryError } from "@tableferry/sdk";

const NUMBERS: Partial<Record<ErrorCode, number[]>> = {
  AUTHENTICATION_FAILED: [1045, 1130, 1698, 3118, 3159, 4151],
  TOO_MANY_CONNECTIONS: [1040, 1203, 1226],
  CONNECTION_FAILED: [3032],
  CONNECTION_LOST: [1053, 1152, 1158, 1159, 1160, 1161, 1184, 1927, 3169, 4031],
  PERMISSION_DENIED: [1044, 1142, 1143, 1227, 1290, 1370, 1792],
  DATABASE_NOT_FOUND: [1049],
  TABLE_NOT_FOUND: [1146],
  COLUMN_NOT_FOUND: [1054],
  CONSTRAINT_VIOLATION: [1048, 1062, 1138, 1263, 1364, 1451, 1452, 3819, 4025],
  BAD_VALUE: [1264, 1265, 1292, 1300, 1366, 1406, 1416, 3140, 3643],
  LIMIT_EXCEEDED: [1153, 1301],
  DEADLOCK: [1020, 1213, 1614, 3101],
  LOCK_TIMEOUT: [1205, 3572],
  DISK_FULL: [1021, 1114],
  SOURCE_CHANGED: [1412],
};

/** Errors of a write or of the storage engine, whose message contains the operating system's error number. */
const WRITE_FAILURES = [3, 1004, 1005, 1026, 1030, 1180];
const NO_SPACE = /\b(error|errno|errcode):? 28\b/i;

/** By the driver's code for a way of logging in that it refuses without TLS, or without a verified certificate. */
const TLS_HINTS = new Map<string | undefined, string>([
  [
    "PUBLIC_KEY_RETRIEVAL_NOT_ALLOWED",
    "Let the connection use TLS, or add allowPublicKeyRetrieval=true to the URL on a network that you trust.",
  ],
  [
    "MYSQL_CLEAR_PASSWORD_NOT_ENABLED",
    "The server asks for it as clear text, which only a verified server gets. Add sslMode=VERIFY_IDENTITY to the URL, or enableCleartextPlugin=true on a network that you trust.",
  ],
]);

const ROW_TOO_LARGE = 1118;

/** Whether InnoDB rejected a table because its largest possible row wouldn't fit a page. No mode lifts the 65535 limit. */
export function isTooWideForStrictMode(sql: string, error: TableferryError): boolean {
  const { errno } = (error.cause ?? {}) as { errno?: number };
  return errno === ROW_TOO_LARGE && /^(CREATE|ALTER) /.test(sql) && !error.message.includes("65535");
}

export function strictModeError(cause: TableferryError): TableferryError {
  const message = "the table has too many columns for innodb_strict_mode, which this login can't turn off";
  const hint =
    "Run GRANT SESSION_VARIABLES_ADMIN ON *.* TO the login, or set innodb_strict_mode to OFF in the server's settings.";
  return new TableferryError("PERMISSION_DENIED", message, { hint, cause });
}

/** Translates an error or a warning from the server. */
export function serverError(number: number, message: string, label: string, cause?: unknown): TableferryError {
  const full = WRITE_FAILURES.includes(number) && NO_SPACE.test(message);
  const code = full ? "DISK_FULL" : (errorCodeOf(NUMBERS, number) ?? "QUERY_FAILED");
  const column = code === "BAD_VALUE" ? /column (?:`[^`]*`\.)*['`](.*?)['`]/.exec(message)?.[1] : undefined;
  const hint = code === "LIMIT_EXCEEDED" ? "Raise the server's max_allowed_packet." : undefined;
  return driverError(code, label, message, { cause, column, hint });
}

/** `otherwise` is the code for a failure that didn't come from the server. */
export function translate(
  cause: unknown,
  label: string,
  otherwise: "CONNECTION_FAILED" | "CONNECTION_LOST",
): TableferryError {
  if (cause instanceof TableferryError) return cause;
  const { errno = 0 } = cause as { errno?: number };
  if (errno >= 1000 || WRITE_FAILURES.includes(errno)) return serverError(errno, messageOf(cause), label, cause);
  const hint = TLS_HINTS.get((cause as { code?: string }).code);
  if (hint) {
    const message = "the password can't be sent safely without TLS";
    return driverError("AUTHENTICATION_FAILED", label, message, { cause, hint });
  }
  return driverError(otherwise, label, messageOf(cause), { cause });
}
