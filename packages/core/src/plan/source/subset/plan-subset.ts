import type { ForeignKey, Source, SubsetSupport } from "@tableferry/sdk";
import { spellOption, TableferryError, tableKey, uniqueKeys } from "@tableferry/sdk";
import type { Context } from "../../../job/context.js";
import { invalidJob, notSupported } from "../../../job/errors.js";
import type { SourceConfig, SubsetRule } from "../../../job/job.js";
import type { Problems } from "../../../job/problems.js";
import type { End } from "../../../source/connect.js";
import { endsOf, toSubset } from "./describe-subset.js";
import { type JobTable, type Link, type Node, placeTables } from "./graph.js";
import { declaredLinks, type Finder, placeOfLink, placeOfStart, startingTables, withRule } from "./rules.js";

const CONDITION_HINT = "After TABLE= comes a condition in the source's SQL, as in customers=id < 100.";

/** Checks the job's subset, and puts it on the requests of the tables that it cuts down. */
export async function planSubset(
  tables: readonly JobTable[],
  { source, config, dialect }: End<SourceConfig> & { source: Source },
  finder: Finder,
  context: Context,
  problems: Problems,
): Promise<void> {
  const { subsets } = source;
  if (!subsets) {
    const hint = "Copy it into a database first, and take the subset from there.";
    return problems.add(notSupported(`a subset can't be taken from ${source.location.label}`, hint));
  }
  const nodes = new Map(tables.map((table) => [tableKey(table.request.table), nodeOf(table)]));
  const all = [...nodes.values()];
  const attempt = <Result>(place: string, work: () => Promise<Result>) =>
    problems.attempt(() => work().catch((error) => Promise.reject(withRule(place, error))));

  const before = problems.count;
  const empty: SubsetRule[] = [];
  for (const rule of config.subset ?? []) {
    const rows = await attempt(placeOfStart(rule), async () =>
      addStart(rule, startingTables(rule, nodes, finder), subsets),
    );
    if (rows === 0) empty.push(rule);
  }
  const foreignKeys = [
    ...all.flatMap(({ schema }) => schema.foreignKeys ?? []),
    ...(await subsets.partitionKeys(all.map(({ schema }) => schema.id))),
  ];
  const found = foreignKeys.flatMap((key) => linkOf(key, nodes) ?? []);
  for (const rule of config.links ?? []) {
    found.push(...((await attempt(placeOfLink(rule), async () => declaredLinks(rule, all, dialect))) ?? []));
  }
  if (problems.count > before) return;
  if (empty.length === config.subset?.length) {
    const hint = `Correct the condition. For tables without rows, use ${spellOption("schemaOnly")}.`;
    return problems.add(invalidJob(`no row meets ${empty.map(placeOfStart).join(" or ")}`, hint));
  }
  for (const rule of empty) context.warn(`No row meets ${placeOfStart(rule)}.`);

  const distinct = [...new Map(found.map((link) => [JSON.stringify(endsOf(link)), link])).values()];
  const placements = placeTables(all, distinct);
  const cut = all.filter((node) => typeof placements.get(node)?.step === "number");
  const links = distinct.filter(({ child, parent }) => cut.includes(child) && cut.includes(parent));
  const subset = toSubset(cut, links, placements);
  for (const [at, failure] of (await subsets.checkLinks(subset)).entries()) {
    const hint = "Link columns whose types the source can compare.";
    if (failure) problems.add(withRule(links[at]?.place ?? "", failure, hint) as typeof failure);
  }
  for (const node of all) {
    const { source: table } = node;
    const placement = placements.get(node);
    const reasons = placement?.reasons ?? ["all rows, since it has no link with a starting table"];
    table.subset = { reasons, isLinked: placement !== undefined };
    if (placement) await problems.attempt(() => checkUnfiltered(table), table.label);
    if (cut.includes(node)) table.request = { ...table.request, subset };
  }
}

function nodeOf(source: JobTable): Node {
  const schema = source.whole ?? source.schema;
  // A source whose types are only hints has found out by now which columns hold NULLs.
  const columns = schema.columns.map((old) => source.schema.columns.find(({ name }) => name === old.name) ?? old);
  return { source, schema: { ...schema, columns }, conditions: [] };
}

/** Returns the number of starting rows. Counting them also finds a condition that fails on only some rows. */
async function addStart({ where }: SubsetRule, nodes: readonly Node[], subsets: SubsetSupport): Promise<number> {
  let rows = 0;
  for (const { source, conditions } of nodes) {
    checkUnfiltered(source);
    conditions.push(where.trim());
    rows += await subsets
      .countMatches(source.request, where)
      .catch((error) => Promise.reject(withRule(`in ${source.label}`, error, hintFor(error))));
  }
  return rows;
}

/** A server's usual hints are about tables and their values, and not about a condition. */
function hintFor(error: unknown): string | undefined {
  const { code } = TableferryError.from(error);
  return ["QUERY_FAILED", "COLUMN_NOT_FOUND", "BAD_VALUE"].includes(code) ? CONDITION_HINT : undefined;
}

function checkUnfiltered({ request, entry }: JobTable): void {
  const filters = { query: request.query, where: request.where, cursor: entry.cursor };
  const [option] = Object.entries(filters).find(([, value]) => value !== undefined) ?? [];
  if (!option) return;
  const message = `${spellOption(option)} doesn't go with a subset, since it could drop rows that others refer to`;
  throw invalidJob(message, `Leave it out, and put any condition into ${spellOption("subset")}.`);
}

/** Nothing for a key to a table outside the job, or to columns that aren't there, which SQLite allows. */
function linkOf(key: ForeignKey, nodes: ReadonlyMap<string, Node>): Link | undefined {
  const { name, columns, referencedColumns } = key;
  const child = nodes.get(tableKey(key.table));
  const parent = nodes.get(tableKey(key.references));
  const has = ({ schema }: Node, names: string[]) => names.every((name) => schema.columns.some((c) => c.name === name));
  if (!child || !parent || !has(child, columns) || !has(parent, referencedColumns)) return undefined;
  // MySQL allows a key to columns that aren't unique.
  const hasOneParent = uniqueKeys(parent.schema).some((key) => key.every((name) => referencedColumns.includes(name)));
  const place = `the foreign key ${name} of ${child.source.label}`;
  return { child, parent, columns, referencedColumns, hasOneParent, place };
}
