import { type Claim, type ErrorData, type Split, type Subset, TableferryError } from "@tableferry/sdk";
import type { Task } from "../copy/lanes/task.js";
import { STOPPING_CODES } from "../copy/run-steps.js";
import { Context } from "../job/context.js";
import type { Options } from "../job/events.js";
import type { JobSettings, Pipeline } from "../job/job.js";
import type { StepOutcome, TableWork } from "../job/plan-format.js";
import { DEFAULT_RETRIES, withRetries } from "../job/retry.js";
import { environmentMaskKey } from "../job/shape/mask-key.js";
import { encode, KEYS, type RangeEntry, type RangeReport, SPLITS_PER_ENTRY } from "../ledger/format.js";
import { History } from "../ledger/history.js";
import { endsOf } from "../source/connect.js";
import { rateLimit } from "../source/rate-limit.js";
import { LanePool, type PooledLane } from "./lane-pool.js";

/** Tells a worker which range to copy, and where. The rate limits are this range's share of the job's. */
export interface RangeOrder extends Pipeline, Pick<JobSettings, "retries" | "rowsPerSecond" | "bytesPerSecond"> {
  claim: Claim;
  range: number;
}

/** The worker's side of a distributed job. It copies ranges of splits, and reuses connections between them. */
export class RangeRunner {
  readonly #pool: LanePool;

  /** `lanes` is how many ranges it will be given at once. */
  constructor(lanes: number) {
    this.#pool = new LanePool(lanes);
  }

  /**
   * Copies what is left of the range, and reports to the leader through the ledger. Returns the range's row count, or
   * undefined if this run no longer holds the job. It rejects only with errors that would stop any range.
   */
  async run(order: RangeOrder, options: Options): Promise<number | undefined> {
    const pipeline = { source: { ...order.source, maskKey: environmentMaskKey() }, target: order.target };
    const setup = { ...(await endsOf(pipeline, options)), limit: rateLimit(order) };
    const context = new Context(options);
    try {
      return await this.#pool.use(order.claim.run, setup, context, (lane) => copyRange(order, lane, context));
    } catch (thrown) {
      const { code } = TableferryError.from(thrown);
      // The ledger's table is dropped when its last job is removed, so `TABLE_NOT_FOUND` means that the job has ended.
      if (code === "JOB_RUNNING" || code === "TABLE_NOT_FOUND") return undefined;
      throw thrown;
    }
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}

async function copyRange(order: RangeOrder, lane: PooledLane, context: Context): Promise<number | undefined> {
  const { claim, range, retries = DEFAULT_RETRIES } = order;
  const seizes = `${claim.run} ${range}`;
  const run = (task: Task) => withRetries({ retries, ...context }, () => lane.run({ ...task, seizes }));
  const recall = async (keys: string[]) => new History((await run({ kind: "recall", job: claim.job, keys })).recalled);
  const record = (step: string, value: unknown) =>
    run({ kind: "record", fence: { ...claim, step }, value: encode(value) });

  const entry = (await recall([KEYS.range(range)])).get<RangeEntry>(KEYS.range(range));
  if (!entry) return undefined;
  const partOf = (source: string, place: number) => KEYS.splits(source, Math.floor(place / SPLITS_PER_ENTRY));
  const workKeys = entry.splits.flatMap(([source, place]) => [KEYS.work(source), partOf(source, place)]);
  const endKeys = entry.splits.flatMap(([source, place]) => [KEYS.failure(source), KEYS.split(source, place)]);
  const stored = await recall([...new Set([...workKeys, ...endKeys, KEYS.subset])]);
  // Many splits share these, and they are large, so each is parsed once.
  const shared = new Map([...new Set(workKeys)].map((key) => [key, stored.get(key)]));
  const subset = stored.get<Subset>(KEYS.subset);
  const failures = new Map<string, ErrorData>();

  async function copySplit(source: string, place: number): Promise<StepOutcome | ErrorData> {
    const step = KEYS.split(source, place);
    const earlier =
      stored.get<StepOutcome>(step) ?? failures.get(source) ?? stored.get<ErrorData>(KEYS.failure(source));
    if (earlier) return earlier;
    const work = shared.get(KEYS.work(source)) as TableWork | undefined;
    const split = (shared.get(partOf(source, place)) as Split[] | undefined)?.[place % SPLITS_PER_ENTRY];
    if (!work || !split || (work.read.subset && work.read.subset.digest !== subset?.digest))
      throw new TableferryError("JOB_RUNNING", "another run has planned the job again");
    if (work.read.subset) work.read.subset = subset;
    try {
      return await run({ kind: "split", work, split, place, snapshot: entry?.snapshot, fence: { ...claim, step } });
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      if (error.code === "ABORTED" || (STOPPING_CODES.includes(error.code) && error.code !== "NO_SNAPSHOT"))
        throw error;
      // Record the failure, so that the table's other splits fail with it too, here and on other workers.
      failures.set(source, error.toJSON());
      await record(KEYS.failure(source), error);
      return error.toJSON();
    }
  }

  const ends: RangeReport["ends"] = [];
  for (const [source, place] of entry.splits) ends.push(await copySplit(source, place));
  await record(KEYS.report(range), { ends, warnings: context.warnings } satisfies RangeReport);
  return ends.reduce((sum, end) => sum + ("rows" in end ? end.rows : 0), 0);
}
