import { type Job, type PlanOptions, plan, type TablePlan } from "@tableferry/core";
import { writeDocuments } from "../output/documents.js";
import { describeItem } from "../output/left-behind.js";
import { planScript } from "../output/plan-script.js";
import { resumeNote } from "../output/resume-note.js";
import type { Terminal } from "../output/terminal.js";
import { counted, escapeControls, shownName } from "../output/text.js";

const ACTIONS: Record<TablePlan["action"], string> = {
  create: "create it",
  append: "add to it",
  truncate: "empty it first",
  upsert: "insert or update by key",
  swap: "load a new table and swap it in",
  refill: "load a staging table and refill it in place",
};

const CAN_FOLLOW = "Nothing was found that would keep the job from following changes.";
const NOT_CHECKED = "To check that the job can follow changes, use plan with --follow.";

export async function showPlan(job: Job, terminal: Terminal, options: PlanOptions): Promise<void> {
  // A job file that follows is checked only on request, since its plan may be made with a login that only reads.
  const checkFollowing = terminal.flags.follow;
  const result = await plan(job, { ...options, checkFollowing });
  await writeDocuments(terminal, { plan: result });
  if (terminal.flags.sql) return void (await terminal.data(planScript(result)));
  const lines: string[] = [];
  for (const [at, { source, target, ddl, lastDdl = [], createsDatabase, job }] of result.pipelines.entries()) {
    lines.push(
      `From ${source}`,
      `To   ${target}${createsDatabase ? " (to be created)" : ""}`,
      ...(job?.resumes ? [escapeControls(resumeNote(result, at))] : []),
      ...statements(ddl),
      "",
    );
    for (const table of result.tables) if (table.pipeline === at) lines.push(...describeTable(table), "");
    if (lastDdl.length > 0) lines.push("After all the tables:", ...statements(lastDdl), "");
  }
  const ofDatabase = (result.leftBehindItems ?? []).map((item) =>
    escapeControls(`Leaves behind ${describeItem(item)}`),
  );
  if (ofDatabase.length > 0) lines.push(...ofDatabase, "");
  if (job.follow) lines.push(checkFollowing ? CAN_FOLLOW : NOT_CHECKED);
  const splits = result.tables.reduce((sum, table) => sum + table.splits.length, 0);
  lines.push(`${counted(result.tables.length, "table")} in ${counted(splits, "split")}. Nothing was changed.`);
  await terminal.report(lines);
  await terminal.json(result);
}

function statements(ddl: readonly string[]): string[] {
  return ddl.map((sql) => `${sql};`.replace(/^/gm, "    "));
}

function describeStage({ operations, filter, columns, appendOnly }: NonNullable<TablePlan["shape"]>["stages"][number]) {
  return [
    operations && `only changes of the kinds ${operations.join(", ")}`,
    filter && `only rows for which this is true: ${filter.expression?.replaceAll("\n", "")}`,
    ...columns.flatMap(({ column: { name }, expression, mask, reads: [from] }) => [
      expression !== undefined && `${name} = ${expression}`,
      expression === undefined && from !== name && `${from} becomes ${name}`,
      mask && `${name} is masked with ${mask.rule}`,
    ]),
    appendOnly && "every change becomes a new row",
  ];
}

function describeTable(table: TablePlan): string[] {
  const { where, between, since } = table.read;
  const size = table.estimatedRows === undefined ? "" : `about ${counted(table.estimatedRows, "row")} in `;
  const by = table.splits.length > 1 ? ` by ${table.splitBy.join(", ")}` : "";
  const notes = [
    table.skipsRows ? "no rows are copied" : `${size}${counted(table.splits.length, "split")}${by}`,
    ...(table.subset?.reasons ?? []).map((reason) => `subset: ${reason}`),
    where !== undefined && `only rows that meet: ${where}`,
    between &&
      `only rows with ${between.column.name} from ${between.lower ?? "the lowest"} to ${between.upper ?? "the highest"}, inclusive`,
    since && `only rows with ${since.column.name} at or past ${since.value}`,
    ...(table.shape?.stages ?? []).flatMap(describeStage),
    table.shape?.transform !== undefined && "each row passes through the job's function",
    ...(table.changedTypes ?? []).map(
      ({ column, from, to, why }) => why && `${column} is ${from} and becomes ${to}, since ${why}`,
    ),
    ...(table.leftBehindItems ?? []).map((item) => `leaves behind ${describeItem(item)}`),
    table.badValues?.length === 0 && "every value fits",
    ...(table.badValues ?? []).map(
      ({ column, count, example }) => `${counted(count, "bad value")} in ${column}. For one, ${example}.`,
    ),
  ];
  return [
    escapeControls(`${shownName(table.source)} -> ${table.target}: ${ACTIONS[table.action]}`),
    ...notes.flatMap((note) => (note ? `  ${escapeControls(note)}` : [])),
    ...statements(table.ddl),
  ];
}
