// Writes a new dialect's package from the files in `template/`.

import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { TableferryError } from "@tableferry/core";
import { officialPackage } from "@tableferry/sdk/internal";
import type { Terminal } from "../output/terminal.js";

const TEMPLATE_FILES = ["README.md", "src/index.ts", "test/conformance.test.js"];
const NAME_IN_TEMPLATE = "your-database";
const TOOLS = { "@types/node": "^20.19.0", typescript: "^7.1.2", vite: "^7.3.8", vitest: "^4.1.12" };
const TSCONFIG = {
  compilerOptions: {
    target: "es2023",
    module: "nodenext",
    types: ["node"],
    strict: true,
    skipLibCheck: true,
    declaration: true,
    rootDir: "src",
    outDir: "dist",
  },
  include: ["src"],
};

const ownFile = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");
const asJson = (value: object) => `${JSON.stringify(value, null, 2)}\n`;
const invalid = (message: string, hint: string) => new TableferryError("INVALID_JOB", message, { hint });

/** With `tarballs`, Tableferry's packages come from that folder, and not from a registry. */
export function createDialect(
  name: string,
  given: string | undefined,
  tarballs: string | undefined,
  terminal: Terminal,
) {
  checkName(name);
  const folder = given ?? `tableferry-dialect-${name}`;
  if (existsSync(folder) && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0))
    throw invalid(`${folder} is there already, and isn't an empty folder`, "Name another folder.");

  const files = {
    ...Object.fromEntries(
      TEMPLATE_FILES.map((path) => [path, ownFile(`template/${path}`).replaceAll(NAME_IN_TEMPLATE, name)]),
    ),
    "package.json": asJson(manifestOf(name, tarballs)),
    "tsconfig.json": asJson(TSCONFIG),
    ".gitignore": "dist\nnode_modules\n",
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
  terminal.note(`Wrote ${folder}. There, run npm install and npm test, and then edit src/index.ts.`);
  if (!tarballs) terminal.note("If npm can't find Tableferry's packages, remove the folder and add --tarballs FOLDER.");
}

function checkName(name: string): void {
  if (!/^[a-z][a-z\d-]*$/.test(name)) {
    const hint = "Use lower-case letters, digits and hyphens, starting with a letter.";
    throw invalid(`${name} can't be a URL's scheme`, hint);
  }
  // Such a dialect would never be found by its scheme.
  const owner = name === "knex" ? "@tableferry/knex" : officialPackage(name);
  if (owner) throw invalid(`${name}: URLs belong to ${owner}`, `Choose another name, such as my-${name}.`);
}

function manifestOf(name: string, tarballs: string | undefined) {
  const { version } = JSON.parse(ownFile("package.json"));
  function dependencyOn(part: string): string {
    if (tarballs === undefined) return `^${version}`;
    const path = resolve(tarballs, `tableferry-${part}-${version}.tgz`);
    if (!existsSync(path))
      throw invalid(`${path} is missing`, "Run npm run pack in a clone, and pass --tarballs CLONE/tarballs.");
    return `file:${path}`;
  }
  const ours = Object.fromEntries(
    ["conformance", "core", "sdk"].map((part) => [`@tableferry/${part}`, dependencyOn(part)]),
  );
  return {
    name: `tableferry-dialect-${name}`,
    version: "0.1.0",
    type: "module",
    exports: { ".": { types: "./dist/index.d.ts", default: "./dist/index.js" } },
    files: ["dist"],
    scripts: { build: "tsc", prepack: "tsc", test: "tsc && vitest run" },
    dependencies: { "@duckdb/node-api": "2.0.0-r.1" },
    peerDependencies: { "@tableferry/sdk": `^${version}` },
    devDependencies: { ...ours, ...TOOLS },
  };
}
