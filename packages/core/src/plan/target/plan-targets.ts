import { type Statement, spellOption, type TableSchema, tableKey } from "@tableferry/sdk";
import { notSupported } from "../../job/errors.js";
import { skipsBadRows } from "../../job/job.js";
import type { LeftBehindItem } from "../../job/left-behind.js";
import { fillSql } from "../../job/placeholders.js";
import type { ColumnMapping } from "../../job/plan-format.js";
import { renamedSchema } from "../../job/shape/stage-tables.js";
import { planRejects, type Rejecting } from "../../ledger/rejects-table.js";
import { measureArrays } from "../source/measure-arrays.js";
import { sizeDecimals } from "../source/size-decimals.js";
import type { SourceTable } from "../source/source-table.js";
import { adoptTypes } from "./adopt-types.js";
import { applyCursors } from "./cursors.js";
import { accountForDefinitions, adoptApplicationTypes } from "./definitions.js";
import { draftTable } from "./draft.js";
import { expansionMode, planExpansion } from "./expansion.js";
import { mapToTarget, warnOfTimeZones } from "./map-to-target.js";
import { stagingId } from "./name-allocator.js";
import { type NativePlan, planNative } from "./native-plan.js";
import { designNewTables, stagingTable } from "./new-tables.js";
import type { CopyPlanning, Planning } from "./planning.js";
import { routeTables } from "./route-tables.js";
import { chooseActions } from "./save-modes.js";
import { TableLinks } from "./table-links.js";
import { isNew, newTarget, type TargetTable } from "./target-table.js";
import { turnTriggersOff } from "./triggers.js";

export interface Targets {
  tables: TargetTable[];
  links: TableLinks;
  mappings: Map<SourceTable, ColumnMapping>;
  /** The schemas and types that new tables need. */
  setup: Statement[];
  native?: NativePlan;
  planning?: Planning;
  /** What belongs to no table, and is left behind. */
  items?: LeftBehindItem[];
  /** Rows that break a foreign key are loaded anyway, as the stream that they join would have applied them. */
  allowsOrphans?: boolean;
}

