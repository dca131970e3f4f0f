import type { Sink } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { type End, openSink } from "../../source/connect.js";

/** The one connection that a repair writes through, however many tables differ. It opens when it is needed. */
export class TargetConnection {
  #sink: Sink | undefined;

  constructor(
    private readonly end: End,
    private readonly context: Context,
  ) {}

  /** A failure closes the connection, which rolls back what hasn't been committed. */
  async use<Result>(work: (sink: Sink) => Promise<Result>): Promise<Result> {
    this.#sink ??= await openSink(this.end, this.context);
    try {
      return await work(this.#sink);
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    const sink = this.#sink;
    this.#sink = undefined;
    await sink?.close?.();
  }
}
