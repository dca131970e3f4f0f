import { groupBy, type Ledger, type Sink, type Source, spellOption } from "@tableferry/sdk";
import type { Context } from "../job/context.js";
import { invalidJob, notSupported } from "../job/errors.js";
import { type TargetConfig, usesCursor } from "../job/job.js";
import type { PipelinePlan, Plan } from "../job/plan-format.js";
import { listSome, Problems } from "../job/problems.js";
import type { ValidJob } from "../job/validate-job.js";
import { KEYS } from "../ledger/format.js";
import { History } from "../ledger/history.js";
import { type Identity, identify } from "../ledger/identity.js";
import { type End, endsOf, withEnds } from "../source/connect.js";
import { addKeys, cannotVerify, checkPlainSink } from "./plain-sink.js";
import { type ResumeActions, reconcile } from "./resume/reconcile.js";
import { plannedTargets } from "./resume/stored-tables.js";
import type { JobSink } from "./resume/unrecorded-rows.js";
import { planSplits, type SplitChoices, unsplit } from "./source/plan-splits.js";
import { findBadValues } from "./source/scan.js";
import type { OpenedSource } from "./source/select-tables.js";
import { sourceTables } from "./source/source-tables.js";
import { assemble } from "./steps/assemble.js";
import { planTargets, type Targets } from "./target/plan-targets.js";
import { startPlanning } from "./target/planning.js";
import { planQueryTargets } from "./target/query-targets.js";
import { ResumeView } from "./target/resume-view.js";
import { canEmptyAgain, targetsBySource } from "./target/target-table.js";

/** What a plan depends on, besides the job's options. */
export interface PlanScope {
  /** Also read every table, and count the values that its target can't hold. */
  scan?: boolean;
  /** The plan is only shown, so nothing of it goes into a ledger. */
  dryRun?: boolean;
  /** The labels of the tables to copy, when the others are being followed. */
  only?: readonly string[];
  /** With `only`: the `tableKey` of every source table of the job. */
  followed?: ReadonlySet<string>;
  /** The tables have already been reset for the `restart` option. */
  restarted?: boolean;
  /** The job runs on many machines. */
  distributed?: boolean;
}

/** A pipeline with both ends open. `to` is undefined if the target is a sink object. */
export interface OpenedPipeline {
  at: number;
  from: OpenedSource;
  to?: End<TargetConfig>;
  sink: Sink;
  identity: Identity;
  /** Set only if the target can keep the job in a ledger. */
  ledger?: Ledger;
}

export interface Planned {
  plan: Plan;
  /** By pipeline, for those that use a ledger. */
  resumeActions: (ResumeActions | undefined)[];
}

/** Builds a job's plan, one pipeline at a time, and gathers everything that would stop the job. It only reads. */
export class JobPlanner {
  readonly #plan: Plan;
  readonly #resumeActions: Planned["resumeActions"] = [];
  readonly #problems = new Problems();

  constructor(
    private readonly job: ValidJob,
    private readonly context: Context,
    private readonly scope: PlanScope,
  ) {
    const { parallelism } = job;
    this.#plan = { version: 1, parallelism, pipelines: [], tables: [], steps: [], warnings: context.warnings };
  }

  get plan(): Plan {
    return this.#plan;
  }

