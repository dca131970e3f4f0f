import { execFile } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import type { NativeEngine } from "./engine.js";

type ServerKind = NativeEngine | "temporal" | "kafka" | "node";

const run = promisify(execFile);
export const SERVER_PROGRAM: Record<ServerKind, string> = {
  postgres: "postgres",
  mariadb: "mariadbd",
  mysql: "mysqld",
  temporal: "temporal",
  kafka: "kcat",
  node: "node",
};

const searchPath = () => [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin", "/usr/local/sbin"];

/** The full path of a program in one of `folders`, or on the search path. */
export function findProgram(name: string, folders: readonly string[] = []): string | undefined {
  return [...folders, ...searchPath()].map((folder) => join(folder, name)).find((path) => existsSync(path));
}

/**
 * The folder with the engine's server program. If this machine has none, it is installed into a cache where possible.
 * A given version comes only from that cache.
 */
export async function findServerFolder(engine: ServerKind, version?: string): Promise<string | undefined> {
  const name = version ? `${engine}-${version}` : engine;
  const cache = join(cacheHome(engine), "tableferry", name);
  const installed = version ? [] : [...searchPath(), ...debianPostgresFolders()];
  for (const folder of [...installed, join(cache, "bin")]) {
    if (await hasServer(folder, engine)) return folder;
  }
  const micromamba = findProgram("micromamba");
  const packages = condaPackages(engine, version);
  if (!micromamba || !packages) return undefined;
  await run(micromamba, [
    "create",
    "--yes",
    "--quiet",
    "--prefix",
    cache,
    "--override-channels",
    "--channel",
    "conda-forge",
    ...packages,
  ]);
  return join(cache, "bin");
}

/**
 * Under root, PostgreSQL runs as `nobody`, who can't enter root's home. Its programs can't be copied out of there either,
 * since the path of their time zones is built in.
 */
function cacheHome(engine: ServerKind): string {
  if (engine === "postgres" && process.getuid?.() === 0) return "/var/cache";
  return process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
}

function condaPackages(engine: ServerKind, version?: string): string[] | undefined {
  switch (engine) {
    case "postgres":
      // Older builds need the time zones, but don't depend on them.
      return [version ? `postgresql=${version}` : "postgresql", "tzdata"];
    case "mysql":
      // Before 8.0, one package has both the server and the client.
      if (version?.startsWith("5")) return [`mysql=${version}`];
      return ["mysql-server", "mysql-client"].map((name) => `${name}=${version ?? "8.4"}`);
    case "temporal":
      return ["temporalio-cli"];
    case "kafka":
      return ["kafkacat", "librdkafka>=2.13"];
    case "node":
      return [version ? `nodejs=${version}` : "nodejs"];
    case "mariadb":
      return undefined;
  }
}

async function hasServer(folder: string, engine: ServerKind): Promise<boolean> {
  const program = join(folder, SERVER_PROGRAM[engine]);
  if (!existsSync(program)) return false;
  if (engine === "kafka") {
    // The mock in an older librdkafka, such as Debian's, lacks the requests of Kafka 3.1.
    const [, major, minor] = /librdkafka (\d+)\.(\d+)/.exec((await run(program, ["-V"])).stdout) ?? [];
    return Number(major) > 2 || (major === "2" && Number(minor) >= 13);
  }
  // MariaDB installs a `mysqld` too.
  return engine !== "mysql" || !/mariadb/i.test((await run(program, ["--version"])).stdout);
}

function debianPostgresFolders(): string[] {
  const root = "/usr/lib/postgresql";
  const versions = existsSync(root) ? readdirSync(root).sort((a, b) => Number(b) - Number(a)) : [];
  return versions.map((version) => join(root, version, "bin"));
}
