// The rows on which a translation is tried, and the comparison of the two servers' answers.

import { type Column, isBinary, type LogicalType, type Source, TableferryError } from "@tableferry/sdk";
import { compileFit } from "../../mapping/fit/compile-fit.js";
import { Misfit } from "../../mapping/fit/value-fit.js";
import { forTransit } from "../../mapping/map-columns.js";
import type { SourceTable } from "../source/source-table.js";

const SAMPLE_ROWS = 20;
/** Longer values would make the statements too large. */
const LONGEST_VALUE = 2000;
const MOST_EDGE_ROWS = 150;

/** Canonical values by column name, with bytes in hexadecimal. */
export type Row = ReadonlyMap<string, string | null>;
type Answer = string | null | TableferryError;

const EDGES: Partial<Record<LogicalType["kind"], string[]>> = {
  boolean: ["0", "1"],
  integer: ["0", "1", "-1", "2", "7", "-7", "100"],
  decimal: ["0", "1", "-1", "0.5", "-0.5", "2.5", "100"],
  float: ["0", "1", "-1", "0.5", "2.5", "100"],
  text: ["", "a", "A", "ab", "a ", " a", "0", "a_b%", "ж"],
  bytes: ["", "00", "61", "ff00"],
  date: ["2000-02-29", "1999-12-31", "2030-01-01"],
  time: ["00:00:00", "12:30:45"],
  interval: ["00:00:00", "12:30:45"],
  timestamp: ["2000-02-29 00:00:00", "1999-12-31 23:59:59", "2030-01-01 12:30:45"],
  instant: ["2000-02-29 00:00:00", "1999-12-31 23:59:59", "2030-01-01 12:30:45"],
  uuid: ["00000000-0000-4000-8000-000000000001"],
  json: ["{}", "[]", '"a"', "1", '{"a": "b"}'],
};

/** The table's first rows. */
export async function sampleRows(source: Source, { request }: SourceTable): Promise<Row[]> {
  const columns = request.columns.map(forTransit);
  const rows: Row[] = [];
  for await (const batch of source.read({ ...request, columns, most: SAMPLE_ROWS }, { kind: "all" })) {
    for (let row = 0; row < batch.rowCount; row++) {
      const cells = columns.map(({ name, type }, at) => {
        return [name, batch.cell(row, at)?.toString(isBinary(type) ? "hex" : "utf8") ?? null] as const;
      });
      rows.push(new Map(cells));
    }
  }
  return rows;
}

/** The value as a column of type `to` holds it. Undefined if it can't. */
function fitted(value: string | null, from: LogicalType, to: LogicalType): string | null | undefined {
  if (value === null) return null;
  const cell = Buffer.from(value, isBinary(from) ? "hex" : "utf8");
  const fit = compileFit(from, to, false);
  const result = fit === null ? cell : fit?.convert(cell);
  if (result === undefined || result instanceof Misfit) return undefined;
  return Buffer.from(result).toString(isBinary(to) ? "hex" : "utf8");
}

/** The values around a column's limits and around the expression's own literals. */
function edgeValues({ type, nullable }: Column, literals: readonly string[]): (string | null)[] {
  if (type.kind === "enum") return [...type.values, ...(nullable ? [null] : [])];
  const isNumber = ["integer", "decimal", "float"].includes(type.kind);
  const near = literals.flatMap((literal) => {
    if (type.kind === "text") {
      const ofLength = /^\d{1,3}$/.test(literal) ? [0, 1].map((more) => "x".repeat(Number(literal) + more)) : [];
      return [literal, literal.toUpperCase(), literal.toLowerCase(), `${literal} `, ...ofLength];
    }
    if (!isNumber) return /^\d{4}-\d\d-\d\d/.test(literal) && "precision" in type ? literal : [];
    if (/^-?\d+$/.test(literal)) return [-1n, 0n, 1n].map((step) => String(BigInt(literal) + step));
    return /^-?\d+\.\d+$/.test(literal) ? literal : [];
  });
  const given: LogicalType = type.kind === "bytes" ? { kind: "bytes" } : { kind: "text" };
  const held = [...near, ...(EDGES[type.kind] ?? [])].map((value) => fitted(value, given, type));
  // A fixed length pads or strips spaces as it stores them.
  const isStored = (value: string) =>
    !("fixed" in type && type.fixed && (type.kind === "bytes" || value.endsWith(" ")));
  return [
    ...new Set(held.flatMap((value) => (value && !isStored(value) ? [] : (value ?? [])))),
    ...(nullable ? [null] : []),
  ];
}

