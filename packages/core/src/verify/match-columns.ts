import { type Column, groupBy, type LogicalType, type TableSchema, uniqueKeys } from "@tableferry/sdk";
import { findColumn } from "../job/patterns.js";
import type { ColumnMapping } from "../job/plan-format.js";
import { outputsOf } from "../job/shape/format.js";
import {
  asStored,
  type ColumnFate,
  type Destination,
  forTransit,
  mapColumns,
  tableDestination,
} from "../mapping/map-columns.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { rowKey } from "../plan/source/split-key.js";
import type { Planning } from "../plan/target/planning.js";
import type { ComparedColumn } from "./verify-plan.js";

export interface ColumnMatch {
  /** The key's columns come first. */
  columns: ComparedColumn[];
  keyLength: number;
  /** Each source's mapping onto those columns. */
  mappings: ColumnMapping[];
  /** What the mappings write, compared or not. */
  written: Column[];
  schemaDifferences: string[];
}

/**
 * Maps columns as a copy does. What would stop a copy is a difference here, and the rest is still compared. With
 * `forWriting`, the mappings also have the columns that a copy writes and that can't be compared.
 */
export function matchColumns(
  sources: readonly SourceTable[],
  table: TableSchema,
  planning: Planning,
  forWriting: boolean,
): ColumnMatch {
  const { rules, names } = planning;
  const label = planning.dialect.formatTablePath(table.id);
  // A column that both sides compute must come out the same.
  const isComputedInSource = ({ name }: Column) =>
    sources.every(
      ({ schema, shape }) =>
        !(shape && outputsOf(shape).some(({ isChanged }) => isChanged)) &&
        schema.columns.some((each) => each.generated && names.keyOfSource(each.name) === names.key(name)),
    );
  const comparable = table.columns.map((column) =>
    planning.config.definitions === "full" && isComputedInSource(column) ? { ...column, generated: false } : column,
  );
  const destination = tableDestination({ ...table, columns: comparable }, names, planning.sameDialect);
  const fates = sources.flatMap((source) => mapColumns(rules.of(source), source.schema.columns, destination).fates);
  const matched = new Map<string, ComparedColumn>();
  const written = new Map<string, Column>();
  const schemaDifferences: string[] = [];
  const outputs = sources.flatMap(({ shape }) => (shape ? outputsOf(shape) : []));
  const volatile = new Set(
    outputs.flatMap(({ column, isVolatile }) => (isVolatile ? names.keyOfSource(column.name) : [])),
  );

  // With merged tables, a target column may be supplied by only some of the sources.
  for (const [name, feeding] of groupBy(fates, ({ from }) => names.keyOfSource(from.name))) {
    const { from, to } = feeding.at(-1) as ColumnFate;
    const incompatible = feeding.find(({ kind }) => kind === "incompatible");
    if (!to && from.implicit) continue;
    if (forWriting && to && !to.generated && !incompatible) written.set(name, inTransit(to, feeding));
    if (!to) schemaDifferences.push(`the target has no column ${names.fromSource(from.name)}`);
    else if (to.generated || (feeding.length < sources.length && (to.default || to.identity))) {
      const rows = to.generated ? "" : " for the sources that lack it";
      planning.context.warn(`${label} fills ${to.name} itself${rows}, so it isn't compared.`);
    } else if (volatile.has(name))
      planning.context.warn(`${label} gets other values of ${to.name} each time, so it isn't compared.`);
    else if (incompatible) {
      const { nativeType } = incompatible.from;
      schemaDifferences.push(`the target's ${to.name} is ${to.nativeType}, which can't hold ${nativeType}`);
    } else {
      const target = inTransit(to, feeding);
      matched.set(name, { target, form: comparisonType(from, target) });
      written.set(name, target);
    }
  }

  const key = new Set(
    candidateKeys(sources, table, planning).find((each) => each.length > 0 && each.every((name) => matched.has(name))),
  );
  const columns = [...new Set([...key, ...matched.keys()])].flatMap((name) => matched.get(name) ?? []);
  const compared: Destination = {
    table: table.id,
    columnFor: (from) => written.get(names.keyOfSource(from.name)),
    isVerbatim: (_, to) => to.verbatim === true,
  };
  const mappings = sources.map((source) => mapColumns(rules.of(source), source.schema.columns, compared).mapping);
  return { columns, keyLength: key.size, mappings, written: [...written.values()], schemaDifferences };
}

/** The target is read once, so it can be read verbatim only if every source can. */
function inTransit(to: Column, feeding: readonly ColumnFate[]): Column {
  const verbatim = feeding.every((fate) => fate.to && fate.verbatim) || undefined;
  const column = feeding.every((fate) => fate.to && fate.stored) ? asStored(to) : forTransit(to);
  return { ...column, verbatim };
}

/** The keys by which rows might be matched, best first, with column names as `TargetNames.key` gives them. */
function candidateKeys(sources: readonly SourceTable[], table: TableSchema, { config, names }: Planning): string[][] {
  const inTarget = (columns: readonly string[] = []) => columns.map((name) => names.key(name));
  if (config.primaryKey) return [inTarget(config.primaryKey.map((name) => findColumn(table, name).name))];
  return [
    inTarget(table.primaryKey),
    ...sources.map((source) => rowKey(source).map((name) => names.keyOfSource(name))),
    ...uniqueKeys(table).map(inTarget),
  ];
}

function comparisonType(from: Column, to: Column): LogicalType | undefined {
  // Equal types print alike and need no normal form, except floats, which vary between server versions.
  if (to.verbatim) return to.type.kind === "float" && !from.unchecked ? to.type : undefined;
  // An untyped target column is written as the source's type, and a writer may format floats and instants its own way.
  return to.type.kind === "other" && (from.type.kind === "float" || from.type.kind === "instant") ? from.type : to.type;
}
