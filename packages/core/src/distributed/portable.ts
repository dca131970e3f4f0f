import { withoutPasswords } from "@tableferry/sdk/internal";
import { notSupported } from "../job/errors.js";
import type { Options } from "../job/events.js";
import { findDialect } from "../job/find-dialect.js";
import { type Connection, isSink, type Job, type SourceConfig, type TargetConfig } from "../job/job.js";
import { transformsOf } from "../job/shape/options.js";
import { validateJob } from "../job/validate-job.js";

/** A job as JSON with no password, which any machine can run. */
export type PortableJob = Job & { retries: number; pipelines: { source: SourceConfig; target: TargetConfig }[] };

const refusal = (message: string) => notSupported(message, "Use the local engine.");

/** Refuses a job that is tied to this machine. It connects to nothing. */
export async function portable(job: Job, options: Options): Promise<PortableJob> {
  const { pipelines, ...settings } = validateJob(job);
  if (settings.follow) throw refusal("a log is read in order by one process, so more machines can't follow changes");

  async function portableEnd<End extends Connection>({ dialect, ...config }: End): Promise<End> {
    const { name, inProcess, isEndless } = await findDialect({ url: config.url, dialect }, options);
    if (inProcess) throw refusal(`a ${name}: URL names files of this machine, which other machines can't reach`);
    if (isEndless) throw refusal(`a job on many machines can't read or write a ${name}: URL`);
    const { password, ...plain } = config;
    if (typeof password === "function") {
      const hint = "Leave it out, and give it to each worker's serve() as sourcePassword or targetPassword.";
      throw notSupported("a password function can't be sent to other machines", `${hint} Or use the local engine.`);
    }
    const sent = withoutPasswords(plain);
    if (Object.values<string>(sent.properties ?? {}).some((value) => value.includes("PRIVATE KEY-----"))) {
      const hint = "Give the path of a file that each worker has, or use the local engine.";
      throw notSupported("a private key can't be sent to other machines", hint);
    }
    return sent as End;
  }
  const ends = pipelines.map(async ({ source, target }) => {
    if (!target || isSink(target))
      throw refusal("a job on many machines needs a database as its target, for its ledger");
    if (transformsOf(source).some(Boolean)) throw refusal("a transform function can't be sent to other machines");
    // Each worker has the mask key of its own, as it has the passwords.
    return { source: await portableEnd({ ...source, maskKey: undefined }), target: await portableEnd(target) };
  });
  const { source: _, target: __, ...own } = settings as typeof settings & { source?: unknown; target?: unknown };
  return JSON.parse(JSON.stringify({ ...own, pipelines: await Promise.all(ends) }));
}
