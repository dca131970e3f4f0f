// Runs publint on the tarballs, since their manifests and files are not those of the folders.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { writeTarballs } from "./write-tarballs.js";

const folder = mkdtempSync(join(tmpdir(), "tableferry-lint-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

for (const [name, path] of Object.entries(writeTarballs(folder))) {
  const tarball = new Uint8Array(readFileSync(path)).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, level: "warning" });
  for (const message of messages) console.error(`${name}: ${formatMessage(message, pkg)}`);
  if (messages.length > 0) process.exitCode = 1;
  else console.log(`${name}: publint found nothing`);
}
