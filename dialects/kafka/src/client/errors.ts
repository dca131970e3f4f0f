import { AuthenticationError, NetworkError, ProtocolError, TimeoutError } from "@platformatic/kafka";
import { driverError, messageOf, TableferryError } from "@tableferry/sdk";

const PERMISSION_HINT = "Grant this login the right. docs/kafka.md lists those that a job needs.";

/** The client nests its errors. This lists them, outermost first. */
function causesOf(error: unknown): unknown[] {
  const inner = error instanceof AggregateError ? error.errors : [(error as Error | undefined)?.cause];
  return [error, ...inner.filter(Boolean).flatMap(causesOf)];
}

/** `about` says what was being done, and `isConnecting` that the broker has never answered on this connection. */
export function kafkaError(cause: unknown, label: string, about: string, isConnecting = false): TableferryError {
  if (cause instanceof TableferryError) return cause;
  const causes = causesOf(cause);
  const refusal = causes.find((each) => each instanceof ProtocolError);
  const message = refusal ? (refusal.serverErrorMessage ?? refusal.message) : messageOf(causes.at(-1));
  if (causes.some((each) => each instanceof AuthenticationError))
    return driverError("AUTHENTICATION_FAILED", label, message, { cause });
  if (refusal) return refusalError(refusal, label, about);
  if (isConnecting) {
    const hint = "Check the host and the port, and whether the broker wants ssl=true or sasl in the URL.";
    return driverError("CONNECTION_FAILED", label, message, { cause, hint });
  }
  if (cause instanceof NetworkError || cause instanceof TimeoutError)
    return driverError("CONNECTION_LOST", label, message, { cause });
  return new TableferryError("QUERY_FAILED", `can't ${about} at ${label}: ${message}`, {
    cause,
    hint: "The broker's answer can't be decoded. Check the topic with another client.",
  });
}

export function refusalError(cause: ProtocolError, label: string, about: string): TableferryError {
  const message = `can't ${about} at ${label}: ${cause.serverErrorMessage ?? cause.message} (${cause.apiId})`;
  const error = (code: TableferryError["code"], hint: string) => new TableferryError(code, message, { cause, hint });
  if (/_AUTHORIZATION_FAILED$/.test(cause.apiId)) return error("PERMISSION_DENIED", PERMISSION_HINT);
  if (/_TOO_LARGE$/.test(cause.apiId))
    return error("LIMIT_EXCEEDED", "Raise the topic's max.message.bytes, or leave out the largest column.");
  // These pass once a partition has a leader again.
  if (cause.canRetry) return error("CONNECTION_LOST", "Check the cluster, then run the job again.");
  return error("QUERY_FAILED", "The broker's log may say more.");
}
