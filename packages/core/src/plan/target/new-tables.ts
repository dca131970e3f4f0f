import { type Column, type ForeignKey, groupBy, spellOption, type TableSchema, tableKey } from "@tableferry/sdk";
import { type BadValuePolicy, replacesValues } from "../../job/job.js";
import { isComputed } from "../../job/shape/format.js";
import { fitDefault, withPortableDefault } from "../../mapping/design-column.js";
import { compileFit } from "../../mapping/fit/compile-fit.js";
import { asStored, takesStored } from "../../mapping/map-columns.js";
import { NameAllocator, stagingId } from "./name-allocator.js";
import type { CopyPlanning } from "./planning.js";
import type { TableLinks } from "./table-links.js";
import { isNew, type TargetTable } from "./target-table.js";

export async function designNewTables(
  targets: readonly TargetTable[],
  links: TableLinks,
  planning: CopyPlanning,
): Promise<void> {
  const { ddl, config, context } = planning;
  const fresh = targets.filter(isNew);
  if (fresh.length === 0) return;

  const allocator = new NameAllocator(ddl.limits);
  const replaced = new Set(fresh.flatMap(({ existing }) => (existing ? tableKey(existing.id) : [])));
  for (const { table, name } of await ddl.takenNames(fresh.map((target) => target.id))) {
    if (!replaced.has(tableKey(table)) && !planning.resume.hidden.has(tableKey(table))) allocator.reserve(table, name);
  }
  for (const { id } of targets) allocator.reserve(id, id.name);

  for (const target of fresh) {
    const { id, draft } = target;
    if (target.native !== undefined) {
      target.final = nativeTable(target, planning);
      continue;
    }
    const indexes = config.indexes === false ? [] : (draft.indexes ?? []);
    const foreignKeys = config.foreignKeys === false ? [] : carryForeignKeys(target, links, planning);
    const { table, leftBehind } = ddl.design({
      primaryKeyName: draft.primaryKey && allocator.allocate(id, `${id.name}_pkey`),
      ...draft,
      columns: draft.columns.map(withPortableDefault),
      indexes: indexes.map((index) =>
        ddl.limits.indexNamesPerTable ? index : { ...index, name: allocator.allocate(id, index.name) },
      ),
      foreignKeys: foreignKeys.map((key) => ({ ...key, name: allocator.allocate(id, key.name) })),
    });
    target.leftBehind.push(...widenedTypes(target, table, planning), ...leftBehind);
    const feeders = feedersOf(target, planning);
    const columns = table.columns.map((column, at) =>
      finishColumn(target, column, at, feeders.get(planning.names.key(column.name)) ?? [], planning),
    );
    target.final = { ...table, columns };
    for (const source of target.sources.filter((each) => each.isComplexQuery && config.primaryKey === undefined)) {
      const cause = `${source.label} comes from a query whose key isn't known`;
      const advice = `Name one with ${spellOption("primaryKey")} (primary_keys in a job file).`;
      context.warn(`${target.label} gets no primary key, because ${cause}. ${advice}`);
    }
  }
}

/** The table as the source's own statement makes it. Its other objects come from the source's statements too. */
function nativeTable({ draft }: TargetTable, { ddl }: CopyPlanning): TableSchema {
  const { table } = ddl.design({ ...draft, indexes: [] });
  return {
    ...table,
    columns: table.columns.map((column, at) => ({ ...column, generated: draft.columns[at]?.generated })),
  };
}

/** The declared types that the source's own values don't fit. Within one dialect, the declaration is kept. */
function widenedTypes({ sources }: TargetTable, table: TableSchema, planning: CopyPlanning): string[] {
  const { rules, names, sameDialect } = planning;
  if (sameDialect) return [];
  return sources.flatMap((source) =>
    source.schema.columns.flatMap((column) => {
      const { name, nativeType, widened } = column;
      if (!widened || rules.of(source).chosenType(column)) return [];
      const created = names.find(table.columns, name)?.nativeType;
      const note = `the type ${nativeType} of ${name}, which holds ${widened.holds} and so becomes ${created}`;
      return widened.hint ? `${note}. ${widened.hint}` : note;
    }),
  );
}

/** A source column whose values go into a new column. */
interface Feeder {
  source: Column;
  policy: BadValuePolicy;
  isComputed: boolean;
}

/** By the key of the new column's name. */
function feedersOf({ sources }: TargetTable, { rules, names }: CopyPlanning): Map<string, Feeder[]> {
  const feeders = sources.flatMap((table) => {
    const { policy } = rules.of(table);
    return table.schema.columns.map((source) => ({
      source,
      policy: policy(source),
      isComputed: isComputed(table.shape, source.name),
    }));
  });
  return groupBy(feeders, ({ source }) => names.keyOfSource(source.name));
}

