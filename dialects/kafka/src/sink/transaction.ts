import { createHash } from "node:crypto";
import {
  type ChangeTransaction,
  type LedgerChanges,
  type RowBatch,
  type RowChange,
  TableferryError,
  type TableId,
  type TargetChange,
  type TransactionOptions,
} from "@tableferry/sdk";
import { alterColumn } from "./ddl.js";
import { Outbox } from "./outbox.js";
import { TableWriter } from "./table-writer.js";
import { Tables } from "./tables.js";
import type { Target } from "./target.js";

const onlyAppends = () => Promise.reject(new TableferryError("INTERNAL", "a topic takes changes only through append"));

/** Sends its messages as they come, and writes the ledger once the brokers have them all. So none is lost, and some may repeat. */
export class KafkaTransaction implements ChangeTransaction {
  readonly #tables: Tables;
  readonly #outbox: Outbox;
  readonly #writers = new Map<string, TableWriter>();
  readonly #series = new Map<string | undefined, string>();

  static async begin(target: Target, { fence }: TransactionOptions): Promise<KafkaTransaction> {
    const job = fence && (await target.ledger.check(fence));
    return new KafkaTransaction(target, fence, job?.firstRun);
  }

  private constructor(
    private readonly target: Target,
    private readonly fence: TransactionOptions["fence"],
    private readonly firstRun: string | undefined,
  ) {
    this.#tables = new Tables(target);
    this.#outbox = new Outbox(target);
  }

  async write(batch: RowBatch): Promise<void> {
    const writer = await this.#writerOf(batch.schema.table);
    const time = Date.now();
    for (let row = 0; row < batch.rowCount; row++) {
      writer.addRow(batch, row, time);
      if (this.#outbox.isFull) await this.#outbox.send();
    }
  }

  async append(change: RowChange): Promise<void> {
    const { schema } = (change.after ?? change.before) as RowBatch;
    (await this.#writerOf(schema.table)).addChange(change, this.#seriesOf(change.sequence?.series));
    if (this.#outbox.isFull) await this.#outbox.send();
  }

  /** Only rejects are deleted in this way. A format that can't tell of that keeps them. */
  async delete(batch: RowBatch): Promise<void> {
    const writer = await this.#writerOf(batch.schema.table);
    for (let row = 0; row < batch.rowCount; row++) writer.addDelete(batch, row);
  }

  readonly upsert = onlyAppends;
  readonly update = onlyAppends;
  readonly move = onlyAppends;

  flush(): Promise<void> {
    return this.#outbox.send();
  }

  async applySchemaChange(id: TableId, change: TargetChange) {
    const tables = this.#tables;
    await this.flush();
    this.#writers.delete(id.name);
    if (change.kind === "empty") await tables.empty(id);
    else if (change.kind === "drop-table") await tables.drop(id);
    else if (change.kind === "drop") await tables.alter(id, change.name, () => undefined);
    else if (change.kind !== "fill") await alterColumn(tables, id, change);
    else {
      const { topic } = await tables.get(id);
      this.target.warn(
        `The rows that ${topic.name} already has get no value for its new column ${change.column.name}.`,
      );
    }
    if (change.kind === "drop" || change.kind === "rename") {
      const { topic } = await tables.get(id);
      const what = change.kind === "drop" ? `${change.name} was dropped` : `${change.from} was renamed to ${change.to}`;
      this.target.warn(`The column ${what}, which ${topic.name} can't tell its readers. Earlier messages keep it.`);
    }
    return tables.describe(id);
  }

  async commit(changes?: LedgerChanges): Promise<void> {
    await this.flush();
    await this.target.ledger.commit(this.#tables.changed, this.fence, changes);
  }

  abort(): Promise<void> {
    return this.target.cluster.close();
  }

  async #writerOf(id: TableId): Promise<TableWriter> {
    const writer =
      this.#writers.get(id.name) ?? new TableWriter(await this.#tables.get(id), this.target.settings, this.#outbox);
    this.#writers.set(id.name, writer);
    return writer;
  }

  #seriesOf(own: string | undefined): string {
    const series =
      this.#series.get(own) ?? createHash("sha256").update(`${this.firstRun} ${own}`).digest("hex").slice(0, 16);
    this.#series.set(own, series);
    return series;
  }
}
