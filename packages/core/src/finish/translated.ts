// Finishes a schema in another engine: translates each table's definitions, and tries them on both servers.

import {
  type Column,
  type Definition,
  groupBy,
  type IndexRule,
  type SequenceRule,
  type Statement,
  type TargetDefinitions,
  type TranslatedPart,
  tableKey,
} from "@tableferry/sdk";
import { leftBehind } from "../job/left-behind.js";
import { sqlOf } from "../job/plan-format.js";
import {
  comesWithTable,
  type DefinitionList,
  listDefinitions,
  ONLY_NATIVE,
  unseen,
  unseenInDatabase,
  whyNotTranslated,
} from "../plan/definitions/source-definitions.js";
import { isRefused, Translator } from "../plan/definitions/translator.js";
import { definitionsOf } from "../plan/target/definitions.js";
import { NameAllocator } from "../plan/target/name-allocator.js";
import type { Planning } from "../plan/target/planning.js";
import { placeOf } from "../plan/target/route-tables.js";
import type { CopiedTable, FinishPlan } from "./task.js";
import { ViewFinish } from "./views.js";

/** A definition's statements, or why it has none. */
type Outcome = Statement[] | { reason: string; attempt?: Statement[] };

/** With `withDatabase`, it also plans what belongs to no table. Views are planned later, a round at a time. */
export async function planTranslated(tables: readonly CopiedTable[], planning: Planning, withDatabase: boolean) {
  const { from, ddl } = planning;
  const designed = tables.flatMap(({ source, made }) => (made === "translated" ? source : []));
  const listed = await listDefinitions(from.source, designed, withDatabase);
  listed.ofDatabase.push(...unseen(from, designed), ...(withDatabase ? unseenInDatabase(from) : []));
  const translator = await Translator.between(from.source, ddl.definitions);
  const plan = await new TranslatedFinish(tables, planning, translator).plan(listed);
  return { ...plan, views: new ViewFinish(listed.ofDatabase, tables, planning, translator) };
}

class TranslatedFinish {
  readonly #plan: FinishPlan = { tasks: [], items: [] };
  readonly #allocator: NameAllocator;
  readonly #bySource: Map<string, CopiedTable[]>;
  readonly #byTarget: Map<string, CopiedTable[]>;
  /** Each table's last task, since its statements lock it, and some rewrite the same column. */
  readonly #last = new Map<string | undefined, string>();

  constructor(
    private readonly tables: readonly CopiedTable[],
    private readonly planning: Planning,
    private readonly translator: Translator | undefined,
  ) {
    this.#allocator = new NameAllocator(planning.ddl.limits);
    this.#bySource = groupBy(tables, ({ source }) => tableKey(source.schema.id));
    this.#byTarget = groupBy(tables, ({ target }) => tableKey(target.id));
  }

