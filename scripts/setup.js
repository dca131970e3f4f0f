// Installs and builds a clone with only Node and npm. It is quick when there is nothing to do.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { npmExec, PNPM, ROOT } from "./workspace.js";

process.chdir(ROOT);

const stampFile = "node_modules/.installed";
const stamp = createHash("sha256")
  .update(readFileSync("pnpm-lock.yaml"))
  .update(process.versions.modules)
  .digest("hex");
if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
  console.error("Installing dependencies. This takes about two minutes where the SQLite driver has to be compiled.");
  npmExec([
    PNPM,
    "install",
    "--frozen-lockfile",
    "--reporter=append-only",
    "--loglevel=error",
    "--config.confirm-modules-purge=false",
  ]);
  writeFileSync(stampFile, stamp);
}
await import("./build.js");
