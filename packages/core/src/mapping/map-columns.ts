// Decides which source column goes where. Copy, follow, read and verify differ only in what they do about a problem.
import type { Column, TableId, TableSchema } from "@tableferry/sdk";
import { replacesValues } from "../job/job.js";
import type { ColumnMapping } from "../job/plan-format.js";
import { policiesOf, type Shape, untouchedOrigin, WHOLE_ROW } from "../job/shape/format.js";
import type { TableRules } from "./column-rules.js";
import { charsetOf } from "./fit/charset.js";
import { columnFit } from "./fit/compile-fit.js";
import type { TargetNames } from "./target-names.js";
import { wideEnough } from "./types/wide-enough.js";

/** Where a source's rows go. */
export interface Destination {
  table: TableId;
  columnFor(from: Column): Column | undefined;
  /** The destination's columns by which rows are upserted or found. */
  key?: readonly string[];
  /** Whether values may be passed in the dialect's native format, unconverted. The default is no. */
  isVerbatim?(from: Column, to: Column): boolean;
  /** Whether text with a `charset` passes as its stored bytes. By default, it does only into a column of bytes. */
  takesStored?(from: Column, to: Column): boolean;
}

/** What happens to one source column. Only `mapped` and `incompatible` columns are in the mapping. */
export type ColumnFate = { from: Column } & (
  | { kind: "excluded" | "missing"; to?: undefined }
  | { kind: "generated" | "incompatible" | "mapped"; to: Column; verbatim?: true; stored?: true }
);

type PairedFate = ColumnFate & { to: Column };

/** Pairs source columns with the destination's. It is pure. `rowKey` names those that identify a row in messages. */
export function mapColumns(
  rules: TableRules,
  columns: readonly Column[],
  destination: Destination,
  rowKey: readonly string[] = [],
): { mapping: ColumnMapping; fates: ColumnFate[] } {
  const { table, key } = destination;
  const fates = fatesOf(rules, columns, destination);
  const pairs = fates.filter((fate): fate is PairedFate => fate.kind === "mapped" || fate.kind === "incompatible");
  const read = pairs.map(({ from, verbatim, stored }) =>
    Object.assign((stored ? asStored : forTransit)(from), { verbatim }),
  );
  const write = pairs.map(({ to, verbatim, stored }) => {
    // A NULL in the key would match no row, and so be inserted again by every upsert.
    const nullable = to.nullable && !key?.includes(to.name);
    return Object.assign((stored ? asStored : forTransit)(to), { nullable, verbatim });
  });
  const mapping = {
    source: rules.label,
    read: { table: rules.id, columns: read },
    write: { table, columns: write, key },
    onBadValue: pairs.map(({ from }) => rules.policy(from)),
    rowKey: rowKey.every((name) => read.some((column) => column.name === name)) ? [...rowKey] : [],
  };
  return { mapping: rules.shape ? withShape(mapping, rules.shape, rules) : mapping, fates };
}

function fatesOf(rules: TableRules, columns: readonly Column[], destination: Destination): ColumnFate[] {
  const { shape } = rules;
  const canonical = { table: destination.table, columnFor: destination.columnFor, takesStored: () => false };
  const fates = columns.map((from): ColumnFate => {
    if (rules.isExcluded(from.name, columns)) return { from, kind: "excluded" };
    return fateOf(from, !shape || untouchedOrigin(shape, from.name) !== undefined ? destination : canonical);
  });
  const written = fates.filter((fate): fate is PairedFate => fate.kind === "mapped");
  const mayBeBad = shape || written.some(({ from, to, verbatim }) => !verbatim || (from.nullable && !to.nullable));
  const mayReject =
    mayBeBad && [WHOLE_ROW, ...columns.map(({ name }) => name)].some((name) => rules.policy({ name }) === "skip");
  // A rejected row is shown whole, and so needs every value in its canonical form.
  const asCanonical = (fate: ColumnFate) => (fate.to && fate.verbatim ? fateOf(fate.from, canonical) : fate);
  return mayReject ? fates.map(asCanonical) : fates;
}

