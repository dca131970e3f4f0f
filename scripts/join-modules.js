// Node spends longer finding a module than compiling it. So the packages that every copy loads are published as a few
// large modules in lib/, which Rollup joins from the compiler's output in dist/.
import { readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isNewer } from "./is-newer.js";
import { readManifest } from "./workspace.js";

/** A module that a thread starts from or imports, as another module names it. */
const NAMED_BY_URL = /new URL\("(\.[^"]+\.js)", import\.meta\.url\)/g;
/** A dialect, which threads import by its own URL. */
const NAMES_ITSELF = "module: import.meta.url";
const NAMED_IN_LIB = /(?<=\/lib\/)[^"]+\.js(?=")/g;

/** Writes the package's lib/, if its manifest or its command names one, and it is out of date. */
export async function joinModules(folder) {
  const dist = join(folder, "dist");
  const lib = join(folder, "lib");
  const namingFiles = manifestAndCommands(folder);
  const named = namingFiles.flatMap((file) => readFileSync(file, "utf8").match(NAMED_IN_LIB) ?? []);
  const exported = named.map((path) => join(dist, path));
  if (exported.length === 0) return;
  const modules = readdirSync(dist, { recursive: true })
    .filter((path) => path.endsWith(".js"))
    .map((path) => join(dist, path));
  if (isNewer(lib, [...modules, ...namingFiles, fileURLToPath(import.meta.url)])) return;

  const placeOf = (module) => relative(dist, module).replaceAll(sep, "/");
  const entries = [...exported, ...modules.flatMap(modulesLoadedByUrl)];
  const { rollup } = await import("rollup");
  const build = await rollup({
    input: Object.fromEntries(entries.map((module) => [placeOf(module).replace(/\.js$/, ""), module])),
    external: (id) => !id.startsWith(".") && !isAbsolute(id),
    treeshake: false,
    onwarn(warning) {
      if (warning.code !== "CIRCULAR_DEPENDENCY") throw new Error(warning.message);
    },
    plugins: [
      {
        name: "keep-module-urls",
        // Each module keeps the URL that it would have in a file of its own.
        resolveImportMeta(property, { chunkId, moduleId }) {
          if (property !== "url") return null;
          const path = posix.relative(posix.dirname(chunkId), placeOf(moduleId));
          return `new URL(${JSON.stringify(path)}, import.meta.url).href`;
        },
      },
    ],
  });
  // A build that is interrupted mustn't leave a lib/ that looks new.
  const partial = `${lib}.partial`;
  for (const stale of [lib, partial]) rmSync(stale, { recursive: true, force: true });
  await build.write({ dir: partial, minifyInternalExports: false, hoistTransitiveImports: false });
  await build.close();
  renameSync(partial, lib);
}

function manifestAndCommands(folder) {
  const commands = Object.values(readManifest(folder).bin ?? {});
  return ["package.json", ...commands].map((path) => join(folder, path));
}

function modulesLoadedByUrl(module) {
  const code = readFileSync(module, "utf8");
  const named = [...code.matchAll(NAMED_BY_URL)].map(([, path]) => join(dirname(module), path));
  return code.includes(NAMES_ITSELF) ? [module, ...named] : named;
}
