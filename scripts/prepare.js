// npm runs this when it installs the repository from git, and then keeps only bundle/.
import { basename, join } from "node:path";
import { ROOT } from "./workspace.js";
import { writeBundle } from "./write-bundle.js";

// pnpm runs it too, on each install of the workspace, which has no use for the bundle.
if (!basename(process.env.npm_execpath ?? "").startsWith("pnpm")) await writeBundle(join(ROOT, "bundle"));