/** Works out where each source table goes and what must happen there. It reports to `planning.problems`. */
export async function planTargets(sources: readonly SourceTable[], planning: CopyPlanning): Promise<Targets> {
  const { ddl, dialect, config, problems, from } = planning;
  if (config.mode === "upsert" && !planning.sink.upsert) {
    const hint = `Use ${spellOption("mode", "replace")} or append, and no ${spellOption("cursor")}.`;
    throw notSupported(`${ddl.location.label} can't upsert, since it can't update a row`, hint);
  }
  const mode = expansionMode(config, planning.sink);

  const routed = routeTables(sources, planning);
  const found = await ddl.describeTables(routed.map(({ id }) => id));

  const tables: TargetTable[] = [];
  for (const [at, group] of routed.entries()) {
    const existing = planning.resume.before(group.id, found[at]);
    const id = existing?.id ?? group.id;
    const label = dialect.formatTablePath(id);
    if (!existing && config.createTables === false) {
      const hint = "Create it, or change schema_save_mode.";
      problems.report("TABLE_NOT_FOUND", `the target table ${label} is missing`, { table: label, hint });
      continue;
    }
    if (existing?.onlyReplaceable && config.mode !== "replace") {
      const message = `${label} can't be loaded, because it is ${existing.onlyReplaceable}`;
      const hint = `Choose another target, or put the new table in its place with ${spellOption("mode", "replace")}.`;
      problems.report("TARGET_NOT_EMPTY", message, { table: label, hint });
      continue;
    }
    const mayCreateColumns = !existing || config.mode === "replace" || mode !== "disabled";
    for (const source of group.sources) {
      adoptTypes(source, existing, planning);
      if (mayCreateColumns) await sizeDecimals(from.source, source, ddl.limits.decimal);
      if (mayCreateColumns && ddl.limits.fixedDimensions) await measureArrays(from.source, source);
    }
    const draft = await problems.attempt(() => draftTable(id, group.sources, planning), label);
    if (!draft) continue;
    const target = newTarget(draft, label, group.sources);
    tables.push(Object.assign(target, { routed: group.id, existing, final: existing ?? draft }));
  }

  if (config.customSql !== undefined) addScripts(tables, config.customSql, planning);
  if (config.definitions === "full") for (const table of tables) table.isFull = true;
  const links = new TableLinks(tables);
  const native = await planNative(tables, planning);
  await chooseActions(tables, links, planning, native !== undefined);
  await turnTriggersOff(tables, planning);
  await applyCursors(tables, planning);
  await adoptApplicationTypes(tables, planning);
  await designNewTables(tables, links, planning);
  const items = await accountForDefinitions(tables, planning);
  for (const table of tables.filter(({ action }) => action === "swap"))
    table.staged = stagingTable(table.final, planning);
  const before = problems.count;
  if (mode !== "disabled") await planExpansion(tables, mode, planning);
  // If expansion reported a problem, mapping would only report the same columns again.
  const mappable = problems.count === before ? tables.filter((table) => !table.existing?.unusable) : [];
  for (const table of tables.filter(({ action }) => action === "refill"))
    table.staged = refillStagingTable(table, planning);
  const mappings = new Map(
    mappable.flatMap((table) => table.sources.map((source) => [source, mapToTarget(source, table, planning)] as const)),
  );
  warnOfTimeZones(mappings.values(), planning.context);

  // A table from the source's own statements brings its types along.
  const created = (table: TargetTable) => (table.native === undefined ? table.final : { ...table.final, columns: [] });
  const made = tables.flatMap((table) => table.staged ?? (isNew(table) ? created(table) : []));
  const added = tables.filter((table) => table.alter.length > 0).map((table) => table.final);
  const rejects = skipsBadRows(config)
    ? await planRejects(
        tables.map((table) => rejecting(table, planning)),
        ddl,
        config,
      )
    : undefined;
  for (const table of tables) table.rejects = rejects?.plans.get(tableKey(table.id));
  const wanted = [...made, ...added, ...(rejects?.tables ?? [])];
  const needed = wanted.length > 0 ? await ddl.prerequisites(wanted) : { statements: [], problems: [] };
  for (const problem of needed.problems) problems.add(problem);
  const allowsOrphans = planning.followed !== undefined;
  const setup = [...needed.statements, ...(rejects?.statements ?? [])];
  return { tables, links, mappings, setup, native, planning, items, allowsOrphans };
}

/** A table's earlier rejects go when all of its rows are about to be read again, and no split has committed. */
function rejecting(
  { id, label, routed, action, wasEmpty, sources }: TargetTable,
  { resume, from }: CopyPlanning,
): Rejecting {
  const hasBegun = sources.some((source) => {
    const earlier = resume.source(routed, source.label);
    return earlier && resume.history.outcomes(earlier).some(Boolean);
  });
  const isPartial = from.config.changesOnly || sources.some(({ request }) => request.since);
  return { id, label, startsAfresh: !hasBegun && !isPartial && (action !== "append" || wasEmpty === true) };
}

function addScripts(tables: readonly TargetTable[], sql: string, { sink, dialect, from }: CopyPlanning): void {
  if (!sink.queries) throw notSupported(`the ${dialect.name} dialect can't run custom_sql`, "Leave it out.");
  const scriptFor = (source: SourceTable) => fillSql(sql, renamedSchema(from.config, source));
  for (const table of tables) table.scripts = [...new Set(table.sources.map(scriptFor))];
}

/** The staging table for a refill: the loaded columns with their types, and no keys or constraints. */
function refillStagingTable({ final, draft }: TargetTable, { names, ddl }: Planning): TableSchema {
  const loaded = new Set(draft.columns.map((column) => names.key(column.name)));
  const columns = final.columns.filter((column) => loaded.has(names.key(column.name)) && !column.generated);
  const bare = columns.map(({ name, type, nativeType, collation }) => ({
    name,
    type,
    nativeType,
    collation,
    nullable: true,
  }));
  return { id: stagingId(final.id, ddl.limits), columns: bare };
}
