// Within one engine, a schema arrives in the server's own words. This works out which of its objects a job makes.

import { type NativeObject, type NativeSchema, spellOption, type TableId, tableKey } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import type { SourceConfig, TargetConfig } from "../../job/job.js";
import { type End, withSource } from "../../source/connect.js";

export interface NativeSelection {
  /** The objects that the target should have, each after those that it needs. */
  wanted: NativeObject[];
  /** Those that need a table which isn't in the job, with that table. */
  blocked: Map<NativeObject, NativeObject>;
}

/** The option that makes the target's tables differ from the source's, if there is one. */
export function reshapingOption(source: SourceConfig, target: TargetConfig): string | undefined {
  const entries = [source, ...(source.tables ?? []).filter((entry) => typeof entry === "object")];
  const options = {
    query: entries.some((entry) => entry.query ?? entry.columns),
    excludeColumns: source.excludeColumns?.length,
    primaryKey: target.primaryKey ?? source.primaryKeys,
    types: Object.keys({ ...target.types, ...target.defaultTypes }).length,
    names: target.names && target.names !== "keep",
  };
  const [name] = Object.entries(options).find(([, isSet]) => isSet) ?? [];
  return name && spellOption(name);
}

/** `created` and `inJob` have the `tableKey`s of source tables. Without `whole`, only what those need is wanted. */
export function selectObjects(
  { objects }: NativeSchema,
  { created, inJob, whole }: { created: ReadonlySet<string>; inJob: ReadonlySet<string>; whole: boolean },
  { indexes, foreignKeys }: TargetConfig,
): NativeSelection {
  const byKey = new Map(objects.map((object) => [object.key, object]));
  const needsOf = (object: NativeObject) => object.needs.flatMap((key) => byKey.get(key) ?? []);
  const isIn = (set: ReadonlySet<string>, { table }: NativeObject) => table !== undefined && set.has(tableKey(table));
  const isLeftOut = ({ kind, isIndex }: NativeObject) =>
    (foreignKeys === false && kind === "foreign key") || (indexes === false && isIndex === true);

  const roots = objects.filter((each) => (each.table ? isIn(created, each) : whole) && !isLeftOut(each));
  const wanted = new Set<NativeObject>();
  const blocked = new Map<NativeObject, NativeObject>();
  const seen = new Set<NativeObject>();
  /** Adds the object after its needs. Returns the table outside the job that keeps it out, if one does. */
  function add(object: NativeObject): NativeObject | undefined {
    if (object.table && !isIn(created, object))
      return isIn(inJob, object) || object.stage !== "table" ? undefined : object;
    if (seen.has(object) || isLeftOut(object)) return blocked.get(object);
    seen.add(object);
    const outsider = needsOf(object).map(add).find(Boolean);
    if (outsider) blocked.set(object, outsider);
    else wanted.add(object);
    return outsider;
  }
  for (const root of roots) add(root);
  // A comment or a value goes with an object that a table has brought along.
  const goesAlong = (each: NativeObject) => each.stage === "state" || each.kind === "comment";
  for (const each of objects)
    if (!each.table && goesAlong(each) && needsOf(each).some((need) => wanted.has(need))) add(each);
  return { wanted: [...wanted], blocked };
}

/** The target's own objects by their keys, or why they can't be read. */
export async function targetObjects(to: End<TargetConfig>, isMissing: boolean | undefined, { signal, warn }: Context) {
  if (isMissing) return new Map<string, NativeObject>();
  const schema = await withSource(to, { signal, warn, isTarget: true }, async (source) =>
    source.definitions?.native?.(),
  );
  if (!schema || "unavailable" in schema) return schema ?? { unavailable: "it can't be read", hint: "" };
  return new Map(schema.objects.map((object) => [object.key, object]));
}

/** Whether a table keeps its name and its place. The two databases' own names don't count. */
export function isInSamePlace(from: TableId, to: TableId, homes: { source?: string; target?: string }): boolean {
  const isHome = from.database === homes.source && to.database === homes.target;
  return isHome && from.name === to.name && from.schema === to.schema;
}
