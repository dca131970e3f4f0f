import { isUtf8 } from "node:buffer";
import type { Column, ReadRequest, Split } from "@tableferry/sdk";
import type { SqliteClient } from "../client.js";
import { quote } from "../syntax.js";
import { declaredHint } from "../types.js";
import { type Findings, inferType } from "./column-profile.js";
import { middleRowid, observeHalves } from "./in-halves.js";
import { observeRows, visitAll } from "./observe-rows.js";

/** A query may be endless, so its types come from this many rows. Later rows are checked as they are copied. */
const QUERY_SAMPLE = 100_000;

const UNIT_HINT = "If its integers count from 1970, add their unit to the SQLite URL: ?time_unit=ms, or s, us or ns.";

type SelectColumns = (columns: Column[], split?: Split) => string;

/** Infers the types of the request's columns from their stored values. */
export async function inspect(client: SqliteClient, request: ReadRequest, select: SelectColumns): Promise<Column[]> {
  // An identity is the rowid, which can only be an integer.
  const unknown = request.columns.filter((column) => request.query !== undefined || !column.identity);
  const typed = unknown.length > 0 ? await inferTypes(client, { ...request, columns: unknown }, select) : [];
  return request.columns.map((column) => typed[unknown.indexOf(column)] ?? column);
}

async function inferTypes(client: SqliteClient, request: ReadRequest, select: SelectColumns): Promise<Column[]> {
  const sampled = request.query !== undefined && request.options === undefined;
  const sql = select(request.columns) + (sampled ? ` LIMIT ${QUERY_SAMPLE}` : "");
  const { timeUnit } = client;
  const hints = request.columns.map((column) => declaredHint(column.nativeType));
  const middle = await middleRowid(client, request);
  const half = (bound: "from" | "to") => select(request.columns, { kind: "physical", [bound]: middle });
  const findings = await (middle === undefined
    ? observeRows(client, sql, hints)
    : observeHalves(client, [half("to"), half("from")], hints));

  const columns: Column[] = [];
  for (const [at, column] of request.columns.entries()) {
    const found = findings[at] as Findings;
    const { hasNull, suspect, misfit, hasEpochTimes } = found;
    const type = inferType(hints[at], found);
    const nullable = column.nullable && (hasNull || !column.options?.inPrimaryKey);
    const hint = hasEpochTimes && !timeUnit ? UNIT_HINT : undefined;
    const widened = misfit === undefined ? undefined : { holds: misfit, hint };
    const options = hasEpochTimes && timeUnit ? { ...column.options, timeUnit } : column.options;
    const typed: Column = { ...column, type, nullable, widened, options };
    if (!suspect || !(await hasMalformedText(client, sql, column))) columns.push(typed);
    else if (type.kind === "bytes") columns.push({ ...typed, options: { ...typed.options, malformed: "true" } });
    else columns.push({ ...typed, type: { kind: "text", malformed: true } });
  }
  return columns;
}

async function hasMalformedText(client: SqliteClient, rows: string, column: Column): Promise<boolean> {
  const [{ encoding } = {}] = await client.query("PRAGMA encoding");
  if (encoding !== "UTF-8") return false;
  const name = quote.name(column.name);
  let found = false;
  await visitAll(client, `SELECT CAST(${name} AS BLOB) FROM (${rows}) WHERE typeof(${name}) = 'text'`, ([bytes]) => {
    found ||= !isUtf8(bytes as Buffer);
  });
  return found;
}
