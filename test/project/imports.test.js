import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const ROOT = new URL("../../", import.meta.url);
const MAY_IMPORT = {
  sdk: [],
  expression: ["sdk"],
  changelog: ["sdk"],
  core: ["sdk", "expression"],
  cli: ["sdk", "expression", "core", "knex", "temporal"],
  knex: ["sdk"],
  temporal: ["sdk", "core"],
  conformance: ["sdk", "core"],
  testkit: ["sdk", "core", "conformance"],
};
const folders = ["packages", "dialects"].flatMap((group) =>
  readdirSync(new URL(group, ROOT)).map((name) => `${group}/${name}`),
);

function sourceOf(folder) {
  const files = readdirSync(new URL(`${folder}/src`, ROOT), { recursive: true }).filter((name) => name.endsWith(".ts"));
  return files.map((name) => readFileSync(new URL(`${folder}/src/${name}`, ROOT), "utf8")).join("\n");
}

test.each(folders)("%s imports only what lies below it, and declares it", (folder) => {
  const { dependencies, peerDependencies } = JSON.parse(readFileSync(new URL(`${folder}/package.json`, ROOT)));
  const imported = [...sourceOf(folder).matchAll(/(?:from |import\()"((?:@\w+\/)?[\w-]+)[/"]/g)].map(
    (match) => match[1],
  );
  const siblings = (MAY_IMPORT[folder.split("/")[1]] ?? ["sdk", "expression", "changelog"]).map(
    (name) => `@tableferry/${name}`,
  );
  expect(imported.filter((name) => name.startsWith("@tableferry/") && !siblings.includes(name))).toEqual([]);
  expect(imported.filter((name) => !(name in { ...dependencies, ...peerDependencies }))).toEqual([]);
  expect(imported.length).toBeGreaterThan(0);
});

test.each(["@tableferry/knex", "@tableferry/temporal"])("the command loads %s only on demand", (name) => {
  const imports = new RegExp(`\\S*"${name}"\\)|from "${name}"`, "g");
  expect(sourceOf("packages/cli").match(imports)).toEqual([`import("${name}")`]);
});

test("core names no database and writes no SQL", () => {
  const code = sourceOf("packages/core").replace(/\/\*[\s\S]*?\*\/|\/\/.*/g, "");
  expect(code.match(/postgres|mysql|mariadb|sqlite|mssql|duckdb/i)).toBeNull();
  expect(code.match(/\b(SELECT|INSERT INTO|(CREATE|ALTER|DROP) TABLE)\b/)).toBeNull();
});
