import { setTimeout as sleep } from "node:timers/promises";
import { abortedError, type ConnectOptions, type ErrorCode, TableferryError } from "@tableferry/sdk";

/** With the backoff below, this outlasts an outage of over a minute. */
export const DEFAULT_RETRIES = 10;
const FIRST_PAUSE = 250;
const LONGEST_PAUSE = 15_000;

const RETRIED: ErrorCode[] = ["CONNECTION_LOST", "CONNECTION_FAILED", "DEADLOCK"];

/** Whether a retry may help. `more` adds to the codes that are retried. */
export function isTransient(error: TableferryError, more: readonly ErrorCode[] = []): boolean {
  return (error.problems ?? [error]).every(({ code }) => RETRIED.includes(code) || more.includes(code));
}

/** Whether a snapshot failed only because other sessions were in its way. */
export function snapshotWasBlocked({ code, cause }: TableferryError): boolean {
  return code === "NO_SNAPSHOT" && TableferryError.from(cause).code === "LOCK_TIMEOUT";
}

/** Exponential backoff in milliseconds, with jitter so that two deadlocked transactions don't retry in step. */
export const pauseBefore = (retry: number) =>
  Math.min(FIRST_PAUSE * 2 ** retry, LONGEST_PAUSE) * (0.8 + Math.random() * 0.4);

/** Rejects with `ABORTED` if the signal ends the wait. */
export function pause(milliseconds: number, signal: AbortSignal): Promise<void> {
  return sleep(milliseconds, undefined, { signal }).catch(() => Promise.reject(abortedError()));
}

export interface RetryOptions extends ConnectOptions {
  retries: number;
  onRetry?(error: TableferryError): void;
}

/** Runs `work`, and retries it with backoff while its error is transient and `shouldRetry` agrees. */
export async function withRetries<Result>(
  { retries, signal, warn, onRetry }: RetryOptions,
  work: (retried: boolean) => Promise<Result>,
  shouldRetry: (error: TableferryError, attempt: number) => boolean = () => true,
): Promise<Result> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await work(attempt > 0);
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      if (signal.aborted) throw abortedError();
      if (attempt >= retries || !isTransient(error) || !shouldRetry(error, attempt)) throw error;
      warn(`Trying again: ${error.message}`);
      onRetry?.(error);
      await pause(pauseBefore(attempt), signal);
    }
  }
}

/** Retries all but a first failure to connect, which is more likely a wrong URL than a server restart. */
export const onceReached = (error: TableferryError, attempt: number) =>
  attempt > 0 || error.code !== "CONNECTION_FAILED";
