import { randomBytes } from "node:crypto";
import type {
  ChangeEvent,
  ChangeStream,
  ChangeSupport,
  Dialect,
  LoggedTable,
  Position,
  Source,
  StreamName,
  StreamOptions,
  TableId,
} from "@tableferry/sdk";
import { abortedError, spellOption, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { invalidJob } from "../job/errors.js";
import { findDialect } from "../job/find-dialect.js";
import type { SourceConfig } from "../job/job.js";
import { pause, withRetries } from "../job/retry.js";
import { hasMaskRules } from "../job/shape/options.js";
import type { ValidJob } from "../job/validate-job.js";
import { QUOTING_IN_LOG, withheld } from "../mapping/rows/withhold-values.js";
import { openSource } from "../source/connect.js";
import { changesOf, streamNameOf, withLog } from "../source/source-log.js";
import { Replay } from "./replay.js";
import { SchemaHistory } from "./schema-history.js";

/** The timeout for a final acknowledgement or release, which can't use the job's signal as that may be aborted. */
const FINAL_CALL_MILLISECONDS = 30_000;
const LONGEST_TIMER = 2 ** 31 - 1;

/** A read's subscription to a source's log: its connections, the log that is retained, and its acknowledgements. */
export class Subscription {
  readonly stream: StreamName;
  /** The connection for the catalog. */
  source!: Source;
  changes!: ChangeSupport;
  readonly #name: string;
  #options: StreamOptions = {};
  /** Separate from the job's signal, so that after an abort the stream can still send its last acknowledgement. */
  readonly #connectionAbort = new AbortController();
  #retained = false;
  #replay: Replay | undefined;
  #history: SchemaHistory | undefined;
  #changeStream: ChangeStream | undefined;
  #events: AsyncIterator<ChangeEvent[]> | undefined;
  #pending: Promise<ChangeEvent[]> | undefined;
  #closed: Promise<void> | undefined;
  /** Log positions: `reached` is read, `owed` ends the last record given, and `acknowledged` is the consumer's. */
  readonly #marks = { reached: "", owed: "", acknowledged: "" };

  static async of(job: ValidJob, retries: number, context: Context): Promise<Subscription> {
    const config = onlySource(job);
    return new Subscription(await findDialect(config, context.options), config, job.name, retries, context);
  }

  private constructor(
    readonly dialect: Dialect,
    readonly config: SourceConfig,
    name: string | undefined,
    private readonly retries: number,
    private readonly context: Context,
  ) {
    this.#name = name ?? `read_${randomBytes(6).toString("hex")}`;
    this.stream = { name: streamNameOf(this.#name), temporary: name === undefined };
  }

  async connect(): Promise<void> {
    this.context.throwIfAborted();
    this.context.signal.addEventListener("abort", this.close);
    this.source = await openSource(this, { signal: this.#connectionAbort.signal, warn: this.context.warn });
    this.changes = changesOf(this.source, this.dialect);
  }

  async retain(tables: readonly TableId[]): Promise<void> {
    this.#retained = true;
    await this.changes.retain(this.stream, tables);
  }

  async open(tables: readonly LoggedTable[], position: Position, exactTimes: boolean): Promise<void> {
    this.#options = { serverId: this.config.serverId, wholeRows: true, exactTimes };
    this.#replay = new Replay(tables, position);
    if (!this.stream.temporary) this.#history = new SchemaHistory(this.stream, tables);
    await this.#retrying(async () => this.#history?.save(this.changes));
  }

  /** The next events, or none if they take longer than `patience` milliseconds. */
  async next(patience = Infinity): Promise<ChangeEvent[]> {
    const { signal } = this.context;
    this.context.throwIfAborted();
    this.#pending ??= this.#retrying(async (events) => {
      const { done, value } = await events
        .next()
        .catch((error) => Promise.reject(hasMaskRules(this.config) ? withheld(error, QUOTING_IN_LOG) : error));
      if (done) throw new TableferryError("CONNECTION_LOST", "the source ended its stream of changes");
      await this.#history?.note(this.changes, value);
      return value.flatMap((event) => (this.#replay as Replay).pass(event));
    });
    const answered = new AbortController();
    const delay = Math.min(Math.max(1, patience), LONGEST_TIMER);
    const abort = () => answered.abort();
    signal.addEventListener("abort", abort);
    try {
      const events = await Promise.race([this.#pending, pause(delay, answered.signal)]);
      if (events) this.#pending = undefined;
      return events ?? [];
    } finally {
      signal.removeEventListener("abort", abort);
      abort();
    }
  }

  /** Records a position between transactions. `endsRecords` means that the consumer must acknowledge it. */
  reach(position: Position, endsRecords: boolean): void {
    this.#marks.reached = position;
    if (endsRecords && !this.stream.temporary) this.#marks.owed = position;
    this.#sendAck(this.#changeStream);
  }

  async ack(position: Position): Promise<void> {
    if (this.stream.temporary || position <= this.#marks.acknowledged) return;
    this.#marks.acknowledged = position;
    if (!this.#closed) return this.#sendAck(this.#changeStream);
    await this.#closed;
    await this.#withNewConnection(async (changes) => {
      const tables = (this.#replay as Replay).rewind().map(({ table }) => ({ table, position }));
      const stream = await changes.open(this.stream, tables);
      stream.ack(position);
      await stream.close();
    });
  }

  /** Closes the subscription. It never rejects. */
  readonly close = (): Promise<void> => {
    this.#closed ??= this.#close();
    return this.#closed;
  };

  async #close(): Promise<void> {
    this.context.signal.removeEventListener("abort", this.close);
    await this.#changeStream?.close();
    this.#connectionAbort.abort();
    await this.source?.close().catch(() => {});
    if (!this.stream.temporary || !this.#retained || !this.changes.acknowledged) return;
    await this.#withNewConnection((changes) => changes.release(this.stream)).catch((error) => {
      const advice = `Remove it with: tableferry forget SOURCE ${this.#name}`;
      this.context.warn(`The source may still keep something for this read, because ${error.message}. ${advice}`);
    });
  }

  /** Acknowledges to the source. If no record awaits an `ack`, that covers all that was read, other tables' log too. */
  #sendAck(stream: ChangeStream | undefined): void {
    const { reached, owed, acknowledged } = this.#marks;
    const position = acknowledged >= owed ? reached : acknowledged;
    if (position) stream?.ack(position);
  }

  /** Runs `work` on the open stream, and reconnects and retries if the connection is lost. */
  #retrying<Result>(work: (events: AsyncIterator<ChangeEvent[]>) => Promise<Result>): Promise<Result> {
    // A source with per-reader slots drops a temporary one with its connection, so that stream can't be resumed.
    const retries = this.stream.temporary && this.changes.acknowledged ? 0 : this.retries;
    const options = { retries, signal: this.#connectionAbort.signal, warn: this.context.warn };
    const attempt = async (retried: boolean) => {
      if (retried) {
        await this.#changeStream?.close();
        this.#changeStream = undefined;
        this.#events = undefined;
        await this.source.close();
        await this.connect();
      }
      this.#events ??= await this.#openStream();
      return work(this.#events);
    };
    return withRetries(options, attempt, () => !this.#closed);
  }

  async #openStream(): Promise<AsyncIterator<ChangeEvent[]>> {
    const tables = (this.#replay as Replay).rewind();
    const stream = await this.changes.open(this.stream, tables, this.#options);
    this.#sendAck(stream);
    if (this.#closed) {
      await stream.close();
      throw abortedError();
    }
    this.#changeStream = stream;
    return stream[Symbol.asyncIterator]();
  }

  async #withNewConnection(work: (changes: ChangeSupport) => Promise<unknown>): Promise<void> {
    const options = { signal: AbortSignal.timeout(FINAL_CALL_MILLISECONDS), warn: this.context.warn };
    await withLog(this, options, work);
  }
}

/** The job's one source. Throws if its options can't be used to follow changes. */
function onlySource({ pipelines, snapshot }: ValidJob): SourceConfig {
  const [first, second] = pipelines;
  if (!first || second) throw invalidJob("a read can follow only one source", "Run one read for each.");
  if (snapshot === "none")
    throw invalidJob(`${spellOption("follow")} needs a snapshot`, `Leave out ${spellOption("snapshot", "none")}.`);
  if (first.source.slotName !== undefined)
    throw invalidJob("a read names its own slot", "Give the job a name instead.");
  const entries = [first.source, ...(first.source.tables ?? [])].filter((entry) => typeof entry === "object");
  for (const option of ["where", "query"] as const) {
    if (entries.every((entry) => entry[option] === undefined)) continue;
    const message = `${spellOption(option)} can't be used with ${spellOption("follow")}: the log has the changes of whole tables`;
    throw invalidJob(message, "Filter the records.");
  }
  return first.source;
}
