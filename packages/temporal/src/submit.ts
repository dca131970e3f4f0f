import { type Job, type Options, plan, type RunResult, TableferryError, type TargetConfig } from "@tableferry/core";
import {
  digest,
  failureOf,
  mayQuoteRows,
  type PortableJob,
  portable,
  restoreErrors,
  withContext,
} from "@tableferry/core/internal";
import { abortedError, type ErrorData } from "@tableferry/sdk";
import { type Client, WorkflowExecutionAlreadyStartedError, type WorkflowHandle } from "@temporalio/client";
import { connect, translate } from "./connection.js";
import { type CopyInput, DEFAULT_TASK_QUEUE, PROTOCOL } from "./protocol.js";
import type { SubmitOptions } from "./submit-options.js";
import { watch } from "./watch.js";

/** Part of every workflow id, so a change would stop a client from joining a job that is already running. */
const DIGEST_LENGTH = 16;

/**
 * Runs a copy on the workers of a task queue, and resolves or rejects as `run` does. If the same job is already running
 * there, it waits for that. Aborting cancels the job. If this process merely dies, the job goes on.
 */
export function submit(job: Job, options: SubmitOptions = {}): Promise<RunResult> {
  return withContext(options, (context, call) =>
    runOnWorkers(job, {
      ...options,
      ...context.options,
      onSubmitted: call.guard(options.onSubmitted?.bind(options)),
      onProgress: call.guard(options.onProgress?.bind(options)),
    }),
  );
}

async function runOnWorkers(job: Job, options: SubmitOptions): Promise<RunResult> {
  const sent = await portable(job, options);
  const client = await connect();
  try {
    if (options.signal?.aborted) throw abortedError();
    const handle = await start(client, sent, options);
    const { result, error, jobs = [] } = await watch(client, handle, options);
    if (!result) throw await wholeError(error as ErrorData, job, options);
    const targets = ("pipelines" in job ? job.pipelines : [job]).map(({ target }) => target as TargetConfig);
    const ledgers = targets.flatMap((target, at) => (jobs[at] ? { target, id: jobs[at] } : []));
    await restoreErrors(result, ledgers, options);
    options.onEvent?.({ type: "ended", result });
    if (result.ok) return result;
    throw failureOf(result);
  } catch (error) {
    throw translate(error);
  } finally {
    await client.connection.close();
  }
}

/** Recovers an error's message that was withheld from Temporal, by planning the job again in this process. */
async function wholeError(error: ErrorData, job: Job, options: Options): Promise<TableferryError> {
  const quietly = { ...options, onEvent: undefined };
  const again = mayQuoteRows(error) ? await plan(job, quietly).then(() => undefined, TableferryError.from) : undefined;
  return again?.code === error.code ? again : TableferryError.fromJSON(error);
}

async function start(client: Client, job: PortableJob, options: SubmitOptions): Promise<WorkflowHandle> {
  const { taskQueue = DEFAULT_TASK_QUEUE } = options;
  const { name, pipelines, retries } = job;
  const targets = pipelines.map(({ target }) => target.url);
  const id = `tableferry-${digest(name === undefined ? pipelines.map(pipelineIdentity) : [name, targets], DIGEST_LENGTH)}`;
  const fingerprint = digest([{ ...job, parallelism: undefined }, taskQueue], DIGEST_LENGTH);
  const silenceSeconds = pipelines[0]?.target.silenceSeconds ?? 60;
  const input: CopyInput = { protocol: PROTOCOL, job, silenceSeconds, attempts: retries + 1 };
  try {
    const { firstExecutionRunId } = await client.workflow.start("tableferryCopy", {
      workflowId: id,
      taskQueue,
      args: [input],
      memo: { print: fingerprint },
      staticSummary: name ?? `${pipelines[0]?.source.url} to ${targets[0]}`,
    });
    options.onSubmitted?.({ id, joined: false });
    return client.workflow.getHandle(id, firstExecutionRunId);
  } catch (error) {
    if (!(error instanceof WorkflowExecutionAlreadyStartedError)) throw error;
  }
  const { runId, memo } = await client.workflow.getHandle(id).describe();
  if (memo?.print !== fingerprint) {
    throw new TableferryError("JOB_RUNNING", `the job is running already, with other options, as the workflow ${id}`, {
      hint: `Wait for it, or stop it: temporal workflow cancel --workflow-id ${id}`,
    });
  }
  options.onSubmitted?.({ id, joined: true });
  return client.workflow.getHandle(id, runId);
}

/** The parts of a pipeline that identify its job in the ledger. */
function pipelineIdentity({ source, target }: PortableJob["pipelines"][number]) {
  const { url, properties, query, into, routes, database, schema } = target;
  return [source.url, source.properties, source.tables, url, properties, query ?? into, routes, database, schema];
}
