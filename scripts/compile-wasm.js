import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { isNewer } from "./is-newer.js";
import { ROOT } from "./workspace.js";

const FLAGS = ["--optimizeLevel", "3", "--enable", "simd", "--runtime", "stub", "--importMemory", "--use", "abort="];
/** The root's manifest has the compiler's version. */
const SETTINGS = [fileURLToPath(import.meta.url), join(ROOT, "package.json")];

/**
 * Compiles a package's AssemblyScript in assembly/, if it has any. The result is a module, src/generated/wasm.ts, so
 * that a program which bundles the package needs no other file.
 */
export async function compileWasm(folder) {
  const sources = join(folder, "assembly");
  const output = join(folder, "src", "generated", "wasm.ts");
  if (!existsSync(sources)) return;
  if (isNewer(output, [...SETTINGS, ...readdirSync(sources).map((name) => join(sources, name))])) return;
  // Loading the compiler takes longer than a build with nothing to do.
  const { main } = await import("assemblyscript/asc");
  let code;
  const writeFile = (_, bytes) => {
    code = Buffer.from(bytes);
  };
  const args = ["index.ts", "--baseDir", sources, "--outFile", "index.wasm", ...FLAGS];
  const { error, stderr } = await main(args, { writeFile });
  if (error) throw new Error(`${sources} doesn't compile:\n${stderr}`);
  mkdirSync(dirname(output), { recursive: true });
  writeFileSync(output, `// Built from assembly/.\nexport const WASM_BASE64: string = "${code.toString("base64")}";\n`);
}
