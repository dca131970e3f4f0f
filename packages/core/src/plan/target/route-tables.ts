import { groupBy, type PathPart, spellOption, type TableId, type TableSchema, tableKey } from "@tableferry/sdk";
import { invalidJob } from "../../job/errors.js";
import { pathMatcher } from "../../job/patterns.js";
import { fillPlaceholders } from "../../job/placeholders.js";
import { renamedSchema } from "../../job/shape/stage-tables.js";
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
  const named = tables.map((table) => ({ table, schema: renamedSchema(from.config, table) }));
  for (const route of routes) {
    if (from.wanted || named.some(({ schema }) => route.matches(schema.id))) continue;
    problems.report("TABLE_NOT_FOUND", `the route from ${route.from} matches no table of the job`, {
      hint: "Correct or remove the route.",
    });
  }

  const routed = named.map(({ table, schema }) => {
    const template = routes.find(({ matches }) => matches(schema.id))?.into ?? config.into;
    const wanted = targetId(schema, table.schema.id, template, planning);
    const id = { ...wanted, name: fitName(wanted.name, ddl.limits) };
    if (id.name !== wanted.name)
      context.warn(`The name of ${table.label} is too long for the target, and becomes ${id.name}.`);
    // Tables merge only when a template or a stage gives them one name before any change of case or length.
    const isNamed = template !== undefined || schema.id !== table.schema.id;
    const asWritten = { ...planning, names: new TargetNames() };
    const intent = isNamed ? tableKey(targetId(schema, table.schema.id, template, asWritten)) : undefined;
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
    { id, columns: [] },
    id,
    planning.config.into?.includes("${") ? planning.config.into : undefined,
    planning,
  );
  return { ...placed, name: fitName(placed.name, planning.ddl.limits) };
}

/** `schema` has the name that the job's stages give the table, and `source` the one that it has in the source. */
function targetId(schema: TableSchema, source: TableId, template: string | undefined, planning: Planning): TableId {
  const { config, from, ddl, dialect, names } = planning;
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

  let name = path ? fill(path.name.text) : names.inCase(from.dialect.shortName?.(schema.id) ?? schema.id.name);
  let namespace = level && asked[level];
  const sourceNamespace = source.schema ?? source.database;
  const { location } = from.source;
  const defaultNamespace = source.schema === undefined ? location.database : location.searchPath?.[0];
  // A table from another schema or database than the connection's keeps that, as its schema or as a prefix.
  if (!path && !namespace && sourceNamespace !== undefined && sourceNamespace !== defaultNamespace) {
    const kept = names.inCase(schema.id.schema ?? schema.id.database ?? sourceNamespace);
    if (level === "schema") namespace = kept;
    else name = `${kept}_${name}`;
  }
  const schemaName = fitName(namespace ?? home.searchPath?.[0] ?? "public", ddl.limits);
  if (level === "schema") return { database: home.database, schema: schemaName, name };
  return level === "database" ? { database: namespace ?? home.database, name } : { name };
}