/** Puts the shape between what is read and the mapping's columns. */
function withShape(mapping: ColumnMapping, shape: Shape, rules: TableRules): ColumnMapping {
  const onBadValue = policiesOf(shape, rules);
  const passed = new Map(mapping.read.columns.map((column) => [untouchedOrigin(shape, column.name), column]));
  const read = shape.inputs.map((input) => ({ ...(passed.get(input.name) ?? forTransit(input)), name: input.name }));
  const givesNull = Object.values(onBadValue).some(replacesValues);
  const columns = mapping.read.columns.map((column) => {
    if (shape.transform !== undefined) return { ...column, unchecked: true };
    return givesNull && untouchedOrigin(shape, column.name) === undefined ? { ...column, nullable: true } : column;
  });
  return { ...mapping, read: { ...mapping.read, columns: read }, shape: { ...shape, columns, onBadValue } };
}

function fateOf(from: Column, destination: Destination): ColumnFate {
  const to = destination.columnFor(from);
  if (!to) return { from, kind: from.implicit ? "excluded" : "missing" };
  if (to.generated) return { from, to, kind: "generated" };
  if ((destination.takesStored ?? intoBytes)(from, to)) return { from, to, kind: "mapped", stored: true };
  if (destination.isVerbatim?.(from, to)) return { from, to, kind: "mapped", verbatim: true };
  return { from, to, kind: columnFit(from, to) === undefined ? "incompatible" : "mapped" };
}

/** A destination that matches columns by name. With `sameDialect`, columns of the same type are passed verbatim. */
export function tableDestination(table: TableSchema, names: TargetNames, sameDialect: boolean): Destination {
  const byName = new Map(table.columns.map((column) => [names.key(column.name), column]));
  return {
    table: table.id,
    columnFor: (from) => byName.get(names.keyOfSource(from.name)),
    isVerbatim: (from, to) => sameDialect && hasSameType(from, to),
    takesStored,
  };
}

const intoBytes = (from: Column, to: Column) => charsetOf(from.type) !== undefined && to.type.kind === "bytes";

/** Whether `to` holds the bytes that `from` stores. In a narrower column of their set, characters must be counted. */
export function takesStored(from: Column, to: Column): boolean {
  const charset = charsetOf(from.type);
  if (charset === undefined || charset !== charsetOf(to.type)) return intoBytes(from, to);
  const pads = ({ type }: Column) => type.kind === "text" && type.fixed;
  return wideEnough(to.type, from.type) && (!pads(to) || pads(from) === true);
}

/** The column for a reader or a writer of its stored bytes. */
export function asStored(column: Column): Column {
  if (!charsetOf(column.type)) return forTransit(column);
  return { ...forTransit(column), type: { kind: "bytes" }, asStored: true, codePage: column.codePage };
}

function hasSameType(from: Column, to: Column): boolean {
  if (from.nativeType !== to.nativeType || charsetOf(from.type)) return false;
  const sameCollation = from.collation !== undefined && from.collation === to.collation;
  if (from.type.kind === "text" && from.type.malformed && !(sameCollation && !from.unchecked)) return false;
  // A server that parses JSON numbers as floats doesn't always read back what it has printed.
  if (to.type.kind === "json" && to.type.parsedNumbers === "float") return false;
  // Equal type names aren't enough: enums may have other labels, and text another character set.
  return from.unchecked || JSON.stringify(from.type) === JSON.stringify(to.type);
}

/** The column with only what a reader or a writer needs. */
export function forTransit(column: Column): Column {
  const { name, type, nativeType, nullable, collation, identity, unchecked, lenient, options } = column;
  return { name, type, nativeType, nullable, collation, identity, unchecked, lenient, options };
}
