// Connects a job file's sources to its sinks, and validates the resulting jobs.

import {
  type Job,
  type Pipeline,
  type SourceConfig,
  TableferryError,
  type TargetConfig,
  validate,
} from "@tableferry/core";
import type { Assertions } from "../assert/rules.js";
import type { SinkBlock, SourceBlock, TransformBlock } from "./blocks.js";
import type { ENV } from "./options/env.js";
import type { OptionsOf, ParseContext } from "./read-options.js";
import { Chains } from "./transforms/chains.js";

export type Settings = Omit<Job, "pipelines" | "source" | "target">;
export type Copy = Pipeline & { target: TargetConfig };

/** Where each source's rows go. */
export interface Wiring {
  settings: Settings;
  copies: Copy[];
  printed: SourceConfig[];
  /**
   * True if there is no sink and no CDC block. The job is then a `read`, which keeps its log position under its name.
   */
  isRead: boolean;
  asserted: { sources: SourceConfig[]; assertions: Assertions }[];
}

type Env = Settings & Pick<OptionsOf<typeof ENV>, "jobMode"> & { at: number };

const MOST_PAIRS = 10_000;
const defined = <Options extends object>(options: Options) =>
  Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined)) as Options;

export function wire(
  env: Env,
  sources: SourceBlock[],
  transforms: TransformBlock[],
  given: SinkBlock[],
  context: ParseContext,
): Wiring {
  const sinks: SinkBlock[] = given.length > 0 ? given : [{ kind: "console", at: 0 }];
  if (sources.length * sinks.length > MOST_PAIRS)
    throw context.source.error(
      0,
      `the job has more than ${MOST_PAIRS} pairs of a source and a sink`,
      "List tables in one source.",
    );
  const chains = new Chains(sources, transforms, context);
  const inputs = new Map(sinks.map((sink) => [sink, chains.inputsOf(sink)]));
  const taken = new Set([...inputs.values()].flat());
  chains.warnOfUnused();

  const settings = settingsOf(env, [...taken], sinks, context);
  const { eventTime, maxOutOfOrderness, idleness, ...untimed } = settings;
  const prints = sinks.some(({ kind }) => kind === "console");
  check({ ...settings, source: { url: "-" } }, env.at, context);
  for (const { config, at } of taken) check({ ...untimed, source: config, ...cursorTarget }, at, context);

  const isRead = given.length === 0 && !sources.some(({ log }) => log);
  const wiring: Wiring = { settings, isRead, copies: [], printed: [], asserted: [] };
  // By the source's offset, which is the same after any transforms.
  const readers = new Map<number, number>();
  // Targets come first, since only they keep a named replication slot.
  const targetsFirst = [...inputs].sort(([a], [b]) => Number(b.kind === "target") - Number(a.kind === "target"));
  for (const [sink, from] of targetsFirst) {
    const configs = from.map((source) => {
      const earlier = readers.get(source.at) ?? 0;
      readers.set(source.at, earlier + 1);
      return ownReader(source, earlier, sink.kind === "target");
    });
    if (sink.kind === "console") wiring.printed.push(...configs);
    else if (sink.kind === "assert") wiring.asserted.push({ sources: configs, assertions: sink.assertions });
    for (const [at, source] of configs.entries()) {
      const copy = sink.kind === "target" ? copyOf(source, from, at, sink, context) : undefined;
      if (copy) refuseChangesToFiles(copy, settings, sink.at, context);
      check({ ...(copy && prints ? untimed : settings), ...(copy ?? { source }) }, sink.at, context);
      if (copy) wiring.copies.push(copy);
    }
  }
  return wiring;
}

/** A placeholder target for validating a source by itself, since a cursor needs one. */
const cursorTarget = { target: { url: "-" } };

function check(job: Job, at: number, { source }: ParseContext): void {
  try {
    validate(job);
  } catch (thrown) {
    const { message, hint, code } = TableferryError.from(thrown);
    throw source.error(at, message, hint?.replace("docs/library.md", "docs/job-file-options.md"), code);
  }
}

