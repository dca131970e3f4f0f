import type { SinkTransaction } from "@tableferry/sdk";
import type { RejectsPlan, TableWork } from "../../job/plan-format.js";
import { digest } from "../../ledger/format.js";
import type { Rejection } from "../../mapping/row-pipeline.js";
import { type RejectedRow, rejectedRow, rejectsBatch, tooManyRejects } from "../../mapping/rows/rejected-rows.js";

/** Writing them interrupts the table's own load, so they wait until there are this many bytes. */
const MOST_BYTES = 4 << 20;

/** The rows that one split rejects. They are written in its own transaction, and so arrive exactly once. */
export class SplitRejects {
  count = 0;
  #waiting: RejectedRow[] = [];
  #bytes = 0;

  constructor(
    private readonly work: TableWork,
    private readonly plan: RejectsPlan,
  ) {}

  readonly add = ({ original, column, reason }: Rejection): void => {
    const { source, rowKey, write } = this.work;
    const row = rejectedRow(original, 0, rowKey, column, reason);
    if (++this.count > this.plan.most) throw tooManyRejects(source, this.plan.most, row);
    // An upsert may meet the same row again in a later run.
    this.#waiting.push(write.key && row.key ? { ...row, id: digest([source, this.plan.target, row.key], 36) } : row);
    this.#bytes += row.row.length;
  };

  get isFull(): boolean {
    return this.#bytes >= MOST_BYTES;
  }

  async writeTo(transaction: SinkTransaction): Promise<void> {
    if (this.#waiting.length > 0) await transaction.write(rejectsBatch(this.plan, this.work.source, this.#waiting));
    this.#waiting = [];
    this.#bytes = 0;
  }
}
