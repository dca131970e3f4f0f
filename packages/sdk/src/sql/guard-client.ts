import { abortedError, causeOf, driverError } from "../driver-error.js";
import { type ErrorCode, TableferryError } from "../error.js";
import type { SqlClient } from "./client.js";

export function asOurs(cause: unknown, code: ErrorCode, label: string): TableferryError {
  return cause instanceof TableferryError ? cause : driverError(code, label, causeOf(cause), { cause });
}

/**
 * Gives a client the manners that core relies on: an abort closes it, it closes once, nothing runs on it
 * afterwards, and its errors are ours. The dialect's own code is handed this very object, so it is changed in place.
 */
export function guardClient(client: SqlClient, signal: AbortSignal): void {
  const [query, stream, close] = [client.query.bind(client), client.stream?.bind(client), client.close.bind(client)];
  const onAbort = () => void client.close();
  let closed: Promise<void> | undefined;
  const translate = (error: unknown) =>
    closed ? abortedError() : asOurs(error, "QUERY_FAILED", client.location.label);
  const expectOpen = () => {
    if (closed) throw abortedError();
  };

  client.close = () => {
    signal.removeEventListener("abort", onAbort);
    closed ??= close();
    return closed;
  };
  client.query = async <Row>(sql: string) => {
    expectOpen();
    return query<Row>(sql).catch((error) => Promise.reject(translate(error)));
  };
  client.stream =
    stream &&
    async function* (sql) {
      try {
        expectOpen();
        for await (const rows of stream(sql)) {
          yield rows;
          expectOpen();
        }
        // A stream that was cut short by closing must not pass for a whole one.
        expectOpen();
      } catch (error) {
        throw translate(error);
      }
    };
  if (signal.aborted) onAbort();
  else signal.addEventListener("abort", onAbort);
}
