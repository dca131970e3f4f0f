import {
  type Claim,
  type Fence,
  type Ledger,
  type LedgerChanges,
  type LedgerJob,
  TableferryError,
  takenOverError,
} from "@tableferry/sdk";
import type { LedgerTopic, Records } from "./ledger-topic.js";

/** `firstRun` tells a job from an earlier one of the same id that has been forgotten. */
type StoredJob = LedgerJob & { firstRun: string };

/**
 * The jobs that write to one URL's topics. Kafka can't make a write depend on a read, so the owner is checked just
 * before each. A run that is frozen in between can still write once.
 */
export class KafkaLedger implements Ledger {
  constructor(
    readonly topic: LedgerTopic,
    /** The URL's path, since one source may be copied to several. */
    private readonly scope: string,
  ) {}

  async jobs(): Promise<LedgerJob[]> {
    const stored = await this.#startingWith(this.#jobKey(""));
    return [...stored.values()].map((text) => JSON.parse(text)).map(({ job, run, format }) => ({ job, run, format }));
  }

  async entries(job: string, keys?: readonly string[]): Promise<Map<string, string>> {
    const entries = await this.#startingWith(this.#entryKey(job, ""));
    return keys ? new Map([...entries].filter(([key]) => keys.includes(key))) : entries;
  }

  async add(job: LedgerJob): Promise<void> {
    if (await this.#job(job.job)) {
      throw new TableferryError("JOB_RUNNING", "another run has just started this job", { hint: "Let it finish." });
    }
    await this.#claim({ ...job, firstRun: job.run });
  }

  async takeOver(job: LedgerJob): Promise<void> {
    await this.#claim({ firstRun: job.run, ...(await this.#job(job.job)), ...job });
  }

  update({ job, run }: Claim, changes: LedgerChanges): Promise<void> {
    return this.commit(new Map(), { job, run }, changes);
  }

  async remove({ job, run }: Claim): Promise<void> {
    if (!(await this.#job(job))) return;
    const entries = [...(await this.entries(job)).keys()].map((key) => [key, null]);
    await this.commit(new Map([[this.#jobKey(job), null]]), { job, run }, Object.fromEntries(entries));
  }

  /** Throws unless the run owns the job, and its step is still to be done. */
  async check({ job, run, step }: Fence): Promise<StoredJob> {
    const values = await this.topic.read();
    const stored = this.#jobIn(values, job);
    if (stored?.run !== run || (step !== undefined && values.has(this.#entryKey(job, step)))) throw takenOverError();
    return stored;
  }

  /** Writes the sink's own records, along with the fence's step and the changes to its job's entries. */
  async commit(own: Records, fence?: Fence, changes: LedgerChanges = {}): Promise<void> {
    const records = new Map(own);
    if (fence) {
      await this.check(fence);
      if (fence.step !== undefined) records.set(this.#entryKey(fence.job, fence.step), "");
      for (const [key, value] of Object.entries(changes)) records.set(this.#entryKey(fence.job, key), value);
    }
    await this.topic.write(records);
  }

  async #claim(job: StoredJob): Promise<void> {
    await this.topic.write(new Map([[this.#jobKey(job.job), JSON.stringify(job)]]));
    await this.check({ job: job.job, run: job.run });
  }

  async #job(job: string): Promise<StoredJob | undefined> {
    return this.#jobIn(await this.topic.read(), job);
  }

  #jobIn(values: ReadonlyMap<string, string>, job: string): StoredJob | undefined {
    const text = values.get(this.#jobKey(job));
    return text === undefined ? undefined : JSON.parse(text);
  }

  async #startingWith(prefix: string): Promise<Map<string, string>> {
    const matching = [...(await this.topic.read())].filter(([key]) => key.startsWith(prefix));
    return new Map(matching.map(([key, value]) => [key.slice(prefix.length), value]));
  }

  #jobKey(job: string): string {
    return `job /${this.scope} ${job}`;
  }

  #entryKey(job: string, key: string): string {
    return `entry /${this.scope} ${job} ${key}`;
  }
}