function settingsOf(
  { jobMode, at, ...env }: Env,
  sources: SourceBlock[],
  sinks: SinkBlock[],
  context: ParseContext,
): Settings {
  const asked = sinks.flatMap((sink) => (sink.kind === "target" ? (sink.retries ?? []) : []));
  const retries = env.retries ?? (asked.length > 0 ? Math.max(...asked) : undefined);
  const once = sources.find(({ log }) => !log);
  if (!sources.some(({ log }) => log)) {
    if (jobMode === "streaming" && !env.follow)
      context.warn(at, "these sources are read once, also when job.mode is STREAMING.");
    return { ...env, retries };
  }
  if (once) {
    const cause = "this source is read once, and another source of the job follows changes";
    throw context.source.error(once.at, cause, "Put them in two jobs.", "NOT_SUPPORTED");
  }
  if (env.follow === false)
    throw context.source.error(
      at,
      "follow is false, and a source follows changes",
      "Set its startup.mode to snapshot-only.",
    );
  const ends = jobMode ? jobMode === "batch" : !env.follow && sources.every(({ log }) => log?.endsByDefault);
  return { ...env, retries, follow: true, untilCaughtUp: env.untilCaughtUp ?? (ends || undefined) };
}

/** The source's config for one sink. Each sink reads the log by itself, so no two may share a slot or a server id. */
function ownReader({ config, log }: SourceBlock, earlier: number, keepsSlot: boolean): SourceConfig {
  if (!log) return config;
  const [first = 0, last = -1] = log.serverIds ?? [];
  const slotName = keepsSlot && config.slotName ? config.slotName + (earlier > 0 ? `_${earlier + 1}` : "") : undefined;
  return { ...config, slotName, serverId: first + earlier <= last ? first + earlier : undefined };
}

function copyOf(
  source: SourceConfig,
  from: SourceBlock[],
  at: number,
  sink: SinkBlock & { kind: "target" },
  context: ParseContext,
): Copy {
  const { defaults, asRows, log, at: place } = from[at] as SourceBlock;
  const target = { ...defined(defaults ?? {}), ...defined(sink.config) };
  if (log && log.readers > 1 && target.schemaChanges !== "ignore") {
    const cause = "incremental.parallelism above 1 is not supported when schema changes are on";
    throw context.source.error(place, cause, "Set it to 1. parallelism sets the number of writers.", "NOT_SUPPORTED");
  }
  if (target.customSql !== undefined && from.length > 1) {
    // It runs only for the first source. Run again, it could undo an earlier source's load.
    if (log || target.customSql.includes("${")) {
      const cause = "with several sources, custom_sql takes neither placeholders nor CDC sources";
      throw context.source.error(sink.at, cause, "Give each source a sink of its own.", "NOT_SUPPORTED");
    }
    if (at > 0) target.customSql = undefined;
  }
  const read = (asRows && rowsFor(target, asRows, sink.at, context)) ?? source;
  const chooser = () => `sink_columns at ${context.source.place(sink.at)}`;
  return { source: sink.columns ? withOnly(sink.columns, read, chooser) : read, target };
}

function refuseChangesToFiles({ source, target }: Copy, { follow }: Settings, at: number, context: ParseContext): void {
  const givesChanges = follow || source.properties?.format?.endsWith("-json");
  if (!givesChanges || !target.url.startsWith("file:")) return;
  const hint = "Use a Jdbc or Kafka sink. For a file of the changes, use a Console sink and redirect its output.";
  throw context.source.error(at, "a source of changes can't be written to files", hint, "NOT_SUPPORTED");
}

/** Where columns are computed, a sink chooses among the results, and not among the source's own. */
function withOnly(columns: string[], source: SourceConfig, chooser: () => string): SourceConfig {
  if (!source.stages && !source.set) return { ...source, columns };
  return { ...source, stages: [...(source.stages ?? []), { name: chooser(), select: columns }] };
}

/** As in SeaTunnel, files get each of a list's changes as a row. Nothing is returned if the target applies them. */
function rowsFor(target: TargetConfig, rows: SourceConfig, at: number, context: ParseContext) {
  if (target.query !== undefined) {
    const cause = "a sink's query can't take rows that update, delete or replace others";
    throw context.source.error(at, cause, "Name the table and its primary_keys instead.", "NOT_SUPPORTED");
  }
  if (!target.url.startsWith("file:")) return undefined;
  context.warn(at, "files can't be updated, so this sink writes each listed row, whatever its kind.");
  return rows;
}
