import { setTimeout as sleep } from "node:timers/promises";
import { spellOption, TableferryError } from "@tableferry/sdk";
import type { Context } from "../../job/context.js";
import { withRetries } from "../../job/retry.js";
import type { SharedSnapshot } from "../../source/shared-snapshot.js";
import { type Lane, type LaneSetup, LocalLane } from "./lane.js";
import { type OnRows, readsSource, type Task, type TaskResult } from "./task.js";
import { type Load, ThreadLane, threadSetup } from "./thread-lane.js";

/** A server may count a connection for a moment after it has closed. */
const RELEASE_MILLISECONDS = 100;

export interface LaneGroupOptions extends Load {
  retries: number;
  snapshot: SharedSnapshot;
}

/** A pipeline's pool of lanes. It runs each task on an idle lane, in the snapshot, and retries transient failures. */
export class LaneGroup {
  readonly snapshot: SharedSnapshot;
  readonly #all: Lane[];
  #active: Lane[];
  #idle: Lane[];
  /** Lanes that have lost the snapshot. They get no tasks while other lanes still have it. */
  #withoutSnapshot: Lane[] = [];
  #waiting: (() => void)[] = [];
  readonly #retries: number;

  constructor(
    setup: LaneSetup,
    { retries, snapshot, ...load }: LaneGroupOptions,
    private readonly context: Context,
  ) {
    const threads = threadSetup(setup, load);
    this.#all = Array.from({ length: Math.max(1, load.lanes) }, () =>
      threads ? new ThreadLane(threads, context) : new LocalLane(setup, context),
    );
    this.#active = [...this.#all];
    this.#idle = [...this.#all];
    this.#retries = retries;
    this.snapshot = snapshot;
  }

  /** How many tasks can run at once. */
  get width(): number {
    return this.#active.length;
  }

  /**
   * Makes all the connections at once, since each takes several round trips. If any fails, they are all closed, and are
   * then made one by one as they are needed. So a server that takes only a few gives them to the snapshot first.
   */
  async connectAtOnce(): Promise<void> {
    const lanes = this.#active.map((lane) => lane.run({ kind: "connect-both" }));
    const results = await Promise.allSettled([this.snapshot.connect(), ...lanes]);
    if (results.every(({ status }) => status === "fulfilled")) return;
    await Promise.allSettled([this.snapshot.close(), ...this.#active.map((lane) => lane.run({ kind: "disconnect" }))]);
    await sleep(RELEASE_MILLISECONDS);
  }

  /** Opens the snapshot. Call it before any task. */
  async start(): Promise<void> {
    const runOnEach = (lanes: Lane[], task: Task) => Promise.allSettled(lanes.map((lane) => lane.run(task)));
    await withRetries({ ...this.context, retries: this.#retries }, () =>
      this.snapshot.open({
        connect: async () => {
          const lanes = [...this.#active];
          for (const [at, result] of (await runOnEach(lanes, { kind: "connect" })).entries()) {
            if (result.status === "fulfilled") continue;
            const closed = await this.#closeIfOverLimit(lanes[at] as Lane, result.reason);
            if (!closed) throw result.reason;
          }
          return this.width;
        },
        join: async (snapshot, count) => {
          const results = await runOnEach(this.#active.slice(0, count), { kind: "join", snapshot });
          for (const result of results) if (result.status === "rejected") throw result.reason;
        },
        keep: async (count) => {
          await Promise.all(this.#active.slice(count).map((lane) => this.#closeLane(lane)));
        },
      }),
    );
  }

  /** `onRows` gets a negative count for rolled-back rows. With `needsSnapshot`, the task fails if there is none. */
  run(task: Task, onRows: OnRows = () => {}, needsSnapshot = false): Promise<TaskResult> {
    return withRetries({ ...this.context, retries: this.#retries }, async () => {
      for (;;) {
        const lane = await this.#acquire();
        const snapshot = readsSource(task) ? this.snapshot.ticket : undefined;
        let written = 0;
        try {
          if (readsSource(task)) this.snapshot.allowRead(needsSnapshot);
          const result = await lane.run({ ...task, snapshot }, (rows) => {
            written += rows;
            onRows(rows);
          });
          // An earlier attempt may have done the work.
          if (result.rows !== written) onRows(result.rows - written);
          return result;
        } catch (thrown) {
          if (written > 0) onRows(-written);
          const error = TableferryError.from(thrown);
          if (error.code === "NO_SNAPSHOT" && snapshot) {
            this.#lostSnapshot(lane, error);
            continue;
          }
          const closed = await this.#closeIfOverLimit(lane, error);
          if (!closed) throw error;
        } finally {
          if (this.#active.includes(lane)) this.#idle.push(lane);
          for (const wake of this.#waiting.splice(0)) wake();
        }
      }
    });
  }

  /** Closes the lanes' connections to the target. Call it while no task runs. */
  async releaseTarget(): Promise<void> {
    const lanes = [...this.#active, ...this.#withoutSnapshot];
    await Promise.all(lanes.map((lane) => lane.run({ kind: "release-target" })));
  }

  async close(): Promise<void> {
    await Promise.all([this.snapshot.close(), ...this.#all.map((lane) => lane.close())]);
  }

  async #acquire(): Promise<Lane> {
    while (this.#idle.length === 0) await new Promise<void>((wake) => this.#waiting.push(wake));
    return this.#idle.shift() as Lane;
  }

  #lostSnapshot(lane: Lane, error: TableferryError): void {
    if (this.snapshot.ticket?.staysOpen === false && this.width > 1) {
      this.context.warn("A connection lost the snapshot, so the job goes on with those that still have it.");
      this.#active = this.#active.filter((other) => other !== lane);
      this.#withoutSnapshot.push(lane);
      return;
    }
    this.snapshot.lose(error);
    this.#idle.push(...this.#withoutSnapshot);
    this.#active.push(...this.#withoutSnapshot.splice(0));
  }

  /** Closes the lane and returns true if a server refused it for too many connections, unless it is the last lane. */
  async #closeIfOverLimit(lane: Lane, error: TableferryError): Promise<boolean> {
    if (error.code !== "TOO_MANY_CONNECTIONS" || this.width === 1) return false;
    this.context.warn(
      `A server takes no more connections, so fewer splits run at once than ${spellOption("parallelism")} asks for.`,
    );
    await this.#closeLane(lane);
    return true;
  }

  #closeLane(lane: Lane): Promise<void> {
    this.#active = this.#active.filter((other) => other !== lane);
    this.#idle = this.#idle.filter((other) => other !== lane);
    return lane.close();
  }
}
