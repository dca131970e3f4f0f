import { setMaxListeners } from "node:events";
import type { ConnectOptions } from "@tableferry/sdk";
import { type Lane, type LaneSetup, LocalLane } from "../copy/lanes/lane.js";
import { ThreadLane, threadSetup } from "../copy/lanes/thread-lane.js";

/** Long enough for the next range to come, and short enough that idle workers don't use up a server's connections. */
const IDLE_MILLISECONDS = 1000;

export type PooledLane = Pick<Lane, "run">;

interface PoolEntry {
  run: string;
  lane: Lane;
  stop: AbortController;
  /** The options of the lane's current user, who gets its warnings. */
  user: ConnectOptions;
  timer?: NodeJS.Timeout;
}

/** Keeps a run's lanes open briefly after each use, so that its next range reuses the connections. */
export class LanePool {
  readonly #idle = new Set<PoolEntry>();

  constructor(private readonly lanes: number) {}

  async use<Result>(run: string, setup: LaneSetup, user: ConnectOptions, work: (lane: PooledLane) => Promise<Result>) {
    const entry = [...this.#idle].find((each) => each.run === run) ?? this.#open(run, setup, user);
    this.#idle.delete(entry);
    clearTimeout(entry.timer);
    entry.user = user;
    const abort = () => entry.stop.abort();
    user.signal.addEventListener("abort", abort);
    if (user.signal.aborted) abort();
    try {
      return await work(entry.lane);
    } finally {
      user.signal.removeEventListener("abort", abort);
      this.#idle.add(entry);
      if (user.signal.aborted) await this.#close(entry);
      else entry.timer = setTimeout(() => this.#close(entry), IDLE_MILLISECONDS);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.#idle].map((entry) => this.#close(entry)));
  }

  #open(run: string, setup: LaneSetup, user: ConnectOptions): PoolEntry {
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    const options = { signal: stop.signal, warn: (message: string) => entry.user.warn(message) };
    const threads = threadSetup(setup, { lanes: this.lanes, bytes: Infinity });
    const lane = threads ? new ThreadLane(threads, options) : new LocalLane(setup, options);
    const entry: PoolEntry = { run, lane, stop, user };
    return entry;
  }

  async #close(entry: PoolEntry): Promise<void> {
    clearTimeout(entry.timer);
    this.#idle.delete(entry);
    await entry.lane.close().catch(() => {});
  }
}
