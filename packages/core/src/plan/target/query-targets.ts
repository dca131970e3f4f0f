import type { Column, ExistingTable, SinkQuery, TableId } from "@tableferry/sdk";
import { TableferryError, tableKey } from "@tableferry/sdk";
import { invalidJob, notSupported } from "../../job/errors.js";
import { closestByCase, findColumn } from "../../job/patterns.js";
import { fillSql } from "../../job/placeholders.js";
import { renamedSchema } from "../../job/shape/stage-tables.js";
import { digest } from "../../ledger/format.js";
import { isNative } from "../../mapping/design-column.js";
import { forTransit, mapColumns } from "../../mapping/map-columns.js";
import { defaultNamespace } from "../../mapping/target-names.js";
import { sizeDecimals } from "../source/size-decimals.js";
import type { SourceTable } from "../source/source-table.js";
import { rowKey } from "../source/split-key.js";
import { OWN_PREFIX, tryParse } from "../source/table-finder.js";
import type { Targets } from "./plan-targets.js";
import type { Planning } from "./planning.js";
import { TableLinks } from "./table-links.js";
import { newTarget, type TargetTable } from "./target-table.js";

/** Plans a target that has a `query`: nothing is created or emptied, and each row goes through that statement. */
export async function planQueryTargets(sources: readonly SourceTable[], planning: Planning): Promise<Targets> {
  const tables: TargetTable[] = [];
  const mappings: Targets["mappings"] = new Map();
  for (const source of sources) {
    const planned = await planning.problems.attempt(() => planQuery(source, planning), source.label);
    if (!planned) continue;
    tables.push(planned.target);
    mappings.set(source, planned.mapping);
  }
  return { tables, mappings, links: new TableLinks([]), setup: [] };
}

async function planQuery(source: SourceTable, planning: Planning) {
  const { config, sink, ddl, dialect, from } = planning;
  if (!sink.queries) {
    throw notSupported(`the ${dialect.name} dialect can't run a sink's query`, "Name the table instead.");
  }
  const sql = fillSql(config.query ?? "", renamedSchema(from.config, source));
  const { parameters, insert } = sink.queries.parse(sql);
  const table = insert && (await insertedTable(insert.table, source, planning));
  if (!table) await sizeDecimals(from.source, source, ddl.limits.decimal);
  const bound = bindColumns(parameters, source);
  const read = [...new Set(bound)];
  const destinations = table && insert ? destinationsOf(insert, table, bound) : new Map<Column, Column>();

  // A column with no known destination is written as the type that the target would create for it.
  const routed = { ...defaultNamespace(ddl), name: `${OWN_PREFIX}_query_${digest(source.label)}` };
  const rules = planning.rules.of(source);
  const columns = read.map((column) => ({
    ...column,
    native: isNative(column, planning.sameDialect),
    ...rules.chosenType(column),
  }));
  const draft = { id: routed, columns };
  const designed = ddl.design(draft).table.columns;
  const bulk = table && insert?.plain && destinations.size === bound.length && !table.unusable ? table : undefined;
  const columnFor = (column: Column) => {
    const to = forTransit(destinations.get(column) ?? (designed[read.indexOf(column)] as Column));
    return bulk ? to : { ...to, nullable: true };
  };
  const { mapping, fates } = mapColumns(rules, read, { table: table?.id ?? routed, columnFor }, rowKey(source));
  for (const { kind, from: column, to } of fates) {
    if (kind !== "incompatible") continue;
    const message = `${column.name} is ${column.nativeType}, which can't go into ${to.name}, which is ${to.nativeType}`;
    const hint = "Check the order of the columns, or cast it in one of the two queries.";
    throw new TableferryError("SCHEMA_MISMATCH", message, { column: column.name, hint });
  }

  const label = table ? dialect.formatTablePath(table.id) : "the sink's query";
  const query = { sql, table, places: bulk ? undefined : bound.map((column) => read.indexOf(column)) };
  const target: TargetTable = { ...newTarget(draft, label, [source]), action: "append", query };
  return { target, mapping };
}

/** The source's column for each parameter. */
function bindColumns(parameters: SinkQuery["parameters"], { schema }: SourceTable): Column[] {
  const names = parameters.filter((name) => name !== undefined);
  if (names.length > 0 && names.length === parameters.length) return names.map((name) => findColumn(schema, name));
  if (names.length === 0 && parameters.length === schema.columns.length) return schema.columns;
  const cause =
    names.length > 0
      ? "the sink's query has both ? and :name parameters"
      : `the sink's query has ${parameters.length} parameters, and the rows have ${schema.columns.length} columns`;
  const columnNames = schema.columns.map(({ name }) => name).join(", ");
  throw invalidJob(cause, `Write one ? for each of ${columnNames}, or only :name parameters.`);
}

/** Describes the table that an INSERT names, if that is unambiguous. Otherwise the server resolves the name. */
async function insertedTable(text: string, source: SourceTable, planning: Planning) {
  const { ddl, dialect, from } = planning;
  const path = tryParse(dialect, text);
  if (!path) return undefined;
  const id: TableId = { ...defaultNamespace(ddl), name: path.name.text };
  for (const level of ["database", "schema"] as const) if (level in id) id[level] = path[level]?.text ?? id[level];
  const lower = path.name.quoted ? id.name : id.name.toLowerCase();
  const found = await ddl.describeTables([...new Set([id.name, lower])].map((name) => ({ ...id, name })));
  const [table, other] = found.flatMap((each) => each ?? []);
  if (!table || (other && other.id.name !== table.id.name)) return undefined;
  const label = dialect.formatTablePath(table.id);
  const sameServer = from.source.location.server === ddl.location.server;
  if (sameServer && source.reads.some((read) => tableKey(read) === tableKey(table.id))) {
    throw new TableferryError("UNSAFE_TARGET", `${label} can't be a target, because it is read by this very job`, {
      hint: "Insert into another table.",
    });
  }
  return table;
}

/** Maps each source column that is inserted directly into exactly one target column to that column. */
function destinationsOf(insert: NonNullable<SinkQuery["insert"]>, table: ExistingTable, bound: Column[]) {
  const destinations = new Map<Column, Column>();
  if (!insert.columns && insert.places.length !== table.columns.length) return destinations;
  const direct = insert.places.map((place) => bound[place]);
  for (const [at, from] of direct.entries()) {
    const name = insert.columns?.[at];
    const [to, ambiguous] =
      name === undefined ? [table.columns[at]] : closestByCase(table.columns, (c) => c.name, name);
    const isUsedOnce = direct.indexOf(from) === direct.lastIndexOf(from);
    if (from && to && !ambiguous && !to.generated && !to.unsupported && isUsedOnce) destinations.set(from, to);
  }
  return destinations;
}
