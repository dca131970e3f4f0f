import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileWasm } from "./compile-wasm.js";
import { joinModules } from "./join-modules.js";
import { BUNDLED, npmExec } from "./workspace.js";

const COMMAND = '#!/usr/bin/env node\nimport "./node_modules/@tableferry/cli/bin/tableferry.js";\n';

/** Compiles the packages into a node_modules of their own, where they find each other by name. */
export async function writeBundle(destination) {
  rmSync(destination, { recursive: true, force: true });
  for (const { folder, manifest } of BUNDLED) {
    const target = join(destination, "node_modules", manifest.name);
    mkdirSync(target, { recursive: true });
    for (const name of ["package.json", "bin", "template"]) {
      if (existsSync(join(folder, name))) cpSync(join(folder, name), join(target, name), { recursive: true });
    }
    await compileWasm(folder);
    // npm links no siblings and installs none of their @types, so types can't be checked. The output needs none.
    const onlyJavaScript = "--noCheck --composite false --declaration false --tsBuildInfoFile null".split(" ");
    npmExec(["tsc", "--project", folder, "--outDir", join(target, "dist"), ...onlyJavaScript]);
    await joinModules(target);
    if (existsSync(join(target, "lib"))) rmSync(join(target, "dist"), { recursive: true });
  }
  writeFileSync(join(destination, "tableferry.js"), COMMAND, { mode: 0o755 });
}
