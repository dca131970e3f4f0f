import { dirname, resolve } from "node:path";
import type { SourceOptions } from "@tableferry/sdk";
import { Journal } from "../../sink/journal.js";
import { TargetLayout } from "../../sink/layout.js";
import type { FoundTable } from "./tables.js";

/** Warns of folders whose writing job is still running or has failed, since their tables look whole. */
export function warnOfUnfinished(tables: readonly FoundTable[], warn: SourceOptions["warn"]): void {
  for (const path of new Set(tables.flatMap((table) => writtenInto(table) ?? []))) {
    // A folder that is named like a file has its ledger beside it, unless its URL ended in a slash.
    const layouts = [false, true].map((folder) => new TargetLayout({ path, folder }));
    const at = layouts.findIndex(({ work }) => new Journal(work).jobs().length > 0);
    if (at < 0) continue;
    const status = `tableferry status file:${path}${at === 0 ? "" : "/"}`;
    warn(`A copy into ${path} hasn't finished, so its tables may lack rows. To see which, run: ${status}`);
  }
}

/** The target folder of the job that wrote a table in parts. */
function writtenInto({ manifest, folder, files: [first] }: FoundTable): string | undefined {
  if (!manifest || manifest.file) return undefined;
  if (folder !== undefined) return dirname(folder);
  return first && resolve(first.path, "../..", "../".repeat(manifest.partitionBy?.length ?? 0));
}