/** Converts a column's default to its new type, and makes it nullable if bad values may be replaced by NULL. */
function finishColumn(
  target: TargetTable,
  column: Column,
  at: number,
  feeding: readonly Feeder[],
  { config, context }: CopyPlanning,
): Column {
  const mayNeedNull = feeding.some(({ source, policy, isComputed }) => {
    if (isComputed && replacesValues(policy)) return true;
    if (!replacesValues(policy) || (policy === "nearest" && column.type.kind === "text")) return false;
    // Treat the source as trusted: a type that was inferred from the data holds all of that data.
    const fit = takesStored(source, column)
      ? compileFit(asStored(source).type, asStored(column).type)
      : compileFit(source.type, column.type);
    return fit && !fit.neverFails;
  });
  const keyed = target.draft.primaryKey?.includes(column.name) || column.identity !== undefined;
  const result = mayNeedNull && !keyed ? { ...column, nullable: true } : column;
  const isInSome = feeding.length < target.sources.length;
  if (isInSome && !keyed && feeding.some(({ source }) => source.default ?? source.identity))
    target.leftBehind.push(`default of ${column.name}, because some of the merged tables lack that column`);
  if (!column.default) return result;

  const { source = target.draft.columns[at] as Column, policy = "fail" } = feeding[0] ?? {};
  const fitted = fitDefault(column, source);
  if (fitted) return { ...result, default: fitted };

  const note = `default of ${column.name}, which ${column.nativeType} can't hold`;
  const replaced = config.definitions === "full" ? withBadDefault(result, source, policy, keyed) : undefined;
  const value = replaced?.default ? "the nearest value" : "NULL";
  if (replaced) context.warn(`In ${target.label}, the ${note}, becomes ${value}, as its bad values do.`);
  else target.leftBehind.push(note);
  return replaced ?? { ...result, default: undefined };
}

/** Applies the policy for bad values to the default, so that new rows match the copied ones. Undefined if it can't. */
function withBadDefault(column: Column, source: Column, policy: BadValuePolicy, isKey: boolean): Column | undefined {
  if (!replacesValues(policy) || column.default?.kind !== "literal") return undefined;
  const nearest = policy === "nearest" ? fitDefault(column, source, true) : undefined;
  if (nearest) return { ...column, default: nearest };
  return isKey ? undefined : { ...column, default: undefined, nullable: true };
}

/** The sources' foreign keys whose parents are in the job too, under the target's names. */
function carryForeignKeys(target: TargetTable, links: TableLinks, planning: CopyPlanning): ForeignKey[] {
  const carried = new Map<string, ForeignKey>();
  const { names } = planning;
  const rename = (own: string[]) => own.map((name) => names.fromSource(name));
  for (const key of target.sources.flatMap((source) => source.schema.foreignKeys ?? [])) {
    const parent = links.targetOf(key.references);
    const columns = rename(key.columns);
    const referencedColumns = rename(key.referencedColumns);
    // The key is added once both tables have reached the same position in the log.
    if (!parent && planning.followed?.has(tableKey(key.references))) continue;
    if (!parent) {
      const path = planning.from.dialect.formatTablePath(key.references);
      target.leftBehind.push(`foreign key ${key.name}, because ${path} isn't in the job`);
    } else if (!hasUniqueKey(parentSchema(parent, planning), referencedColumns)) {
      const cause = `${parent.label} has no unique key on ${referencedColumns.join(", ")}`;
      target.leftBehind.push(`foreign key ${key.name}, because ${cause}`);
    } else {
      const options = planning.sameDialect ? key.options : undefined;
      const ends = { table: target.id, columns, references: parent.id, referencedColumns };
      const renamed = { ...key, name: names.fromSource(key.name), ...ends, options };
      carried.set(JSON.stringify([columns, parent.id, referencedColumns]), renamed);
    }
  }
  return [...carried.values()];
}

function parentSchema(parent: TargetTable, { config }: CopyPlanning): TableSchema {
  if (!isNew(parent)) return parent.final;
  return config.indexes === false ? { ...parent.draft, indexes: [] } : parent.draft;
}

export function hasUniqueKey({ primaryKey, indexes = [] }: TableSchema, columns: readonly string[]): boolean {
  const asSet = (names: readonly string[]) => JSON.stringify(names.map((name) => name.toLowerCase()).sort());
  const keys = [primaryKey ?? [], ...indexes.filter((index) => index.unique).map((index) => index.columns)];
  return keys.some((key) => asSet(key) === asSet(columns));
}

/** The staging table for a swap, with table and index names that don't clash with those of the table it replaces. */
export function stagingTable(final: TableSchema, { ddl }: CopyPlanning): TableSchema {
  const id = stagingId(final.id, ddl.limits);
  return {
    ...final,
    id,
    primaryKeyName: final.primaryKeyName && `${id.name}_pkey`,
    indexes: final.indexes?.map((index, at) =>
      ddl.limits.indexNamesPerTable ? index : { ...index, name: `${id.name}_${at}` },
    ),
  };
}
