import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import type { SourceOptions } from "@tableferry/sdk";
import { WORK_FOLDER } from "../../manifest.js";
import type { FoundTable } from "./tables.js";

/** Warns of folders whose writing job is still running or has failed, since their tables look whole. */
export function warnOfUnfinished(tables: readonly FoundTable[], warn: SourceOptions["warn"]): void {
  const targets = tables.flatMap(({ manifest, files: [first] }) => {
    if (!manifest || manifest.file || !first) return [];
    return resolve(first.path, "../..", "../".repeat(manifest.partitionBy?.length ?? 0));
  });
  for (const folder of new Set(targets)) {
    if (!existsSync(join(folder, WORK_FOLDER))) continue;
    warn(
      `A copy into ${folder} hasn't finished, so its tables may lack rows. To see which, run: tableferry status file:${folder}`,
    );
  }
}
