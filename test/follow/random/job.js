import { startCrashing } from "../../support/jobs.js";
import { ruledJob } from "./rules.js";

const NAMED_MOMENTS = [
  "before-ddl",
  "after-ddl",
  "before-checkpoint",
  "after-checkpoint",
  "before-commit",
  "after-commit",
  "after-statement",
  "after-plan",
];
/** A run that is neither killed nor caught up by then is stuck. */
const LONGEST_MILLISECONDS = 120_000;

/** The job under test, run as a command again and again. */
export class Job {
  /** How many runs were killed, by the moment. */
  kills = {};
  /** How many times a table has been copied again. */
  recopies = 0;

  /** With a `rulesFolder`, it has filters, computed columns, masks and merged tables, and verifies when it has caught up. */
  constructor({ from, to, dice, note, compileCache, rulesFolder }) {
    const sizes = { parallelism: String(1 + dice.below(3)), splitSize: dice.pick(["10", "1000"]) };
    const flags = ["--schema-changes", "evolve", "--parallelism", sizes.parallelism, "--split-size", sizes.splitSize];
    this.args = rulesFolder ? ruledJob(from, to, sizes, rulesFolder) : ["copy", from, to, "--follow", ...flags];
    this.toCatchUp = ["--until-caught-up", ...(rulesFolder ? ["--verify"] : [])];
    this.dice = dice;
    this.note = note;
    this.compileCache = compileCache;
    note(`-- the job's options: ${flags.join(" ")}`);
  }

  /**
   * Runs it until it is killed: by the clock, at a risky moment, or shortly after one. A job that is sure to have only
   * a few such moments gives their number as `latest`.
   */
  async runUntilKilled({ latest } = {}) {
    const { dice } = this;
    const CRASH_LATEST = latest ?? 20 + dice.below(80);
    // Only the clock reaches the start of a run, which has no named moments.
    const milliseconds = dice.oneIn(6) ? 300 + dice.below(2000) : undefined;
    const env = dice.oneIn(2)
      ? { CRASH_NAME: dice.pick(NAMED_MOMENTS), CRASH_NUMBER: 1 + dice.below(3), CRASH_DELAY: "none", CRASH_LATEST }
      : { CRASH_NUMBER: 1 + dice.below(60), CRASH_DELAY: dice.below(50) };
    const { status, stderr, killedAt, timedOut } = await this.#run([], env, milliseconds);
    const moment = killedAt ?? (timedOut && milliseconds && status === null ? "clock" : undefined);
    if (!moment)
      throw new Error(`The job ${timedOut ? "hangs" : `ended by itself, with exit code ${status}`}:\n${stderr}`);
    this.kills[moment] = (this.kills[moment] ?? 0) + 1;
  }

  async catchUp() {
    const { status, stdout, stderr, timedOut } = await this.#run(this.toCatchUp, {});
    if (status !== 0)
      throw new Error(`The job ${timedOut ? "never catches up" : "failed to catch up"}:\n${stderr}${stdout}`);
  }

  async #run(more, env, milliseconds = LONGEST_MILLISECONDS) {
    this.note(`-- the job starts: ${more} ${JSON.stringify(env)}`);
    const { child, ended } = startCrashing([...this.args, ...more], {
      ...env,
      NODE_COMPILE_CACHE: this.compileCache,
      TABLEFERRY_MASK_KEY: "a key for this test alone",
    });
    child.stderr.on("data", (text) => this.note(text.trimEnd().replace(/^/gm, "-- job: ")));
    const timer = setTimeout(() => child.kill("SIGKILL"), milliseconds);
    const end = await ended.finally(() => clearTimeout(timer));
    this.note(`-- the job has ended: ${end.status ?? "killed"}`);
    this.recopies += end.stderr.match(/Copying \S+ again/g)?.length ?? 0;
    return { ...end, timedOut: child.killed };
  }
}
