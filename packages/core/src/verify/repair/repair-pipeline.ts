// Compares one pipeline's tables, writes the rows that differ, and checks them again.
import { TableferryError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { Context } from "../../job/context.js";
import type { TableComparison } from "../../job/verify-result.js";
import { connected } from "../../plan/target/graph.js";
import { compareTables, type FindDifferences, statusOf } from "../compare-tables.js";
import { findDifferences, inRounds, readExamples } from "../find-differences.js";
import type { Scanner } from "../scanner.js";
import type { PlannedPipeline, Sides, WriteGuard } from "../sides.js";
import { closeSpill, openSpill, type Spill } from "../spill-file.js";
import type { TableCheck } from "../verify-plan.js";
import { GroupWriter } from "./group-writer.js";
import type { InspectedTable, InspectedTarget } from "./inspect-target.js";
import { OrphanPolicy } from "./orphans.js";
import { type Counts, checkRows, refusalOfRewrite } from "./refusals.js";
import { parentsAmong } from "./repaired-table.js";
import { findWrongKeys, Suspects } from "./suspects.js";
import { TargetConnection } from "./target-connection.js";
import { warningsAbout } from "./warnings.js";
import { type WrittenRows, WrongRows } from "./wrong-rows.js";

/** If this share of the buckets is uneven, any number of rows may differ. */
const NEARLY_ALL = 0.99;

export interface RepairChoices {
  dryRun?: boolean;
  /** Delete extra rows even where they may be there on purpose. */
  deleteExtra?: boolean;
  /** Write even if most of a table's rows differ. */
  force?: boolean;
}

export class PipelineRepair {
  readonly #context: Context;
  readonly #connection: TargetConnection;
  readonly #results = new Map<TableCheck, TableComparison>();
  readonly #suspects = new Map<TableCheck, Suspects>();
  /** The tables that may have been written, and of those, the ones that can be checked again by their rows' keys. */
  readonly #written = new Set<TableCheck>();
  readonly #byKey = new Set<TableCheck>();
  #spill: Spill | undefined;

  constructor(
    private readonly planned: PlannedPipeline,
    private readonly target: InspectedTarget,
    private readonly sides: Sides,
    private readonly choices: RepairChoices,
  ) {
    this.#context = planned.context;
    this.#connection = new TargetConnection(target.end, planned.context);
  }

  async run(): Promise<TableComparison[]> {
    const { plan } = this.planned;
    try {
      const compared = await this.sides.read((scanner) =>
        compareTables(plan, scanner, this.#context, this.#finder(scanner)),
      );
      for (const [at, check] of plan.tables.entries()) this.#results.set(check, compared[at] as TableComparison);
      moment("after-comparing");
      if (!this.#refuseRewrites()) await this.#repairAll();
    } finally {
      closeSpill(this.#spill);
      await this.#connection.close();
    }
    return [...this.#results].map(([check, result]) => ({ ...result, status: statusOf(result, check) }));
  }

  #result(check: TableCheck): TableComparison {
    return this.#results.get(check) as TableComparison;
  }

  #inspected(check: TableCheck): InspectedTable {
    return this.target.tables.get(check) as InspectedTable;
  }

  get #wrongTables(): TableCheck[] {
    return [...this.#results].filter(([, { status }]) => status !== "same").map(([check]) => check);
  }

  #finder(scanner: Scanner): FindDifferences {
    const { rowsPerRound } = this.planned.plan;
    const context = this.#context;
    return async (check, uneven, rows) => {
      const { table, refusal } = this.#inspected(check);
      if (!table || refusal) return findDifferences(check, uneven, rowsPerRound, scanner, context);
      const keeping = inRounds(check, uneven, rowsPerRound);
      // In a large table, a pass for hashes saves keeping the rows that are right, unless few are expected to be.
      const isRewrite = this.choices.force && uneven.length >= NEARLY_ALL * check.buckets && !check.allowExtra;
      const keys = keeping.rounds > 1 && !isRewrite ? await findWrongKeys(check, keeping, scanner, context) : undefined;
      if (keys && this.#refusalOfRewrite(check, { ...rows, ...keys.counter.counts })) {
        return { ...keys.counter.counts, examples: await readExamples(check, keys.counter.examples, scanner, context) };
      }
      this.#spill ??= openSpill();
      const suspects = await Suspects.read(table, { ...keeping, spill: this.#spill }, keys, scanner, context);
      this.#suspects.set(check, suspects);
      return suspects.rows.differences;
    };
  }

  #refusalOfRewrite(check: TableCheck, counts: Counts): TableferryError | undefined {
    const { jobs, refusal } = this.#inspected(check);
    const areRulesRight = this.choices.force || jobs.some(({ hasSameRules }) => hasSameRules);
    return areRulesRight || refusal ? undefined : refusalOfRewrite(check, counts);
  }

  /** If one table suggests that a rule is missing, so may be the rules of others, which are too small to show it. */
  #refuseRewrites(): boolean {
    const wrong = this.#wrongTables;
    const refusals = wrong.map((check) => this.#refusalOfRewrite(check, this.#result(check)));
    const first = refusals.find(Boolean);
    if (!first) return false;
    const doubt = new TableferryError(
      "DEPENDENCY_FAILED",
      `it isn't repaired, since most rows of ${first.table} differ`,
    );
    for (const [at, check] of wrong.entries()) {
      this.#result(check).error ??= (refusals[at] ?? doubt).about(check.target).toJSON();
    }
    return true;
  }

  async #repairAll(): Promise<void> {
    const wrong = this.#wrongTables;
    const parentsOf = parentsAmong(wrong.flatMap((check) => this.#inspected(check).table ?? []));
    const linked = (check: TableCheck) =>
      (this.#inspected(check).table?.target.foreignKeys ?? []).flatMap(parentsOf).map((parent) => parent.check);
    for (const group of connected(wrong, linked)) {
      try {
        await this.#repair(group);
      } catch (thrown) {
        this.#context.throwIfAborted();
        this.#fail(group, TableferryError.from(thrown));
      }
    }
    if (!this.choices.dryRun && !this.sides.isLive) await this.#advanceIdentities();
    await this.#connection.close();
    if (this.#written.size > 0) await this.sides.read((scanner) => this.#recheck(scanner));
  }

  /** If one of the group's tables can't be repaired, none is. */
  async #repair(group: readonly TableCheck[]): Promise<void> {
    for (const check of group) {
      const { error } = this.#result(check);
      const refusal = error ? TableferryError.fromJSON(error) : this.#inspected(check).refusal;
      if (refusal) throw refusal;
    }
    const suspects = group.map((check) => this.#suspects.get(check) as Suspects);
    let wrong = suspects.map(({ rows }) => rows);
    this.#checkRows(wrong);
    for (const rows of wrong) {
      const { jobs } = this.#inspected(rows.table.check);
      for (const warning of warningsAbout(rows, jobs)) this.#context.warn(warning);
    }
    if (!this.choices.dryRun) {
      await this.sides.write(async (scanner, guard) => {
        if (this.sides.isLive) {
          wrong = [];
          for (const each of suspects) wrong.push(await this.#readLive(each, scanner));
          this.#checkRows(wrong);
        }
        // On a live target, a wrong row may have got another key since the comparison.
        const byKey: TableCheck[] = [];
        for (const each of this.sides.isLive ? [] : suspects) {
          if (await each.canBeLookedUp(scanner)) byKey.push(each.rows.table.check);
        }
        await this.#write(wrong, guard);
        for (const check of byKey) this.#byKey.add(check);
      });
      for (const check of group) this.#written.add(check);
    }
    for (const rows of wrong) this.#report(rows, rows.toWrite);
  }

  #checkRows(wrong: readonly WrongRows[]): void {
    for (const rows of wrong) {
      const { check } = rows.table;
      checkRows(rows, this.#inspected(check), this.#result(check), this.choices.deleteExtra);
    }
  }

  async #write(wrong: readonly WrongRows[], guard: WriteGuard): Promise<void> {
    const toWrite = wrong.filter(({ isEmpty }) => !isEmpty);
    if (toWrite.length === 0) return;
    const orphans = new OrphanPolicy(this.target);
    const writer = new GroupWriter(toWrite, this.target.support, (key, end) => orphans.check(key, end), this.#context);
    try {
      await writer.write(this.#connection, guard);
      for (const warning of orphans.warnings) this.#context.warn(warning);
    } catch (error) {
      for (const [rows, written] of writer.lasting) {
        this.#report(rows, { ...written, partial: true });
        this.#written.add(rows.table.check);
      }
      throw error;
    } finally {
      // The connection has the lock that a held job needs in order to go on.
      if (guard.seize) await this.#connection.close();
    }
  }

  /** What differs now. A row without a key gets another hash whenever it changes, so its table is compared afresh. */
  async #readLive(suspects: Suspects, scanner: Scanner): Promise<WrongRows> {
    const { table } = suspects.rows;
    if (table.key.length > 0) return suspects.readAgain(scanner);
    const plan = { ...this.planned.plan, tables: [table.check] };
    const [result] = await compareTables(plan, scanner, this.#context, this.#finder(scanner));
    if (result?.error) throw TableferryError.fromJSON(result.error);
    const found = this.#suspects.get(table.check) as Suspects;
    return found === suspects ? WrongRows.gather(table, [], scanner, this.#context) : found.rows;
  }

  #report({ table }: WrongRows, rows: WrittenRows & { partial?: true }): void {
    const result = this.#result(table.check);
    const { missing, extra, changed, examples } = result;
    result.repair = { written: !this.choices.dryRun, ...rows, found: { missing, extra, changed, examples } };
  }

  #fail(group: readonly TableCheck[], error: TableferryError): void {
    const culprit = group.find(({ target }) => target === error.table);
    const linked = new TableferryError(
      "DEPENDENCY_FAILED",
      `it isn't repaired, since foreign keys link it to ${culprit?.target}, which can't be`,
    );
    for (const check of group) {
      this.#result(check).error ??= (culprit && culprit !== check ? linked : error).about(check.target).toJSON();
    }
  }

  /**
   * The rows that were missing may have the highest numbers. So may those of a table that is right, if an earlier repair
   * was killed after its commit. A following job does this when it ends.
   */
  async #advanceIdentities(): Promise<void> {
    const right = [...this.#results].flatMap(([check, { status }]) => (status === "same" ? check : []));
    const tables = [...this.#written, ...right.filter((check) => !this.#inspected(check).refusal)];
    const numbered = tables.flatMap(({ existing }) =>
      existing?.columns.some(({ identity }) => identity) ? existing : [],
    );
    if (numbered.length === 0) return;
    try {
      await this.#connection.use(async ({ ddl }) => {
        const statements = numbered.flatMap((table) => ddl?.advanceIdentities(table) ?? []);
        if (statements.length > 0) await ddl?.execute(statements);
      });
    } catch (error) {
      this.#context.throwIfAborted();
      const names = numbered.map(({ id }) => id.name).join(", ");
      this.#context.warn(`The counters of ${names} may be behind their rows: ${TableferryError.from(error).message}`);
    }
  }

  async #recheck(scanner: Scanner): Promise<void> {
    const { plan } = this.planned;
    // A trigger may have written to any table.
    const triggersFired = [...this.#written].some((check) => this.#inspected(check).table?.triggers.length);
    const tables: TableCheck[] = [];
    for (const check of plan.tables) {
      if (!this.#written.has(check) && (!triggersFired || this.#result(check).error)) continue;
      const isChecked = !triggersFired && this.#byKey.has(check) && (await this.#recheckByKey(check, scanner));
      if (!isChecked) tables.push(check);
    }
    for (const [at, result] of (await compareTables({ ...plan, tables }, scanner, this.#context)).entries()) {
      const check = tables[at] as TableCheck;
      const { repair, error = result.error } = this.#result(check);
      this.#results.set(check, { ...result, repair, error });
    }
  }

  /** Returns false if the lookup has failed, or hasn't found the rows that were written. */
  async #recheckByKey(check: TableCheck, scanner: Scanner): Promise<boolean> {
    const suspects = this.#suspects.get(check) as Suspects;
    const now = await suspects.readAgain(scanner).catch(() => this.#context.throwIfAborted());
    if (!now || now.rowsRead("source") < suspects.rows.count("insert", "update")) return false;
    const result = this.#result(check);
    Object.assign(result, now.differences, { extra: now.differences.extra + (check.allowExtra ? result.extra : 0) });
    result.targetRows = result.sourceRows - result.missing + result.extra;
    return true;
  }
}
