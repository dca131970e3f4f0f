import { hidePasswords } from "@tableferry/core/internal";
import type { Flags } from "../flags.js";
import type { Level, LogFields, writeJsonLine } from "./json-log.js";
import { escapeControls, shownName } from "./text.js";

const COLORS = { red: 31, green: 32, yellow: 33, dim: 2 };
const LEVELS: Record<keyof typeof COLORS, Level> = { red: "error", yellow: "warning", green: "info", dim: "info" };

/** Data goes to standard output and everything else to standard error, where live lines may be redrawn. */
export class Terminal {
  /** If set, all that would go to standard error goes here. */
  log: typeof writeJsonLine | undefined;
  /** The first warnings, kept for `validate --json`. */
  readonly warnings: string[] = [];
  #live: string[] = [];
  #printedJson = false;
  /** From this moment on, lines start with the time where there is no terminal. */
  #timesFrom = Infinity;

  constructor(readonly flags: Flags) {
    // Ignore error events: a failed write also reaches its callback, and a closed standard error must not stop a copy.
    for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  }

  get interactive(): boolean {
    return !this.log && process.stderr.isTTY === true && process.env.TERM !== "dumb";
  }

  /** Turns to the log format that the flags now name. */
  async useLogFormat(): Promise<void> {
    if (this.flags.logFormat !== "json" || this.log) return;
    const { captureStandardError, writeJsonLine } = await import("./json-log.js");
    captureStandardError();
    this.log = writeJsonLine;
  }

  /** Writes to standard output. Resolves once the reader has taken the text, or to false if the reader has gone. */
  data(text: string): Promise<boolean> {
    return new Promise((resolve, reject) => {
      process.stdout.write(text, (error) => {
        if (error && (error as NodeJS.ErrnoException).code !== "EPIPE") reject(error);
        else resolve(!error);
      });
    });
  }

  /** Prints the command's result as text, unless `--json` is given. */
  async report(lines: readonly string[]): Promise<void> {
    if (!this.flags.json) await this.data(`${escapeControls(lines.join("\n"), "\n")}\n`);
  }

  /** Under `--json`, prints the value. Only the first call prints. */
  async json(value: unknown): Promise<void> {
    if (!this.flags.json || this.#printedJson) return;
    this.#printedJson = true;
    await this.data(`${JSON.stringify(value, null, 2)}\n`);
  }

  note(text: string, color?: keyof typeof COLORS): void {
    if (!this.flags.quiet) this.say(text, color);
  }

  /** A line that repeats while a job works, and so always has a time where there is no terminal. */
  progress(text: string): void {
    if (!this.flags.quiet) this.say(this.log || this.#showsTimes ? text : withTime(text));
  }

  showTimesAfter(milliseconds: number): void {
    if (!this.interactive) this.#timesFrom = Math.min(this.#timesFrom, performance.now() + milliseconds);
  }

  get #showsTimes(): boolean {
    return performance.now() >= this.#timesFrom;
  }

  warn(message: string, fields?: LogFields): void {
    if (this.warnings.length < 100) this.warnings.push(hidePasswords(message));
    this.say(`warning: ${shownName(message)}`, "yellow", fields);
  }

  /** Prints to standard error, even under `--quiet`. Only a JSON log shows `fields`. */
  say(text: string, color?: keyof typeof COLORS, fields?: LogFields): void {
    if (this.log) {
      this.log(LEVELS[color ?? "dim"], text, fields);
      return;
    }
    const safe = escapeControls(hidePasswords(this.#showsTimes ? withTime(text) : text), "\n");
    if (safe === "" && this.#showsTimes) return;
    const painted = color && this.interactive && !process.env.NO_COLOR ? `\x1b[${COLORS[color]}m${safe}\x1b[0m` : safe;
    this.#draw(`${painted}\n`, this.#live);
  }

  /** Replaces the lines at the bottom of the screen. */
  live(lines: readonly string[]): void {
    const width = (process.stderr.columns || 80) - 1;
    this.#draw(
      "",
      lines.map((line) => escapeControls(line).slice(0, width)),
    );
  }

  #draw(lasting: string, live: string[]): void {
    const erase = this.#live.length > 0 ? `\x1b[${this.#live.length}F\x1b[J` : "";
    this.#live = live;
    const text = erase + lasting + live.map((line) => `${line}\n`).join("");
    if (text) process.stderr.write(text);
  }
}

/** Puts the time before each line, and leaves out the empty ones. */
export function withTime(text: string): string {
  const time = new Date().toISOString();
  const lines = text.split("\n").filter((line) => line !== "");
  return lines.map((line) => `${time} ${line}`).join("\n");
}
