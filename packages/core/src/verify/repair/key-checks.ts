// Makes sure that a repair's writes neither set off nor break the target's foreign keys.
import type { ChangeTransaction, Ddl, ExistingTable, ForeignKey, RowBatch } from "@tableferry/sdk";
import { spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { changesRows } from "../../source/source-log.js";
import { changedValues, changesColumns, countReferring, type Link, leavingValues, References } from "./references.js";
import { areCompared } from "./repaired-table.js";
import { respeltRows } from "./respelt-keys.js";
import type { TableWriter } from "./table-writer.js";
import type { Fate, WrongRows } from "./wrong-rows.js";

/** The end of a foreign key whose writes have broken it. */
export type KeyEnd = "parent" | "child";

/** Is told of a key that the writes leave broken, and throws unless that is allowed. */
export type OnOrphan = (key: ForeignKey, end: KeyEnd) => void;

export class KeyChecks {
  private constructor(
    private readonly writers: readonly TableWriter[],
    private readonly tables: ReadonlyMap<string, ExistingTable | undefined>,
    private readonly bypassHint: string,
  ) {}

  /** Describes the tables outside the group that its foreign keys name. */
  static async of(writers: readonly TableWriter[], ddl: Ddl, bypassHint: string): Promise<KeyChecks> {
    const own = writers.map(({ wrong }) => wrong.table.target);
    const tables = new Map<string, ExistingTable | undefined>(own.map((table) => [tableKey(table.id), table]));
    const keys = own.flatMap(({ foreignKeys = [], referencedBy }) => [...foreignKeys, ...referencedBy]);
    const named = new Map(keys.flatMap((key) => [key.table, key.references]).map((id) => [tableKey(id), id]));
    const others = [...named].flatMap(([name, id]) => (tables.has(name) ? [] : id));
    const described = others.length > 0 ? await ddl.describeTables(others) : [];
    for (const [at, id] of others.entries()) tables.set(tableKey(id), described[at]);
    return new KeyChecks(writers, tables, bypassHint);
  }

  /** It leaves out a key that names a table which doesn't exist. */
  #links(keys: readonly ForeignKey[] = []): Link[] {
    return keys.flatMap((key) => {
      const child = this.tables.get(tableKey(key.table));
      const parent = this.tables.get(tableKey(key.references));
      return child && parent ? { key, child, parent } : [];
    });
  }

  /**
   * For foreign keys in force: throws if a row that is right refers to a value that the table is to lose, since the key
   * would refuse that or act on that row. Returns whether wrong rows refer to rows that are to be deleted.
   */
  async checkChildren(writer: TableWriter, transaction: ChangeTransaction): Promise<boolean> {
    const { wrong } = writer;
    const { incoming } = writer.keys;
    if (incoming.length === 0) return false;
    const references = new References(transaction);
    const acts = (key: ForeignKey) => changesRows(key.onUpdate) || changesRows(key.onDelete);
    if (!transaction.related) {
      const acting = wrong.count("update", "delete", "deleteAlike") > 0 && incoming.find(acts);
      if (acting) throw this.#rightRowsError(acting);
      return true;
    }
    // An action on update would write the rows that refer to a respelt key.
    if (!incoming.some((key) => changesRows(key.onUpdate))) writer.respelt = await respeltRows(wrong, references);

    let isReferredTo = false;
    for (const { key, child } of this.#links(incoming)) {
      if (!areCompared(wrong.table, key.referencedColumns)) {
        if (wrong.count("delete", "deleteAlike") === 0) continue;
        if (changesRows(key.onDelete)) throw this.#rightRowsError(key);
        isReferredTo = true;
        continue;
      }
      const own = this.writers.find((each) => each.wrong.table.target === child);
      const old: Fate[] = own?.hasDeleted ? ["outdated"] : ["outdated", "delete", "deleteAlike"];
      for (const { values, isDeleted } of leavingValues(wrong, key.referencedColumns, writer.isRespelt)) {
        const wrongBefore = own ? countReferring(values, own.wrong, old, key) : 0;
        const after = own ? countReferring(values, own.wrong, ["insert", "update"], key) : 0;
        const before = await references.count(child, key.columns, values);
        if (before > wrongBefore || (before > 0 && after > 0)) throw this.#rightRowsError(key);
        isReferredTo ||= isDeleted && before > 0;
      }
    }
    return isReferredTo;
  }

  /**
   * For bypassed foreign keys: finds the rows that the writes have left without a parent. Older orphans count only
   * where a column of the key isn't compared, since the written values are then unknown.
   */
  async checkOrphans(wrong: WrongRows, transaction: ChangeTransaction, onOrphan: OnOrphan): Promise<void> {
    const { target } = wrong.table;
    const references = new References(transaction);
    for (const link of this.#links(target.referencedBy)) {
      const report = (orphan: string[] | undefined) => orphan && onOrphan(link.key, "parent");
      const columns = link.key.referencedColumns;
      if (areCompared(wrong.table, columns)) {
        for (const { values } of leavingValues(wrong, columns)) report(await references.orphanOf(link, values));
      } else if (wrong.count("delete", "deleteAlike") > 0) report(await references.orphanAmong(link));
    }
    for (const link of this.#links(target.foreignKeys)) {
      const { columns } = link.key;
      if (!areCompared(wrong.table, columns)) {
        if (mayWrite(wrong, columns) && (await references.orphanAmong(link))) throw uncomparedOrphanError(link.key);
        continue;
      }
      const report = (orphan: string[] | undefined) => orphan && onOrphan(link.key, "child");
      // A partition's key holds only for the rows that have gone into that partition.
      const orphanIn = (values: RowBatch) =>
        link.child === target ? references.orphanAmong(link, values) : references.orphanOf(link, values);
      for (const values of wrong.batches(["insert"], { columns })) report(await orphanIn(values));
      if (!changesColumns(wrong, columns)) continue;
      for (const { all, changed } of changedValues(wrong, "update", columns)) {
        if (await orphanIn(all)) report(await orphanIn(changed()));
      }
    }
  }

  #rightRowsError(key: ForeignKey): TableferryError {
    const message = `rows of ${key.table.name} that must stay refer to rows that differ, by the foreign key ${key.name}`;
    const hint = `${bothTablesHint(key)} ${this.bypassHint}`.trim();
    return new TableferryError("CONSTRAINT_VIOLATION", message, { hint });
  }
}

/** Whether the repair may give any of these columns a new value, if only a default or a generated one. */
function mayWrite(wrong: WrongRows, names: readonly string[]): boolean {
  const { updatesInPlace, uncompared } = wrong.table;
  const areKeptByUpdates = updatesInPlace && names.every((name) => uncompared.includes(name));
  return wrong.count("insert") > 0 || (wrong.count("update") > 0 && !areKeptByUpdates);
}

export function orphanError(
  key: ForeignKey,
  hint = `${bothTablesHint(key)} If the source has that orphan too, correct it there, or drop the target's key.`,
): TableferryError {
  const message = `a row of ${key.table.name} would refer to no row of ${key.references.name}, by ${key.name}`;
  return new TableferryError("CONSTRAINT_VIOLATION", message, { hint });
}

function uncomparedOrphanError(key: ForeignKey): TableferryError {
  const cause = "A column of that key isn't compared, so the row may have got its default, or be an older orphan.";
  return orphanError(key, `${cause} In the target, add the missing parent, or correct that default or row.`);
}

function bothTablesHint({ table, references }: ForeignKey): string {
  return `Repair ${table.name} and ${references.name} together, or keep extra rows with ${spellOption("allowExtra", true)}.`;
}
