import { Console } from "node:console";
import { statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, TableferryError } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";

/** By name. Each is a configuration or a connection string. */
type Environments = Record<string, object | string>;

const USUAL_NAMES = ["knexfile.js", "knexfile.cjs", "knexfile.mjs", "knexfile.ts"];

const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();

/** The absolute path of the knexfile that was named, or else of the one in the working directory. */
export function findKnexfile(given: string | undefined): string {
  const found = (given === undefined ? USUAL_NAMES : [given]).find(isFile);
  if (found) return resolve(found);
  const message = given === undefined ? "this folder has no knexfile" : `there is no file ${given}`;
  throw new TableferryError("INVALID_JOB", message, { hint: "Give the knexfile's path with --knexfile." });
}

/** Runs `work` in the knexfile's folder, with the console on standard error. */
export async function besideKnexfile(path: string, work: () => Promise<void>): Promise<void> {
  const start = process.cwd();
  const usualConsole = globalThis.console;
  // knex's own command works in the knexfile's folder, and the file's relative paths count on that.
  process.chdir(dirname(path));
  // Standard output may be carrying rows or JSON.
  globalThis.console = new Console(process.stderr);
  try {
    await work();
  } finally {
    globalThis.console = usualConsole;
    process.chdir(start);
  }
}

/** Runs the file. A file that has one configuration, and no environments, gives the environment `default`. */
export async function loadKnexfile(path: string): Promise<Environments> {
  const exported = await exportOf(path).catch((cause) => {
    const hint = loadingHint(path, cause?.code);
    throw new TableferryError("INVALID_JOB", `${path} can't be loaded: ${messageOf(cause)}`, { hint, cause });
  });
  const environments = Object(exported);
  // A client is a name or a class. An object under that key is an environment that is called `client`.
  const isSingle = ["client", "dialect"].some((key) => key in environments && typeof environments[key] !== "object");
  return isSingle ? { default: environments } : environments;
}

function loadingHint(path: string, code: string | undefined): string {
  if (code === "ERR_UNKNOWN_FILE_EXTENSION" && /\.[cm]?ts$/.test(path))
    return "This Node can't run TypeScript. Compile the file, and give the result to --knexfile.";
  if (code === "MODULE_NOT_FOUND" || code === "ERR_MODULE_NOT_FOUND")
    return "Install the packages of the knexfile's project, or correct the path that it imports.";
  return "Correct the file. --verbose shows where it failed.";
}

async function exportOf(path: string): Promise<unknown> {
  const url = pathToFileURL(path).href;
  // `import` takes only these extensions. knex's own command also takes JSON, and CommonJS by any name.
  const module = /\.[cm]?[jt]s$/.test(path) ? await import(url) : { default: createRequire(url)(path) };
  const main = "default" in module ? module.default : module;
  // CommonJS that was compiled from a module has its default export one level down.
  const exported = main?.__esModule ? (main.default ?? main) : main;
  return typeof exported === "function" ? exported() : exported;
}

export function environmentOf(environments: Environments, name: string, path: string): object | string {
  const names = Object.keys(environments);
  if (names.includes(name)) return environments[name] as object | string;
  const choices = names.map((each) => `knex:${each}`).join(", ");
  const hint =
    names.length > 0
      ? `${didYouMean(name, names, "")} It has ${choices}.`.trim()
      : "Export an object with a configuration for each environment.";
  const message = name === "" ? "a knex: URL must name an environment" : `${path} has no environment ${name}`;
  throw new TableferryError("INVALID_URL", message, { hint });
}
