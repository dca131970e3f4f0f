import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const FLAGS = ["--optimizeLevel", "3", "--runtime", "stub", "--importMemory", "--use", "abort="];

/** Compiles a package's AssemblyScript in assembly/, if it has any, to wasm/index.wasm in `destination`. */
export async function compileWasm(folder, destination = folder) {
  const sources = join(folder, "assembly");
  const output = join(destination, "wasm", "index.wasm");
  if (!existsSync(sources)) return;
  const isOlder = (name) => statSync(join(sources, name)).mtimeMs < statSync(output).mtimeMs;
  if (existsSync(output) && readdirSync(sources).every(isOlder)) return;
  // Loading the compiler takes longer than a build with nothing to do.
  const { main } = await import("assemblyscript/asc");
  const { error, stderr } = await main(["index.ts", "--baseDir", sources, "--outFile", output, ...FLAGS]);
  if (error) throw new Error(`${sources} doesn't compile:\n${stderr}`);
}
