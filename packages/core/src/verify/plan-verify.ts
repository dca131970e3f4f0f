import { type ExistingTable, type Source, spellOption, type TableferryError, type TableSchema } from "@tableferry/sdk";
import { cannotVerifyChangelog } from "../job/changelog-job.js";
import type { Context } from "../job/context.js";
import { notSupported } from "../job/errors.js";
import type { Pipeline } from "../job/job.js";
import { Problems } from "../job/problems.js";
import { forTransit } from "../mapping/map-columns.js";
import { planSplits, type SplitPlan } from "../plan/source/plan-splits.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { asSourceTable, sourceTables } from "../plan/source/source-tables.js";
import { adoptTypes } from "../plan/target/adopt-types.js";
import { type Planning, startPlanning } from "../plan/target/planning.js";
import { routeTables } from "../plan/target/route-tables.js";
import { endsOf, readsChangelog, withEnds, withSource } from "../source/connect.js";
import { type ColumnMatch, matchColumns } from "./match-columns.js";
import type { TableCheck, TableRead, VerifyPlan } from "./verify-plan.js";

/** Just under the number of hashes that a `HashTable` of 2 ** 19 slots holds before it grows. */
const ROWS_PER_ROUND = 375_000;
const FEWEST_BUCKETS = 64;
const MOST_BUCKETS = 1 << 14;

/** A target table with its sources. `stored` describes the target for reading, and is unset if it can't be compared. */
interface Pair extends ColumnMatch {
  label: string;
  sources: SourceTable[];
  stored?: SourceTable;
  existing?: ExistingTable;
}

/** Works out what to compare with what, and how each side is split. It only reads. With `forWriting`, so that rows can be
 * inserted, the source's reads also give the columns that aren't compared. */
export async function planVerify(
  pipeline: Pipeline,
  parallelism: number,
  allowsExtra: (target: string) => boolean,
  context: Context,
  forWriting = false,
): Promise<VerifyPlan> {
  if (!pipeline.target) throw nothingToRead();
  const ends = await endsOf(pipeline, context.options);
  const to = ends.target;
  if ("sink" in to) throw nothingToRead();
  if (to.config.query !== undefined) {
    const hint = `Name the table with ${spellOption("into")}, and leave out the query.`;
    throw notSupported("what a sink's query wrote can't be verified", hint);
  }
  if (forWriting && readsChangelog(to)) {
    const hint = `Write it again from the start, by running its job with ${spellOption("restart", true)}.`;
    throw notSupported("a changelog can't be repaired, since what it holds can't be changed", hint);
  }
  if (readsChangelog(ends.source) || readsChangelog(to)) throw cannotVerifyChangelog();

  // The target is opened as a sink too, since only that knows the names and types that a copy gives.
  return withEnds(ends, context, (source, sink) =>
    withSource(to, { signal: context.signal, warn: context.warn, isTarget: true }, async (target) => {
      if (!sink.ddl) throw nothingToRead();
      const problems = new Problems();
      const from = { ...ends.source, source };
      const sources = await sourceTables(from, context, problems);
      const planning = await startPlanning({ ...to, from, sink, ddl: sink.ddl, context, problems });
      planning.rules.checkTargetRules(sources, problems);
      const pairs = await pairTables(sources, target, planning, forWriting);
      problems.throwIfAny();

      const fromTables = pairs.flatMap((pair) => (pair.stored ? pair.sources : []));
      const toTables = pairs.flatMap((pair) => pair.stored ?? []);
      // Neither side is split by physical positions, which hold only in a snapshot.
      const splits = new Map([
        ...(await planSplits(source, fromTables, parallelism, context)),
        ...(await planSplits(target, toTables, parallelism, context)),
      ]);
      const bytesOf = (pair: Pair) =>
        tablesOf(pair).reduce((sum, table) => sum + (splits.get(table)?.size?.bytes ?? 0), 0);
      pairs.sort((a, b) => bytesOf(b) - bytesOf(a));
      return {
        tables: pairs.map((pair) => tableCheck(pair, splits, allowsExtra(pair.label))),
        estimatedBytes: pairs.reduce((sum, pair) => sum + bytesOf(pair), 0),
        rowsPerRound: ROWS_PER_ROUND,
      };
    }),
  );
}

