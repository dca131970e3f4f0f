import { rmSync } from "node:fs";
import { join } from "node:path";
import { abortedError, type Endpoint, type Ledger, type Sink, type SinkOptions } from "@tableferry/sdk";
import { fileError } from "../errors.js";
import { parseFileUrl } from "../url.js";
import { fileDdl } from "./ddl.js";
import { JobLock } from "./job-lock.js";
import { Journal } from "./journal.js";
import { entriesOf, TargetLayout } from "./layout.js";
import { removeIfEmpty } from "./moves.js";
import type { Target } from "./target.js";
import { FileTransaction } from "./transaction.js";

export async function openSink(endpoint: Endpoint, { signal, warn, inspectOnly }: SinkOptions): Promise<Sink> {
  const url = parseFileUrl(endpoint);
  if (url.label === "file:-") warn("A target file:- is a folder named -. To print rows, use tableferry read.");
  const guard: Target["guard"] = async (work) => {
    if (signal.aborted) throw abortedError();
    try {
      return await work();
    } catch (error) {
      throw fileError(error, url.path);
    }
  };
  const layout = await guard(() => new TargetLayout(url));
  const target: Target = { url, layout, journal: new Journal(layout.work), warn, guard };
  const lock = new JobLock(layout.work);

  function close(): void {
    signal.removeEventListener("abort", close);
    if (inspectOnly) return;
    try {
      lock.release();
    } catch {
      // The lock expires with this process anyway.
    }
    removeIfEmpty(layout.work);
  }
  signal.addEventListener("abort", close);

  return {
    ddl: await guard(() => fileDdl(target)),
    ledger: fileLedger(target, lock),
    begin: (options) => guard(() => new FileTransaction(target, options)),
    close: async () => close(),
  };
}

function fileLedger({ layout, journal, guard }: Target, lock: JobLock): Ledger {
  return {
    // A single-file target admits one job at a time, since two would share its parts.
    lock: (job) => guard(() => lock.take(job, layout.isOneFile)),
    isLocked: (job) => guard(() => lock.isTaken(job)),
    jobs: () => guard(() => journal.jobs()),
    entries: (job, keys) =>
      guard(() => new Map([...journal.entries(job)].filter(([key]) => !keys || keys.includes(key)))),
    add: (job) => guard(() => journal.add(job)),
    takeOver: (job) => guard(() => journal.takeOver(job)),
    update: ({ job, run }, changes) => guard(() => journal.commit([], { job, run }, changes)),
    remove: (claim) =>
      guard(() => {
        journal.remove(claim);
        if (journal.jobs().length > 0) return;
        const leftovers = entriesOf(layout.work).filter((name) => name === "pending" || name.startsWith("scratch-"));
        for (const name of leftovers) rmSync(join(layout.work, name), { recursive: true, force: true });
      }),
  };
}
