// The shape of the source: which way imports point, and how large a folder may grow.
import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";

const ROOT = new URL("../../", import.meta.url);
const MOST_FILES = 20;
/** Top first. A folder may import only from later rows, so those in one row don't import each other. */
const CORE_LAYERS = [
  ["."],
  ["commands"],
  ["verify/live", "verify/repair"],
  ["follow", "read", "verify", "distributed"],
  ["follow/apply"],
  ["follow/apply/by-key"],
  ["finish"],
  ["copy"],
  ["copy/lanes"],
  ["plan"],
  ["plan/resume"],
  ["plan/steps"],
  ["plan/target"],
  ["plan/definitions"],
  ["plan/source"],
  ["plan/source/subset"],
  ["source"],
  ["ledger"],
  ["mapping"],
  ["mapping/shape"],
  ["mapping/masks", "mapping/rows"],
  ["mapping/fit"],
  ["mapping/types"],
  ["job"],
  ["job/shape"],
];

const packages = ["packages", "dialects"].flatMap((group) =>
  readdirSync(new URL(group, ROOT)).map((name) => `${group}/${name}`),
);

/** For each source file of a package, the files that it imports. Types and dynamic imports count too. */
function importsOf(folder) {
  const source = new URL(`${folder}/src/`, ROOT);
  const files = readdirSync(source, { recursive: true }).filter((name) => name.endsWith(".ts"));
  const imported = (file) =>
    [...readFileSync(new URL(file, source), "utf8").matchAll(/(?:from |import ?\(?)"(\.[^"]*)\.js"/g)].map(([, path]) =>
      posix.join(posix.dirname(file), `${path}.ts`),
    );
  return new Map(files.map((file) => [file, imported(file)]));
}

function findCycle(imports) {
  const cleared = new Set();
  function visit(file, path) {
    if (path.includes(file)) return [...path.slice(path.indexOf(file)), file];
    if (cleared.has(file)) return undefined;
    for (const next of imports.get(file)) {
      const cycle = visit(next, [...path, file]);
      if (cycle) return cycle;
    }
    cleared.add(file);
    return undefined;
  }
  return [...imports.keys()].map((file) => visit(file, [])).find(Boolean);
}

function upwardImports(imports) {
  const layerOf = (file) => CORE_LAYERS.findIndex((row) => row.includes(posix.dirname(file)));
  const isAllowed = (from, to) => posix.dirname(from) === posix.dirname(to) || layerOf(from) < layerOf(to);
  return [...imports].flatMap(([from, all]) =>
    all.filter((to) => !isAllowed(from, to)).map((to) => `${from} -> ${to}`),
  );
}

test("core's folders import only from the layers below them", () => {
  const imports = importsOf("packages/core");
  const folders = new Set([...imports.keys()].map(posix.dirname));
  expect([...folders].sort()).toEqual(CORE_LAYERS.flat().sort());
  expect(upwardImports(imports)).toEqual([]);
});

test.each(packages)("no files of %s import each other in a cycle", (folder) => {
  const imports = importsOf(folder);
  expect([...imports.values()].flat().length).toBeGreaterThan(0);
  expect(findCycle(imports)).toBeUndefined();
});

test.each(packages)(`no source folder of %s holds more than ${MOST_FILES} files`, (folder) => {
  const folders = [...importsOf(folder).keys()].map(posix.dirname);
  const crowded = new Set(folders.filter((each) => folders.filter((other) => other === each).length > MOST_FILES));
  expect([...crowded]).toEqual([]);
});

test("an import that points up or sideways is found, and so is a cycle", () => {
  const imports = new Map([
    ["follow/a.ts", ["read/b.ts", "job/c.ts"]],
    ["read/b.ts", []],
    ["job/c.ts", ["follow/a.ts"]],
  ]);
  expect(upwardImports(imports)).toEqual(["follow/a.ts -> read/b.ts", "job/c.ts -> follow/a.ts"]);
  expect(findCycle(imports)).toEqual(["follow/a.ts", "job/c.ts", "follow/a.ts"]);
});
