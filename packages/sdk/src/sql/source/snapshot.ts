import type { RowBatch } from "../../batch/row-batch.js";
import type { ReadRequest } from "../../contracts/read-request.js";
import type { Snapshot, SnapshotOptions, SnapshotSupport } from "../../contracts/snapshot.js";
import { TableferryError } from "../../errors/error.js";
import { isRefusal, isRefusedRead } from "../../errors/refusal.js";

/** How long a source waits for another session's lock. */
export const LOCK_WAIT_SECONDS = 60;

/** A database's snapshots, bound to one connection. `SnapshotSupport` documents both methods. */
export interface SqlSnapshot {
  open(requests: readonly ReadRequest[], readers: number, options?: SnapshotOptions): Promise<Snapshot>;
  join(token: string): Promise<SnapshotReads>;
}

/** What a connection that has joined a snapshot does around each split. */
export interface SnapshotReads {
  before?(request: ReadRequest): Promise<void>;
  /**
   * Called after the last row. Rejects with `SOURCE_CHANGED` if the table that was read isn't the one the snapshot saw.
   */
  check?(request: ReadRequest): Promise<void>;
  /** Frees the split's locks, even if the server rejected the read. Rejects if the snapshot is gone. */
  release(): Promise<void>;
}

/** Wraps one connection's reads in the snapshot that it has joined. Once it has lost the snapshot, every read fails. */
export class SnapshotMember implements SnapshotSupport {
  #reads: SnapshotReads | undefined;
  #lost: TableferryError | undefined;

  constructor(
    private readonly own: SqlSnapshot,
    private readonly onJoin: () => void,
  ) {}

  open(requests: readonly ReadRequest[], readers: number, options?: SnapshotOptions): Promise<Snapshot> {
    return this.own.open(requests, readers, options);
  }

  async join(token: string): Promise<void> {
    this.onJoin();
    this.#reads = await this.own.join(token);
  }

  async *read(request: ReadRequest, rows: () => AsyncIterable<RowBatch>): AsyncGenerator<RowBatch> {
    const reads = this.#reads;
    if (!reads) return yield* rows();
    if (this.#lost) throw this.#lost;
    try {
      await reads.before?.(request);
      yield* rows();
      await reads.check?.(request);
    } catch (error) {
      const isFree = isRefusedRead(error) || TableferryError.from(error).code === "NO_SNAPSHOT";
      if (isFree) await reads.release().catch(() => this.#lose(error));
      else this.#lose(error);
      throw error;
    }
    await reads.release().catch((error) => Promise.reject(isRefusal(error) ? this.#lose(error) : error));
  }

  #lose(cause: unknown): TableferryError {
    this.#lost = new TableferryError(
      "NO_SNAPSHOT",
      `the snapshot ended when a read failed: ${TableferryError.from(cause).message}`,
      { hint: "Correct that, and run the job again.", cause },
    );
    return this.#lost;
  }
}
