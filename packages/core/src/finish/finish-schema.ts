// Makes what full definitions have after the rows. It goes by the two catalogs alone, so any run may repeat it.

import { groupBy, type TableId } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import { Problems } from "../job/problems.js";
import { withRetries } from "../job/retry.js";
import type { ItemsByTable } from "../job/run-result.js";
import { encode, KEYS } from "../ledger/format.js";
import { isWholeDatabase } from "../plan/definitions/source-definitions.js";
import { sourceTables } from "../plan/source/source-tables.js";
import { type Planning, startPlanning } from "../plan/target/planning.js";
import { withEnds } from "../source/connect.js";
import { finishNatively } from "./make-native.js";
import { makeViews } from "./make-views.js";
import type { FinishRequest } from "./request.js";
import { runTasks } from "./run-tasks.js";
import { counterMoves, sequenceMoves } from "./sequences.js";
import { type CopiedTable, type FinishPlan, type RunTasks, refusedAmong } from "./task.js";
import { planTranslated } from "./translated.js";

export async function finishSchema(request: FinishRequest): Promise<ItemsByTable> {
  const { job, setup, context, tables } = request;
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
  const isNative = [...request.tables.values()].some(({ made }) => made === "natively");
  const tables = await copiedTables(planning, request, isNative);
  const run = taskRunner(planning, request);
  const items = await makeDefinitions(tables, planning, request, run);
  const moves = counterMoves(tables, planning);
  return moves.length > 0 ? [...items, ...refusedAmong(moves, await run(moves))] : items;
}

async function makeDefinitions(tables: CopiedTable[], planning: Planning, request: FinishRequest, run: RunTasks) {
  const isNative = tables.some(({ made }) => made === "natively");
  if (!tables.some(({ made }) => made)) {
    request.context.warn("The target's tables were all there before, so no definition was added to them or compared.");
    const moves = await sequenceMoves(tables, planning);
    return refusedAmong(moves, await run(moves));
  }
  const native = isNative ? await finishNatively(tables, planning, run) : [];
  // Within one engine, a view that is copied as a table is still designed by the dialect.
  if (!tables.some(({ made }) => made === "translated")) return native;
  const withDatabase = !isNative && isWholeDatabase(planning.from.config);
  const { tasks, items, views } = await planTranslated(tables, planning, withDatabase);
  const refused = refusedAmong(tasks, await run(tasks));
  return [...native, ...items, ...refused, ...(await makeViews(views, planning, request, run))];
}

async function copiedTables(planning: Planning, request: FinishRequest, isNative: boolean): Promise<CopiedTable[]> {
  const { from, ddl, problems } = planning;
  const sources = await sourceTables(from, request.context, problems, !isNative);
  problems.throwIfAny();
  const places = sources.map(({ label }) => request.tables.get(label));
  const targets = await ddl.describeTables(places.map((place) => place?.target as TableId));
  return sources.flatMap((source, at) => (targets[at] ? { source, target: targets[at], made: places[at]?.made } : []));
}

function taskRunner({ sink }: Planning, { job, setup, lease, context }: FinishRequest): RunTasks {
  const width = Math.min(job.parallelism, sink.maxWriters ?? Infinity);
  return async (tasks) => {
    const drops = tasks.flatMap((task) => task.drop ?? []);
    const earlier = lease?.history.get<unknown[]>(KEYS.undoCutOver) ?? [];
    if (job.follow && drops.length > 0) await lease?.update({ [KEYS.undoCutOver]: encode([...earlier, ...drops]) });
    return runTasks(tasks, { job, setup, width, claim: lease?.claim, context });
  };
}
