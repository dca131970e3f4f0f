// The rows of one table that differ, with their values and what is to happen to each.
import { type BatchSchema, type Column, groupBy, type RowBatch, TableferryError } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import type { TableRepair } from "../../job/verify-result.js";
import { batchNormalizer } from "../batch-normalizer.js";
import { describeRows } from "../describe-rows.js";
import { DifferenceCounter, type Example } from "../difference-counter.js";
import { type Differences, forEachRound, type KeptSplit, keepRows } from "../find-differences.js";
import type { HashTable } from "../hash-table.js";
import { type Chunk, type Keeping, NULL_IN_KEY } from "../kept-rows.js";
import { COUNT, type RowCounts } from "../row-counts.js";
import { HASH_WORDS, KEY_HASH, ROW_HASH } from "../row-hasher.js";
import type { Cells, Hash, ScanTask } from "../scan-rows.js";
import type { Scanner, Side } from "../scanner.js";
import type { RepairedTable } from "./repaired-table.js";

/**
 * What happens to a row. A source's row is inserted, or updates the target's row with its key, which is `outdated`. A
 * target's row is deleted by its key, or by all its values where no key picks it alone.
 */
export const FATES = { none: 0, insert: 1, update: 2, outdated: 3, delete: 4, deleteAlike: 5 } as const;
export type Fate = keyof typeof FATES;

/** The fields of a key's entry: how many rows each side has with it. */
const ROWS_IN = { source: 0, target: 1 };

export type WrittenRows = Pick<TableRepair, "inserted" | "updated" | "deleted">;

export interface BatchChoice {
  /** The default is all that the rows have for the target. */
  columns?: readonly string[];
  /** These are given as NULL. */
  nulled?: readonly string[];
  key?: readonly string[];
  /** Rows to leave out. */
  except?(keyLow: number, keyHigh: number): boolean;
}

export class WrongRows {
  readonly #counts = new Float64Array(Object.keys(FATES).length);
  differences: Differences = { missing: 0, extra: 0, changed: 0, examples: [] };

  private constructor(
    readonly table: RepairedTable,
    private readonly kept: readonly KeptSplit[],
  ) {}

