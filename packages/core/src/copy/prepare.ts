import { TableferryError, takenOverError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import type { Context } from "../job/context.js";
import type { PipelinePlan, Plan } from "../job/plan-format.js";
import { onceReached, withRetries } from "../job/retry.js";
import type { Submission } from "../job/submission.js";
import type { ValidJob } from "../job/validate-job.js";
import type { History } from "../ledger/history.js";
import { JobLease } from "../ledger/job-lease.js";
import { restoreForeignKeys } from "../ledger/restore-keys.js";
import { startOver } from "../ledger/teardown.js";
import { goWithoutLedger, JobPlanner, type OpenedPipeline, type Planned, type PlanScope } from "../plan/job-planner.js";
import { openSink } from "../source/connect.js";
import { checkExpanded, expandFirst } from "./expand-first.js";
import type { LaneSetup } from "./lanes/lane.js";

export interface PreparationOptions extends Pick<PlanScope, "only" | "followed"> {
  /** For a job that runs on many machines. */
  submission?: Submission;
  /** The leases of a caller that already holds the job. */
  leases?: JobLease[];
}

/** Prepares a job for its first step: takes it over, plans it, resets tables that start over, stores the plan. */
export class Preparation {
  /** By pipeline, for those whose target keeps the ledger. */
  readonly leases: (JobLease | undefined)[];
  readonly #scope: PlanScope;

  constructor(
    private readonly setups: readonly LaneSetup[],
    private readonly context: Context,
    private readonly options: PreparationOptions,
  ) {
    const { submission, leases = [], only, followed } = options;
    this.leases = leases;
    this.#scope = { only, followed, distributed: submission !== undefined, restarted: submission?.begun };
  }

  /** `check` may refuse the first plan before anything is changed, and a later one before it is stored. */
  async prepare(job: ValidJob, check?: (plan: Plan) => void): Promise<Planned> {
    const first = await this.#plan(job);
    check?.(first.plan);
    if (this.alreadyFinished) return first;
    let planned = await this.#replanUntilSettled(first, job);
    if (planned.plan.steps.some((step) => step.kind === "alter")) {
      const expanded = await expandFirst(planned.plan, job, this.setups, this.context);
      planned = await this.#replanUntilSettled(await this.#plan(expanded), expanded);
      checkExpanded(planned.plan);
    }
    if (planned !== first) check?.(planned.plan);
    for (const at of job.pipelines.keys()) await this.#store(planned, at, job);
    await this.options.submission?.begin();
    moment("after-plan");
    return planned;
  }

  /** An earlier run finished all pipelines, and was killed while it removed them from their ledgers. */
  get alreadyFinished(): boolean {
    return this.leases.findLast(Boolean)?.history.job?.state === "leaving";
  }

  /** DDL on the source may come between two plans, so each plan can find more tables that must start over. */
  async #replanUntilSettled(planned: Planned, job: ValidJob): Promise<Planned> {
    if (!(await this.#startOver(planned))) return planned;
    this.#scope.restarted = true;
    return this.#replanUntilSettled(await this.#plan(job), job);
  }

  #plan(job: ValidJob): Promise<Planned> {
    const attempt = () => {
      const planner = new JobPlanner(job, this.context, this.#scope);
      return planner.eachPipeline(async (opened) => planner.add(opened, await this.#takeOver(opened, job)));
    };
    return withRetries({ ...this.context, retries: job.retries }, attempt, onceReached);
  }

  /** Fences out any earlier run of the pipeline, and returns its history. */
  async #takeOver({ at, to, sink, ledger, identity }: OpenedPipeline, job: ValidJob): Promise<History | undefined> {
    if (!to || !ledger) return undefined;
    const { submission } = this.options;
    const options = { ...this.context.forPipeline(at), retries: job.retries, submission };
    const lease = this.leases[at] ?? new JobLease(identity, (given) => openSink(to, given), options);
    this.leases[at] = lease;
    // Connecting would create a missing database, and planning may yet refuse the job.
    if (!lease.isInLedger && !sink.ddl?.missingDatabase) await lease.takeOver();
    // Another run has finished the job in the meantime: the last pipeline is the last to be removed from its ledger.
    if (submission?.begun && !lease.isInLedger && at === job.pipelines.length - 1) throw takenOverError();
    return job.follow && lease.isInLedger ? lease.refresh() : lease.history;
  }

  /** Resets tables and restores orphaned foreign keys. Returns true if it did, as the job must be planned again. */
  async #startOver({ resumeActions }: Planned): Promise<boolean> {
    let changed = false;
    for (const [at, lease] of this.leases.entries()) {
      const actions = resumeActions[at];
      if (!lease || !actions) continue;
      const { restarts, orphanedKeys } = actions;
      if (orphanedKeys.length > 0) await restoreForeignKeys(lease, orphanedKeys, this.context.warn);
      if (restarts.length > 0) await startOver(lease, restarts);
      changed ||= restarts.length + orphanedKeys.length > 0;
    }
    return changed;
  }

  async #store({ plan, resumeActions }: Planned, at: number, job: ValidJob): Promise<void> {
    const lease = this.leases[at];
    const actions = resumeActions[at];
    try {
      if (lease && actions) return await lease.begin(actions.changes);
    } catch (thrown) {
      const error = TableferryError.from(thrown);
      const denied = ["PERMISSION_DENIED", "QUERY_FAILED", "TABLE_NOT_FOUND"].includes(error.code);
      if (!denied || lease?.isInLedger) throw error;
      const pipeline = plan.pipelines[at] as PipelinePlan;
      pipeline.job = undefined;
      const why = `the ledger can't be created in ${pipeline.target} (${error.message})`;
      goWithoutLedger(why, job, at, this.#scope, this.context);
    }
    await lease?.close();
    this.leases[at] = undefined;
  }

  async close(): Promise<void> {
    await Promise.all(this.leases.map((lease) => lease?.close()));
  }
}
