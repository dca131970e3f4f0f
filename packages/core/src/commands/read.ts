import type { Position, Row } from "@tableferry/sdk";
import { Call } from "../job/call.js";
import { followingChangelogs } from "../job/changelog-job.js";
import type { Context } from "../job/context.js";
import { invalidJob } from "../job/errors.js";
import type { Options } from "../job/events.js";
import type { Job } from "../job/job.js";
import { validateJob } from "../job/validate-job.js";
import { jsonLines } from "../read/json-lines.js";
import type { Piece } from "../read/pieces.js";
import { type AnyRecord, type ReadRecord, type RowRecord, recordsOf } from "../read/records.js";
import type { Subscription } from "../read/subscription.js";

/** What `read` and `readJsonLines` return. Leaving the loop stops the queries. */
export interface Reading<Item> extends AsyncGenerator<Item, void> {
  /** With `follow`: what to `ack` once all that has been given is safe. */
  readonly position: Position | undefined;
  /**
   * Lets the next read with this job's `name` go on from the position. Without a position or a name it does nothing.
   * In the loop it returns at once. After the loop it connects again, and must be awaited.
   */
  ack(position: Position | undefined): Promise<void>;
}

/** The rows of a job's sources, one table after another. */
export function read(job: Job & { follow?: false; eventTime?: undefined }, options?: Options): Reading<ReadRecord>;
/** `Input` is the type that the caller knows the rows to have. Nothing checks it. */
export function read<Input extends object = Row>(
  job: Job & { follow?: false; eventTime?: undefined },
  options?: Options,
): Reading<RowRecord<Input>>;
/** The same with `follow` or event time. */
export function read<Input extends object = Row>(job: Job, options?: Options): Reading<AnyRecord<Input>>;
/** With `follow` the changes come after the rows, and with event time there are watermarks between them. */
export function read(job: Job, options?: Options): Reading<AnyRecord>;
/** Nothing connects until the first record is asked for. */
export function read(job: Job, options: Options = {}): Reading<AnyRecord> {
  return reading(job, options, function* (pieces, progress) {
    for (const piece of pieces) {
      for (const [record, position] of recordsOf(piece)) {
        progress.position = position ?? progress.position;
        yield job.follow ? Object.defineProperty(record, "position", { value: progress.position }) : record;
      }
    }
  });
}

/** The same records as JSON Lines, many lines at a time. */
export function readJsonLines(job: Job, options: Options = {}): Reading<string> {
  return reading(job, options, function* (pieces, progress) {
    for (const piece of pieces) if ("table" in piece) progress.position = piece.position ?? progress.position;
    if (pieces.length > 0) yield jsonLines(pieces);
  });
}

function reading<Item>(
  job: Job,
  options: Options,
  itemsOf: (pieces: Piece[], progress: { position?: Position }) => Iterable<Item>,
): Reading<Item> {
  const progress: { position?: Position } = {};
  let subscription: Subscription | undefined;

  async function* batches(context: Context) {
    const valid = validateJob(await followingChangelogs(job, options));
    // Loaded only now, since a copy needs none of it.
    const { startReading } = await import("../read/start-reading.js");
    const started = await startReading(valid, job.retries ?? Infinity, context);
    subscription = started.subscription;
    yield* started.pieces;
  }

  async function* items() {
    const call = new Call(options);
    const { context } = call;
    try {
      // Each check comes before the next item is made, since making it moves the position.
      for await (const pieces of batches(context)) {
        context.throwIfAborted();
        for (const item of itemsOf(pieces, progress)) {
          yield item;
          context.throwIfAborted();
        }
      }
    } catch (error) {
      throw call.withReason(error);
    } finally {
      call.end();
    }
  }

  async function ack(position: Position | undefined): Promise<void> {
    if (position === undefined) return;
    if (typeof position === "string" && position <= (progress.position ?? "")) return subscription?.ack(position);
    throw invalidJob("ack was given something other than a position that has been read", "Pass a record's position.");
  }

  return Object.defineProperties(items(), {
    ack: { value: ack },
    position: { get: () => progress.position },
  }) as Reading<Item>;
}
