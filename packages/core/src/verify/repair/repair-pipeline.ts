// Compares one pipeline's tables, writes the rows that differ, and checks them again.
import { spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { Context } from "../../job/context.js";
import type { TableComparison, TableRepair } from "../../job/verify-result.js";
import { connected } from "../../plan/target/graph.js";
import { openSink } from "../../source/connect.js";
import { compareTables, type FindDifferences, statusOf } from "../compare-tables.js";
import { findDifferences } from "../find-differences.js";
import type { Scanner } from "../scanner.js";
import type { PlannedPipeline, Sides } from "../sides.js";
import { closeSpill, openSpill, type SpillFile } from "../spill-file.js";
import type { TableCheck } from "../verify-plan.js";
import { GroupWriter, rulesInForce } from "./group-writer.js";
import type { InspectedTarget } from "./inspect-target.js";
import { repairedTable } from "./repaired-table.js";
import { Suspects } from "./suspects.js";
import { WrongRows } from "./wrong-rows.js";

export interface RepairChoices {
  dryRun?: boolean;
  /** Delete extra rows even where they may be there on purpose. */
  deleteExtra?: boolean;
}

export class PipelineRepair {
  readonly #context: Context;
  readonly #results = new Map<TableCheck, TableComparison>();
  readonly #suspects = new Map<TableCheck, Suspects>();
  #spill: SpillFile | undefined;

  constructor(
    private readonly planned: PlannedPipeline,
    private readonly target: InspectedTarget,
    private readonly sides: Sides,
    private readonly choices: RepairChoices,
  ) {
    this.#context = planned.context;
  }

  async run(): Promise<TableComparison[]> {
    const { plan } = this.planned;
    try {
      const compared = await this.sides.read((scanner) =>
        compareTables(plan, scanner, this.#context, this.#finder(scanner)),
      );
      for (const [at, check] of plan.tables.entries()) this.#results.set(check, compared[at] as TableComparison);
      moment("after-comparing");
      const written: TableCheck[] = [];
      for (const group of this.#linkedGroups()) if (await this.#repair(group)) written.push(...group);
      if (written.length > 0) await this.sides.read((scanner) => this.#recheck(written, scanner));
    } finally {
      closeSpill(this.#spill);
    }
    return [...this.#results].map(([check, result]) => ({ ...result, status: statusOf(result, check) }));
  }

  #result(check: TableCheck): TableComparison {
    return this.#results.get(check) as TableComparison;
  }

  #finder(scanner: Scanner): FindDifferences {
    const { rowsPerRound } = this.planned.plan;
    return async (check, uneven) => {
      if (!check.existing || check.schemaDifferences.length > 0) {
        return findDifferences(check, uneven, rowsPerRound, scanner, this.#context);
      }
      this.#spill ??= openSpill();
      const table = repairedTable(check, check.existing);
      const suspects = await Suspects.find(table, uneven, { rowsPerRound, spill: this.#spill }, scanner, this.#context);
      this.#suspects.set(check, suspects);
      return suspects.rows.differences;
    };
  }

  /** The tables that didn't pass, grouped by the foreign keys between them. */
  #linkedGroups(): TableCheck[][] {
    const wrong = [...this.#results].filter(([, { status }]) => status !== "same").map(([check]) => check);
    const byId = new Map(
      wrong.flatMap((check) => (check.existing ? [[tableKey(check.existing.id), check] as const] : [])),
    );
    const parents = ({ existing }: TableCheck) =>
      existing?.foreignKeys?.flatMap(({ references }) => byId.get(tableKey(references)) ?? []) ?? [];
    return connected(wrong, parents);
  }

  /** Returns whether the group needs checking again. If one of its tables can't be repaired, none is. */
  async #repair(group: readonly TableCheck[]): Promise<boolean> {
    const { dryRun } = this.choices;
    try {
      for (const check of group) this.#checkTable(check);
      const suspects = group.map((check) => this.#suspects.get(check) as Suspects);
      let wrong = suspects.map(({ rows }) => rows);
      for (const rows of wrong) this.#checkRows(rows);
      for (const check of group) this.#warnAbout(check);
      if (!dryRun) {
        await this.sides.write(async (scanner, guard) => {
          if (this.sides.isLive) {
            wrong = [];
            for (const each of suspects) wrong.push(await this.#readLive(each, scanner));
            for (const rows of wrong) this.#checkRows(rows);
          }
          const toWrite = wrong.filter(({ isEmpty }) => !isEmpty);
          if (toWrite.length > 0) await new GroupWriter(toWrite, this.target, guard, this.#context).write();
        });
        if (!this.sides.isLive) await this.#advanceIdentities(wrong);
      }
      for (const rows of wrong) this.#result(rows.table.check).repair = this.#repairOf(rows);
      return !dryRun;
    } catch (thrown) {
      this.#context.throwIfAborted();
      this.#fail(group, TableferryError.from(thrown));
      return false;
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

  #repairOf(wrong: WrongRows): TableRepair {
    const { missing, extra, changed, examples } = this.#result(wrong.table.check);
    return {
      written: !this.choices.dryRun,
      inserted: wrong.count("insert"),
      updated: wrong.count("update"),
      deleted: wrong.count("delete", "deleteAlike"),
      found: { missing, extra, changed, examples },
    };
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

  #checkTable(check: TableCheck): void {
    const { error } = this.#result(check);
    if (error) throw TableferryError.fromJSON(error);
    const { existing, schemaDifferences, target } = check;
    const refuse = (code: TableferryError["code"], why: string, hint: string) => {
      throw new TableferryError(code, `it can't be repaired, because ${why}`, { hint }).about(target);
    };
    if (!existing) refuse("TABLE_NOT_FOUND", "the target has no such table", "Copy it, which creates it.");
    if (schemaDifferences.length > 0) {
      const anew = `copy the table again with ${spellOption("mode", "replace")}`;
      const hint = `Add or change the column there, leave it out with ${spellOption("excludeColumns")}, or ${anew}.`;
      refuse("SCHEMA_MISMATCH", schemaDifferences.join(" and "), hint);
    }
    if (existing?.unusable)
      refuse("UNSAFE_TARGET", `it is ${existing.unusable}`, "Repair a table that this login can write.");
  }

  #checkRows(wrong: WrongRows): void {
    const { check } = wrong.table;
    const { badValue } = wrong;
    // A server might round or cut it without a word.
    if (badValue) throw TableferryError.fromJSON({ ...badValue.toJSON(), table: check.target });
    const { extra } = wrong.differences;
    if (extra === 0 || check.allowExtra) return;
    const isShared = this.target.shared.has(check);
    const reason = isShared ? "another pipeline fills the table too" : this.target.partial.get(check);
    if (!reason || (this.choices.deleteExtra && !isShared)) return;
    const keep = `Keep them with ${spellOption("allowExtra", true)}`;
    const hint = isShared ? `${keep}.` : `${keep}, or delete them with ${spellOption("deleteExtra", true)}.`;
    const message = `a repair would delete extra rows (${extra}), and ${reason}`;
    throw new TableferryError("UNSAFE_TARGET", message, { hint }).about(check.target);
  }

  #firesTriggers({ existing }: TableCheck): boolean {
    return rulesInForce(this.target).triggers && Boolean(existing?.triggers?.length);
  }

  #warnAbout(check: TableCheck): void {
    const { warn } = this.#context;
    const { target, existing } = check;
    if (this.#firesTriggers(check))
      warn(`${target} has triggers, which fire on a repair: ${existing?.triggers?.join(", ")}.`);
    const stopped = this.sides.isLive ? undefined : this.target.jobs.get(check)?.find(({ follows }) => follows);
    if (!stopped) return;
    const risk = "Unless it had caught up, running it again repeats changes that a repair has already made";
    const safer = `To avoid that, start it and repair with ${spellOption("live", true)}`;
    warn(`The stopped job ${stopped.name} follows ${target}. ${risk}. ${safer}.`);
  }

  /** The rows that were missing may have the highest numbers. A following job does this when it ends. */
  async #advanceIdentities(wrong: readonly WrongRows[]): Promise<void> {
    const tables = wrong.flatMap((rows) => (rows.count("insert", "update") > 0 ? rows.table.target : []));
    const numbered = tables.filter(({ columns }) => columns.some(({ identity }) => identity));
    if (numbered.length === 0) return;
    const sink = await openSink(this.target.end, this.#context);
    try {
      await sink.ddl?.execute(numbered.flatMap((table) => sink.ddl?.advanceIdentities(table) ?? []));
    } catch (error) {
      this.#context.throwIfAborted();
      const names = numbered.map(({ id }) => id.name).join(", ");
      this.#context.warn(`The counters of ${names} may be behind their rows: ${TableferryError.from(error).message}`);
    } finally {
      await sink.close?.();
    }
  }

  async #recheck(written: readonly TableCheck[], scanner: Scanner): Promise<void> {
    const { plan } = this.planned;
    // A trigger may have written to any table.
    const triggersFired = written.some((check) => this.#firesTriggers(check));
    const toCheck = triggersFired ? plan.tables.filter((check) => !this.#result(check).error) : written;
    // On a live target, a wrong row may have got another key since the comparison.
    const byKey =
      triggersFired || this.sides.isLive ? [] : written.filter((check) => this.#suspects.get(check)?.areKnownByKey);
    const tables = toCheck.filter((check) => !byKey.includes(check));
    for (const [at, result] of (await compareTables({ ...plan, tables }, scanner, this.#context)).entries()) {
      const check = tables[at] as TableCheck;
      this.#results.set(check, { ...result, repair: this.#result(check).repair });
    }
    for (const check of byKey) {
      const result = this.#result(check);
      try {
        const { differences } = await (this.#suspects.get(check) as Suspects).readAgain(scanner);
        Object.assign(result, { ...differences, extra: differences.extra + (check.allowExtra ? result.extra : 0) });
        result.targetRows = result.sourceRows - result.missing + result.extra;
      } catch (error) {
        this.#context.throwIfAborted();
        result.error = TableferryError.from(error).about(check.target).toJSON();
      }
    }
  }
}
