import { BatchBuilder, type ChangeEvent, type ChangeTransaction, type RowBatch } from "@tableferry/sdk";
import type { RejectsPlan } from "../../job/plan-format.js";
import { digest } from "../../ledger/format.js";
import {
  type RejectedRow,
  rejectedRow,
  rejectsBatch,
  rowJson,
  tooManyRejects,
  unreadableRow,
} from "../../mapping/rows/rejected-rows.js";
import { WITHHELD } from "../../mapping/rows/withhold-values.js";

/** What identifies one of the stored rejects. */
export type StoredReject = Pick<RejectedRow, "id" | "key" | "row">;

export type Unreadable = Extract<ChangeEvent, { type: "unreadable" }>;

/** A followed table's rejected rows. The target has the latest version of each, for as long as that is bad. */
export class TableRejects {
  count = 0;
  /** The ids of the rejects, by their keys, or by digests of their rows. */
  readonly #ids = new Map<string, string[]>();
  readonly #added = new Map<string, RejectedRow>();
  #removed: string[] = [];

  constructor(
    private readonly source: string,
    private readonly plan: RejectsPlan,
    private readonly hasKey: boolean,
    private readonly hasMasks: boolean,
  ) {}

  /** Takes note of one that the target has. */
  know({ id, key, row }: StoredReject): void {
    const name = (this.hasKey && key) || digest(row);
    this.#ids.set(name, [...(this.#ids.get(name) ?? []), id]);
    this.count++;
  }

  /** `batch` has the one row. */
  add(
    batch: RowBatch,
    key: readonly string[] = [],
    { column, reason }: Required<Pick<RejectedRow, "column" | "reason">>,
  ): void {
    this.#add(rejectedRow(batch, 0, key, column, reason));
  }

  addUnreadable({ place, reason, message }: Unreadable): void {
    const withheld = unreadableRow(place, `the message can't be decoded. ${WITHHELD}`, Buffer.alloc(0));
    this.#add(this.hasMasks ? withheld : unreadableRow(place, reason, message));
  }

  #add(rejected: RejectedRow): void {
    this.know(rejected);
    if (this.count > this.plan.most) throw tooManyRejects(this.source, this.plan.most, rejected);
    this.#added.set(rejected.id, rejected);
  }

  /** Removes the reject with the row's key, or without a key one that equals the row, if there is one. */
  remove(batch: RowBatch, key: readonly string[] | undefined): void {
    const name = key ? rowJson(batch, 0, key) : digest(rowJson(batch, 0));
    const ids = this.#ids.get(name) ?? [];
    for (const id of ids.splice(0, key ? Infinity : 1)) this.#forget(id);
    if (ids.length === 0) this.#ids.delete(name);
  }

  clear(): void {
    for (const id of [...this.#ids.values()].flat()) this.#forget(id);
    this.#ids.clear();
  }

  /** How many rejects the next `writeTo` will add. */
  get unwritten(): number {
    return this.#added.size;
  }

  /** Call it in the transaction that commits the table's checkpoint. */
  async writeTo(transaction: ChangeTransaction): Promise<void> {
    if (this.#removed.length + this.#added.size === 0) return;
    const { write } = this.plan;
    const ids = new BatchBuilder({ ...write, columns: write.columns.slice(0, 1) });
    for (const id of this.#removed) {
      ids.add(id);
      ids.endRow();
    }
    if (ids.rowCount > 0) await transaction.delete(ids.finish());
    if (this.#added.size > 0) await transaction.write(rejectsBatch(this.plan, this.source, [...this.#added.values()]));
    this.#removed = [];
    this.#added.clear();
  }

  #forget(id: string): void {
    this.count--;
    if (!this.#added.delete(id)) this.#removed.push(id);
  }
}
