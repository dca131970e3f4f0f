// Builds every package afresh and writes its tarball to tarballs/.
import { rmSync } from "node:fs";
import { join, relative } from "node:path";
import { PACKAGES, ROOT } from "./workspace.js";
import { writeTarballs } from "./write-tarballs.js";

const destination = join(ROOT, "tarballs");
// tsc leaves behind the output of a source file that has been deleted.
for (const stale of [destination, ...PACKAGES.flatMap(({ folder }) => [join(folder, "dist"), join(folder, "lib")])]) {
  rmSync(stale, { recursive: true, force: true });
}
await import("./setup.js");
for (const path of Object.values(writeTarballs(destination))) console.log(relative(ROOT, path));
