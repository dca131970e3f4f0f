import type { Sink, Statement } from "@tableferry/sdk";
import { type ColumnMapping, mappedColumns, type Plan, sqlOf, type TablePlan, tableOf } from "../../job/plan-format.js";
import { ColumnRules } from "../../mapping/column-rules.js";
import { forTransit, mapColumns } from "../../mapping/map-columns.js";
import type { SplitPlan } from "../source/plan-splits.js";
import type { OpenedSource } from "../source/select-tables.js";
import type { SourceTable } from "../source/source-table.js";
import { rowKey } from "../source/split-key.js";
import type { Targets } from "../target/plan-targets.js";
import type { ResumeView } from "../target/resume-view.js";
import { type TargetTable, targetsBySource } from "../target/target-table.js";
import { StepList } from "./step-list.js";
import { addTargetSteps } from "./target-steps.js";

/** Writes a pipeline's tables and steps into the plan. */
export function assemble(
  plan: Plan,
  from: OpenedSource,
  sink: Sink,
  splits: Map<SourceTable, SplitPlan>,
  targets: Targets | undefined,
  resume: ResumeView,
  skipsRows: boolean | undefined,
): void {
  const pipeline = plan.pipelines.length;
  const bySize = [...splits].sort(([, a], [, b]) => (b.size?.bytes ?? 0) - (a.size?.bytes ?? 0));
  const places = new Map(
    bySize.map(([source, each], at) => [source, { table: plan.tables.length + at, splits: each.splits.length }]),
  );
  const place = (source: SourceTable) => places.get(source) as { table: number; splits: number };
  const targetOf = targetsBySource(targets?.tables ?? []);

  const rules = new ColumnRules(from.dialect, from.config);
  const list = new StepList(pipeline);
  const checkedLate = targets && sink.ddl ? addTargetSteps(list, targets, sink.ddl, place, resume) : undefined;
  for (const [source, { request, size, ...split }] of bySize) {
    const target = targetOf.get(source);
    const mapping = targets?.mappings.get(source) ?? unchangedColumns(source, rules);
    if (!target) list.addSplits(source.label, place(source).table, split.splits.length, []);
    plan.tables.push({
      pipeline,
      ...mapping,
      target: target?.label ?? source.label,
      targetId: target?.id,
      action: target?.action ?? "append",
      keepsRows: skipsRows || target?.action === "upsert" || (target?.action === "append" && !target.wasEmpty),
      ddl: target?.query ? [target.query.sql] : [],
      query: target?.query?.places && { sql: target.query.sql, places: target.query.places },
      skipsRows,
      subset: source.subset,
      ...split,
      estimatedRows: size?.rows,
      estimatedBytes: size?.bytes,
      leftBehind: target?.leftBehind ?? [],
      leftBehindItems: target?.items ?? [],
      native: target?.native === undefined ? undefined : true,
      changedTypes: target && changedTypes(source, mapping, target),
      triggersOff: target?.staged ? undefined : target?.triggersOff,
      rejects: target?.rejects,
      read: Object.assign({}, request, { columns: mapping.read.columns, splitKey: request.splitKey?.map(forTransit) }),
      checkReferences: !(target && checkedLate?.has(target)),
      emptyAgain: target && split.splits[0]?.kind === "physical" ? statementsToEmpty(target, sink) : undefined,
    });
  }
  for (const step of list.steps) {
    plan.steps.push(step);
    // A step that tables share is listed once, under the first of them.
    if (step.kind !== "setup") tableOf(plan, step).ddl.push(...sqlOf(step.statements));
  }
  plan.leftBehindItems = [...(plan.leftBehindItems ?? []), ...(targets?.items ?? [])];
  plan.pipelines.push({
    source: from.source.location.label,
    target: sink.ddl?.location.label ?? "a sink",
    ddl: sqlOf(targets?.setup),
    createsDatabase: sink.ddl?.missingDatabase ?? false,
    maxWriters: sink.maxWriters,
    atomicDdl: sink.ddl?.atomic ?? false,
    writesToSource: sink.ddl?.location.server === from.source.location.server,
  });
}

function changedTypes({ schema }: SourceTable, mapping: ColumnMapping, target: TargetTable): TablePlan["changedTypes"] {
  const sourceTypes = new Map(schema.columns.map(({ name, nativeType }) => [name, nativeType]));
  return mappedColumns(mapping).flatMap(({ name }, at) => {
    const from = sourceTypes.get(name) ?? "";
    const to = mapping.write.columns[at]?.nativeType ?? "";
    if (from.toLowerCase() === to.toLowerCase()) return [];
    const why = target.expectedTypes.has(name) ? "an application expects that, and every value fits" : undefined;
    return { column: name, from, to, why };
  });
}

/** The mapping for a sink without tables, which takes the columns as the source has them. */
function unchangedColumns(source: SourceTable, rules: ColumnRules): ColumnMapping {
  const { table } = source.request;
  return mapColumns(rules.of(source), source.schema.columns, { table, columnFor: forTransit }, rowKey(source)).mapping;
}

function statementsToEmpty({ staged, final, rejects }: TargetTable, { ddl }: Sink): Statement[] | undefined {
  const table = { ...(staged ?? final), referencedBy: [], attachments: [], denied: [] };
  return ddl && [...ddl.emptyTables([table], { undoable: true }), ...(rejects?.clear ?? [])];
}
