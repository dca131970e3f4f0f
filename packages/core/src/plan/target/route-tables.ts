import { groupBy, type PathPart, spellOption, type TableId, tableKey } from "@tableferry/sdk";
import { invalidJob } from "../../job/errors.js";
import { pathMatcher } from "../../job/patterns.js";
import { fillPlaceholders } from "../../job/placeholders.js";
import { fitName, TargetNames } from "../../mapping/target-names.js";
import type { SourceTable } from "../source/source-table.js";
import type { Planning } from "./planning.js";

/** Groups the source tables by the table that they go to. */
export function routeTables(
  tables: readonly SourceTable[],
  planning: Planning,
): { id: TableId; sources: SourceTable[] }[] {
  const { config, from, ddl, dialect, problems, context } = planning;
  const routes = (config.routes ?? []).map((route) => ({
    ...route,
    matches: pathMatcher(from.dialect.parseTablePath(route.from)),
  }));
  for (const route of routes) {
    if (from.wanted || tables.some((table) => route.matches(table.schema.id))) continue;
    problems.report("TABLE_NOT_FOUND", `the route from ${route.from} matches no table of the job`, {
      hint: "Correct or remove the route.",
    });
  }

  const routed = tables.map((table) => {
    const template = routes.find(({ matches }) => matches(table.schema.id))?.into ?? config.into;
    const wanted = targetId(table, template, planning);
    const id = { ...wanted, name: fitName(wanted.name, ddl.limits) };
    if (id.name !== wanted.name)
      context.warn(`The name of ${table.label} is too long for the target, and becomes ${id.name}.`);
    // Tables merge only when a template gives them one name before any change of case or length.
    const intent = template && tableKey(targetId(table, template, { ...planning, names: new TargetNames() }));
    return { table, id, intent };
  });

  const groups = groupBy(routed, ({ id }) =>
    ddl.limits.tableNamesIgnoreCase ? tableKey(id).toLowerCase() : tableKey(id),
  );
  return [...groups.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const sources = [first, ...others].map(({ table }) => table);
    if (others.every(({ intent }) => intent !== undefined && intent === first.intent)) return { id: first.id, sources };
    const labels = sources.map((table) => table.label).join(" and ");
    problems.report("NAME_CLASH", `${labels} would both become ${dialect.formatTablePath(first.id)}`, {
      table: first.table.label,
      hint: `Copy one of them under another name with ${spellOption("into")}, or with a route in a job file.`,
    });
    return [];
  });
}

/** Where a view or a sequence goes: where a table of its name would. */
export function placeOf(id: TableId, planning: Planning): TableId {
  const placed = targetId(
    { schema: { id, columns: [] } },
    planning.config.into?.includes("${") ? planning.config.into : undefined,
    planning,
  );
  return { ...placed, name: fitName(placed.name, planning.ddl.limits) };
}

function targetId({ schema }: Pick<SourceTable, "schema">, template: string | undefined, planning: Planning): TableId {
  const { config, from, ddl, dialect, names } = planning;
  const source = schema.id;
  const fill = (text: string) => fillPlaceholders(text, schema, (name) => names.inCase(name));
  const level = ddl.limits.namespace;
  const home = ddl.location;
  const path = template === undefined ? undefined : dialect.parseTablePath(template);
  const part = (given: PathPart | undefined, option: string | undefined) => {
    const text = given?.text ?? option;
    return text === undefined ? undefined : fill(text) || undefined;
  };
  const asked = { database: part(path?.database, config.database), schema: part(path?.schema, config.schema) };
  if (level === "schema" && asked.database !== undefined && asked.database !== home.database) {
    const hint = "Name the database in the target's URL.";
    throw invalidJob(`the target's database is ${home.database}, and the job asks for ${asked.database}`, hint);
  }

  let name = path ? fill(path.name.text) : names.inCase(from.dialect.shortName?.(source) ?? source.name);
  let namespace = level && asked[level];
  const sourceNamespace = source.schema ?? source.database;
  const { location } = from.source;
  const defaultNamespace = source.schema === undefined ? location.database : location.searchPath?.[0];
  // A table from another schema or database than the connection's keeps that, as its schema or as a prefix.
  if (!path && !namespace && sourceNamespace !== undefined && sourceNamespace !== defaultNamespace) {
    if (level === "schema") namespace = names.inCase(sourceNamespace);
    else name = `${names.inCase(sourceNamespace)}_${name}`;
  }
  const schemaName = fitName(namespace ?? home.searchPath?.[0] ?? "public", ddl.limits);
  if (level === "schema") return { database: home.database, schema: schemaName, name };
  return level === "database" ? { database: namespace ?? home.database, name } : { name };
}
