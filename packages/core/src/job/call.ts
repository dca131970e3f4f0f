import { abortedError, TableferryError } from "@tableferry/sdk";
import { Context } from "./context.js";
import type { JobEvent, Options } from "./events.js";

/** One call of a public function. It keeps the caller's listeners from failing the work that happened to emit. */
export class Call {
  readonly context: Context;
  readonly #stop = new AbortController();
  /** What a listener threw. It is boxed, since that may be any value. */
  #thrown: { error: unknown } | undefined;
  #ended = false;

  constructor(private readonly options: Options) {
    const signal = AbortSignal.any([this.#stop.signal, options.signal ?? this.#stop.signal]);
    const { dialects, resolveFrom } = options;
    const onEvent = this.guard((event: JobEvent) => options.onEvent?.(event));
    this.context = new Context({ ...options, dialects, resolveFrom, signal, onEvent });
  }

  /** Adds the signal's reason to an `ABORTED`, which may come from a driver or a thread that doesn't know it. */
  withReason(error: unknown): unknown {
    const { signal } = this.options;
    const wasAborted = signal?.aborted && error instanceof TableferryError && error.code === "ABORTED";
    return wasAborted ? abortedError(signal.reason) : error;
  }

  /** Throws what a listener threw, in place of the work's own result or error. */
  end(): void {
    this.#ended = true;
    if (this.#thrown) throw this.#thrown.error;
  }

  /** Makes a listener that throws stop the work, as an abort does. No listener is called after that. */
  guard<Value>(listener: ((value: Value) => unknown) | undefined): (value: Value) => void {
    return (value) => {
      if (this.#thrown) return;
      try {
        const returned = listener?.(value);
        if (returned instanceof Promise) returned.catch((error) => this.#listenerFailed(error));
      } catch (error) {
        this.#listenerFailed(error);
      }
    };
  }

  #listenerFailed(error: unknown): void {
    // No call is left to reject, and the error must not vanish.
    if (this.#ended && !this.#thrown) throw error;
    this.#thrown ??= { error };
    this.#stop.abort(error);
  }
}

/** Runs the work of a public function. */
export async function withContext<Result>(options: Options, work: (context: Context, call: Call) => Promise<Result>) {
  const call = new Call(options);
  try {
    return await work(call.context, call);
  } catch (error) {
    throw call.withReason(error);
  } finally {
    call.end();
  }
}
