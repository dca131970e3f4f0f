import type { LoggedTable, Position, ReadRequest, Source } from "@tableferry/sdk";
import { spellOption, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { SnapshotOutcome } from "../job/events.js";
import type { SnapshotMode, SourceConfig } from "../job/job.js";
import type { SnapshotTicket } from "../ledger/format.js";
import { type End, openSource } from "./connect.js";
import { expectUnaltered } from "./source-log.js";

/** The connections that are to share a snapshot. */
export interface Readers {
  /** Connects the readers, and returns how many there are. */
  connect(): Promise<number>;
  join(ticket: SnapshotTicket, count: number): Promise<void>;
  /** Keeps the first `count` readers, and closes the rest. */
  keep(count: number): Promise<void>;
}

export interface SnapshotNeed {
  mode: SnapshotMode;
  requests: ReadRequest[];
  /** How many queries will read the tables. A single query is consistent without a snapshot. */
  reads: number;
  /** The job writes to the server or file that it reads. */
  writesToSource?: boolean;
  /**
   * For a copy that changes will follow: its tables, as the log described them beforehand. The snapshot then has a
   * log position, and opening it rejects with `SOURCE_CHANGED` if one of them has been altered in between.
   */
  logged?: readonly LoggedTable[];
  /** For a live verify: the side that is read. The source's snapshot then has a log position. */
  live?: "source" | "target";
  /** The readers are on other machines, and connect later. */
  acrossMachines?: boolean;
}

const RISK = "A row whose split key changes meanwhile can be missed or doubled.";
const SUBSET_RISK = "If the source changes meanwhile, the subset's foreign keys may not hold.";

/** One snapshot for all the reads of a pipeline. It tracks whether the snapshot is held, lost or unavailable. */
export class SharedSnapshot {
  outcome: SnapshotOutcome;
  ticket: SnapshotTicket | undefined;
  position: Position | undefined;
  /** In epoch milliseconds. */
  takenAt = 0;
  #opener: Source | undefined;
  /** A connection that `open` hasn't used yet. */
  #connected: Source | undefined;
  #failure: TableferryError | undefined;

  constructor(
    private readonly source: End<SourceConfig>,
    private readonly need: SnapshotNeed,
    private readonly context: Context,
  ) {
    this.outcome = need.mode === "none" ? "off" : "held";
  }

  /** Makes the connection that `open` will use. */
  async connect(): Promise<void> {
    if (this.need.mode !== "none") this.#connected ??= await openSource(this.source, this.context);
  }

  async open(readers: Readers): Promise<void> {
    const { mode, reads, logged, live } = this.need;
    if (mode === "none" || (reads <= 1 && !logged && !live && !this.#readsSubset)) return;
    const opening = this.#connected ? Promise.resolve(this.#connected) : openSource(this.source, this.context);
    this.#connected = undefined;
    try {
      const [opener, count] = await Promise.allSettled([
        opening,
        // For a single reader, no source takes a lock.
        this.need.acrossMachines ? 1 : opening.catch(() => {}).then(() => readers.connect()),
      ]);
      if (opener.status === "rejected") throw opener.reason;
      this.#opener = opener.value;
      if (count.status === "rejected") throw count.reason;
      await this.#share(opener.value, readers, count.value);
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      if (error.code !== "NO_SNAPSHOT" && error.code !== "TOO_MANY_CONNECTIONS") throw error;
      this.#warnOrFail("unavailable", `The source is read without a snapshot, because ${error.message}.`, error);
      if (this.#failure) throw this.#failure;
    } finally {
      if (!this.ticket?.staysOpen) await this.close();
    }
    if (logged) await expectUnaltered(this.source, this.context, logged);
  }

  /** Opens the snapshot for a single connection, and joins that connection to it. */
  async openFor(reader: Source): Promise<void> {
    const join = async ({ token }: SnapshotTicket) => reader.snapshot?.join(token);
    await this.open({ connect: async () => 1, join, keep: async () => {} });
    if (this.ticket?.staysOpen) await join(this.ticket);
  }

  async #share(opener: Source, readers: Readers, count: number): Promise<void> {
    if (!opener.snapshot) throw new TableferryError("NO_SNAPSHOT", `the ${this.source.dialect.name} dialect has none`);
    const positioned = this.need.logged !== undefined || this.need.live === "source";
    const snapshot = await opener.snapshot.open(this.need.requests, count, { positioned });
    if (snapshot.blocksWriters && this.need.writesToSource) {
      throw new TableferryError("NO_SNAPSHOT", "it would block the job's own writes to the same database", {
        hint: snapshot.howToUnblock,
      });
    }
    const ticket = { token: snapshot.token, staysOpen: snapshot.staysOpen === true };
    if (this.need.acrossMachines && !ticket.staysOpen) {
      throw new TableferryError("NO_SNAPSHOT", "this source can't share one between machines", {
        hint: "For one point in time, use the local engine, or stop the source's writers.",
      });
    }
    const joining = Math.min(count, snapshot.readers ?? count);
    try {
      if (!ticket.staysOpen) await readers.join(ticket, joining);
      await snapshot.seal();
    } catch (error) {
      const oneWouldDo = snapshot.fallsBackToOneReader && TableferryError.from(error).code === "NO_SNAPSHOT";
      if (joining > 1 && oneWouldDo) return this.#share(opener, readers, 1);
      throw error;
    }
    if (positioned && snapshot.position === undefined)
      throw new TableferryError("NO_SNAPSHOT", "the source has none with a position in its log");
    if (!this.need.acrossMachines) await readers.keep(joining);
    this.ticket = ticket;
    this.position = snapshot.position;
    this.takenAt = Date.now();
    if (!snapshot.gap) return;
    const hint = `Leave such tables out with ${spellOption("exclude")}.`;
    const gap = new TableferryError("NO_SNAPSHOT", `it doesn't cover ${snapshot.gap}`, { hint });
    this.#warnOrFail("unavailable", `The snapshot doesn't cover ${snapshot.gap}.`, gap);
    if (this.#failure) throw this.#failure;
  }

  lose(error: TableferryError): void {
    this.ticket = undefined;
    this.#warnOrFail("lost", `The snapshot was lost, because ${error.message}.`, error);
  }

  /** Records that earlier runs copied some rows, so the copy as a whole isn't from one snapshot. */
  resumed(): void {
    if (this.need.mode === "none" || this.need.requests.every(({ version }) => version !== undefined)) return;
    const hint = `Pass ${spellOption("restart")}.`;
    const error = new TableferryError("NO_SNAPSHOT", "an earlier run copied part of the rows", { hint });
    // A subset is never resumed in part, so its keys aren't at risk.
    this.#warnOrFail("lost", "The rows that earlier runs copied are from another point in time.", error, RISK);
    if (this.#failure) throw this.#failure;
  }

  /** Throws if a required snapshot has failed, or this read needs a snapshot and there is none. */
  allowRead(needsSnapshot: boolean): void {
    if (this.#failure) throw this.#failure;
    if (needsSnapshot && !this.ticket)
      throw new TableferryError("NO_SNAPSHOT", "the table is split by physical positions, which need a snapshot");
  }

  #warnOrFail(
    outcome: SnapshotOutcome,
    warning: string,
    { message, hint, cause }: TableferryError,
    risk = this.#readsSubset ? SUBSET_RISK : RISK,
  ): void {
    this.outcome = outcome;
    if (this.need.mode !== "required") {
      this.context.warn(`${warning} ${risk} ${outcome === "lost" ? "" : (hint ?? "")}`.trim());
      return;
    }
    const { live } = this.need;
    const again = live ? "Run the command again." : `Run the job again with ${spellOption("restart")}.`;
    const remedy = hint ?? (outcome === "lost" ? again : "");
    const what = `there is no one snapshot of the ${live ?? "source"}, because ${message}`;
    this.#failure ??= new TableferryError("NO_SNAPSHOT", what, {
      hint: `${remedy} ${this.#alternative}`.trim(),
      cause,
    });
  }

  get #alternative(): string {
    if (this.need.live) return `Without one, stop the writes and leave out ${spellOption("live")}.`;
    if (this.need.logged) return "Following needs one.";
    return `To go on without one, pass ${spellOption("snapshot", "auto")}.`;
  }

  /** Even one table of a subset takes several queries. */
  get #readsSubset(): boolean {
    return this.need.requests.some(({ subset }) => subset);
  }

  /** Whether a job that must have a snapshot has lost it. */
  get hasFailed(): boolean {
    return this.#failure !== undefined;
  }

  async close(): Promise<void> {
    const opener = this.#opener ?? this.#connected;
    this.#connected = undefined;
    this.#opener = undefined;
    await opener?.close();
  }
}
