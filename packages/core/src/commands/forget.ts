import { TableferryError } from "@tableferry/sdk";
import { withContext } from "../job/call.js";
import type { Context } from "../job/context.js";
import type { Options } from "../job/events.js";
import type { StreamEntry } from "../ledger/checkpoint.js";
import { findJobs, noSuchJob } from "../ledger/find-jobs.js";
import { KEYS } from "../ledger/format.js";
import { JobLease } from "../ledger/job-lease.js";
import { restoreForeignKeys } from "../ledger/restore-keys.js";
import { dropStagingTables } from "../ledger/teardown.js";
import { endOf, openSink, withLedger } from "../source/connect.js";
import { releaseLog, releaseReader } from "../source/source-log.js";
import { type JobReference, type Lookup, lookupsOf } from "./job-reference.js";

/**
 * Removes a job from its target's ledger, with its staging tables, slot and publication, and puts back the foreign
 * keys that it has suspended. The rows that it wrote stay. Gives the names of the jobs that were forgotten.
 */
export async function forget(reference: JobReference, options: Options = {}): Promise<string[]> {
  return withContext(options, (context) => forgetAll(reference, context));
}

async function forgetAll(reference: JobReference, context: Context): Promise<string[]> {
  const forgotten: string[] = [];
  let missing: TableferryError | undefined;
  for (const lookup of await lookupsOf(reference, context)) {
    const { ids, label, names } = await withLedger(lookup.target, context, async (ledger, label) => ({
      label,
      ...(await findJobs(ledger, lookup)),
    }));
    if (lookup.id === undefined && lookup.name === undefined) {
      throw new TableferryError("INVALID_JOB", "forget needs the name of a job", {
        hint: names.length > 0 ? `${label} has ${names.join(", ")}.` : `${label} has none.`,
      });
    }
    if (ids.length === 0) {
      const { name, target } = lookup;
      const released = name !== undefined && (await releaseReader(name, target, context));
      if (released) forgotten.push(name);
      else missing = noSuchJob(name, label, names);
    }
    for (const id of ids) forgotten.push(await forgetOne(lookup, id, context));
  }
  if (missing && forgotten.length === 0) throw missing;
  return [...new Set(forgotten)];
}

async function forgetOne(lookup: Lookup, id: string, context: Context): Promise<string> {
  const { name, source, sourcePassword } = lookup;
  const { signal, warn } = context;
  const target = await endOf(lookup.target, context.options);
  const lease = new JobLease({ id, name }, (options) => openSink(target, options), { signal, warn, retries: 0 });
  try {
    await lease.takeOver();
    const { history } = lease;
    const stream = history.get<StreamEntry>(KEYS.stream);
    if (stream)
      await releaseLog(stream, source ?? { url: history.job?.source ?? "", password: sourcePassword }, context);
    await restoreForeignKeys(lease, history.all("foreign-keys"), warn);
    const { restoreSuspendedKeys } = await import("../follow/suspended-foreign-keys.js");
    await restoreSuspendedKeys(lease, history.checkpoints, warn);
    await dropStagingTables(lease, history.tables);
    const partial = history.tables.filter(
      (table) => !table.staged && !history.isComplete(table) && history.rows(table.sources) > 0,
    );
    if (partial.length > 0) warn(`These tables stay unfinished: ${partial.map(({ label }) => label).join(", ")}.`);
    await lease.remove();
    return history.job?.name ?? id;
  } finally {
    await lease.close();
  }
}