function nothingToRead(): TableferryError {
  return notSupported("the job has no target whose tables can be read", "Verify compares two databases.");
}

/** The tables to read for a pair: none unless its target can be compared. */
const tablesOf = ({ sources, stored }: Pair) => (stored ? [...sources, stored] : []);

async function pairTables(
  all: readonly SourceTable[],
  target: Source,
  planning: Planning,
  forWriting: boolean,
): Promise<Pair[]> {
  const { ddl, dialect, problems } = planning;
  const routed = routeTables(all, planning);
  const ids = routed.map(({ id }) => id);
  const asTargets = await ddl.describeTables(ids);
  const asSources = await target.describeTables(ids);

  const pairs: Pair[] = [];
  for (const [at, { id, sources }] of routed.entries()) {
    const existing = asTargets[at];
    const schema = asSources[at];
    const label = dialect.formatTablePath(existing?.id ?? id);
    if (!existing || !schema) {
      const schemaDifferences = ["the target has no such table"];
      pairs.push({ label, sources, columns: [], keyLength: 0, mappings: [], written: [], schemaDifferences });
      continue;
    }
    for (const source of sources) adoptTypes(source, existing, planning);
    const described = existing.columns.length > 0 ? existing : schema;
    const match = await problems.attempt(() => matchColumns(sources, described, planning, forWriting), label);
    if (!match) continue;
    const comparable = match.columns.length > 0 && match.mappings.every(({ write }) => write.columns.length > 0);
    if (!comparable && match.schemaDifferences.length === 0) {
      const message = `${label} fills every column itself, so none can be compared`;
      const hint = `Leave the table out with ${spellOption("exclude")}.`;
      problems.report("COLUMN_NOT_FOUND", message, { table: label, hint });
    }
    const stored = comparable ? readableTarget(label, schema, match, sources) : undefined;
    pairs.push({ label, sources, ...match, stored, existing });
  }

  const stored = pairs.flatMap((pair) => pair.stored ?? []);
  const failures = (await target.check?.(stored.map((table) => table.request))) ?? [];
  for (const [at, table] of stored.entries()) if (failures[at]) problems.add(failures[at].about(table.label));
  return pairs;
}

/** Describes the target for reading, unfiltered: `where` is in the source's SQL, and could select other rows here. */
function readableTarget(label: string, schema: TableSchema, match: ColumnMatch, sources: SourceTable[]): SourceTable {
  const table = asSourceTable(label, { splitSize: sources[0]?.entry.splitSize }, schema);
  return { ...table, request: { ...table.request, columns: match.columns.map(({ target }) => target) } };
}

function tableCheck(pair: Pair, plans: ReadonlyMap<SourceTable, SplitPlan>, allowExtra: boolean): TableCheck {
  const { label: target, sources, columns, keyLength, mappings, schemaDifferences, existing } = pair;
  const tables = tablesOf(pair);
  const reads = tables.map((table, at): TableRead => {
    const { request, splits } = plans.get(table) as SplitPlan;
    // The target comes last, and has no mapping.
    const mapping = mappings[at];
    const written = (mapping?.write ?? request).columns.map(({ name }) => name);
    return {
      side: mapping ? "source" : "target",
      label: table.label,
      read: { ...request, columns: (mapping?.read ?? request).columns, splitKey: request.splitKey?.map(forTransit) },
      mapping,
      places: columns.map((column) => written.indexOf(column.target.name)),
      splits,
      described: (table.unshaped ?? table.schema).columns,
    };
  });
  const rows = tables.reduce((sum, table) => sum + (plans.get(table)?.size?.rows ?? Infinity), 0);
  const buckets = Math.min(MOST_BUCKETS, Math.max(FEWEST_BUCKETS, 2 ** Math.ceil(Math.log2(rows / 16))));
  return {
    sources: sources.map((table) => table.label),
    target,
    columns,
    keyLength,
    reads,
    buckets,
    allowExtra,
    schemaDifferences,
    existing,
    written: pair.written,
  };
}
