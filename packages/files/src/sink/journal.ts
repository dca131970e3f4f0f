import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { type Claim, type Fence, type LedgerChanges, type LedgerJob, TableferryError } from "@tableferry/sdk";
import { moment } from "@tableferry/sdk/internal";
import { readVersioned } from "../manifest.js";
import { EntryLog } from "./entry-log.js";
import { entriesOf } from "./layout.js";
import { applyMoves, type Move, writeWhole } from "./moves.js";

const JOURNAL_VERSION = 1;

interface Owner extends LedgerJob {
  version: number;
  /** The file name of the run's entry log. */
  log: string;
}

/**
 * The ledger of a file target. Each job is a folder with its owner, its entry log and its scratch files. A commit
 * records its moves and changes in one file before making any, and a run that takes the job over finishes the commits
 * it finds.
 */
export class Journal {
  #log: EntryLog | undefined;

  constructor(private readonly work: string) {}

  jobs(): LedgerJob[] {
    const owners = entriesOf(this.work).flatMap(
      (name) => (name.startsWith("job-") && readVersioned<Owner>(join(this.work, name, "owner.json"))) || [],
    );
    return owners.map(({ job, run, format }) => ({ job, run, format }));
  }

  entries(job: string): ReadonlyMap<string, string> {
    const owner = this.#owner(job);
    return owner ? this.#logOf(owner).read() : new Map();
  }

  add(job: LedgerJob): void {
    if (this.#owner(job.job)) throw takenOverError();
    mkdirSync(this.#folder(job.job), { recursive: true });
    this.#start(job, {});
  }

  takeOver(job: LedgerJob): void {
    const owner = this.#owner(job.job);
    if (!owner) throw takenOverError();
    this.#finishCommits(owner);
    this.#start(job, Object.fromEntries(this.#logOf(owner).read()));
  }

  remove(claim: Claim): void {
    if (this.#owner(claim.job)?.run !== claim.run) return;
    const gone = join(this.work, `scratch-${randomUUID()}`);
    renameSync(this.#folder(claim.job), gone);
    rmSync(gone, { recursive: true });
  }

  /** Throws unless the fence's run owns the job, and its step is still to be done. */
  check(fence: Fence): EntryLog {
    const owner = this.#owner(fence.job);
    const log = owner?.run === fence.run ? this.#logOf(owner) : undefined;
    if (!log || (fence.step !== undefined && log.read().has(fence.step))) throw takenOverError();
    return log;
  }

  /** A new path for a temporary file or folder, which doesn't outlive the run. */
  scratch(fence: Fence | undefined): string {
    const folder = fence ? this.#folder(fence.job) : this.work;
    mkdirSync(folder, { recursive: true });
    return join(folder, `scratch-${randomUUID()}`);
  }

  /**
   * Makes the moves and writes the changes. `onDecided` is called once the commit is recorded, after which the caller
   * must leave the scratch files alone.
   */
  commit(moves: readonly Move[], fence: Fence | undefined, changes: LedgerChanges = {}, onDecided?: () => void): void {
    const log = fence && this.check(fence);
    if (fence && log && moves.length > 0) {
      const record = join(this.#folder(fence.job), `commit-${randomUUID()}.json`);
      // Paths are relative, since the target may be moved or mounted elsewhere before the next run.
      writeWhole(record, { moves: mapPaths(moves, (path) => relative(this.work, path)), changes });
      onDecided?.();
      moment("after-decision");
      // If the moves fail and are undone, drop the record. The run will clean up, after which the moves would be wrong.
      applyMoves(moves, () => rmSync(record));
      log.append(changes, true);
      rmSync(record);
    } else {
      applyMoves(moves, () => {});
      log?.append(changes, false);
    }
    for (const { to, discards } of moves) if (discards) rmSync(to, { recursive: true, force: true });
  }

  #finishCommits(owner: Owner): void {
    const folder = this.#folder(owner.job);
    for (const name of entriesOf(folder).filter((each) => /^commit-.*\.json$/.test(each))) {
      const { moves, changes } = JSON.parse(readFileSync(join(folder, name), "utf8"));
      applyMoves(mapPaths(moves, (path) => resolve(this.work, path)));
      this.#logOf(owner).append(changes, true);
      rmSync(join(folder, name));
    }
  }

  /** Each run gets its own log, so that a run which has lost the job can't add to its successor's. */
  #start(job: LedgerJob, entries: LedgerChanges): void {
    const folder = this.#folder(job.job);
    const owner: Owner = { version: JOURNAL_VERSION, ...job, log: `entries-${randomUUID()}.log` };
    this.#logOf(owner).append(entries, true);
    writeWhole(join(folder, "owner.json"), owner);
    for (const name of entriesOf(folder)) {
      if (name !== "owner.json" && name !== owner.log) rmSync(join(folder, name), { recursive: true, force: true });
    }
  }

  #folder(job: string): string {
    return join(this.work, `job-${encodeURIComponent(job)}`);
  }

  #owner(job: string): Owner | undefined {
    return readVersioned(join(this.#folder(job), "owner.json"));
  }

  #logOf({ job, log }: Owner): EntryLog {
    const path = join(this.#folder(job), log);
    if (this.#log?.path !== path) this.#log = new EntryLog(path);
    return this.#log;
  }
}

const mapPaths = (moves: readonly Move[], map: (path: string) => string) =>
  moves.map((move) => ({ ...move, from: map(move.from), to: map(move.to) }));

function takenOverError(): TableferryError {
  return new TableferryError("JOB_RUNNING", "another run has this job, or has done this step", {
    hint: "Wait for that run, or stop it.",
  });
}
