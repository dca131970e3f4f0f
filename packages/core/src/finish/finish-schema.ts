// Makes what full definitions have after the rows. It goes by the two catalogs alone, so any run may repeat it.

import { groupBy, TableferryError, type TableId } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { LaneSetup } from "../copy/lane.js";
import type { Context } from "../job/context.js";
import type { TargetConfig } from "../job/job.js";
import { leftBehind } from "../job/left-behind.js";
import { sqlOf } from "../job/plan-format.js";
import { Problems } from "../job/problems.js";
import { withRetries } from "../job/retry.js";
import type { ItemsByTable } from "../job/run-result.js";
import type { ValidJob } from "../job/validate-job.js";
import type { TableComparison } from "../job/verify-result.js";
import { encode, KEYS } from "../ledger/format.js";
import type { JobLease } from "../ledger/job-lease.js";
import { targetObjects } from "../plan/definitions/native-route.js";
import { isWholeDatabase, listDefinitions, unlisted, whyNeverCarried } from "../plan/definitions/source-definitions.js";
import { Translator } from "../plan/definitions/translator.js";
import { sourceTables } from "../plan/source/source-tables.js";
import { type Planning, startPlanning } from "../plan/target/planning.js";
import { type End, withEnds } from "../source/connect.js";
import { NativeFinish } from "./native.js";
import { runTasks } from "./run-tasks.js";
import { sequenceMoves } from "./sequences.js";
import type { CopiedTable, FinishPlan, FinishTask } from "./task.js";
import { TranslatedFinish } from "./translated.js";
import { ViewFinish, type ViewTask } from "./views.js";

export interface FinishRequest {
  job: ValidJob;
  setup: LaneSetup & { target: End<TargetConfig> };
  lease: JobLease | undefined;
  context: Context;
  /** Each source table's target, by its label. */
  tables: ReadonlyMap<string, { target: TableId; made: CopiedTable["made"] }>;
  /** Compares the rows of a job's tables, which here are views. */
  verify(job: ValidJob, context: Context, allowsExtraRows: () => boolean): Promise<TableComparison[]>;
}

type Run = (tasks: readonly FinishTask[]) => Promise<Map<string, string>>;

export async function finishSchema(request: FinishRequest): Promise<ItemsByTable> {
  const { job, setup, context, tables } = request;
  if (![...tables.values()].some(({ made }) => made))
    context.warn("The target's tables were all there before, so no definition was added to them or compared.");
  context.emit({ type: "finishing" });
  moment("before-definitions");
  const found = await withRetries({ ...context, retries: job.retries }, () =>
    withEnds(setup, context, async (source, sink) => {
      const from = { ...setup.source, source, wanted: (label: string) => tables.has(label) };
      const given = {
        ...setup.target,
        from,
        sink,
        ddl: sink.ddl as Planning["ddl"],
        context,
        problems: new Problems(),
      };
      return finishWith(await startPlanning(given), request);
    }),
  );
  const byLabel = groupBy(found, ({ label }) => label);
  return new Map([...byLabel].map(([label, own]) => [label, own.map(({ item }) => item)]));
}

async function finishWith(planning: Planning, request: FinishRequest): Promise<FinishPlan["items"]> {
  const { job, setup, lease, context } = request;
  const { from, ddl, sink, problems } = planning;
  const isNative = [...request.tables.values()].some(({ made }) => made === "natively");
  const sources = await sourceTables(from, context, problems, !isNative);
  problems.throwIfAny();
  const places = sources.map(({ label }) => request.tables.get(label));
  const targets = await ddl.describeTables(places.map((place) => place?.target as TableId));
  const tables = sources.flatMap((source, at) =>
    targets[at] ? { source, target: targets[at], made: places[at]?.made } : [],
  );

  const width = Math.min(job.parallelism, sink.maxWriters ?? Infinity);
  const run: Run = async (tasks) => {
    const drops = tasks.flatMap((task) => task.drop ?? []);
    const earlier = lease?.history.get<unknown[]>(KEYS.undoCutOver) ?? [];
    if (job.follow && drops.length > 0) await lease?.update({ [KEYS.undoCutOver]: encode([...earlier, ...drops]) });
    return runTasks(tasks, { job, setup, width, claim: lease?.claim, context });
  };
  if (!tables.some(({ made }) => made)) {
    const moves = await sequenceMoves(tables, planning);
    return refusedAmong(moves, await run(moves));
  }
  const native = isNative ? await finishNatively(tables, planning, run) : [];
  const designed = tables.filter(({ made }) => made === "translated");
  const listing = isNative ? tables.filter(({ made }) => made) : designed;
  const listed = await listDefinitions(
    from.source,
    listing.map(({ source }) => source),
    isWholeDatabase(from.config),
  );
  // Files are read in parts, and have nothing besides their tables.
  if (isWholeDatabase(from.config) && !from.source.definitions && !from.source.parts)
    listed.ofDatabase.push(unlisted(`the ${from.dialect.name} dialect can't list them`));
  if (isNative) {
    const all = [
      ...listing.flatMap(({ source }) =>
        listed.ofTable(source).map((definition) => ({ label: source.label, definition })),
      ),
      ...listed.ofDatabase.map((definition) => ({ label: undefined, definition })),
    ];
    for (const { label, definition } of all) {
      const reason = whyNeverCarried(definition);
      if (reason) native.push({ label, item: leftBehind(definition, reason) });
    }
    if (designed.length === 0) return native;
    listed.ofDatabase = [];
  }

  const translator = await Translator.between(from.source, ddl.definitions);
  const { tasks, items } = await new TranslatedFinish(tables, planning, translator).plan(listed);
  const refused = refusedAmong(tasks, await run(tasks));
  const views = await finishViews(
    new ViewFinish(listed.ofDatabase, tables, planning, translator),
    planning,
    request,
    run,
  );
  return [...native, ...items, ...refused, ...views];
}

