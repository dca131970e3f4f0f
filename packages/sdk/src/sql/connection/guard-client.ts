import { channel } from "node:diagnostics_channel";
import { abortedError, driverError, messageOf } from "../../errors/driver-error.js";
import { type ErrorCode, TableferryError } from "../../errors/error.js";
import type { SqlClient } from "./client.js";

export function toDriverError(cause: unknown, code: ErrorCode, label: string): TableferryError {
  return cause instanceof TableferryError ? cause : driverError(code, label, messageOf(cause), { cause });
}

const BROKEN_CONSTRAINT =
  /violat(?:es|ion of) [\w -]*constraint|constraint (failed|violat)|duplicate (?:key|value)|validation error for column/i;

/** Recognises one in an untranslated driver error, because the ledger and the replay of changes depend on it. */
function isConstraintViolation(error: unknown): boolean {
  const { sqlState, sqlstate, code } = Object(error);
  const hasClass23 = [sqlState, sqlstate, code].some((state) => typeof state === "string" && /^23\w{3}$/.test(state));
  return hasClass23 || BROKEN_CONSTRAINT.test(messageOf(error));
}

const closers = new WeakMap<object, () => boolean>();

/**
 * Makes `client.close` run only once, and calls it when the signal is aborted. `sqlDialect` does this for a connected
 * client, so a dialect needs it only to make connecting abortable. Returns a function that says whether it is closed.
 */
export function closeOnAbort(client: Pick<SqlClient, "close">, signal: AbortSignal): () => boolean {
  const known = closers.get(client);
  if (known) return known;
  const close = client.close.bind(client);
  const onAbort = () => void client.close();
  let closed: Promise<void> | undefined;
  client.close = () => {
    signal.removeEventListener("abort", onAbort);
    closed ??= close();
    return closed;
  };
  if (signal.aborted) onAbort();
  else signal.addEventListener("abort", onAbort);
  const isClosed = () => closed !== undefined;
  closers.set(client, isClosed);
  return isClosed;
}

/**
 * Gives a client the guarantees that core relies on: an abort closes it, it closes once, nothing runs on it afterwards,
 * and its errors are `TableferryError`s. It is changed in place, since the dialect's code gets the same object.
 */
export function guardClient(client: SqlClient, signal: AbortSignal): void {
  const query = client.query.bind(client);
  const stream = client.stream?.bind(client);
  closeOnAbort(client, signal);

  client.query = <Row>(sql: string) => guardedCall(client, () => query<Row>(sql), sql);
  client.stream =
    stream &&
    async function* (sql) {
      try {
        expectOpen(client);
        announce(sql);
        for await (const rows of stream(sql)) {
          yield rows;
          expectOpen(client);
        }
        // A stream that was cut short by closing must not pass for a whole one.
        expectOpen(client);
      } catch (error) {
        throw translate(client, error, sql);
      }
    };
}

/** Gives a call that reaches the driver the same guarantees as a guarded client's `query`. */
export async function guardedCall<Result>(client: SqlClient, call: () => Promise<Result>, sql?: string) {
  expectOpen(client);
  announce(sql);
  try {
    return await call();
  } catch (error) {
    throw translate(client, error, sql);
  }
}

function expectOpen(client: SqlClient): void {
  if (closers.get(client)?.()) throw abortedError();
}

function translate(client: SqlClient, error: unknown, sql: string | undefined): TableferryError {
  if (closers.get(client)?.()) return abortedError();
  announce(sql, error);
  const code = isConstraintViolation(error) ? "CONSTRAINT_VIOLATION" : "QUERY_FAILED";
  return toDriverError(error, code, client.location.label);
}

const statements = channel("tableferry:sql");

/** Tells the conformance suite, or whoever else listens, of a statement that is sent or has failed. */
function announce(sql: string | undefined, error?: unknown): void {
  if (sql !== undefined && statements.hasSubscribers) statements.publish({ sql, error });
}
