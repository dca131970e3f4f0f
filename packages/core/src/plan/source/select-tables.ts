import { groupBy, type Source, spellOption, TableferryError, type TableId, tableKey } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { invalidJob } from "../../job/errors.js";
import type { SourceConfig, TableEntry } from "../../job/job.js";
import type { Problems } from "../../job/problems.js";
import type { End } from "../../source/connect.js";
import { chooseEntry } from "./choose-entry.js";
import type { Entry, Selected } from "./selected.js";
import { nameMatcher, TableFinder, tryParse } from "./table-finder.js";

const MAX_TABLES = 100_000;
/** The id and label of a query without a path, as in SeaTunnel. */
const QUERY_IDENTITY = { id: { name: "default" }, label: "null.null.default" };

const UNUSED_BOUNDS_WARNING =
  "partition_lower_bound and partition_upper_bound filter only a top-level query with a partition_column. " +
  "Here they have no effect.";

/** A source with an open connection. */
export interface OpenedSource extends End<SourceConfig> {
  source: Source;
  /** Filters the job's tables by label. When it is set, the job's paths and patterns needn't match anything. */
  wanted?(label: string): boolean;
  /** Whether this path is allowed to match no table. */
  mayBeGone?(path: string | undefined): boolean;
}

export async function selectTables(
  from: OpenedSource,
  context: Context,
  problems: Problems,
): Promise<{ selected: Selected[]; finder: TableFinder }> {
  const { dialect, source, config } = from;
  const entries = entriesOf(config, context);
  const databases = entries.flatMap(({ path, regex }) => {
    const parsed = path === undefined ? undefined : tryParse(dialect, regex ? path.replace(/(?<!\\)\..*/, ".x") : path);
    return parsed?.database?.text ?? [];
  });
  const matches = entries.flatMap(({ match }) => match ?? []);
  const everywhere = matches.length > 0 ? ((await source.listDatabases?.()) ?? []) : [];
  databases.push(...everywhere.filter((name) => matches.some(({ database }) => nameMatcher(database)(name))));
  const finder = new TableFinder(dialect, source.location, await source.listTables(databases));

  const lookUp = <Found>(path: string | undefined, find: () => Found[]) =>
    problems.attempt(() => {
      try {
        return find();
      } catch (error) {
        if (TableferryError.from(error).code === "TABLE_NOT_FOUND" && (from.wanted || from.mayBeGone?.(path)))
          return [];
        throw error;
      }
    });
  const found: Selected[][] = [];
  for (const entry of entries) found.push((await lookUp(entry.path, () => resolve(entry, finder, from))) ?? []);
  const selected = new Map<string, Selected>();
  for (const [key, candidates] of groupBy(found.flat(), ({ id }) => tableKey(id))) {
    const chosen = await problems.attempt(() => chooseEntry(candidates, dialect));
    selected.set(key, chosen ?? candidates[0]);
  }
  // A query's name isn't a table in the source, so `exclude` matches it by label.
  const queries = new Map([...selected].flatMap(([key, { label, exists }]) => (exists ? [] : [[label, key] as const])));
  for (const pattern of config.exclude ?? []) {
    if (selected.delete(queries.get(pattern) ?? "")) continue;
    for (const id of (await lookUp(undefined, () => finder.find(pattern))) ?? []) selected.delete(tableKey(id));
  }
  if (selected.size > MAX_TABLES) {
    throw new TableferryError("LIMIT_EXCEEDED", `the job has ${selected.size} tables, and the limit is ${MAX_TABLES}`, {
      hint: "Divide it into several jobs.",
    });
  }
  return { selected: [...selected.values()].filter(({ label }) => from.wanted?.(label) ?? true), finder };
}

function entriesOf(config: SourceConfig, context: Context): Entry[] {
  const { query, where, columns, regex, cursor, lookback, partitionColumn, partitionCount, splitSize } = config;
  const { partitionLowerBound, partitionUpperBound, transform } = config;
  const shared = { cursor, lookback, query, where, columns, regex, partitionColumn, partitionCount, splitSize };
  return (config.tables ?? [{}]).map((given) => {
    const own: TableEntry = typeof given === "string" ? { path: given } : given;
    const set = Object.entries(own).filter(([, value]) => value !== undefined);
    const entry: Entry = { ...shared, transform, ...Object.fromEntries(set) };
    if (own.splitSize !== undefined && own.partitionCount === undefined) entry.partitionCount = undefined;
    const isTopLevel = typeof given === "string" || !config.tables;
    const filters = isTopLevel && query !== undefined && partitionColumn !== undefined;
    const bound = own.partitionLowerBound ?? own.partitionUpperBound ?? partitionLowerBound ?? partitionUpperBound;
    if (!filters && bound !== undefined) context.warn(UNUSED_BOUNDS_WARNING);
    return {
      ...entry,
      bare: typeof given === "string",
      partitionLowerBound: filters ? partitionLowerBound : undefined,
      partitionUpperBound: filters ? partitionUpperBound : undefined,
    };
  });
}

function resolve(entry: Entry, finder: TableFinder, { dialect, source, config }: OpenedSource): Selected[] {
  const table = (id: TableId, exists = true) => ({ id, label: dialect.formatTablePath(id), exists, entry });
  const { path, query, match } = entry;
  if (match) return finder.matching(match).map((id) => table(id));
  if (path === undefined) {
    if (query !== undefined) return [{ ...QUERY_IDENTITY, exists: false, entry }];
    if (config.tables) throw invalidJob("a table entry has neither a path nor a query", "Give it a table_path.");
    const all = finder.all();
    if (all.length > 0) return all.map((id) => table(id));
    throw new TableferryError("TABLE_NOT_FOUND", `there are no tables in ${source.location.label}`, {
      hint: "Check the database's name in the URL, and that this login can see its tables.",
    });
  }

  if (query !== undefined && !entry.regex && !path.includes("*") && !finder.lookUp(path)) {
    // The path of a query that reads something else is only a name.
    const { from, unchanged } = dialect.parseQuery?.(query, path) ?? {};
    if (!unchanged || from?.path !== path) {
      const { database, schema, name } = dialect.parseTablePath(path);
      const { location } = source;
      const home = { database: database?.text ?? location.database, schema: schema?.text ?? location.searchPath?.[0] };
      return [table({ ...home, name: name.text }, false)];
    }
  }
  const ids = finder.find(path, entry.regex);
  if (query !== undefined && ids.length > 1) {
    const hint = `Name one table, or filter many with ${spellOption("where")}.`;
    throw invalidJob(`a query goes with one table, and ${path} matches ${ids.length}`, hint);
  }
  return ids.map((id) => table(id));
}
