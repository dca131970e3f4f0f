import { availableParallelism } from "node:os";
import { type MessagePort, Worker } from "node:worker_threads";
import { type ConnectOptions, type ErrorData, TableferryError } from "@tableferry/sdk";
import { endpointOf } from "../../job/endpoint.js";
import type { Connection, SourceConfig } from "../../job/job.js";
import { transformsOf } from "../../job/shape/options.js";
import type { RateLimit } from "../../source/rate-limit.js";
import type { Lane, LaneSetup } from "./lane.js";
import type { OnRows, Task, TaskResult } from "./task.js";
import { servePassword } from "./thread-password.js";

/** Below this, starting threads costs more than they save. */
const THREAD_BYTES = 16 << 20;
/** The most lanes that share the main thread if they need little CPU. Threads cost some, which two cores can't spare. */
const LANES_ON_ONE_THREAD = availableParallelism() > 2 ? 1 : 2;

/** A lane's set-up, with each dialect given by its module's URL. */
export interface ThreadSetup {
  source: { module: string; config: SourceConfig; intoOneTable?: boolean };
  target: { module: string; config: Connection };
  limit?: RateLimit;
  /** These stay on the main thread. */
  passwords: Record<"source" | "target", Connection["password"]>;
}

/** What a thread starts with. A password function is replaced by a port. */
export interface ThreadData extends Omit<ThreadSetup, "passwords"> {
  passwordPorts: Partial<Record<"source" | "target", MessagePort>>;
}

export type ToThread = { type: "run"; task: Task } | { type: "abort" } | { type: "close" };

export type FromThread =
  | { type: "rows"; rows: number }
  | { type: "warning"; message: string }
  | { type: "done"; result: TaskResult }
  | { type: "failed"; error: ErrorData; stack?: string };

/** The size of a workload, which decides whether threads are worth starting. */
export interface Load {
  lanes: number;
  /** About how much there is to read. */
  bytes: number;
  /** Rows are hashed, which takes more CPU than copying them. */
  verifies?: boolean;
  /** Some table has rules for its rows. */
  hasRules?: boolean;
}

/** The set-up for a thread. Undefined if threads wouldn't pay off, or an end can't be opened from another thread. */
export function threadSetup({ source, target, limit }: LaneSetup, load: Load): ThreadSetup | undefined {
  if ("sink" in target || !source.dialect.module || !target.dialect.module) return undefined;
  if (load.bytes < THREAD_BYTES || transformsOf(source.config).some(Boolean)) return undefined;
  // Writing plain files leaves a core free, so a table's rules gain from a thread.
  const isCheap = !load.hasRules && target.dialect.writesCheaply?.(endpointOf(target.config));
  const isHeavy = load.verifies || source.dialect.inProcess || (target.dialect.inProcess && !isCheap);
  if (load.lanes <= LANES_ON_ONE_THREAD && !isHeavy) return undefined;
  const { visibleRowsOnly, maskKey } = source.config;
  const config = { ...endpointOf(source.config), visibleRowsOnly, maskKey };
  return {
    source: { module: source.dialect.module, config, intoOneTable: source.intoOneTable },
    target: { module: target.dialect.module, config: endpointOf(target.config) },
    limit,
    passwords: { source: source.config.password, target: target.config.password },
  };
}

/** A lane on a worker thread that lives as long as the pipeline runs. */
export class ThreadLane implements Lane {
  readonly #worker: Worker;
  readonly #exited: Promise<void>;
  #exitError: TableferryError | undefined;
  #current: { resolve(result: TaskResult): void; reject(error: Error): void; onRows(rows: number): void } | undefined;

  constructor({ passwords, ...setup }: ThreadSetup, { signal, warn }: ConnectOptions) {
    const passwordPorts: ThreadData["passwordPorts"] = {};
    if (typeof passwords.source === "function") passwordPorts.source = servePassword(passwords.source);
    if (typeof passwords.target === "function") passwordPorts.target = servePassword(passwords.target);
    this.#worker = new Worker(new URL("./thread.js", import.meta.url), {
      workerData: { ...setup, passwordPorts } satisfies ThreadData,
      transferList: Object.values(passwordPorts),
      // Flags such as `--input-type` belong to the caller's script, and would stop a thread from starting.
      execArgv: [],
      // Spent buffers are freed when the young generation is collected, so a small one keeps memory flat.
      resourceLimits: { maxYoungGenerationSizeMb: 3 },
    });
    const abort = () => this.#send({ type: "abort" });
    signal.addEventListener("abort", abort);
    this.#worker.on("message", (message: FromThread) => {
      if (message.type === "rows") this.#current?.onRows(message.rows);
      else if (message.type === "warning") warn(message.message);
      else if (message.type === "done") this.#current?.resolve(message.result);
      else {
        const cause = Object.assign(new Error(message.error.message), { stack: message.stack });
        this.#current?.reject(TableferryError.fromJSON(message.error, cause));
      }
    });
    this.#worker.on("error", (error) => {
      this.#exitError = TableferryError.from(error);
    });
    this.#exited = new Promise((resolve) => {
      this.#worker.on("exit", () => {
        signal.removeEventListener("abort", abort);
        this.#exitError ??= new TableferryError("INTERNAL", "a worker thread stopped");
        this.#current?.reject(this.#exitError);
        resolve();
      });
    });
  }

  run(task: Task, onRows: OnRows = () => {}): Promise<TaskResult> {
    if (this.#exitError) return Promise.reject(this.#exitError);
    return new Promise((resolve, reject) => {
      this.#current = { resolve, reject, onRows };
      this.#send({ type: "run", task });
    });
  }

  close(): Promise<void> {
    this.#send({ type: "close" });
    return this.#exited;
  }

  #send(message: ToThread): void {
    this.#worker.postMessage(message);
  }
}