  /** Views are left to `ViewFinish`. */
  async plan(listed: DefinitionList): Promise<FinishPlan> {
    const { planning } = this;
    const made = this.tables.filter((table) => table.made === "translated");
    await this.#reserveNames(made, listed);
    for (const table of made) {
      const own = definitionsOf(table.source, table.target, listed, planning);
      for (const definition of own.filter((each) => this.#isWanted(each, table)))
        this.#add(definition, table.source.label, await this.#outcome(definition, table));
    }
    for (const definition of listed.ofDatabase.filter((each) => this.#isWanted(each)))
      this.#add(definition, undefined, await this.#outcome(definition));
    return this.#plan;
  }

  /** False for what the job leaves out, and for what is made or listed elsewhere. */
  #isWanted(definition: Definition, table?: CopiedTable): boolean {
    const { rule } = definition;
    const { names, config } = this.planning;
    if (comesWithTable(definition, this.planning)) return false;
    if (!table) return rule?.form !== "view";
    if (rule?.form === "index") return config.indexes !== false;
    if (rule && "column" in rule && !names.find(table.target.columns, rule.column)) return false;
    return !(rule?.form === "generated" && this.translator && this.#isOnlySource(table));
  }

  /** A name depends only on what a run never changes, so that a later run gives the same one. */
  async #reserveNames(made: readonly CopiedTable[], listed: DefinitionList): Promise<void> {
    const { ddl, names } = this.planning;
    const own = new Set(made.map(({ target }) => tableKey(target.id)));
    const taken = made.length > 0 ? await ddl.takenNames(made.map(({ target }) => target.id)) : [];
    for (const { table, name } of taken) if (!own.has(tableKey(table))) this.#allocator.reserve(table, name);
    for (const { source, target } of made) {
      const { id, primaryKeyName, indexes = [], foreignKeys = [] } = target;
      // An index that an earlier run has translated may look like a plain one.
      const translated = new Set(listed.ofTable(source).map(({ name }) => names.fromSource(name)));
      const plain = ddl.limits.indexNamesPerTable ? [] : indexes.filter(({ name }) => !translated.has(name));
      for (const { name } of [id, { name: primaryKeyName ?? id.name }, ...plain, ...foreignKeys])
        this.#allocator.reserve(id, name);
    }
  }

  #isOnlySource({ target }: CopiedTable): boolean {
    return this.#byTarget.get(tableKey(target.id))?.length === 1;
  }

  #add(definition: Definition, label: string | undefined, outcome: Outcome): void {
    const { tasks, items } = this.#plan;
    if (!Array.isArray(outcome)) {
      items.push({ label, item: leftBehind(definition, outcome.reason, outcome.attempt && sqlOf(outcome.attempt)) });
      return;
    }
    const key = JSON.stringify([label, definition.kind, definition.name]);
    const isSequence = definition.rule?.form === "sequence";
    const needs = [this.#last.get(label) ?? []].flat();
    tasks.push({ key, definition, label, statements: outcome, needs, runsAlone: isSequence });
    this.#last.set(label, key);
  }

  async #outcome(definition: Definition, table?: CopiedTable): Promise<Outcome> {
    const { ddl, names } = this.planning;
    const reason = whyNotTranslated(definition, this.planning);
    if (reason) return { reason };
    const rule = definition.rule as NonNullable<Definition["rule"]>;
    const target = ddl.definitions as TargetDefinitions;
    if (rule.form === "sequence") return this.#sequence(rule, target);
    if (!table || !this.#isOnlySource(table)) return { reason: "several tables go into one" };

    if (rule.form === "index") return this.#index(definition, rule, table, target);
    if (rule.form === "check") {
      const name = this.#allocator.allocate(table.target.id, names.fromSource(definition.name));
      const result = await this.#translate(definition, rule.condition, table, "condition");
      return this.#from(result, (sql) => target.addCheck(table.target, name, sql));
    }
    if (rule.form === "view" || rule.form === "generated") return { reason: ONLY_NATIVE };
    const from = table.source.schema.columns.find(({ name }) => name === rule.column);
    const to = from && names.find(table.target.columns, from.name);
    if (!to) return { reason: "its column isn't copied" };
    if (rule.form === "on update") return orReason(target.touchOnUpdate(table.target, to));
    // The result goes into the target's column, whose type may be of another kind.
    const as = from.type.kind === "integer" && to.type.kind === "boolean" ? to : from;
    const result = await this.#translate(definition, rule.expression, table, as);
    return this.#from(result, (sql) => target.setDefault(table.target, to, sql));
  }

  async #translate(definition: Definition, text: string, { source, target }: CopiedTable, as?: "condition" | Column) {
    const { names, context } = this.planning;
    const pair = { source, columnOf: (name: string) => names.find(target.columns, name) };
    const result = await (this.translator as Translator).translate(text, pair, { as, isOurs: "isOurs" in definition });
    const what = `The ${definition.kind} ${definition.name} of ${source.label}`;
    if (!isRefused(result)) for (const caveat of result.caveats) context.warn(`${what} is translated, but ${caveat}.`);
    return result;
  }

  #from(result: Awaited<ReturnType<Translator["translate"]>>, statementsFor: (sql: string) => Statement[]): Outcome {
    if (!isRefused(result)) return statementsFor(result.sql);
    return { reason: result.reason, attempt: result.sql === undefined ? undefined : statementsFor(result.sql) };
  }

  async #index(
    definition: Definition,
    rule: IndexRule,
    table: CopiedTable,
    target: TargetDefinitions,
  ): Promise<Outcome> {
    const { names, ddl } = this.planning;
    const wanted = names.fromSource(definition.name);
    const name = ddl.limits.indexNamesPerTable ? wanted : this.#allocator.allocate(table.target.id, wanted);
    const parts: TranslatedPart[] = [];
    for (const part of rule.parts) {
      if ("column" in part) {
        const column = names.find(table.target.columns, part.column);
        if (!column) return { reason: `its column ${part.column} isn't copied` };
        const translator = this.translator as Translator;
        parts.push({ ...part, column, sql: translator.quoteName(column.name), type: translator.typeOf(column) });
        continue;
      }
      const result = await this.#translate(definition, part.expression, table);
      if (isRefused(result)) return { reason: result.reason };
      parts.push({ sql: result.sql, type: result.type, descending: part.descending });
    }
    const where =
      rule.where === undefined ? undefined : await this.#translate(definition, rule.where, table, "condition");
    // An index that isn't unique serves the same queries without its condition.
    if (where && isRefused(where) && rule.unique) return { reason: where.reason };
    const condition = where && !isRefused(where) ? where.sql : undefined;
    return orReason(target.addIndex(table.target, { name, unique: rule.unique, parts, where: condition }));
  }

  #sequence(rule: SequenceRule, { createSequence, engine }: TargetDefinitions): Outcome {
    const { names } = this.planning;
    const numbers = rule.columns.length > 0 ? ", so each of its columns counts by itself, in steps of 1" : "";
    if (!createSequence) return { reason: `${engine} has no sequences${numbers}` };
    const columns = rule.columns.flatMap(({ table, column }) => {
      const copied = this.#bySource.get(tableKey(table))?.find(({ made }) => made);
      const own = copied && names.find(copied.target.columns, column);
      return own ? { table: copied.target.id, column: own.name } : [];
    });
    return createSequence({ ...rule, id: placeOf(rule.id, this.planning), columns });
  }
}

const orReason = (result: Statement[] | string): Outcome => (typeof result === "string" ? { reason: result } : result);
