// Decides how a copy's new tables get their definitions, and lists what they won't.

import {
  type Column,
  type NativeObject,
  type NativeSchema,
  spellOption,
  TableferryError,
  tableKey,
} from "@tableferry/sdk";
import { noteOfItem } from "../../job/left-behind.js";
import { isTransient } from "../../job/retry.js";
import { applicationTypes, designInFull } from "../definitions/full-design.js";
import { caseDifferences } from "../definitions/letter-case.js";
import {
  isInSamePlace,
  type NativeSelection,
  reshapingOption,
  selectObjects,
  targetObjects,
} from "../definitions/native-route.js";
import {
  basicItems,
  type DefinitionList,
  isWholeDatabase,
  itemsOfNotes,
  listDefinitions,
  unlisted,
  unlistedNotes,
} from "../definitions/source-definitions.js";
import { Translator } from "../definitions/translator.js";
import { typeRules } from "../definitions/type-rules.js";
import type { SourceTable } from "../source/source-tables.js";
import type { CopyPlanning, Planning } from "./planning.js";
import { isNew, type TargetTable } from "./target-table.js";

/** The objects that a copy within one engine makes along with its tables. */
export interface NativePlan extends NativeSelection {
  schema: NativeSchema;
  /** The objects that the target has already, by their keys. */
  present: ReadonlyMap<string, NativeObject>;
}

/** Undefined if the job takes the route between engines. It warns if that is only for want of something. */
export async function planNative(
  tables: readonly TargetTable[],
  planning: CopyPlanning,
): Promise<NativePlan | undefined> {
  const { from, config, ddl, context, sameDialect } = planning;
  const missing = tables.filter(({ existing }) => !existing);
  if (config.definitions !== "full" || !sameDialect || !from.source.definitions?.native) return undefined;
  const instead = (cause: string, hint: string) => {
    context.warn(`The schema is translated, and not copied in the server's own words, because ${cause}. ${hint}`);
    return undefined;
  };
  const homes = { source: from.source.location.database, target: ddl.location.database };
  const moved = tables.find(
    ({ sources: [source, other], id }) => other || !source || !isInSamePlace(source.schema.id, id, homes),
  );
  const reshaping = reshapingOption(from.config, config) ?? (moved && `the new name of ${moved.label}`);
  const reshaped = reshaping && `${reshaping} changes it`;
  if (reshaped) return missing.length > 0 ? instead(reshaped, "For an exact copy, change it afterwards.") : undefined;

  const [schema, present] = await Promise.all([
    from.source.definitions.native(),
    targetObjects(planning, ddl.missingDatabase, context),
  ]);
  if ("unavailable" in schema) return missing.length > 0 ? instead(schema.unavailable, schema.hint) : undefined;
  if (schema.engine !== ddl.definitions?.engine) return undefined;
  if ("unavailable" in present) return instead(`in the target, ${present.unavailable}`, present.hint);

  const keysOf = (group: readonly TargetTable[]) =>
    new Set(group.map(({ sources }) => tableKey(sources[0]?.schema.id ?? { name: "" })));
  const scope = {
    created: keysOf(missing),
    inJob: new Set([...keysOf(tables), ...(planning.followed ?? [])]),
    whole: false,
  };
  const selection = selectObjects(schema, scope, config);
  const own = new Map(
    selection.wanted.flatMap((each) => (each.stage === "table" && each.table ? [[tableKey(each.table), each]] : [])),
  );
  const outsider = [...selection.blocked].find(([{ stage }]) => stage === "table");
  if (outsider)
    return instead(`${outsider[0].name} needs ${outsider[1].name}, which isn't in the job`, "Add that table.");
  for (const table of missing) {
    const texts = selection.wanted.filter(
      ({ stage, table: id }) => stage === "table" && id && keysOf([table]).has(tableKey(id)),
    );
    // A view that is copied as a table has no statement.
    if (own.has([...keysOf([table])][0] as string)) table.native = texts.map(({ text }) => text).join("\n");
  }
  return { ...selection, schema, present };
}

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

