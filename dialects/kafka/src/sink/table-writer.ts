import { murmur2 } from "@platformatic/kafka";
import { type RowBatch, type RowChange, spellOption, TableferryError } from "@tableferry/sdk";
import type { Format, SinkSettings } from "../url.js";
import { PRINTERS } from "./envelopes.js";
import type { Outbox } from "./outbox.js";
import type { Change, Printer } from "./printer.js";
import { RowJson } from "./row-json.js";
import type { TopicTable } from "./tables.js";

/** Turns one table's rows and changes into messages. All that have one key go to one partition. */
export class TableWriter {
  readonly #format: Format;
  readonly #printer: Printer;
  readonly #rows: RowJson;
  readonly #keys: RowJson | undefined;

  constructor(
    private readonly to: TopicTable,
    private readonly settings: SinkSettings,
    private readonly outbox: Outbox,
  ) {
    const { table, topic } = to;
    this.#format = table.options?.format as Format;
    this.#printer = PRINTERS[this.#format](table);
    this.#rows = new RowJson(table.columns, this.#printer.valueJson);
    const key = (settings.key ?? table.primaryKey)?.flatMap((name) =>
      table.columns.filter((each) => each.name === name),
    );
    this.#keys = key?.length ? new RowJson(key, this.#printer.valueJson) : undefined;
    if ((settings.partition ?? 0) < topic.leaders.length) return;
    throw new TableferryError("INVALID_URL", `the topic ${topic.name} has no partition ${settings.partition}`, {
      hint: `Give one from 0 to ${topic.leaders.length - 1}.`,
    });
  }

  addRow(batch: RowBatch, row: number, time: number): void {
    this.#add(this.#keyOf(batch, row), { op: "r", after: this.#rows.print(batch, row), time });
  }

  addDelete(batch: RowBatch, row: number): void {
    if (this.#format === "jsonl") return;
    this.#add(this.#keyOf(batch, row), { op: "d", before: this.#rows.print(batch, row), time: Date.now() });
  }

  /** `series` stands for the change's own, which is unique only within its job. */
  addChange({ kind, before, after, time, sequence }: RowChange, series: string): void {
    const numbered = (step: number) => sequence && `${series}:${sequence.number + step}`;
    const oldKey = before && this.#keyOf(before, 0);
    const key = after && this.#keyOf(after, 0);
    // A row that gets another key moves to another partition, and so is deleted from the first.
    const isMove = kind === "update" && before !== undefined && oldKey !== key;
    if (before && (kind === "delete" || isMove)) {
      this.#add(oldKey, { op: "d", before: this.#rows.print(before, 0), time, sequence: numbered(0) });
      // The tombstone lets compaction forget the key.
      if (oldKey !== undefined && this.#format === "debezium-json") this.#send(oldKey, null);
    }
    if (!after) return;
    const isUpdate = kind === "update" && !isMove;
    const old =
      isUpdate && before && (this.#rows.isWhole(before) || !this.#keys) ? this.#rows.print(before, 0) : undefined;
    const row = this.#rows.print(after, 0, kind === "update");
    this.#add(key, { op: isUpdate ? "u" : "c", before: old, after: row, time, sequence: numbered(isMove ? 1 : 0) });
  }

  #keyOf(batch: RowBatch, row: number): string | undefined {
    if (!this.#keys || this.#keys.isWhole(batch)) return this.#keys?.print(batch, row);
    const hint = `Have the source log whole rows, or name the key that it logs with ${spellOption("primaryKey")}.`;
    throw new TableferryError("NOT_SUPPORTED", `a row for ${this.to.topic.name} lacks a column of its key`, { hint });
  }

  #add(key: string | undefined, change: Change): void {
    const value = this.#printer.print(change);
    this.#send(key, Buffer.from(value ?? this.#refuseChange()));
  }

  #refuseChange(): never {
    const message = `a row for ${this.to.topic.name} was updated or deleted, and ${this.#format} has only new rows`;
    const hint = `Use the format debezium-json, with ${spellOption("restart")} and ${spellOption("mode", "replace")}.`;
    throw new TableferryError("NOT_SUPPORTED", message, { hint });
  }

  #send(text: string | undefined, value: Buffer | null): void {
    const key = text === undefined ? null : Buffer.from(text);
    // This is how Kafka's own producer picks a partition. Rows without a key keep their order by sharing one.
    const hashed = key ? (murmur2(key, false) & 0x7fffffff) % this.to.state.partitions : 0;
    this.outbox.add(this.to.topic, this.settings.partition ?? hashed, { key, value });
  }
}
