// Writes the wrong rows of tables that foreign keys link, in one transaction. It takes no foreign key off, so a kill
// leaves nothing to put back.
import type { ChangeSink, ChangeTransaction, ExistingTable, ForeignKey, ReplicaSupport, Sink } from "@tableferry/sdk";
import { spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { Context } from "../../job/context.js";
import { isTransient } from "../../job/retry.js";
import { type End, openSink } from "../../source/connect.js";
import { changesRows } from "../../source/source-log.js";
import type { WriteGuard } from "../sides.js";
import { countReferring, type Link, leavingValues, References } from "./references.js";
import { respeltRows } from "./respelt-keys.js";
import { type RulesInForce, TableWriter } from "./table-writer.js";
import { parentsFirst } from "./write-order.js";
import type { Fate, WrongRows } from "./wrong-rows.js";

/** A pipeline's target, as its repair writes to it. */
export interface RepairTarget {
  end: End;
  support: ReplicaSupport | undefined;
  /** The `tableKey` of each table that is to have exactly the rows of its source. */
  mirrored: ReadonlySet<string>;
}

export function rulesInForce({ support }: RepairTarget): RulesInForce {
  const bypasses = support?.foreignKeys === "bypass";
  return { foreignKeys: !bypasses, triggers: !(bypasses && support.bypassesTriggers) };
}

export class GroupWriter {
  /** Parents come first. */
  readonly #writers: TableWriter[];
  readonly #inForce: RulesInForce;
  /** The table that is being written, and whether freeing its unique values could help if that fails. */
  #current: { writer: TableWriter; mayClash: boolean } | undefined;
  /** Whether anything may have been written that no rollback undoes. */
  #isPartlyWritten = false;
  #tables = new Map<string, ExistingTable | undefined>();

  constructor(
    group: readonly WrongRows[],
    private readonly target: RepairTarget,
    private readonly guard: WriteGuard,
    private readonly context: Context,
  ) {
    this.#inForce = rulesInForce(target);
    const byTable = new Map(group.map((wrong) => [wrong.table, wrong]));
    this.#writers = parentsFirst([...byTable.keys()]).map(({ table, postponed }) => {
      return new TableWriter(
        byTable.get(table) as WrongRows,
        this.#inForce.foreignKeys ? postponed : [],
        this.#inForce,
      );
    });
  }

  async write(): Promise<void> {
    // Without a rollback there is no second attempt.
    this.#isPartlyWritten = this.#writers.some(({ wrong }) => wrong.table.target.nonTransactional);
    if (this.#isPartlyWritten) for (const writer of this.#writers) writer.freeUniqueValues();
    for (;;) {
      const deleted = this.#writers.map((writer) => writer.hasDeleted);
      const sink = await openSink(this.target.end, this.context);
      try {
        return await this.#attempt(sink);
      } catch (thrown) {
        this.context.throwIfAborted();
        const error = TableferryError.from(thrown);
        const { writer, mayClash } = this.#current ?? {};
        const mayRetry = error.code === "CONSTRAINT_VIOLATION" && mayClash && !this.#isPartlyWritten;
        if (!mayRetry || !writer?.freeUniqueValues()) throw this.#explained(error);
        if (this.#commitsDeletes) continue;
        for (const [at, each] of this.#writers.entries()) each.hasDeleted = deleted[at] as boolean;
      } finally {
        await sink.close?.();
      }
    }
  }

  /** A server whose keys only check still sees a deleted child, until that has been committed. */
  get #commitsDeletes(): boolean {
    return this.target.support?.foreignKeys === "check" && this.#writers.some(({ keys }) => keys.incoming.length > 0);
  }

  async #attempt(sink: Sink): Promise<void> {
    const { fence, seize } = this.guard;
    const { foreignKeys } = this.#inForce;
    const begin = () =>
      (sink.changes as ChangeSink).begin({ checkReferences: foreignKeys, asReplica: !foreignKeys, fence });
    await this.#describeLinkedTables(sink);
    if (seize) await sink.ledger?.seize?.(seize);
    let transaction = await begin();
    const each = async (
      writers: readonly TableWriter[],
      step: (writer: TableWriter) => Promise<void>,
      mayClash = false,
    ) => {
      for (const writer of writers) {
        this.#current = { writer, mayClash };
        await step(writer);
      }
      this.#current = undefined;
    };
    const settle = async () => {
      if (!this.#commitsDeletes) return;
      await transaction.commit();
      transaction = await begin();
    };
    const remove = async (writer: TableWriter) => {
      await writer.delete(transaction);
      await settle();
    };
    const undeleted = () => this.#writers.filter((writer) => !writer.hasDeleted).reverse();

    // Rows go first if nothing refers to them, since they may hold keys that new rows need.
    await each(undeleted(), async (writer) => {
      const isReferredTo = await this.#checkChildren(writer, transaction);
      if (!isReferredTo) await remove(writer);
    });
    await each(this.#writers, (writer) => writer.write(transaction), true);
    await each(this.#writers, (writer) => writer.writePostponed(transaction));
    await each(undeleted(), (writer) => writer.detach(transaction));
    if (undeleted().length > 0) await settle();
    await each(undeleted(), remove);
    if (!foreignKeys) await each(this.#writers, (writer) => this.#checkOrphans(writer.wrong, transaction));
    moment("before-repair-commit");
    await transaction.commit();
    moment("after-repair-commit");
  }

  async #describeLinkedTables({ ddl }: Sink): Promise<void> {
    const targets = this.#writers.map(({ wrong }) => wrong.table.target);
    const keys = targets.flatMap(({ foreignKeys = [], referencedBy }) => [...foreignKeys, ...referencedBy]);
    const ids = [
      ...new Map(keys.flatMap((key) => [key.table, key.references]).map((id) => [tableKey(id), id])).values(),
    ];
    const tables = ids.length > 0 ? await ddl?.describeTables(ids) : [];
    this.#tables = new Map(ids.map((id, at) => [tableKey(id), tables?.[at]]));
  }

  /** Undefined if the key names a table that doesn't exist. */
  #linkOf(key: ForeignKey): Link | undefined {
    const child = this.#tables.get(tableKey(key.table));
    const parent = this.#tables.get(tableKey(key.references));
    return child && parent && { key, child, parent };
  }

  /**
   * For foreign keys in force: throws if a row that is right refers to a value that the table is to lose, since the key
   * would refuse that or act on that row. Returns whether wrong rows refer to rows that are to be deleted.
   */
  async #checkChildren(writer: TableWriter, transaction: ChangeTransaction): Promise<boolean> {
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
    for (const { key, child } of incoming.flatMap((each) => this.#linkOf(each) ?? [])) {
      if (!key.referencedColumns.every((name) => wrong.table.compared.includes(name))) {
        if (wrong.count("delete", "deleteAlike") === 0) continue;
        if (changesRows(key.onDelete)) throw this.#rightRowsError(key);
        isReferredTo = true;
        continue;
      }
      const own = this.#writers.find((each) => tableKey(each.wrong.table.target.id) === tableKey(key.table));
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

  /** For bypassed foreign keys: throws if the repair has broken one, unless the source decides both its tables' rows. */
  async #checkOrphans(wrong: WrongRows, transaction: ChangeTransaction): Promise<void> {
    const { target, compared } = wrong.table;
    const { mirrored } = this.target;
    const references = new References(transaction);
    const linksAtRisk = (keys: readonly ForeignKey[] = []) =>
      keys.flatMap((key) =>
        mirrored.has(tableKey(key.table)) && mirrored.has(tableKey(key.references)) ? [] : (this.#linkOf(key) ?? []),
      );
    const areCompared = (names: readonly string[]) => names.every((name) => compared.includes(name));
    const refuse = ({ key }: Link, orphan: string[] | undefined) => {
      if (!orphan) return;
      const message = `a row of ${key.table.name} would refer to no row of ${key.references.name}, by ${key.name}`;
      throw new TableferryError("CONSTRAINT_VIOLATION", message, { hint: bothTablesHint(key) });
    };

    for (const link of linksAtRisk(target.referencedBy)) {
      const columns = link.key.referencedColumns;
      if (areCompared(columns)) {
        for (const { values } of leavingValues(wrong, columns)) refuse(link, await references.orphanOf(link, values));
      } else if (wrong.count("delete", "deleteAlike") > 0) refuse(link, await references.orphanAmong(link));
    }
    for (const link of linksAtRisk(target.foreignKeys).filter(({ key }) => areCompared(key.columns))) {
      for (const values of wrong.batches(["insert", "update"], { columns: link.key.columns })) {
        refuse(link, await references.orphanAmong(link, values));
      }
    }
  }

  #rightRowsError(key: ForeignKey): TableferryError {
    const message = `rows of ${key.table.name} that must stay refer to rows that differ, by the foreign key ${key.name}`;
    return new TableferryError("CONSTRAINT_VIOLATION", message, {
      hint: `${bothTablesHint(key)} ${this.#bypassHint}`.trim(),
    });
  }

  get #bypassHint(): string {
    const grant = this.target.support?.grant;
    return grant ? `A login can bypass foreign keys once an administrator has run: ${grant}` : "";
  }

  #explained(error: TableferryError): TableferryError {
    const { writer, mayClash } = this.#current ?? {};
    let { hint } = error;
    if (isTransient(error)) hint = "Run the repair again.";
    else if (error.code === "CONSTRAINT_VIOLATION" && mayClash) {
      const kept = writer?.wrong.table.check.allowExtra ? "An extra row may hold a value that is needed. " : "";
      const linked = writer && writer.keys.own.length + writer.keys.incoming.length > 0;
      const copy = `Correct the rows that the target refuses, or copy the table again with ${spellOption("mode", "replace")}.`;
      hint = `${kept}${copy} ${linked ? this.#bypassHint : ""}`.trim();
    }
    const explained = TableferryError.fromJSON({ ...error.toJSON(), hint }, error.cause);
    return writer ? explained.about(writer.wrong.table.check.target) : explained;
  }
}

function bothTablesHint({ table, references }: ForeignKey): string {
  return `Repair ${table.name} and ${references.name} together, or keep extra rows with ${spellOption("allowExtra", true)}.`;
}
