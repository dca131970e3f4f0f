// Decides whether a copy's new tables are made from the source's own statements.

import { groupBy, type NativeObject, type NativeSchema, tableKey } from "@tableferry/sdk";
import { keepsColumns } from "../../job/shape/format.js";
import {
  isInSamePlace,
  type NativeSelection,
  reshapingOption,
  selectObjects,
  targetObjects,
} from "../definitions/native-route.js";
import type { SourceTable } from "../source/source-table.js";
import type { CopyPlanning } from "./planning.js";
import type { TargetTable } from "./target-table.js";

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
  const ruled = tables
    .flatMap(({ sources }) => sources)
    .find(
      ({ shape, schema, unshaped }) =>
        shape && !(keepsColumns(shape) && schema.columns.length === unshaped?.columns.length),
    );
  const reshaping =
    reshapingOption(from.config, config) ??
    (ruled && `a rule for ${ruled.label}`) ??
    (moved && `the new name of ${moved.label}`);
  const reshaped = reshaping && `${reshaping} changes it`;
  if (reshaped) return missing.length > 0 ? instead(reshaped, "For an exact copy, change it afterwards.") : undefined;

  const [schema, present] = await Promise.all([
    from.source.definitions.native(),
    targetObjects(planning, ddl.missingDatabase, context),
  ]);
  if ("unavailable" in schema) return missing.length > 0 ? instead(schema.unavailable, schema.hint) : undefined;
  if (schema.engine !== ddl.definitions?.engine) return undefined;
  if ("unavailable" in present) return instead(`in the target, ${present.unavailable}`, present.hint);

  const scope = {
    created: new Set(missing.map(sourceKey)),
    inJob: new Set([...tables.map(sourceKey), ...(planning.followed ?? [])]),
    whole: false,
  };
  const selection = selectObjects(schema, scope, config);
  const outsider = [...selection.blocked].find(([{ stage }]) => stage === "table");
  if (outsider)
    return instead(`${outsider[0].name} needs ${outsider[1].name}, which isn't in the job`, "Add that table.");
  const creating = selection.wanted.filter(({ stage }) => stage === "table");
  const byTable = groupBy(creating, ({ table }) => table && tableKey(table));
  // A view that is copied as a table has no statement.
  for (const table of missing) {
    const own = byTable.get(sourceKey(table));
    table.native = own?.map(({ text }) => text).join("\n");
  }
  return { ...selection, schema, present };
}

/** On this route, each table has one source. */
const sourceKey = ({ sources }: TargetTable) => tableKey((sources[0] as SourceTable).schema.id);
