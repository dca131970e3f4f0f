import type { JobEvent, Plan, RunResult, SourceConfig, TargetConfig } from "@tableferry/core";
import {
  endpointOf,
  failureOf,
  lead,
  type PortableJob,
  type Round,
  resultWithoutRows,
  SnapshotLost,
  type Submission,
} from "@tableferry/core/internal";
import { TableferryError } from "@tableferry/sdk";
import { Context } from "@temporalio/activity";
import { ActivityCancelledError, ActivityNotFoundError, WorkflowNotFoundError } from "@temporalio/client";
import { retryWhileUnavailable } from "./connection.js";
import { trackLeaderState } from "./leader-state.js";
import { pack } from "./packing.js";
import {
  type CopyInput,
  type Leader,
  type LeaderState,
  type Packed,
  PROTOCOL,
  type RoundSignal,
  schedulerId,
} from "./protocol.js";
import { asFailure, failure, inLogOf, type WorkerContext, withHeartbeats, withPasswords } from "./worker-context.js";

const OVER = [ActivityCancelledError, ActivityNotFoundError, WorkflowNotFoundError];

export type LeadActivity = (input: CopyInput) => Promise<Packed>;

/**
 * The leader activity: plans the job, holds its lock and its snapshot, and runs every step but the splits. A later
 * attempt resumes the job.
 */
export function leadActivity(context: WorkerContext): LeadActivity {
  return ({ protocol, job }) => {
    const { info, heartbeat, cancelled } = Context.current();
    const leader = { ...info.workflowExecution, attempt: info.attempt } as Leader;
    const earlier: LeaderState | undefined = info.heartbeatDetails;
    const state: LeaderState = { ...earlier, warnings: [] };
    const track = trackLeaderState(state, context.identity);
    let plan: Plan | undefined;
    let ended: RunResult | undefined;
    const outcomeOf = (result: RunResult) => ({
      result: resultWithoutRows(result, plan as Plan, inLogOf(context)),
      jobs: plan?.pipelines.map((pipeline) => pipeline.job?.id),
    });

    function onEvent(event: JobEvent): void {
      track(event);
      if (event.type === "planned") {
        plan = event.plan;
        // Shows the job's size without waiting for the next heartbeat.
        heartbeat(state);
      }
      if (event.type === "warning") context.log(`warning: ${event.message}`);
      if (event.type !== "ended") return;
      ended = event.result;
      for (const line of withheldLines(ended)) context.log(line);
    }

    return withHeartbeats(state, async (signal) => {
      /**
       * Calls Temporal. If the answer shows that this attempt is over, it waits for the cancellation that is about to
       * come.
       */
      const call = (work: () => Promise<void>) =>
        retryWhileUnavailable(work, signal).catch((error) =>
          OVER.some((kind) => error instanceof kind) ? cancelled : Promise.reject(error),
        );
      /**
       * Stores the state in a heartbeat and waits for the answer. An ordinary heartbeat is sent later, and isn't
       * confirmed.
       */
      async function store(changes: Partial<LeaderState>): Promise<void> {
        heartbeat(Object.assign(state, changes));
        await call(() => context.client.activity.heartbeat(info.taskToken, state));
      }
      const scheduler = context.client.workflow.getHandle(schedulerId(leader));
      const submission: Submission = {
        id: leader.runId,
        attempt: info.attempt,
        begun: earlier?.begun === true,
        begin: () => store({ begun: true }),
        dispatch: (round) => call(() => scheduler.signal("round", signalOf(round, job, leader))),
        finish: (result) => store({ outcome: earlier?.outcome ?? pack(outcomeOf(result)) }),
      };
      context.log(`leading ${leader.workflowId}, attempt ${info.attempt}`);
      try {
        if (protocol > PROTOCOL) throw tooNew(context);
        const own = { ...job, pipelines: job.pipelines.map((pipeline) => withPasswords(pipeline, context)) };
        await lead(own, submission, { dialects: context.dialects, resolveFrom: context.resolveFrom, signal, onEvent });
        return state.outcome as Packed;
      } catch (error) {
        if (signal.aborted) throw error;
        // The previous attempt finished the job, and removed it from the ledger.
        if (earlier?.outcome && TableferryError.from(error).code === "JOB_RUNNING") return earlier.outcome;
        if (error instanceof SnapshotLost) throw failure(lost(error), context, true);
        if (!ended || ended.ok) throw failure(error, context);
        const outcome = outcomeOf(ended);
        throw asFailure(failureOf(outcome.result), outcome);
      }
    });
  };
}

function signalOf({ claim, ...round }: Round, job: PortableJob, leader: Leader): RoundSignal {
  const { source, target } = job.pipelines[round.pipeline] as PortableJob["pipelines"][number];
  const share = (limit?: number) => limit && limit / round.width;
  const order = {
    claim,
    retries: job.retries,
    rowsPerSecond: share(job.rowsPerSecond),
    bytesPerSecond: share(job.bytesPerSecond),
    source: { ...signalledEndpoint(source), visibleRowsOnly: source.visibleRowsOnly },
    target: signalledEndpoint(target),
  };
  return { ...round, leader, order };
}

/** Temporal stores signals, so they never carry a password. Each worker has its own. */
function signalledEndpoint(config: SourceConfig | TargetConfig) {
  const { password: _, fallbackPassword: __, ...endpoint } = endpointOf(config);
  return endpoint;
}

/** The lines of a result that may quote rows, which go to the worker's log instead of Temporal. */
function withheldLines({ tables, verified = [], leftBehindItems = [] }: RunResult): string[] {
  const items = [...tables.flatMap((table) => table.leftBehindItems ?? []), ...leftBehindItems];
  return [
    ...items.map(({ kind, name, reason }) => `left behind: ${kind} ${name}: ${reason}`),
    ...tables.flatMap(({ source, error, alteredValues }) => [
      ...(error ? [`error: ${error.message} [${error.code}]`] : []),
      ...alteredValues.map(({ column, example }) => `${source}.${column} had values changed. For one, ${example}.`),
    ]),
    ...verified.flatMap(({ target, error, examples }) => [
      ...(error ? [`error: ${error.message} [${error.code}]`] : []),
      ...examples.map((example) => `${target} differs: ${JSON.stringify(example)}`),
    ]),
  ];
}

const lost = ({ message }: Error) =>
  new TableferryError("NO_SNAPSHOT", `the snapshot was lost, because ${message}`, {
    hint: "Run the same command again to go on.",
  });

const tooNew = ({ identity }: WorkerContext) =>
  new TableferryError("NOT_SUPPORTED", `the job was submitted by a newer Tableferry than the worker ${identity} has`, {
    hint: "Upgrade the workers first.",
  });
