import { setMaxListeners } from "node:events";
import { abortedError, type ConnectOptions, type TableferryError } from "@tableferry/sdk";
import type { JobEvent, Options } from "./events.js";

/** The options, abort signal and warnings that one library call shares. */
export class Context implements ConnectOptions {
  readonly signal: AbortSignal;
  readonly warnings: string[];
  /** Set in the context of one pipeline, whose events then name it. */
  readonly pipeline: number | undefined;
  readonly #warned: Set<string>;

  constructor(
    readonly options: Options,
    part?: { of: Context; pipeline: number },
  ) {
    this.pipeline = part?.pipeline;
    this.warnings = part?.of.warnings ?? [];
    this.#warned = part ? part.of.#warned : new Set();
    // Every connection adds a listener, which on the caller's own signal would trigger Node's leak warning.
    this.signal = AbortSignal.any(options.signal ? [options.signal] : []);
    setMaxListeners(0, this.signal);
  }

  forPipeline(pipeline: number): Context {
    return new Context(this.options, { of: this, pipeline });
  }

  emit(event: JobEvent): void {
    const { pipeline } = this;
    this.options.onEvent?.(pipeline === undefined || event.type === "ended" ? event : { ...event, pipeline });
  }

  readonly onRetry = (error: TableferryError): void => this.emit({ type: "retry", error: error.toJSON() });

  readonly warn = (message: string): void => {
    if (this.#warned.has(message)) return;
    this.#warned.add(message);
    this.warnings.push(message);
    this.emit({ type: "warning", message });
  };

  throwIfAborted(): void {
    if (this.signal.aborted) throw abortedError();
  }
}
