import type { RowBatch } from "@tableferry/sdk";
import type { JobSettings } from "../job/job.js";
import { pause } from "../job/retry.js";
import { rowRange, sliceBatch } from "../mapping/rows/slice-batch.js";

/** A limit that all threads share. `clock` holds the time up to which it is already spent, in nanoseconds. */
export interface RateLimit extends Pick<JobSettings, "rowsPerSecond" | "bytesPerSecond"> {
  clock: BigInt64Array;
}

export function rateLimit({ rowsPerSecond, bytesPerSecond }: JobSettings): RateLimit | undefined {
  if (!rowsPerSecond && !bytesPerSecond) return undefined;
  return { rowsPerSecond, bytesPerSecond, clock: new BigInt64Array(new SharedArrayBuffer(8)) };
}

/** Yields the rows no faster than the limit allows, in slices of about a quarter of a second. */
export async function* paced(
  batches: AsyncIterable<RowBatch>,
  limit: RateLimit | undefined,
  signal: AbortSignal,
  /** Sees each batch whole. Its slices all share its bytes. */
  onRead?: (batch: RowBatch) => void,
): AsyncGenerator<RowBatch> {
  const { rowsPerSecond = Infinity, bytesPerSecond = Infinity } = limit ?? {};
  for await (const batch of batches) {
    onRead?.(batch);
    if (!limit) {
      yield batch;
      continue;
    }
    const { rowCount, byteLength } = batch;
    const secondsPerRow = Math.max(1 / rowsPerSecond, byteLength / rowCount / bytesPerSecond);
    const step = Math.ceil(0.25 / secondsPerRow);

    for (let first = 0; first < rowCount; first += step) {
      const count = Math.min(step, rowCount - first);
      await pause(reserve(limit.clock, count * secondsPerRow), signal);
      yield sliceBatch(batch, rowRange(first, count));
    }
  }
}

/** Reserves the next `seconds` on the shared clock, and returns the milliseconds until that slot ends. */
function reserve(clock: BigInt64Array, seconds: number): number {
  for (;;) {
    const now = process.hrtime.bigint();
    const booked = Atomics.load(clock, 0);
    const until = (booked > now ? booked : now) + BigInt(Math.ceil(seconds * 1e9));
    if (Atomics.compareExchange(clock, 0, booked, until) === booked) return Number(until - now) / 1e6;
  }
}
