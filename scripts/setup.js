// Installs and builds a clone with only Node and npm. It is quick when there is nothing to do.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

function npmExec(...args) {
  // What is printed goes to standard error, so that the command that follows has standard output to itself.
  const options = { stdio: ["ignore", 2, 2], shell: process.platform === "win32" };
  const { status } = spawnSync("npm", ["exec", "--yes", "--", ...args], options);
  if (status !== 0) process.exit(status ?? 1);
}

const stampFile = "node_modules/.installed";
const stamp = createHash("sha256")
  .update(readFileSync("pnpm-lock.yaml"))
  .update(process.versions.modules)
  .digest("hex");
if (!existsSync(stampFile) || readFileSync(stampFile, "utf8") !== stamp) {
  console.error("Installing dependencies. This takes about two minutes where the SQLite driver has to be compiled.");
  const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
  npmExec(
    packageManager,
    "install",
    "--frozen-lockfile",
    "--reporter=append-only",
    "--loglevel=error",
    "--config.confirm-modules-purge=false",
  );
  writeFileSync(stampFile, stamp);
}
npmExec("tsc", "--build");