/** Completes the design of the new tables, and lists what each will lack. Returns the same for the database. */
export async function accountForDefinitions(tables: readonly TargetTable[], planning: CopyPlanning) {
  const { from, config, ddl, names, rules, sameDialect, context } = planning;
  const { source } = from;
  const fresh = tables.filter((table) => isNew(table) && table.native === undefined);
  const isFull = config.definitions === "full";
  const sources = fresh.flatMap((table) => table.sources);
  const whole = !isFull && fresh.length > 0 && !planning.followed && isWholeDatabase(from.config);
  const listed = await listDefinitions(source, sources, whole).catch((thrown): DefinitionList => {
    // A basic copy only reports them, so an object that has just been dropped mustn't cost it the rows.
    const error = TableferryError.from(thrown);
    if (isFull || error.code === "ABORTED" || isTransient(error)) throw error;
    const all = { ...unlisted(`they can't be listed: ${error.message}`), name: "checks, views and other definitions" };
    return { ofTable: () => [], ofDatabase: [all] };
  });
  const translator = isFull && fresh.length > 0 ? await Translator.between(source, ddl.definitions) : undefined;
  const sequences = ddl.definitions?.createSequence
    ? sources.flatMap(listed.ofTable).flatMap(({ rule }) => (rule?.form === "sequence" ? rule.columns : []))
    : [];

  for (const table of fresh) {
    const notes = table.sources.flatMap((each) => unlistedNotes(each, source));
    table.items.push(...itemsOfNotes([...notes, ...table.leftBehind]));
    const [only, other] = table.sources as [SourceTable, SourceTable?];
    if (translator && ddl.definitions && !other) {
      const numbered = sequences.filter((each) => tableKey(each.table) === tableKey(only.schema.id));
      const isChosen = (each: SourceTable, column: Column) => rules.of(each).chosenType(column) !== undefined;
      const designing = { source, target: ddl.definitions, translator, names, isChosen, warn: context.warn };
      const elsewhere = new Set(numbered.map(({ column }) => column));
      const { final, items } = await designInFull(only, table.final, listed.ofTable(only), elsewhere, designing);
      table.final = final;
      table.items.push(...items);
    }
    if (isFull) table.leftBehind = table.items.map(noteOfItem);
    else {
      table.leftBehind.unshift(
        ...new Set(table.sources.flatMap((each) => unlistedNotes({ ...each, whole: undefined }, source))),
      );
      const columnOf = (name: string) => names.find(table.final.columns, name);
      const sides = { source: source.definitions, target: ddl.definitions };
      const lost = table.sources.flatMap((each) => [
        ...listed.ofTable(each),
        ...(ddl.definitions ? typeRules(each.schema, columnOf) : []),
        ...caseDifferences(each.schema, listed.ofTable(each), columnOf, sides),
      ]);
      table.items.push(...basicItems(lost, sameDialect));
    }
  }
  return basicItems(listed.ofDatabase, sameDialect);
}

/** Sets how each existing table is written without its triggers, or reports that it can't be. */
export async function turnTriggersOff(tables: readonly TargetTable[], planning: CopyPlanning): Promise<void> {
  const { config, ddl, dialect, problems, resume } = planning;
  if (config.triggers !== "off") return;
  for (const table of tables) {
    const { existing, label } = table;
    if (isNew(table) || !existing?.triggers?.length) continue;
    const unknown = {
      unavailable: `the ${dialect.name} dialect can't turn them off`,
      hint: "Drop them until the job has ended.",
    };
    const found = (await ddl.definitions?.withoutTriggers(existing)) ?? unknown;
    // Changes are written in transactions of many tables, which only a session's setting covers.
    const isPerTable = "after" in found && found.after.length > 0 && resume.follows;
    const off = isPerTable ? { ...unknown, unavailable: "they can't be turned off for changes" } : found;
    if ("before" in off) table.triggersOff = off;
    else {
      const message = `the triggers of ${label} would fire (${existing.triggers.join(", ")}), since ${off.unavailable}`;
      const hint = `${off.hint} Or let them fire, with ${spellOption("triggers", "fire")}.`;
      problems.report("UNSAFE_TARGET", message, { table: label, hint });
    }
  }
}
