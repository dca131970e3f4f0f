// Makes the translated views, and keeps those that have the source's rows.

import { TableferryError } from "@tableferry/sdk";
import { skipsBadRows } from "../job/job.js";
import { hasShapeRules } from "../job/shape/options.js";
import type { Planning } from "../plan/target/planning.js";
import type { FinishRequest } from "./request.js";
import { type FinishPlan, type RunTasks, refusedAmong } from "./task.js";
import type { ViewFinish, ViewTask } from "./views.js";

/** Returns the views that are left behind. One that the target has already is never dropped. */
export async function makeViews(views: ViewFinish, planning: Planning, request: FinishRequest, run: RunTasks) {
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
  if (from.config.subset?.length || hasShapeRules(from.config) || skipsBadRows(config)) {
    view.caveats.push("its rows weren't compared with the source's, since the job changes or leaves out rows");
    return undefined;
  }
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