/** The same rows for both sides: the table's own, and then combinations of edge values. */
export function trialRows(from: readonly Column[], to: readonly Column[], sample: readonly Row[], literals: string[]) {
  const own = sample.map((row) => from.map(({ name }) => row.get(name) ?? null));
  const edges = from
    .map((column) => edgeValues(column, literals))
    .map((values) => (values.length > 0 ? values : [null]));
  const combinations = edges.reduce((product, values) => product * values.length, 1);
  // Where there are too many, a stride that shares no factor with most counts spreads the choice over all columns.
  const stride = combinations > MOST_EDGE_ROWS ? 1_000_003 : 1;
  const made = Array.from({ length: Math.min(combinations, MOST_EDGE_ROWS) }, (_, at) => {
    let rest = at * stride;
    return edges.map((values) => {
      const value = values[rest % values.length] ?? null;
      rest = Math.floor(rest / values.length);
      return value;
    });
  });
  const pairs = [...own, ...made].flatMap((row, at) => {
    const converted = row.map((value, place) =>
      fitted(value, from[place]?.type as LogicalType, to[place]?.type as LogicalType),
    );
    const isUsable = !converted.includes(undefined) && row.every((value) => (value?.length ?? 0) <= LONGEST_VALUE);
    return isUsable ? { row, converted: converted as (string | null)[], isOwn: at < own.length } : [];
  });
  return {
    source: pairs.map(({ row }) => row),
    target: pairs.map(({ converted }) => converted),
    /** Names a row for a message, without the table's own values. */
    describe(at: number): string {
      const { row = [], isOwn = true } = pairs[at] ?? {};
      if (isOwn) return " for a row of the table";
      const values = from.map(
        ({ name }, place) => `${name} is ${row[place] === null ? "NULL" : JSON.stringify(row[place])}`,
      );
      return values.length > 0 ? ` where ${values.join(" and ")}` : "";
    },
  };
}

/** A server's text, spelt as any other server's would be for the same value. */
function comparable(value: string | null, type: string): string | null {
  if (value === null) return null;
  if (type === "boolean") return /^(1|t|true)$/.test(value) ? "1" : "0";
  if (type === "float") return Number(value).toPrecision(14);
  if (type === "json") return value.replace(/\s/g, "");
  if (type === "text" || type === "uuid") return value;
  const withoutZeros = value.replace(/\+00(:00)?$/, "").replace(/(\.\d*?)0+$/, "$1");
  return withoutZeros.replace(/\.$/, "").replace(/^-0$/, "0");
}

/** Why the target's answers can't stand for the source's, if they can't. */
export function disagreement(
  { type, isCondition, isVolatile }: { type: string; isCondition: boolean; isVolatile: boolean },
  expected: readonly Answer[],
  actual: readonly Answer[],
  describe: (row: number) => string,
): string | undefined {
  const [first] = expected;
  if (first === undefined) return "there is no value to try it on";
  if (expected.every((answer) => answer instanceof TableferryError))
    return `the source can't try it: ${(first as Error).message}`;
  for (const [at, wanted] of expected.entries()) {
    const given = actual[at] ?? null;
    // A row on which a check fails with an error is rejected, as one is that makes it false.
    const rejects = (answer: Answer) => answer instanceof TableferryError || answer === "0";
    if (wanted instanceof TableferryError && (!isCondition || rejects(given))) continue;
    if (isCondition && rejects(wanted) && rejects(given)) continue;
    if (given instanceof TableferryError) return `the target fails on it${describe(at)}: ${given.message}`;
    if (isVolatile && !isCondition) continue;
    if (wanted instanceof TableferryError || comparable(wanted, type) !== comparable(given, type))
      return `the two servers give different results${describe(at)}`;
  }
  return undefined;
}
