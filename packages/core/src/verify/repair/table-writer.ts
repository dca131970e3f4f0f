// Writes one table's wrong rows, in the steps that `GroupWriter` puts in order.
import { type ChangeTransaction, type ForeignKey, type RowBatch, tableKey, uniqueKeys } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import { changesColumns } from "./references.js";
import type { RespeltRow } from "./respelt-keys.js";
import { parkableColumns, parkValues } from "./unique-values.js";
import type { BatchChoice, Fate, WrongRows } from "./wrong-rows.js";

/** Which of the target's own rules act on a repair's writes. */
export interface RulesInForce {
  foreignKeys: boolean;
  triggers: boolean;
}

export class TableWriter {
  /** Its foreign keys that are in force, and those that refer to it. */
  readonly keys: { own: ForeignKey[]; incoming: ForeignKey[] };
  /** Whether the rows that are to go have been deleted. */
  hasDeleted = false;
  #respelt: readonly RespeltRow[] = [];
  /** The keys of the rows in `#respelt`, which are neither deleted nor inserted. */
  isRespelt: BatchChoice["except"];
  /** How unique values are freed before the rows are written. At first they aren't. */
  #freeing: "rewrite" | "park" | undefined;
  readonly #parkable: string[];

  constructor(
    readonly wrong: WrongRows,
    private readonly postponed: readonly string[],
    private readonly inForce: RulesInForce,
  ) {
    const { target } = wrong.table;
    const { foreignKeys: own = [], referencedBy: incoming = [] } = inForce.foreignKeys ? target : {};
    this.keys = { own, incoming };
    this.#parkable = parkableColumns(wrong.table, this.keys);
  }

  set respelt(rows: readonly RespeltRow[]) {
    const hashes = new Set(rows.flatMap((row) => row.hashes));
    this.#respelt = rows;
    this.isRespelt = rows.length > 0 ? (...hash) => hashes.has(String(hash)) : undefined;
  }

  /** From now on, frees unique values first. Returns false if it does already, or that can't help. */
  freeUniqueValues(): boolean {
    const { wrong } = this;
    const { target, isWhollyCompared, check } = wrong.table;
    if (this.#freeing || wrong.count("update", "delete") === 0) return false;
    const firesTriggers = this.inForce.triggers && Boolean(target.triggers?.length);
    const isUnnoticed = isWhollyCompared && !firesTriggers && !check.allowExtra && this.keys.incoming.length === 0;
    // Rewriting also works for a unique index on an expression, and passes every check.
    if (isUnnoticed) this.#freeing = "rewrite";
    else if (this.#parkable.length > 0) this.#freeing = "park";
    return this.#freeing !== undefined;
  }

  async delete(transaction: ChangeTransaction): Promise<void> {
    const { key, compared } = this.wrong.table;
    await this.#send(transaction, "delete", ["delete"], { columns: key, key });
    await this.#send(transaction, "delete", ["deleteAlike"], { columns: compared });
    this.hasDeleted = true;
  }

  async write(transaction: ChangeTransaction): Promise<void> {
    const { key, target } = this.wrong.table;
    if (this.#freeing === "rewrite") {
      await this.#send(transaction, "delete", ["outdated"], { columns: key, key });
      return this.#send(transaction, "write", ["insert", "update"], { nulled: this.postponed });
    }
    if (this.#freeing === "park") {
      const fates: Fate[] = this.hasDeleted ? ["outdated"] : ["outdated", "delete"];
      await parkValues(transaction, this.wrong, fates, { columns: this.#parkable, except: this.isRespelt });
    }
    const insert = () => this.#send(transaction, "write", ["insert"], { nulled: this.postponed });
    // An update may free a unique value for a new row, but in a table that refers to itself it may also need that row.
    const insertsFirst = this.keys.own.some(({ references }) => tableKey(references) === tableKey(target.id));
    if (insertsFirst) await insert();
    for (const { from, to } of this.#respelt) await transaction.move(from, to);
    await this.#update(transaction, ["update"], this.#updatedColumns());
    if (!insertsFirst) await insert();
  }

  /** Sets the references that had to wait for a later table's rows. */
  writePostponed(transaction: ChangeTransaction): Promise<void> {
    return this.#update(transaction, ["insert", "update"], this.postponed);
  }

  /** Takes away the references by which rows that are to go would keep a later table's from going. */
  detach(transaction: ChangeTransaction): Promise<void> {
    return this.#update(transaction, ["delete"], this.postponed, this.postponed);
  }

  #updatedColumns(): string[] {
    const { key, compared, target } = this.wrong.table;
    const columns = compared.filter((name) => !key.includes(name) && !this.postponed.includes(name));
    if (this.keys.incoming.length === 0) return columns;
    // A server may treat setting an indexed column as deleting the row, which its children forbid.
    const indexed = [...uniqueKeys(target), ...this.keys.own.map((own) => own.columns)].flat();
    const isParked = (name: string) => this.#freeing === "park" && this.#parkable.includes(name);
    return columns.filter((name) => !indexed.includes(name) || isParked(name) || changesColumns(this.wrong, [name]));
  }

  async #update(transaction: ChangeTransaction, fates: Fate[], columns: readonly string[], nulled?: readonly string[]) {
    const { key } = this.wrong.table;
    if (columns.length > 0)
      await this.#send(transaction, "update", fates, { columns: [...key, ...columns], key, nulled });
  }

  async #send(transaction: ChangeTransaction, call: "write" | "update" | "delete", fates: Fate[], choice: BatchChoice) {
    const batches: Iterable<RowBatch> = this.wrong.batches(fates, { ...choice, except: this.isRespelt });
    for (const batch of batches) {
      await transaction[call](batch);
      moment("after-repair-batch");
    }
    await transaction.flush();
  }
}