function refusedAmong(tasks: readonly FinishTask[], reasons: ReadonlyMap<string, string>): FinishPlan["items"] {
  return tasks.flatMap(({ key, definition, label, statements }) => {
    const reason = reasons.get(key);
    return reason === undefined ? [] : { label, item: leftBehind(definition, reason, sqlOf(statements)) };
  });
}

async function finishNatively(tables: readonly CopiedTable[], planning: Planning, run: Run) {
  const readTarget = async () => orThrow(await targetObjects(planning, false, planning.context));
  const [schema, before] = await Promise.all([planning.from.source.definitions?.native?.(), readTarget()]);
  const finish = new NativeFinish(
    orThrow(schema ?? { unavailable: "the source has none", hint: "" }),
    tables,
    planning,
  );
  const { tasks, items } = finish.plan(({ key }) => before.has(key));
  const failures = await run(tasks);
  const isUnchanged = tasks.every(({ definition }) => definition.sql === undefined);
  return [...items, ...finish.compare(isUnchanged ? before : await readTarget(), failures)];
}

function orThrow<Value extends object>(value: Value | { unavailable: string; hint: string }): Value {
  if (!("unavailable" in value)) return value;
  const message = `the rows are there, but the schema can't be finished, because ${value.unavailable}`;
  throw new TableferryError("NOT_SUPPORTED", message, { hint: `${value.hint} Then run the job again.` });
}

/** Makes each view that can be translated, and drops it again unless it has the source's rows. One that is there stays. */
async function finishViews(views: ViewFinish, planning: Planning, request: FinishRequest, run: Run) {
  const { ddl, context } = planning;
  const items: FinishPlan["items"] = [];
  for (let round = views.nextRound(); round.length > 0; round = views.nextRound()) {
    const found = await ddl.describeTables(round.map(({ target }) => target.id));
    const missing = round.filter((_, at) => !found[at]);
    const reasons = await run(missing);
    const made = round.filter(({ key }) => !reasons.has(key));
    for (const task of made) {
      const reason = await whyRowsDiffer(task, planning, request);
      if (reason) reasons.set(task.key, missing.includes(task) ? reason : `the target has its own, and ${reason}`);
    }
    const differing = made.filter((task) => missing.includes(task) && reasons.has(task.key));
    const dropping = (task: ViewTask) => ({
      ...task,
      key: `drop ${task.key}`,
      statements: ddl.definitions?.dropView(task.target.id) ?? [],
    });
    await run(differing.map(dropping));
    items.push(...refusedAmong(round, reasons));

    for (const task of made.filter(({ key }) => !reasons.has(key))) {
      for (const caveat of task.caveats) context.warn(`The view ${task.definition.name} is translated, but ${caveat}.`);
      views.keep(task);
    }
  }
  return [...items, ...views.items];
}

async function whyRowsDiffer(
  view: ViewTask,
  { from, config, dialect, context }: Planning,
  { job, verify }: FinishRequest,
) {
  if (job.schemaOnly) return "its rows can't be compared, since none were copied";
  const { where, excludeColumns, exclude, partitionColumn, ...connection } = from.config;
  const { primaryKey, types, defaultTypes, onBadValue, routes, ...to } = config;
  const source = { ...connection, tables: [from.dialect.formatTablePath(view.source.id)] };
  const pipelines = [{ source, target: { ...to, into: dialect.formatTablePath(view.target.id) } }];
  try {
    const [compared] = await verify({ ...job, snapshot: "none", pipelines }, context, () => false);
    if (compared?.status === "same") return undefined;
    const cause = compared?.error?.message ?? compared?.schemaDifferences[0];
    return cause ? `its rows can't be compared: ${cause}` : "its rows differ from the source's";
  } catch (thrown) {
    context.throwIfAborted();
    return `its rows can't be compared: ${TableferryError.from(thrown).message}`;
  }
}
