import type { Column, TableSchema } from "@tableferry/sdk";
import { spellOption, TableferryError, tableKey } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { unlessFollowing } from "../../job/errors.js";
import type { TableEntry } from "../../job/job.js";
import { findColumn } from "../../job/patterns.js";
import { Problems } from "../../job/problems.js";
import { untouchedOrigin } from "../../job/shape/format.js";
import { ColumnRules } from "../../mapping/column-rules.js";
import { tableHasGone } from "../../source/source-log.js";
import { loadShapeRules } from "./load-shape-rules.js";
import { describeQuery } from "./query-schema.js";
import { keepColumns } from "./restrict-schema.js";
import { type OpenedSource, selectTables } from "./select-tables.js";
import type { Selected } from "./selected.js";
import { renameReferences, shapeTable } from "./shape-tables.js";
import type { SourceTable } from "./source-table.js";

/** Selects and describes the job's tables. With `inspect`, a source whose types are only hints checks its values. */
export async function sourceTables(
  from: OpenedSource,
  context: Context,
  problems: Problems,
  inspect = true,
): Promise<SourceTable[]> {
  const { source, config, dialect } = from;
  const { selected, finder } = await selectTables(from, context, problems);
  const existing = selected.filter((table) => table.exists);
  const described = await source.describeTables(existing.map((table) => table.id));
  const schemas = new Map(existing.map((table, at) => [table, described[at]]));
  const rules = new ColumnRules(dialect, config);
  const unfiltered = new Map<string, TableSchema>();
  const keys = new Map<string, string[]>();
  for (const [path, columns] of Object.entries(config.primaryKeys ?? {})) {
    const ids = from.wanted ? [finder.lookUp(path) ?? []].flat() : await problems.attempt(() => finder.find(path));
    for (const id of ids ?? []) keys.set(tableKey(id), columns);
  }

  async function describe(table: Selected): Promise<SourceTable> {
    const { entry, label } = table;
    const whole = schemas.get(table);
    const { schema, query, isComplexQuery, reads } =
      entry.query === undefined
        ? { schema: whole, query: undefined, isComplexQuery: false, reads: [table.id] }
        : await describeQuery(from, finder, table, whole);
    if (!schema) throw tableHasGone();

    unfiltered.set(label, schema);
    const tableRules = rules.of({ label, entry, schema });
    const included = keepColumns(schema, ({ name }) => !tableRules.matchesExclusion(name));
    const listed = entry.columns?.map((name) => findColumn(schema, name).name);
    const kept = keepColumns(included, ({ name }) => !tableRules.isExcluded(name));
    // The list's order counts where columns go by position: in a file without a header, or a sink's query.
    const read = listed
      ? { ...kept, columns: kept.columns.toSorted((a, b) => listed.indexOf(a.name) - listed.indexOf(b.name)) }
      : kept;
    checkColumns(read);
    const primaryKey = keys.get(tableKey(table.id))?.map((name) => findColumn(read, name).name) ?? read.primaryKey;

    const { partitionLowerBound: lower, partitionUpperBound: upper } = entry;
    const column = entry.partitionColumn === undefined ? undefined : findColumn(schema, entry.partitionColumn);
    const between = column && (lower ?? upper) !== undefined ? { column, lower, upper } : undefined;
    const { options, version } = schema;
    const request = { table: table.id, options, version, query, where: entry.where, between, columns: read.columns };
    // The column that the job names for splitting may be an excluded one.
    const splittable = column ? { ...included, columns: schema.columns } : included;
    const described = { schema: { ...read, primaryKey }, whole: query === undefined ? schema : undefined, splittable };
    return { label, entry, ...described, isComplexQuery, request, reads };
  }

  const tables: SourceTable[] = [];
  for (const table of selected) {
    const result = await problems.attempt(() => describe(table), table.label);
    if (result) tables.push(result);
  }
  const known = from.wanted ? undefined : [...unfiltered.values()];
  if (known && tables.length === selected.length) rules.checkExclusions(known, problems);

  const failures = (await source.check?.(tables.map((table) => table.request))) ?? [];
  const readable = tables.filter((table, at) => {
    const failure = failures[at];
    if (failure) problems.add(failure.about(table.label));
    return !failure;
  });
  const shapeRules = await problems.attempt(() => loadShapeRules(from, context, [...unfiltered.values()]));
  for (const table of source.inspect && (inspect || shapeRules) ? readable : []) {
    const columns = await problems.attempt(() => source.inspect?.(table.request), table.label);
    if (columns) setColumns(table, columns);
  }
  if (config.subset?.length && readable.length === selected.length) {
    const { planSubset } = await import("./subset/plan-subset.js");
    await planSubset(readable, from, finder, context, problems);
  }
  if (!shapeRules) return readable;

  const shaped: SourceTable[] = [];
  for (const table of readable) {
    const applyRules = () => {
      shapeTable(table, unfiltered.get(table.label) as TableSchema, shapeRules);
      checkColumns({ ...table.schema, columns: table.request.columns });
      shaped.push(table);
    };
    await problems.attempt(applyRules, table.label);
  }
  if (known && shaped.length === selected.length) shapeRules.checkUsed(known, problems);
  renameReferences(shaped);
  return shaped;
}

