import { HUGE_BYTES } from "./batch-memory.js";
import type { RowBatch } from "./row-batch.js";

/** Lets a consumer pull batches from a driver that pushes rows. The reader pauses the driver after each `push`. */
export class BatchQueue {
  readonly #ready: RowBatch[] = [];
  #wake = () => {};
  #outcome: { error?: unknown } | undefined;

  /** `resume` is called each time that the consumer takes a batch. */
  constructor(private readonly resume: () => void) {}

  push(batch: RowBatch): void {
    this.#ready.push(batch);
    this.#wake();
  }

  fail(error: unknown): void {
    this.#outcome ??= { error };
    this.#wake();
  }

  /**
   * Runs `work` inside a driver's callback, where a throw would end the process, and fails the queue if it throws. Does
   * nothing once the queue has failed or ended.
   */
  attempt(work: () => void): void {
    try {
      if (!this.#outcome) work();
    } catch (error) {
      this.fail(error);
    }
  }

  /**
   * Yields the pushed batches, and then the final one that `last` resolves to when the query ends, unless it is empty.
   */
  until(last: Promise<RowBatch>): AsyncIterable<RowBatch> {
    last.then(
      (batch) => {
        if (batch.rowCount > 0) this.#ready.push(batch);
        this.#outcome ??= {};
        this.#wake();
      },
      (error) => this.fail(error),
    );
    return this.#drain();
  }

  async *#drain(): AsyncGenerator<RowBatch> {
    while (!this.#outcome?.error) {
      const batch = this.#ready.shift();
      if (batch) {
        // Reading ahead would hold two huge rows at once.
        const isHuge = batch.byteLength > HUGE_BYTES;
        if (!isHuge) this.resume();
        yield batch;
        if (isHuge) this.resume();
      } else if (this.#outcome) {
        return;
      } else {
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    }
    throw this.#outcome.error;
  }
}