  /** Opens each pipeline in turn and calls `visit`, which must `add` it. Returns the plan, or throws all problems. */
  async eachPipeline(visit: (opened: OpenedPipeline) => Promise<unknown>): Promise<Planned> {
    const { job, context } = this;
    for (const [at, pipeline] of job.pipelines.entries()) {
      await this.#problems.attempt(async () => {
        const ends = await endsOf(pipeline, context.options);
        const to = "sink" in ends.target ? undefined : ends.target;
        await withEnds(ends, context, (source, sink) => {
          const ledger = to && sink.ddl && sink.ledger;
          const from = { ...ends.source, source };
          const identity = identify(job, at, source.location);
          return visit({ at, from, to, sink, ledger, identity });
        });
      });
    }
    context.throwIfAborted();
    this.#problems.throwIfAny();
    return { plan: this.#plan, resumeActions: this.#resumeActions };
  }

  /** `history` is what earlier runs have left in the pipeline's ledger, if it has one. */
  async add(
    { at, to, sink, identity, ...opened }: OpenedPipeline,
    history: History | undefined,
  ): Promise<Targets | undefined> {
    const { job, context, scope } = this;
    const plan = this.#plan;
    const problems = this.#problems;
    const from = { ...opened.from, wanted: this.#tablesToCopy(identity, history) };
    const { source, config } = from;
    const resume = new ResumeView(history ?? new History(), to?.config.mode ?? "create", job, scope.restarted);
    if (job.verify && !(to && sink.ddl)) throw cannotVerify();
    const sources = await sourceTables(from, context, problems);

    let targets: Targets | undefined;
    if (to && sink.ddl) {
      const planning = await startPlanning({ ...to, from, sink, ddl: sink.ddl, context, problems });
      if (!from.wanted) planning.rules.checkTargetRules(sources, problems);
      const planFor = to.config.query === undefined ? planTargets : planQueryTargets;
      targets = await planFor(sources, { ...planning, resume, followed: scope.followed });
    } else if (to) checkPlainSink(to.config, sink);
    if (!history && (usesCursor(config) || scope.distributed))
      goWithoutLedger("this target has none", job, at, scope, context);
    if (problems.count > 0) return undefined;

    const first = plan.tables.length;
    const skipsRows = config.changesOnly || job.schemaOnly;
    // An endless log has no rows to count or split.
    const splits =
      skipsRows || from.dialect.isEndless
        ? unsplit(sources)
        : await planSplits(source, sources, plan.parallelism, context, splitChoices(job, source, targets, resume));
    assemble(plan, from, sink, splits, targets, resume, skipsRows);
    if (!targets) addKeys(plan.tables.slice(first), sources);
    if (scope.scan) for (const table of plan.tables.slice(first)) table.badValues = await findBadValues(from, table);
    const { ddl, changes } = sink;
    if (history && targets && ddl) await this.#reconcile(at, identity, targets, resume, { ddl, changes });
    return targets;
  }

  /** A filter for the tables to copy. When following, that is only those that aren't in the stream yet. */
  #tablesToCopy({ id, name = id }: Identity, history: History | undefined): OpenedSource["wanted"] {
    if (history?.entries.has(KEYS.stream) && !this.job.follow) {
      const hint = `Add ${spellOption("follow")}, or end that job with: tableferry forget TARGET ${name}`;
      throw invalidJob(`the job ${name} follows changes, and this run doesn't`, hint);
    }
    const only = this.scope.only && new Set(this.scope.only);
    if (only) return (label) => only.has(label);
    return history?.checkpoints.length ? (label) => !history.entries.has(KEYS.checkpoint(label)) : undefined;
  }

  /** Works out how the pipeline resumes. If a table has no transactions, the pipeline runs without a ledger instead. */
  async #reconcile(
    at: number,
    { id, name }: Identity,
    targets: Targets,
    resume: ResumeView,
    sink: JobSink,
  ): Promise<void> {
    const unsafe = targets.tables.find(
      ({ existing, query, action }) => (existing ?? query?.table)?.nonTransactional && action !== "swap",
    );
    if (unsafe) return goWithoutLedger(`${unsafe.label} has no transactions`, this.job, at, this.scope, this.context);

    const pipeline = this.#plan.pipelines[at] as PipelinePlan;
    pipeline.job = { id, name, resumes: false };
    if (this.scope.dryRun && resume.history.tables.length === 0) return;

    const planned = plannedTargets(this.#plan, at, targets.tables);
    const actions = await reconcile(planned, targets.links, resume, sink);
    for (const [reason, restarts] of groupBy(actions.restarts, (restart) => restart.reason)) {
      const begun = restarts.filter(({ hasRows }) => hasRows).map(({ table }) => table.label);
      const effect = sink.changes?.isLog ? " That may write a truncation, which cancels all earlier messages." : "";
      if (begun.length > 0 && !resume.restarts)
        this.context.warn(`Starting over with ${listSome(begun, 10)}, because ${reason}.${effect}`);
    }
    pipeline.job.resumes = planned.some(({ steps }) => steps.some((step) => step.done));
    this.#resumeActions[at] = actions;
  }
}

function splitChoices(job: ValidJob, source: Source, targets: Targets | undefined, resume: ResumeView): SplitChoices {
  const targetOf = targetsBySource(targets?.tables ?? []);
  const hasSnapshot = job.snapshot !== "none" && source.snapshot !== undefined;
  return {
    physical(table) {
      const target = targetOf.get(table);
      return hasSnapshot && target !== undefined && canEmptyAgain(target, resume.mode);
    },
    earlier(table) {
      const target = targetOf.get(table);
      const entry = target && resume.source(target.routed, table.label);
      return entry && { splits: resume.history.splits(entry), splitBy: entry.splitBy, splitKey: entry.splitKey };
    },
  };
}

/** Warns that a pipeline runs without a ledger, or refuses one that needs it. */
export function goWithoutLedger(why: string, job: ValidJob, at: number, scope: PlanScope, context: Context): void {
  const neededFor = [
    scope.distributed && "the plan of a job on many machines",
    job.follow && "the job's position",
    usesCursor(job.pipelines[at]?.source) && "a cursor",
  ].find(Boolean);
  const hint = "Let the login create tables in the target's default schema, and give the target tables transactions.";
  if (neededFor) throw notSupported(`${neededFor} is kept in the target's ledger, and ${why}`, hint);
  context.warn(`This job can't be resumed and retries nothing, because ${why}.`);
}
