// Asks the target which rows refer to those that a repair deletes or changes.

import type { ChangeTransaction, Column, ForeignKey, RelatedRows, RowBatch, TableSchema } from "@tableferry/sdk";
import { forTransit } from "../../mapping/map-columns.js";
import { keepRows, rowRange } from "../../mapping/rows/slice-batch.js";
import { HashTable } from "../hash-table.js";
import { HASH_WORDS, ROW_HASH, RowHasher } from "../row-hasher.js";
import { areCompared } from "./repaired-table.js";
import type { BatchChoice, Fate, WrongRows } from "./wrong-rows.js";

/** A foreign key of the target, with both its tables. */
export interface Link {
  key: ForeignKey;
  child: TableSchema;
  parent: TableSchema;
}

const columnsOf = (table: TableSchema, names: readonly string[]) =>
  names.map((name) => forTransit(table.columns.find((column) => column.name === name) as Column));

/** Calls `visit` with the hash of each row's values. */
function forEachHash(batch: RowBatch, visit: (low: number, high: number, row: number) => void): void {
  const hashes = new RowHasher(rowRange(0, batch.schema.columns.length), 0).hash(batch);
  for (let row = 0, at = ROW_HASH; row < batch.rowCount; row++, at += HASH_WORDS) {
    visit(hashes[at] as number, hashes[at + 1] as number, row);
  }
}

/** For each row of the batch, how many of the other rows have the same values. */
function countsAmong(batch: RowBatch, others: Iterable<RowBatch>): Int32Array {
  const counts = new HashTable(1);
  forEachHash(batch, (low, high) => counts.entry(low, high));
  for (const other of others) {
    forEachHash(other, (low, high) => {
      if (!counts.has(low, high)) return;
      const at = counts.entry(low, high);
      (counts.words[at] as number)++;
    });
  }
  const found = new Int32Array(batch.rowCount);
  forEachHash(batch, (low, high, row) => {
    const at = counts.entry(low, high);
    found[row] = counts.words[at] as number;
  });
  return found;
}

/** How many of a child's wrong rows with these fates refer to one of the values. */
export function countReferring(
  values: RowBatch,
  child: WrongRows,
  fates: readonly Fate[],
  { columns }: ForeignKey,
): number {
  if (!areCompared(child.table, columns)) return 0;
  const counts = countsAmong(values, child.batches(fates, { columns }));
  const isWhole = (row: number) => columns.every((_, at) => values.cell(row, at) !== null);
  return counts.reduce((sum, count, row) => sum + (isWhole(row) ? count : 0), 0);
}

/** Whether an update gives any row other values in these columns. */
export function changesColumns(wrong: WrongRows, names: readonly string[]): boolean {
  const { key, compared } = wrong.table;
  const others = names.filter((name) => !key.includes(name) && compared.includes(name));
  if (others.length === 0) return false;
  const sumOf = (fate: Fate) => {
    let lows = 0;
    let highs = 0;
    for (const batch of wrong.batches([fate], { columns: [...key, ...others] })) {
      forEachHash(batch, (low, high) => {
        lows = (lows + low) | 0;
        highs = (highs + high) | 0;
      });
    }
    return `${lows} ${highs}`;
  };
  return sumOf("update") !== sumOf("outdated");
}

/** The values of a parent's columns that leave their rows, because those are deleted or updated. */
export function* leavingValues(
  wrong: WrongRows,
  columns: readonly string[],
  except?: BatchChoice["except"],
): Generator<{ values: RowBatch; isDeleted: boolean }> {
  for (const values of wrong.batches(["delete", "deleteAlike"], { columns, except })) yield { values, isDeleted: true };
  if (!changesColumns(wrong, columns)) return;
  for (const { changed } of changedValues(wrong, "outdated", columns)) {
    const values = changed();
    if (values.rowCount > 0) yield { values, isDeleted: false };
  }
}

/** The old or the new values of the updated rows. `changed` keeps those that the update changes, and is costly. */
export function* changedValues(
  wrong: WrongRows,
  fate: "outdated" | "update",
  columns: readonly string[],
): Generator<{ all: RowBatch; changed(): RowBatch }> {
  const withKey = { columns: [...new Set([...wrong.table.key, ...columns])] };
  const keyed = wrong.batches([fate], withKey);
  for (const all of wrong.batches([fate], { columns })) {
    const rows: RowBatch = keyed.next().value;
    const changed = () => {
      const unchanged = countsAmong(rows, wrong.batches([fate === "update" ? "outdated" : "update"], withKey));
      return keepRows(all, (row) => unchanged[row] === 0);
    };
    yield { all, changed };
  }
}

export class References {
  readonly #related: RelatedRows;

  constructor(private readonly transaction: ChangeTransaction) {
    this.#related = transaction.related as RelatedRows;
  }

  /** How many of the table's rows have one of the batch's values in these columns, as the target compares them. */
  async count(
    table: TableSchema,
    names: readonly string[],
    values: RowBatch,
    { collated = true } = {},
  ): Promise<number> {
    const { rows } = await this.#holdMatching(table, names, values, collated);
    await this.transaction.flush();
    return rows;
  }

  /** A value of the key that refers to nothing, among the children of these values of the parent. */
  async orphanOf(link: Link, values: RowBatch): Promise<string[] | undefined> {
    return this.#orphan(link, await this.#holdMatching(link.child, link.key.columns, values));
  }

  /** One of these values of the key that refers to nothing. Without any, it looks at all of the child's rows. */
  async orphanAmong(link: Link, values?: RowBatch): Promise<string[] | undefined> {
    return this.#orphan(link, values && (await this.#related.hold(values)));
  }

  async #holdMatching(table: TableSchema, names: readonly string[], values: RowBatch, collated = true) {
    const columns = columnsOf(table, names);
    const heldColumns = values.schema.columns.map(({ name }) => name);
    const held = await this.#related.hold(values);
    return this.#related.holdMatching({ table, columns, held, heldColumns, collated }, columns);
  }

  async #orphan({ key, child, parent }: Link, among: Awaited<ReturnType<RelatedRows["hold"]>> | undefined) {
    const columns = columnsOf(child, key.columns);
    const reference = { table: child, columns, parent, parentColumns: key.referencedColumns, collated: true };
    const [orphan] = await this.#related.orphans(reference, 1, among);
    await this.transaction.flush();
    return orphan;
  }
}
