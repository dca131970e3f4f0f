import { spellOption, TableferryError } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import type { TargetConfig } from "../job/job.js";
import { type Plan, tableOf } from "../job/plan-format.js";
import type { ValidJob } from "../job/validate-job.js";
import { type LaneSetup, LocalLane } from "./lanes/lane.js";

/** Runs a plan's schema expansion. Returns the job to plan again, so that rows are fitted to the altered tables. */
export async function expandFirst(
  plan: Plan,
  job: ValidJob,
  setups: readonly LaneSetup[],
  context: Context,
): Promise<ValidJob> {
  const pipelines = [...job.pipelines];
  for (const [at, pipeline] of job.pipelines.entries()) {
    const steps = plan.steps.filter((step) => step.pipeline === at && (step.kind === "setup" || step.kind === "alter"));
    if (steps.length <= 1) continue;
    const target = pipeline.target as TargetConfig;
    const lane = new LocalLane(setups[at] as LaneSetup, context);
    // EXPAND is all or nothing where the target can undo DDL.
    const batches = target.expand === "expand" ? [steps] : steps.map((step) => [step]);
    try {
      for (const batch of batches) {
        const altered = batch.filter(({ kind }) => kind === "alter").map((step) => tableOf(plan, step).target);
        const names = [...new Set(altered)].join(", ");
        try {
          await lane.run({ kind: "statements", statements: batch.flatMap((step) => step.statements ?? []) });
          if (names) context.warn(`Expanded ${names}.`);
        } catch (thrown) {
          context.throwIfAborted();
          const { code, message, hint } = TableferryError.from(thrown);
          if (target.expand === "expand")
            throw new TableferryError(code, `expanding ${names} failed: ${message}`, { hint, cause: thrown });
          context.warn(`Expanding ${names} failed, so it is left as it is: ${message}`);
        }
      }
    } finally {
      await lane.close();
    }
    if (target.expand !== "expand") pipelines[at] = { ...pipeline, target: { ...target, expand: "disabled" } };
  }

  return { ...job, pipelines };
}

export function checkExpanded(again: Plan): void {
  const left = again.steps.find((step) => step.kind === "alter");
  if (!left) return;
  const table = tableOf(again, left).target;
  const message = `${table} still doesn't hold the source's columns after it was expanded`;
  const hint = `Run plan with ${spellOption("expand", "check")} to see what differs.`;
  throw new TableferryError("SCHEMA_MISMATCH", message, { table, hint });
}
