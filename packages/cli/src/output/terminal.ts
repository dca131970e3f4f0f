import type { Flags } from "../flags.js";
import { escapeControls, hidePasswords, shownName } from "./text.js";

const COLORS = { red: 31, green: 32, yellow: 33, dim: 2 };

/** Data goes to standard output and everything else to standard error, where live lines may be redrawn. */
export class Terminal {
  readonly interactive = process.stderr.isTTY === true && process.env.TERM !== "dumb";
  /** The first warnings, kept for `validate --json`. */
  readonly warnings: string[] = [];
  #live: string[] = [];
  #printedJson = false;

  constructor(readonly flags: Flags) {
    // Ignore error events: a failed write also reaches its callback, and a closed standard error must not stop a copy.
    for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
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

  warn(message: string): void {
    if (this.warnings.length < 100) this.warnings.push(hidePasswords(message));
    this.say(`warning: ${shownName(message)}`, "yellow");
  }

  /** Prints to standard error, even under `--quiet`. */
  say(text: string, color?: keyof typeof COLORS): void {
    const safe = escapeControls(hidePasswords(text), "\n");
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
