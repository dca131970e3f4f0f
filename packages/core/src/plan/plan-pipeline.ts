import { type Sink, TableferryError } from "@tableferry/sdk";
import { openSink, openSource } from "../connect.js";
import type { Context } from "../context.js";
import { findDialect } from "../find-dialect.js";
import { isSink, type Pipeline, type TargetConfig } from "../job.js";
import type { Plan, TablePlan } from "../plan-format.js";
import { expansionMode } from "./expansion.js";
import { forTransit } from "./pair-columns.js";
import { planSplits, type SplitPlan } from "./plan-splits.js";
import { planTargets, type Targets } from "./plan-targets.js";
import type { Problems } from "./problems.js";
import { scanTable } from "./scan.js";
import type { Side } from "./select-tables.js";
import { type SourceTable, sourceTables } from "./source-tables.js";
import { rowKey } from "./split-key.js";
import { StepList, sqlOf } from "./step-list.js";
import { addTargetSteps } from "./target-steps.js";

/** Adds one pipeline to `plan`, or reports why it can't run. It only reads. */
export async function planPipeline(
  plan: Plan,
  pipeline: Pipeline,
  context: Context,
  problems: Problems,
  scan: boolean,
): Promise<void> {
  const { source: config, target } = pipeline;
  if (!target) throw new TableferryError("INVALID_JOB", "the job has no target", { hint: "Give it one, or use read." });
  const dialect = await findDialect(config, context.options);
  const to = isSink(target) ? undefined : { config: target, dialect: await findDialect(target, context.options) };

  // Both are tried, so that one run reports both.
  const [opening, openingSink] = await Promise.allSettled([
    problems.attempt(() => openSource(dialect, config, context)),
    to ? problems.attempt(() => openSink(to.dialect, to.config, context, true)) : (target as Sink),
  ]);
  const [source, sink] = [
    opening.status === "fulfilled" ? opening.value : undefined,
    openingSink.status === "fulfilled" ? openingSink.value : undefined,
  ];
  try {
    for (const result of [opening, openingSink]) if (result.status === "rejected") throw result.reason;
    if (!source || !sink) return;
    const from: Side = { dialect, source, config };
    const sources = await sourceTables(from, context, problems);
    const targets =
      to && sink.ddl ? await planTargets(sources, { from, ...to, sink, ddl: sink.ddl, context, problems }) : undefined;
    if (to && !targets) checkPlainSink(to.config, sink);
    if (problems.count > 0) return;

    const first = plan.tables.length;
    assemble(plan, from, sink, await planSplits(source, sources, plan.parallelism, context), targets);
    for (const table of scan ? plan.tables.slice(first) : []) await scanTable(source, table);
  } finally {
    await Promise.all([source?.close(), to && sink?.close?.()]);
  }
}

function checkPlainSink(config: TargetConfig, sink: Sink): void {
  expansionMode(config, sink);
  if (config.mode === undefined || config.mode === "create" || config.mode === "append") return;
  throw new TableferryError("NOT_SUPPORTED", `this target can't ${config.mode}`, { hint: "Leave out --mode." });
}

function assemble(
  plan: Plan,
  from: Side,
  sink: Sink,
  splits: Map<SourceTable, SplitPlan>,
  targets: Targets | undefined,
): void {
  const pipeline = plan.pipelines.length;
  const bySize = [...splits].sort(([, a], [, b]) => (b.size?.bytes ?? 0) - (a.size?.bytes ?? 0));
  const places = new Map(
    bySize.map(([source, each], at) => [source, { table: plan.tables.length + at, splits: each.splits.length }]),
  );
  const place = (source: SourceTable) => places.get(source) as { table: number; splits: number };
  const targetOf = new Map(
    targets?.tables.flatMap((target) => target.sources.map((source) => [source, target] as const)),
  );

  const list = new StepList(pipeline);
  const checkedLate = targets && sink.ddl ? addTargetSteps(list, targets, sink.ddl, place) : undefined;
  for (const [source, { request, size, ...split }] of bySize) {
    const target = targetOf.get(source);
    const own = request.columns.map(forTransit);
    const { read, write, ...checks } = targets?.pairings.get(source) ?? {
      read: own,
      write: own,
      onBadValue: [],
      rowKey: rowKey(source),
    };
    if (!target) list.addSplits(source.label, place(source).table, split.splits.length, []);
    plan.tables.push({
      source: source.label,
      target: target?.label ?? source.label,
      pipeline,
      action: target?.action ?? "append",
      ddl: [],
      ...split,
      estimatedRows: size?.rows,
      estimatedBytes: size?.bytes,
      leftBehind: target?.leftBehind ?? [],
      read: { ...request, columns: read, splitKey: request.splitKey?.map(forTransit) },
      write: { table: target?.staged?.id ?? target?.id ?? request.table, columns: write, key: target?.upsertKey },
      ...checks,
      checkReferences: !(target && checkedLate?.has(target)),
    });
  }
  for (const step of list.steps) {
    plan.steps.push(step);
    // What tables share is shown once, with the first of them.
    if (step.kind !== "setup") (plan.tables[step.tables[0] as number] as TablePlan).ddl.push(...sqlOf(step.statements));
  }
  plan.pipelines.push({
    source: from.source.location.label,
    target: sink.ddl?.location.label ?? "a sink",
    ddl: sqlOf(targets?.setup),
    createsDatabase: sink.ddl?.missingDatabase ?? false,
    maxWriters: sink.maxWriters,
  });
}
