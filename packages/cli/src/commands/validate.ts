import type { Options } from "@tableferry/core";
import { findDialect, followingChangelogs } from "@tableferry/core/internal";
import { endsOfFile } from "../job-ends.js";
import type { JobFile } from "../job-file/read-job-file.js";
import type { Terminal } from "../output/terminal.js";
import { counted } from "../output/text.js";

/** Checks what only the dialects know. Reading the file has already checked everything else. */
export async function validateFile(path: string, file: JobFile, terminal: Terminal, options: Options): Promise<void> {
  const { copies, printed, asserted, settings } = file;
  const looked = [...printed, ...asserted.flatMap(({ sources }) => sources)];
  for (const end of endsOfFile(file)) await findDialect(end, options);
  if (copies.length > 0)
    await followingChangelogs({ pipelines: copies, follow: settings.follow, verify: settings.verify }, options);
  const pipelines = copies.length + looked.length;
  const follows = settings.follow === true;
  terminal.note(`${path} is valid: ${counted(pipelines, "pipeline")}${follows ? ", following changes" : ""}.`, "green");
  await terminal.json({ version: 1, ok: true, tables: [], pipelines, follows, warnings: terminal.warnings });
}
