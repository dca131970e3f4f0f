// Node loads ES modules in about two thirds of the time for `require` that it takes for `import`, and both share one
// cache. So what a command will import is required first. If that fails, the import does the work or reports the error.
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const require = createRequire(import.meta.url);

/** These versions of Node print a warning when an ES module is required. */
const WARNS = /^v(22\.12|23\.[0-4])\./;

/** Call it while no import is under way. */
export function preload(args: readonly string[]): void {
  if (!process.features.require_module || WARNS.test(process.version)) return;
  try {
    require(fileURLToPath(new URL("./execute.js", import.meta.url)));
    const core: typeof import("@tableferry/core/internal") = require("@tableferry/core/internal");
    for (const url of args.slice(0, 2)) {
      const file = core.locateOfficialDialect(url, { resolveFrom: import.meta.url });
      if (file) require(file);
    }
  } catch {
    // The import that follows reports it.
  }
}
