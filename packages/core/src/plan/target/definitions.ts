// Completes the design of the tables that the target's dialect makes, and lists what they won't have.

import { type Column, type Definition, groupBy, TableferryError, type TableSchema, tableKey } from "@tableferry/sdk";
import { type LeftBehindItem, noteOfItem } from "../../job/left-behind.js";
import { isTransient } from "../../job/retry.js";
import { applicationTypes, designInFull } from "../definitions/full-design.js";
import { caseDifferences } from "../definitions/letter-case.js";
import {
  basicItems,
  type DefinitionList,
  isWholeDatabase,
  itemsOfNotes,
  listDefinitions,
  unlisted,
  unlistedNotes,
  unseen,
  unseenInDatabase,
} from "../definitions/source-definitions.js";
import { Translator } from "../definitions/translator.js";
import { typeRules } from "../definitions/type-rules.js";
import type { SourceTable } from "../source/source-table.js";
import type { CopyPlanning, Planning } from "./planning.js";
import { isNew, type TargetTable } from "./target-table.js";

/** Gives the drafts of new tables the types that an application expects. */
export async function adoptApplicationTypes(tables: readonly TargetTable[], planning: Planning): Promise<void> {
  const { config, from, names, sameDialect } = planning;
  if (config.definitions !== "full" || sameDialect) return;
  const fresh = tables.filter((table) => isNew(table) && table.sources.length === 1);
  const typeOf = await applicationTypes(
    from.source,
    fresh.flatMap(({ sources }) => sources),
  );
  for (const table of fresh) {
    const source = table.sources[0] as SourceTable;
    for (const { name } of source.schema.columns) {
      const type = typeOf(source, name);
      const column = names.find(table.draft.columns, name);
      if (!type || !column || planning.rules.of(source).chosenType(column)) continue;
      column.type = type;
      table.expectedTypes.add(name);
    }
  }
}

/** Gives each new table its `items`. Returns what the database itself will lack. */
export async function accountForDefinitions(tables: readonly TargetTable[], planning: CopyPlanning) {
  const { from, config } = planning;
  const fresh = tables.filter((table) => isNew(table) && table.native === undefined);
  if (fresh.length === 0) return [];
  for (const table of fresh) {
    const notes = table.sources.flatMap((each) => unlistedNotes(each, from.source));
    table.items.push(...itemsOfNotes([...notes, ...table.leftBehind]));
  }
  if (config.definitions !== "full") return listBasicLosses(fresh, planning);
  // The rest is made or listed once the rows are there.
  await designAllInFull(fresh, planning);
  for (const table of fresh) table.leftBehind = table.items.map(noteOfItem);
  return [];
}

async function designAllInFull(tables: readonly TargetTable[], planning: CopyPlanning): Promise<void> {
  const { from, ddl, names, rules, context } = planning;
  const { source } = from;
  const target = ddl.definitions;
  const translator = await Translator.between(source, target);
  if (!translator || !target) return;
  const sources = tables.flatMap((table) => table.sources);
  const listed = await listDefinitions(source, sources, false);
  const fromSequences = target.createSequence
    ? sources.flatMap(listed.ofTable).flatMap(({ rule }) => (rule?.form === "sequence" ? rule.columns : []))
    : [];
  const numberedByTable = groupBy(fromSequences, ({ table }) => tableKey(table));
  const isChosen = (each: SourceTable, column: Column) => rules.of(each).chosenType(column) !== undefined;
  const designing = { source, target, translator, names, isChosen, warn: context.warn };

  for (const table of tables.filter(({ sources }) => sources.length === 1)) {
    const only = table.sources[0] as SourceTable;
    const own = numberedByTable.get(tableKey(only.schema.id)) ?? [];
    const numbered = new Set(own.map(({ column }) => column));
    const { final, items } = await designInFull(only, table.final, listed.ofTable(only), numbered, designing);
    table.final = final;
    table.items.push(...items);
  }
}

async function listBasicLosses(tables: readonly TargetTable[], planning: CopyPlanning): Promise<LeftBehindItem[]> {
  const { from } = planning;
  const sources = tables.flatMap((table) => table.sources);
  const whole = !planning.followed && isWholeDatabase(from.config);
  const listed = await listDefinitions(from.source, sources, whole).catch((thrown): DefinitionList => {
    // A basic copy only reports them, so an object that has just been dropped mustn't cost it the rows.
    const error = TableferryError.from(thrown);
    if (error.code === "ABORTED" || isTransient(error)) throw error;
    const all = { ...unlisted(`they can't be listed: ${error.message}`), name: "checks, views and other definitions" };
    return { ofTable: () => [], ofDatabase: [all] };
  });
  for (const table of tables) {
    const notes = table.sources.flatMap((each) => unlistedNotes({ ...each, whole: undefined }, from.source));
    table.leftBehind.unshift(...new Set(notes));
    const lost = table.sources.flatMap((each) => definitionsOf(each, table.final, listed, planning));
    table.items.push(...basicItems(lost, planning));
  }
  const unknown = [...unseen(from, sources), ...(whole ? unseenInDatabase(from) : [])];
  return basicItems([...listed.ofDatabase, ...unknown], planning);
}

/** All that the source's table has, and `target` doesn't get from its columns and keys. */
export function definitionsOf(
  source: SourceTable,
  target: TableSchema,
  listed: DefinitionList,
  { from, ddl, names }: Planning,
): Definition[] {
  const own = listed.ofTable(source);
  const columnOf = (name: string) => names.find(target.columns, name);
  const sides = { source: from.source.definitions, target: ddl.definitions };
  const ofTypes = ddl.definitions ? typeRules(source.schema, columnOf) : [];
  return [...own, ...ofTypes, ...caseDifferences(source.schema, own, columnOf, sides)];
}