/** The columns that are read and pass on untouched, each with its name in `schema`. Only these may be retyped. */
export function untouchedColumns({ request, schema, shape }: SourceTable): Map<Column, string> {
  const names = new Map(schema.columns.map(({ name }) => [shape ? untouchedOrigin(shape, name) : name, name]));
  return new Map(
    request.columns.flatMap((column) => (names.has(column.name) ? [[column, names.get(column.name) as string]] : [])),
  );
}

/** Replaces the columns that are read with retyped ones. A primary key that turns out to hold NULLs becomes unique. */
export function setColumns(table: SourceTable, columns: Column[]): void {
  table.request = { ...table.request, columns };
  const given = new Map([...untouchedColumns(table)].map(([column, name]) => [name, { ...column, name }]));
  table.schema = { ...table.schema, columns: table.schema.columns.map((column) => given.get(column.name) ?? column) };
  const retyped = table.splittable.columns.map((old) => columns.find(({ name }) => name === old.name) ?? old);
  table.splittable = { ...table.splittable, columns: retyped };
  const { primaryKey, indexes = [], id } = table.schema;
  if (primaryKey && [...given.values()].some((column) => column.nullable && primaryKey.includes(column.name))) {
    const unique = { name: `${id.name}_key`, columns: primaryKey, unique: true };
    const extras = [...(table.schema.extras ?? []), "the primary key, which holds NULLs and so becomes a unique key"];
    table.schema = { ...table.schema, primaryKey: undefined, indexes: [unique, ...indexes], extras };
  }
}

function checkColumns({ columns, id }: TableSchema): void {
  if (columns.length === 0) {
    const hint = `Leave the table out with ${spellOption("exclude")}.`;
    throw new TableferryError("COLUMN_NOT_FOUND", "no column is left to read", { hint });
  }
  const unsupported = columns.filter((column) => column.unsupported);
  if (unsupported.length === 0) return;
  const types = unsupported.map((column) => `${column.name} has the type ${column.nativeType}`);
  const message = `${types.join(" and ")}, which can't be read exactly`;
  const exclude = spellOption("excludeColumns", [`${id.name}.${unsupported[0]?.name}`]);
  const hint = `Leave it out with ${exclude}. ${unlessFollowing(`cast it in a ${spellOption("query")}`)}`;
  throw new TableferryError("UNSUPPORTED_TYPE", message, { column: unsupported[0]?.name, hint });
}

/** Describes a source's tables, or throws all that is wrong with them. */
export async function readableTables(from: OpenedSource, context: Context, inspect = true): Promise<SourceTable[]> {
  const problems = new Problems();
  const tables = await sourceTables(from, context, problems, inspect);
  problems.throwIfAny();
  return tables;
}

export function asSourceTable(label: string, entry: TableEntry, schema: TableSchema): SourceTable {
  const { id, options, version, columns } = schema;
  const request = { table: id, options, version, columns };
  return { label, entry, schema, splittable: schema, isComplexQuery: false, request, reads: [id] };
}
