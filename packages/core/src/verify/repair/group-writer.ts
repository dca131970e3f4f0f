// Writes the wrong rows of tables that foreign keys link, in one transaction. It takes no foreign key off, so a kill
// leaves nothing to put back.
import type { ChangeSink, Ddl, ReplicaSupport, Sink } from "@tableferry/sdk";
import { spellOption, TableferryError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { Context } from "../../job/context.js";
import { isTransient } from "../../job/retry.js";
import type { WriteGuard } from "../sides.js";
import { KeyChecks, type OnOrphan } from "./key-checks.js";
import { TableWriter } from "./table-writer.js";
import type { TargetConnection } from "./target-connection.js";
import { parentsFirst } from "./write-order.js";
import type { WrittenRows, WrongRows } from "./wrong-rows.js";

export class GroupWriter {
  /** Parents come first. */
  readonly #writers: TableWriter[];
  readonly #keysInForce: boolean;
  #keyChecks: KeyChecks | undefined;
  /** The table that is being written, and whether freeing its unique values could help if that fails. */
  #current: { writer: TableWriter; mayClash: boolean } | undefined;
  /** How far each table had got at the start, or at the last commit where there are several. */
  readonly #committed = new Map<TableWriter, Pick<TableWriter, "written" | "hasDeleted">>();

  constructor(
    group: readonly WrongRows[],
    private readonly support: ReplicaSupport | undefined,
    private readonly onOrphan: OnOrphan,
    private readonly context: Context,
  ) {
    const keysInForce = support?.foreignKeys !== "bypass";
    const byTable = new Map(group.map((wrong) => [wrong.table, wrong]));
    this.#keysInForce = keysInForce;
    this.#writers = parentsFirst([...byTable.keys()]).map(
      ({ table, postponed }) =>
        new TableWriter(byTable.get(table) as WrongRows, keysInForce ? postponed : [], keysInForce),
    );
  }

  async write(connection: TargetConnection, guard: WriteGuard): Promise<void> {
    this.#noteProgress();
    // Without a rollback there is no second attempt.
    const hasOneAttempt = this.#writers.some(({ wrong }) => wrong.table.target.nonTransactional);
    if (hasOneAttempt) for (const writer of this.#writers) writer.freeUniqueValues();
    for (;;) {
      try {
        return await connection.use((sink) => this.#attempt(sink, guard));
      } catch (thrown) {
        this.context.throwIfAborted();
        const error = TableferryError.from(thrown);
        const { writer, mayClash } = this.#current ?? {};
        const mayRetry = error.code === "CONSTRAINT_VIOLATION" && mayClash && !hasOneAttempt;
        if (!mayRetry || !writer?.freeUniqueValues()) throw this.#explained(error);
        for (const each of this.#writers) Object.assign(each, structuredClone(this.#committed.get(each)));
      }
    }
  }

  #noteProgress(): void {
    for (const each of this.#writers) {
      this.#committed.set(each, { written: { ...each.written }, hasDeleted: each.hasDeleted });
    }
  }

  /** After a failure: for each table that the rollback hasn't restored, the rows that are known to have been written. */
  get lasting(): Map<WrongRows, WrittenRows> {
    const lasting = new Map<WrongRows, WrittenRows>();
    for (const writer of this.#writers) {
      const { wrong, written } = writer;
      const committed = this.#committed.get(writer)?.written;
      if (wrong.table.target.nonTransactional && writer.hasStarted) lasting.set(wrong, written);
      else if (committed && Object.values(committed).some(Boolean)) lasting.set(wrong, committed);
    }
    return lasting;
  }

  /** A server whose keys only check still sees a deleted child, until that has been committed. */
  get #commitsDeletes(): boolean {
    return this.support?.foreignKeys === "check" && this.#writers.some(({ keys }) => keys.incoming.length > 0);
  }

  async #attempt(sink: Sink, { fence, seize }: WriteGuard): Promise<void> {
    const tables = this.#writers.map(({ wrong }) => wrong.table);
    const triggersOff = { before: tables.flatMap(({ before }) => before), after: tables.flatMap(({ after }) => after) };
    const options = { checkReferences: this.#keysInForce, asReplica: !this.#keysInForce, triggersOff, fence };
    const begin = () => (sink.changes as ChangeSink).begin(options);
    this.#keyChecks ??= await KeyChecks.of(this.#writers, sink.ddl as Ddl, this.#bypassHint);
    const checks = this.#keyChecks;
    if (seize) await sink.ledger?.seize?.(seize);
    let transaction = await begin();
    const settle = async () => {
      if (!this.#commitsDeletes) return;
      await transaction.commit();
      this.#noteProgress();
      transaction = await begin();
    };
    const remove = async (writer: TableWriter) => {
      await writer.delete(transaction);
      await settle();
    };
    const undeleted = () => this.#writers.filter((writer) => !writer.hasDeleted).reverse();

    // Rows go first if nothing refers to them, since they may hold keys that new rows need.
    await this.#each(undeleted(), async (writer) => {
      const isReferredTo = await checks.checkChildren(writer, transaction);
      if (!isReferredTo) await remove(writer);
    });
    await this.#each(this.#writers, (writer) => writer.write(transaction), true);
    await this.#each(this.#writers, (writer) => writer.writePostponed(transaction));
    await this.#each(undeleted(), (writer) => writer.detach(transaction));
    if (undeleted().length > 0) await settle();
    await this.#each(undeleted(), remove);
    if (!this.#keysInForce)
      await this.#each(this.#writers, ({ wrong }) => checks.checkOrphans(wrong, transaction, this.onOrphan));
    moment("before-repair-commit");
    await transaction.commit();
    moment("after-repair-commit");
  }

  async #each(writers: readonly TableWriter[], step: (writer: TableWriter) => Promise<void>, mayClash = false) {
    for (const writer of writers) {
      this.#current = { writer, mayClash };
      await step(writer);
    }
    this.#current = undefined;
  }

  get #bypassHint(): string {
    const grant = this.support?.grant;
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
