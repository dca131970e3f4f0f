// Compiles every package. It is quick when there is nothing to do.
import { compileWasm } from "./compile-wasm.js";
import { joinModules } from "./join-modules.js";
import { npmExec, PACKAGES } from "./workspace.js";

npmExec(["tsc", "--build"]);
for (const { folder } of PACKAGES) {
  await compileWasm(folder);
  await joinModules(folder);
}
