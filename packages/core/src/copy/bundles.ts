import type { PipelinePlan, Plan, Step, TablePlan } from "../job/plan-format.js";

/** A table below this size spends more time on round trips and commits than on rows. */
const SMALL_BYTES = 1 << 20;
const MOST_STEPS = 25;
/** Several bundles per lane balance the load, so that no lane is left with a long one at the end. */
const BUNDLES_PER_LANE = 8;
const KINDS: Step["kind"][] = ["create", "split", "key", "index"];

/** Which steps of a job of many small tables may share a transaction. */
export interface Bundling {
  most: number;
  /** Steps of the same class may be bundled. Undefined for a step that must run alone. */
  classOf(step: Step): string | undefined;
}

export function bundling(plan: Plan, pipeline: number): Bundling {
  const isSmall = ({ estimatedBytes = Infinity, splits, query, write, triggersOff }: TablePlan) =>
    estimatedBytes < SMALL_BYTES && splits[0]?.kind === "all" && !query && !write.key && !triggersOff;
  const { atomicDdl } = plan.pipelines[pipeline] as PipelinePlan;
  const small = new Set(plan.tables.filter((table) => atomicDdl && table.pipeline === pipeline && isSmall(table)));
  return {
    most: Math.min(MOST_STEPS, Math.floor(small.size / (BUNDLES_PER_LANE * plan.parallelism))),
    classOf({ kind, tables, group, done, statements }) {
      const isAlone = !KINDS.includes(kind) || group || done || statements?.length === 0;
      if (isAlone || !tables.every((at) => small.has(plan.tables[at] as TablePlan))) return undefined;
      return kind === "split" ? `rows ${plan.tables[tables[0] as number]?.checkReferences}` : "statements";
    },
  };
}
