// Writes one table's wrong rows, in the steps that `GroupWriter` puts in order.
import { setImmediate as nextTurn } from "node:timers/promises";
import { type ChangeTransaction, type ForeignKey, spellOption, TableferryError, uniqueKeys } from "@tableferry/sdk";
import { doneWithBatch, freeBatch, moment } from "@tableferry/sdk/internal";
import { changesColumns, References } from "./references.js";
import { parentsAmong } from "./repaired-table.js";
import type { RespeltRow } from "./respelt-keys.js";
import { parkableColumns, parkValues } from "./unique-values.js";
import type { BatchChoice, Fate, WrittenRows, WrongRows } from "./wrong-rows.js";

export class TableWriter {
  /** Its foreign keys that are in force, and those that refer to it. */
  readonly keys: { own: ForeignKey[]; incoming: ForeignKey[] };
  /** Whether the rows that are to go have been deleted. */
  hasDeleted = false;
  /** Whether any row has been sent, and the rows of the steps that have ended. */
  hasStarted = false;
  written: WrittenRows = { inserted: 0, updated: 0, deleted: 0 };
  #respelt: readonly RespeltRow[] = [];
  /** The keys of the rows in `#respelt`, which are neither deleted nor inserted. */
  isRespelt: BatchChoice["except"];
  /** How unique values are freed before the rows are written. At first they aren't. */
  #freeing: "rewrite" | "park" | undefined;
  readonly #parkable: string[];

  constructor(
    readonly wrong: WrongRows,
    private readonly postponed: readonly string[],
    keysInForce: boolean,
  ) {
    const { target } = wrong.table;
    const { foreignKeys: own = [], referencedBy: incoming = [] } = keysInForce ? target : {};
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
    const { uncompared, triggers, check } = wrong.table;
    if (this.#freeing || wrong.count("update", "delete") === 0) return false;
    const isUnnoticed = [uncompared, triggers, this.keys.incoming].every(({ length }) => length === 0);
    // Rewriting also works for a unique index on an expression, and passes every check.
    if (isUnnoticed && !check.allowExtra) this.#freeing = "rewrite";
    else if (this.#parkable.length > 0) this.#freeing = "park";
    return this.#freeing !== undefined;
  }

  async delete(transaction: ChangeTransaction): Promise<void> {
    const { key, compared } = this.wrong.table;
    await this.#send(transaction, "delete", ["delete"], { columns: key, key });
    await this.#send(transaction, "delete", ["deleteAlike"], { columns: compared });
    this.hasDeleted = true;
    this.written.deleted = this.wrong.toWrite.deleted;
  }

  async write(transaction: ChangeTransaction): Promise<void> {
    const { table, toWrite } = this.wrong;
    const { key } = table;
    if (this.#freeing === "rewrite") {
      await this.#send(transaction, "delete", ["outdated"], { columns: key, key });
      this.written.deleted = toWrite.deleted + toWrite.updated;
      await this.#send(transaction, "write", ["insert", "update"], { nulled: this.postponed });
      Object.assign(this.written, toWrite);
      return;
    }
    if (this.#freeing === "park") {
      const fates: Fate[] = this.hasDeleted ? ["outdated"] : ["outdated", "delete"];
      this.hasStarted = true;
      await parkValues(transaction, this.wrong, fates, { columns: this.#parkable, except: this.isRespelt });
    }
    const insert = async () => {
      await this.#send(transaction, "write", ["insert"], { nulled: this.postponed });
      this.written.inserted = toWrite.inserted;
    };
    // An update may free a unique value for a new row, but in a table that refers to itself it may also need that row.
    const insertsFirst = this.keys.own.flatMap(parentsAmong([table])).length > 0;
    if (insertsFirst) await insert();
    for (const { from, to } of this.#respelt) await transaction.move(from, to);
    if (!table.isKeyUnique) await this.#expectOneRowForEachKey(transaction);
    await this.#update(transaction, ["update"], this.#updatedColumns());
    this.written.updated = toWrite.updated;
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

  /** The server may take keys for equal that aren't, such as `abc` and `ABC`, and would then update right rows too. */
  async #expectOneRowForEachKey(transaction: ChangeTransaction): Promise<void> {
    const { key, target } = this.wrong.table;
    if (!transaction.related) return;
    for (const keys of this.wrong.batches(["update"], { columns: key })) {
      if ((await new References(transaction).count(target, key, keys, { collated: false })) <= keys.rowCount) continue;
      const message = `a changed row can't be updated, because the target takes another row's ${key.join(", ")} for the same`;
      const hint = `Name columns that tell them apart with ${spellOption("primaryKey")}, or correct that row yourself.`;
      throw new TableferryError("UNSAFE_TARGET", message, { hint });
    }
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
    for (const batch of this.wrong.batches(fates, { ...choice, except: this.isRespelt })) {
      this.hasStarted = true;
      await transaction[call](batch);
      if (doneWithBatch.has(transaction[call])) freeBatch(batch);
      moment("after-repair-batch");
      // Lets a signal through, since a database in this process never waits.
      await nextTurn();
    }
    await transaction.flush();
  }
}
