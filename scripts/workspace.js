import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

export const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** pnpm at the pinned version, as `npm exec` takes it. */
export const PNPM = readManifest(ROOT).packageManager;

/** Every package that is published. */
export const PACKAGES = ["packages", "dialects"]
  .flatMap((group) => readdirSync(join(ROOT, group)).map((name) => ({ group, folder: join(ROOT, group, name) })))
  .filter(({ folder }) => existsSync(join(folder, "package.json")))
  .map((each) => ({ ...each, manifest: readManifest(each.folder) }));

/** DuckDB's driver is about 100 MB and Kafka's 15 MB, so only those who use them install them. */
const NOT_BUNDLED = ["@tableferry/conformance", "@tableferry/testkit", "@tableferry/duckdb", "@tableferry/kafka"];

/** The packages that an install from git gives. */
export const BUNDLED = PACKAGES.filter(({ manifest }) => !NOT_BUNDLED.includes(manifest.name));

/** Runs a program in the root, and exits if it fails. `quiet` holds its output back until then. */
export function npmExec(args, { quiet = false } = {}) {
  const shell = process.platform === "win32";
  const words = ["exec", "--yes", "--", ...args].map((word) => (shell ? `"${word}"` : word));
  // What is printed goes to standard error, so that the command that follows has standard output to itself.
  const { status, stdout } = spawnSync("npm", words, { cwd: ROOT, stdio: ["ignore", quiet ? "pipe" : 2, 2], shell });
  if (status === 0) return;
  if (stdout) process.stderr.write(stdout);
  process.exit(status ?? 1);
}
