// Builds every package. It is quick when there is nothing to do.
import { compileWasm } from "./compile-wasm.js";
import { joinModules } from "./join-modules.js";
import { npmExec, PACKAGES } from "./workspace.js";

for (const { folder } of PACKAGES) await compileWasm(folder);
npmExec(["tsc", "--build"]);
for (const { folder } of PACKAGES) await joinModules(folder);