  /** Runs tasks that keep rows with their values, and compares those. */
  static async gather(table: RepairedTable, tasks: readonly ScanTask[], scanner: Scanner, context: Context) {
    const wrong = new WrongRows(table, await keepRows(tasks, scanner, context));
    const rounds = (tasks[0]?.goal as Keeping | undefined)?.rounds ?? 0;
    const counter = new DifferenceCounter(table.check.allowExtra);
    await forEachRound(wrong.kept, rounds, context, (rows, keys, round) => {
      counter.addRound(rows, keys);
      wrong.#decide(rows, keys, round);
    });
    wrong.differences = { ...counter.counts, examples: await wrong.#describe(counter.examples) };
    return wrong;
  }

  count(...fates: Fate[]): number {
    return fates.reduce((sum, fate) => sum + (this.#counts[FATES[fate]] as number), 0);
  }

  get toWrite(): WrittenRows {
    return {
      inserted: this.count("insert"),
      updated: this.count("update"),
      deleted: this.count("delete", "deleteAlike"),
    };
  }

  /** How many rows the side gave, right or wrong. */
  rowsRead(side: Side): number {
    const chunks = this.kept.flatMap(({ task, chunks }) => (task.side === side ? chunks : []));
    return chunks.reduce((sum, { all: [, end] }) => sum + end, 0);
  }

  get isEmpty(): boolean {
    return this.count("insert", "update", "delete", "deleteAlike") === 0;
  }

  /** Why a copy would stop at one of the source's values, if it would. */
  get badValue(): TableferryError | undefined {
    const refused = this.kept.find((split) => split.refused)?.refused;
    return refused && TableferryError.fromJSON(refused);
  }

  /** The rows with these fates. The batches of one table have one schema object, so a sink may take them as one. */
  *batches(fates: readonly Fate[], choice: BatchChoice = {}): Generator<RowBatch> {
    for (const { batch } of this.hashedBatches(fates, choice)) yield batch;
  }

  /** Like `batches`, with the hash of each row's key. */
  *hashedBatches(
    fates: readonly Fate[],
    choice: BatchChoice,
  ): Generator<{ batch: RowBatch; keyOf(row: number): Hash }> {
    if (this.count(...fates) === 0) return;
    const wanted: number[] = fates.map((fate) => FATES[fate]);
    const withRows = this.kept.filter(({ chunks }) => chunks.length > 0);
    for (const splits of groupBy(withRows, ({ task }) => `${task.side} ${task.label}`).values()) {
      const { schema, places } = this.#layout(splits[0], choice);
      for (const chunk of splits.flatMap(({ chunks }) => chunks)) {
        let hashes: Int32Array | undefined;
        const keyAt = (row: number): Hash => {
          hashes ??= chunk.borrowHashes(chunk.all).slice();
          return [hashes[row * HASH_WORDS + KEY_HASH] as number, hashes[row * HASH_WORDS + KEY_HASH + 1] as number];
        };
        const rows: number[] = [];
        chunk.marks(chunk.all).forEach((mark, row) => {
          if (wanted.includes(mark) && !choice.except?.(...keyAt(row))) rows.push(row);
        });
        if (rows.length === 0) continue;
        yield { batch: chunk.values(rows, schema, places), keyOf: (row) => keyAt(rows[row] as number) };
      }
    }
  }

  #layout({ columns: own }: KeptSplit, choice: BatchChoice): { schema: BatchSchema; places: number[] } {
    const { target, writable, check } = this.table;
    const placeOf = (name: string) => own.findIndex((column) => column.name === name);
    const names = choice.columns ?? writable.filter((name) => placeOf(name) >= 0);
    const columns = names.map((name) => {
      const column = check.written.find((each) => each.name === name) as Column;
      // A column that takes any type is written as the source's.
      const { type, verbatim } = own[placeOf(name)] ?? column;
      return { ...column, type, verbatim };
    });
    const places = names.map((name) => (choice.nulled?.includes(name) ? -1 : placeOf(name)));
    return { schema: { table: target.id, columns, key: choice.key }, places };
  }

  /** Marks each row of a round with its fate. It uses up the counts in `rows`. */
  #decide(rows: RowCounts, keys: HashTable, round: number): void {
    const parts = this.kept.flatMap(({ task: { side }, chunks }) =>
      chunks.map((chunk) => ({ side, chunk, range: chunk.round(round) })),
    );
    const keyAt = (hashes: Int32Array, at: number) =>
      keys.entry(hashes[at + KEY_HASH] as number, hashes[at + KEY_HASH + 1] as number);

    keys.clear();
    for (const { side, chunk, range } of parts) {
      const hashes = chunk.borrowHashes(range);
      for (let at = 0; at < hashes.length; at += HASH_WORDS) {
        const key = keyAt(hashes, at);
        (keys.words[key + ROWS_IN[side]] as number)++;
      }
    }
    for (const { side, chunk, range } of parts) {
      const sign = side === "source" ? 1 : -1;
      const hashes = chunk.borrowHashes(range);
      const marks = chunk.marks(range);
      for (let row = 0, at = 0; row < marks.length; row++, at += HASH_WORDS) {
        const count = rows.entry(hashes[at + ROW_HASH] as number, hashes[at + ROW_HASH + 1] as number) + COUNT;
        let fate: number = FATES.none;
        if (sign * (rows.words[count] as number) > 0) {
          (rows.words[count] as number) -= sign;
          const key = keyAt(hashes, at);
          const isFoundByKey = keys.words[key + ROWS_IN.target] === 1 && marks[row] !== NULL_IN_KEY;
          fate = this.#fateOf(side, isFoundByKey, keys.words[key + ROWS_IN.source] === 1);
        }
        marks[row] = fate;
        (this.#counts[fate] as number)++;
      }
      chunk.setMarks(range, marks);
    }
  }

  /** For a row that the other side lacks. `isFoundByKey` says that its key picks exactly one of the target's rows. */
  #fateOf(side: Side, isFoundByKey: boolean, isAloneInSource: boolean): number {
    const { updatesInPlace, isKeyUnique, check } = this.table;
    const isUpdate = updatesInPlace && isFoundByKey && isAloneInSource;
    if (side === "source") return isUpdate ? FATES.update : FATES.insert;
    if (isUpdate) return FATES.outdated;
    if (check.allowExtra) return FATES.none;
    return isKeyUnique && isFoundByKey ? FATES.delete : FATES.deleteAlike;
  }

  async #describe(examples: readonly Example[]) {
    const rows = [];
    for (const { kind, source, target } of examples) {
      rows.push({ kind, source: await this.#cellsOf("source", source), target: await this.#cellsOf("target", target) });
    }
    return describeRows(this.table.check, rows);
  }

  /** The compared values of the row with this hash, in their normal form. */
  async #cellsOf(side: Side, hash: Hash | undefined): Promise<Cells | undefined> {
    if (!hash) return undefined;
    const { columns } = this.table.check;
    const places = columns.map((_, at) => at);
    const schema = { table: this.table.target.id, columns: columns.map(({ target }) => target) };
    for (const { task, chunks } of this.kept.filter((split) => split.task.side === side)) {
      for (const chunk of chunks) {
        const row = findRow(chunk, hash);
        if (row === undefined) continue;
        const normalize = await batchNormalizer({ places }, columns, {});
        const batch = normalize(chunk.values([row], schema, task.places));
        return places.map((place) => batch.cell(0, place));
      }
    }
    return undefined;
  }
}

function findRow(chunk: Chunk, [low, high]: Hash): number | undefined {
  const hashes = chunk.borrowHashes(chunk.all);
  for (let at = 0; at < hashes.length; at += HASH_WORDS) {
    if (hashes[at + ROW_HASH] === low && hashes[at + ROW_HASH + 1] === high) return at / HASH_WORDS;
  }
  return undefined;
}
