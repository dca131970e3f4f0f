import type { JobEvent, Plan } from "@tableferry/core";
import type { Terminal } from "./terminal.js";
import { alignColumns, counted, duration, grouped, shownName } from "./text.js";

const BAR_WIDTH = 20;
const MOST_BARS = 10;

/** Progress lines, redrawn on a terminal. Without a terminal, the last line is printed every few seconds. */
export class ProgressLines {
  readonly #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly terminal: Terminal,
    lines: () => string[],
  ) {
    if (terminal.flags.quiet) return;
    this.#timer = terminal.interactive
      ? setInterval(() => terminal.live(lines()), 100)
      : setInterval(() => terminal.progress(lines().at(-1) ?? ""), 5000);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.terminal.live([]);
  }
}

export function totalLine(total: Record<"tables" | "endedTables" | "rows" | "rowsLeft" | "rate", number>): string {
  const { tables, endedTables, rows, rowsLeft, rate } = total;
  const left = rate > 0 && rowsLeft > 0 ? `, about ${duration(rowsLeft / rate)} left` : "";
  return `${grouped(endedTables)} of ${counted(tables, "table")}, ${counted(rows, "row")}, ${grouped(rate)} rows/s${left}`;
}

/** A bar for each running table, and the total. */
export class Progress {
  readonly #running = new Map<number, { rows: number; phase: string }>();
  readonly #startedAt = performance.now();
  readonly #lines: ProgressLines;
  #ended = { tables: 0, rows: 0 };
  /** The estimated rows of the tables that haven't ended. */
  #expected: number;
  /** The rows that earlier runs copied, which don't count towards the rate. */
  #resumed = 0;

  constructor(
    private readonly plan: Plan,
    terminal: Terminal,
  ) {
    this.#expected = plan.tables.reduce((sum, table) => sum + (table.estimatedRows ?? 0), 0);
    this.#lines = new ProgressLines(terminal, () => [...this.#bars(), this.#total()]);
  }

  update(event: JobEvent): void {
    if (event.type !== "progress" && event.type !== "table-ended") return;
    if (!this.#running.has(event.table)) this.#resumed += this.plan.tables[event.table]?.resumedRows ?? 0;
    if (event.type === "progress") this.#running.set(event.table, event);
    if (event.type !== "table-ended") return;
    this.#running.delete(event.table);
    this.#ended = { tables: this.#ended.tables + 1, rows: this.#ended.rows + event.result.rows };
    this.#expected -= this.plan.tables[event.table]?.estimatedRows ?? 0;
  }

  stop(): void {
    this.#lines.stop();
  }

  #bars(): string[] {
    const loading = (phase: string) => Number(phase === "rows");
    const running = [...this.#running].sort(([, a], [, b]) => loading(b.phase) - loading(a.phase)).slice(0, MOST_BARS);
    const rows = running.map(([at, { rows, phase }]) => {
      const { source = "", estimatedRows } = this.plan.tables[at] ?? {};
      const share = phase === "keys" ? 1 : Math.min(0.99, estimatedRows ? rows / estimatedRows : 0);
      const bar = "█".repeat(Math.round(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "░");
      const percent = estimatedRows ? `${Math.floor(share * 100)}%` : "";
      const state = phase === "keys" ? "keys" : percent;
      return [source.length > 30 ? `…${source.slice(-29)}` : shownName(source), bar, state, counted(rows, "row")];
    });
    return alignColumns(rows, [2, 3]);
  }

  #total(): string {
    const inFlight = [...this.#running.values()].reduce((sum, table) => sum + table.rows, 0);
    const rows = this.#ended.rows + inFlight;
    const rate = Math.max(0, rows - this.#resumed) / ((performance.now() - this.#startedAt) / 1000);
    const tables = { tables: this.plan.tables.length, endedTables: this.#ended.tables };
    return totalLine({ ...tables, rows, rowsLeft: this.#expected - inFlight, rate });
  }
}
