import type { RowBatch, Source } from "@tableferry/sdk";
import { isRefusedRead } from "@tableferry/sdk/internal";
import type { SnapshotTicket } from "../../ledger/format.js";

/** A lane's source connection. If it holds a snapshot that can't be joined again, it is kept open through failures. */
export class LaneSource {
  joined: SnapshotTicket | undefined;
  /** The connection, wrapped so that an abandoned read stays open until `survives` or `close` is called. */
  readonly source: Source;
  #unfinished: AsyncIterator<RowBatch> | undefined;
  #broken = false;

  constructor(private readonly connection: Source) {
    const read: Source["read"] = (request, split) => {
      const batches = connection.read(request, split)[Symbol.asyncIterator]();
      this.#unfinished = batches;
      return { [Symbol.asyncIterator]: () => ({ next: () => this.#next(batches) }) };
    };
    this.source = Object.create(connection, { read: { value: read } });
  }

  async join(ticket: SnapshotTicket): Promise<void> {
    await this.connection.snapshot?.join(ticket.token);
    this.joined = ticket;
  }

  /** After a failure: whether to keep the connection for its snapshot. If so, it first drains the unfinished read. */
  async survives(): Promise<boolean> {
    if (!this.joined || this.joined.staysOpen) return false;
    while (this.#unfinished) await this.#next(this.#unfinished).catch(() => {});
    return !this.#broken;
  }

  async close(): Promise<void> {
    await this.connection.close();
    await this.#unfinished?.return?.().catch(() => {});
  }

  async #next(batches: AsyncIterator<RowBatch>): Promise<IteratorResult<RowBatch>> {
    try {
      const next = await batches.next();
      if (next.done) this.#unfinished = undefined;
      return next;
    } catch (error) {
      this.#unfinished = undefined;
      this.#broken ||= !isRefusedRead(error);
      throw error;
    }
  }
}
