// Opens a pipeline's two ends. Each `with` function closes what it has opened.
import type { ConnectOptions, Dialect, Ledger, Sink, Source, SourceOptions } from "@tableferry/sdk";
import { TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { endpointOf } from "../job/endpoint.js";
import { invalidJob, notSupported } from "../job/errors.js";
import type { Options } from "../job/events.js";
import { findDialect } from "../job/find-dialect.js";
import { type Connection, isSink, type Pipeline, type SourceConfig, type TargetConfig } from "../job/job.js";
import { Problems } from "../job/problems.js";
import { askPassword } from "./password.js";

/** One end of a pipeline: a database's settings and its dialect. */
export interface End<Config extends Connection = Connection> {
  dialect: Dialect;
  config: Config;
  /** For a source: see `SourceOptions`. */
  intoOneTable?: boolean;
}

export interface Ends {
  source: End<SourceConfig>;
  target: End<TargetConfig> | { sink: Sink };
}

export async function endOf<Config extends Connection>(config: Config, options: Options): Promise<End<Config>> {
  return { dialect: await findDialect(config, options), config };
}

export async function endsOf({ source, target }: Pipeline, options: Options): Promise<Ends> {
  if (!target) throw invalidJob("the job has no target", "Give it one, or use read.");
  return {
    source: { ...(await endOf(source, options)), intoOneTable: !isSink(target) && isIntoOneTable(source, target) },
    target: isSink(target) ? { sink: target } : await endOf(target, options),
  };
}

function isIntoOneTable({ tables, exclude }: SourceConfig, { into, routes }: TargetConfig): boolean {
  const namesTables = tables?.some((table) => table !== "*") || exclude?.length || routes?.length;
  return !namesTables && into !== undefined && !into.includes("${");
}

/** What a dialect logs in with. Its `endpoint.password` is never a function. */
async function loginOf(config: Connection, signal: AbortSignal) {
  const { password } = config;
  if (typeof password !== "function") return { endpoint: endpointOf(config) };
  const newPassword = (own: AbortSignal) => askPassword(password, own);
  return { endpoint: { ...endpointOf(config), password: await newPassword(signal) }, newPassword };
}

export async function openSource(end: End<SourceConfig>, options: SourceOptions): Promise<Source> {
  const { dialect, config, intoOneTable } = end;
  const { visibleRowsOnly } = config;
  const { signal, warn, isTarget } = options;
  const { endpoint, newPassword } = await loginOf(config, signal);
  return dialect.openSource(endpoint, { signal, warn, newPassword, isTarget, visibleRowsOnly, intoOneTable });
}

export async function openSink({ dialect, config }: End, { signal, warn }: ConnectOptions, inspectOnly = false) {
  if (!dialect.openSink)
    throw notSupported(`the ${dialect.name} dialect can't be a target`, "Use it only as a source.");
  const { endpoint, newPassword } = await loginOf(config, signal);
  return dialect.openSink(endpoint, { signal, warn, newPassword, inspectOnly });
}

/** Whether the source holds changes instead of rows. It connects to nothing. */
export function readsChangelog({ dialect, config }: End): boolean {
  return dialect.isChangelog?.(endpointOf(config)) ?? false;
}

export async function withSource<Result>(
  end: End<SourceConfig>,
  options: SourceOptions,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  const source = await openSource(end, options);
  return use(source).finally(() => source.close());
}

/** Opens both ends for planning, the target for inspection only. If both fail to open, both errors are reported. */
export async function withEnds<Result>(
  { source: from, target: to }: Ends,
  options: ConnectOptions,
  use: (source: Source, sink: Sink) => Promise<Result>,
): Promise<Result> {
  const problems = new Problems();
  const openingSource = problems.attempt(() => openSource(from, options));
  const openingSink = "sink" in to ? undefined : problems.attempt(() => openSink(to, options, true));
  try {
    const [source, sink] = await Promise.all([openingSource, "sink" in to ? to.sink : openingSink]);
    problems.throwIfAny();
    return await use(source as Source, sink as Sink);
  } finally {
    const opened = await Promise.allSettled([openingSource, openingSink]);
    await Promise.all(opened.map((each) => each.status === "fulfilled" && each.value?.close?.()));
  }
}

/** Opens a target's ledger for reading. `label` names the target in messages. */
export async function withLedger<Result>(
  target: Connection,
  context: Context,
  use: (ledger: Ledger, label: string) => Promise<Result>,
): Promise<Result> {
  const end = await endOf(target, context.options);
  const sink = await openSink(end, context, true);
  try {
    if (!sink.ledger) throw new TableferryError("NOT_SUPPORTED", `the ${end.dialect.name} dialect keeps no ledger`);
    return await use(sink.ledger, sink.ddl?.location.label ?? "the target");
  } finally {
    await sink.close?.();
  }
}
