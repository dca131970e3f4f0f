// Turns a job's events into Prometheus's metrics.

import type { JobEvent, Plan } from "@tableferry/core";
import { Counter, Gauge, Registry } from "prom-client";

const PHASES = ["starting", "copying", "following", "reconnecting", "finishing", "verifying"] as const;
type Phase = (typeof PHASES)[number];

/** A stream stores its position every second. After this long without that, the wait counts as lag. */
const LATE_SECONDS = 5;
/** After this long, the stream counts as stuck. */
const STUCK_SECONDS = 60;

interface PipelineState {
  phase: Phase;
  /** The tables of the plan that the pipeline's events refer to. */
  tables: Plan["tables"];
  /** When its stream last opened or stored its position. */
  movedAt: number;
  lag?: { seconds: number; at: number };
}

const secondsSince = (time: number) => (performance.now() - time) / 1000;

export class JobMetrics {
  readonly #registry = new Registry();
  readonly contentType = this.#registry.contentType;
  readonly #pipelines = new Map<number, PipelineState>();

  readonly #rows = this.#counter("rows_total", "Copied rows that the target has committed.", "table");
  readonly #changes = this.#counter("changes_total", "Changes that the target has committed.", "table", "operation");
  readonly #bytes = this.#counter("bytes_total", "About how much was read for those rows and changes.", "table");
  readonly #rejected = this.#counter("rejected_rows_total", "Rows that were set aside as bad.", "table");
  readonly #retries = this.#counter("retries_total", "Attempts that were made again after an error.");
  readonly #written = this.#gauge("copy_rows", "Rows of the table's latest copy, committed or not.", "table");
  readonly #estimated = this.#gauge("copy_estimated_rows", "Rows that the table's latest copy expected.", "table");
  readonly #failed = this.#gauge("copy_failed", "1 if the table's latest copy has failed.", "table");
  readonly #phase = this.#gauge("phase", "1 for what the pipeline is doing.", "phase");
  readonly #lag = this.#gauge("lag_seconds", "How far the target is behind the source.");
  readonly #retained = this.#gauge("retained_log_bytes", "The size of the source's log that the job still needs.");

  constructor() {
    this.#stateOf(0);
  }

  update(event: JobEvent): void {
    if (event.type === "ended" || event.type === "warning") return;
    const { pipeline = 0 } = event;
    const state = this.#stateOf(pipeline);
    switch (event.type) {
      case "planned":
        this.#planned(event.plan, event.pipeline);
        break;
      case "progress":
        state.phase = "copying";
        this.#written.set({ pipeline, table: state.tables[event.table]?.source ?? "" }, event.rows);
        break;
      case "table-ended":
        this.#failed.set({ pipeline, table: event.result.source }, Number(event.result.status === "failed"));
        break;
      case "committed":
        this.#count(pipeline, event.source, event);
        break;
      case "retry":
        this.#retries.inc({ pipeline });
        if (state.phase === "following") state.phase = "reconnecting";
        break;
      case "following":
        state.phase = "following";
        state.movedAt = performance.now();
        for (const table of event.sources ?? []) this.#count(pipeline, table);
        break;
      case "checkpoint":
        state.phase = "following";
        state.movedAt = performance.now();
        state.lag = { seconds: event.lagSeconds, at: state.movedAt };
        if (event.retainedBytes !== undefined) this.#retained.set({ pipeline }, event.retainedBytes);
        break;
      case "finishing":
      case "verifying":
        for (const each of event.pipeline === undefined ? this.#pipelines.values() : [state]) each.phase = event.type;
    }
  }

  text(): Promise<string> {
    for (const [pipeline, { phase, lag }] of this.#pipelines) {
      for (const each of PHASES) this.#phase.set({ pipeline, phase: each }, Number(each === phase));
      if (!lag) continue;
      const age = secondsSince(lag.at);
      this.#lag.set({ pipeline }, lag.seconds + (age > LATE_SECONDS ? age : 0));
    }
    return this.#registry.metrics();
  }

  /** Why the job isn't healthy, if it isn't. */
  problems(): string[] {
    return [...this.#pipelines].flatMap(([pipeline, { phase, movedAt }]) => {
      if (phase === "reconnecting") return `pipeline ${pipeline} is reconnecting`;
      const isStuck = phase === "following" && secondsSince(movedAt) > STUCK_SECONDS;
      return isStuck ? `pipeline ${pipeline} has stored no position for over ${STUCK_SECONDS} s` : [];
    });
  }

  /** A copy has one plan for all pipelines. When following, each has plans of its own, and `only` says which it is. */
  #planned({ tables }: Plan, only: number | undefined): void {
    for (const { source: table, pipeline: at, estimatedRows, resumedRows = 0 } of tables) {
      const pipeline = only ?? at;
      const state = this.#stateOf(pipeline);
      state.tables = tables;
      state.phase = "copying";
      this.#count(pipeline, table);
      this.#written.set({ pipeline, table }, resumedRows);
      this.#failed.set({ pipeline, table }, 0);
      if (estimatedRows !== undefined) this.#estimated.set({ pipeline, table }, estimatedRows);
    }
  }

  /** Without figures, it starts the table's series at 0: Prometheus sees no increase in a series' first value. */
  #count(pipeline: number, table: string, figures?: Extract<JobEvent, { type: "committed" }>): void {
    const { rows = 0, inserts = 0, updates = 0, deletes = 0, bytes = 0, rejected = 0 } = figures ?? {};
    this.#rows.inc({ pipeline, table }, rows);
    this.#changes.inc({ pipeline, table, operation: "insert" }, inserts);
    this.#changes.inc({ pipeline, table, operation: "update" }, updates);
    this.#changes.inc({ pipeline, table, operation: "delete" }, deletes);
    this.#bytes.inc({ pipeline, table }, bytes);
    this.#rejected.inc({ pipeline, table }, rejected);
  }

  #stateOf(pipeline: number): PipelineState {
    const known = this.#pipelines.get(pipeline);
    if (known) return known;
    const state: PipelineState = { phase: "starting", tables: [], movedAt: performance.now() };
    this.#pipelines.set(pipeline, state);
    this.#retries.inc({ pipeline }, 0);
    return state;
  }

  #counter(name: string, help: string, ...labels: string[]): Counter {
    return new Counter(this.#definition(name, help, labels));
  }

  #gauge(name: string, help: string, ...labels: string[]): Gauge {
    return new Gauge(this.#definition(name, help, labels));
  }

  #definition(name: string, help: string, labels: string[]) {
    return { name: `tableferry_${name}`, help, labelNames: ["pipeline", ...labels], registers: [this.#registry] };
  }
}
