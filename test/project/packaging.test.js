import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { BUNDLED, PACKAGES, PNPM, ROOT, readManifest } from "../../scripts/workspace.js";
import { writeBundle } from "../../scripts/write-bundle.js";
import { writeTarballs } from "../../scripts/write-tarballs.js";
import { database, scratchFolder, testOn } from "../support/databases.js";

const DIALECTS = PACKAGES.filter(({ group }) => group === "dialects").map(({ manifest }) => manifest);
const SHOP = "CREATE TABLE items (id int PRIMARY KEY, name text); INSERT INTO items VALUES (1, 'Zoë'), (2, NULL)";
const ROWS = [
  ["1", "Zoë"],
  ["2", null],
];

// pnpm starts vitest with a NODE_PATH through which every package of the checkout would be found.
const env = { ...process.env, NODE_PATH: undefined };
const run = (cwd, program, ...args) => spawnSync(program, args, { cwd, env, encoding: "utf8", timeout: 100_000 });

function expectSuccess({ status, stdout, stderr }) {
  expect(status, `${stdout}${stderr}`).toBe(0);
}

describe("the tarballs", () => {
  let folder;
  let tarballs;
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "tableferry-test-"));
    tarballs = writeTarballs(join(folder, "tarballs"));
  });
  afterAll(() => rmSync(folder, { recursive: true, force: true }));

  test.each(PACKAGES.map(({ manifest }) => manifest.name))("%s is complete, and holds nothing else", (name) => {
    const tar = (...args) => execFileSync("tar", ["-zf", tarballs[name], ...args], { encoding: "utf8" });
    const files = tar("-t").match(/(?<=^package\/).+/gm);
    const notCode = files.filter(
      (file) => !/^(bin|dist|lib)\/.+\.(js|d\.ts)$|^job\.schema\.json$|^template\//.test(file),
    );
    expect(notCode.sort()).toEqual(["LICENSE", "README.md", "package.json"]);

    const manifest = JSON.parse(tar("-xO", "package/package.json"));
    const { license, engines, version } = readManifest(ROOT);
    expect(manifest).toMatchObject({ license, engines, version, publishConfig: { access: "public" } });
    expect(Object.keys({ ...manifest.dependencies }).filter((each) => each in tarballs)).toEqual([]);
    expect(JSON.stringify(manifest)).not.toContain("workspace:");
  });

  describe("installed with one dialect", () => {
    let app;
    const tableferry = (...args) => run(app, join(app, "node_modules/.bin/tableferry"), ...args);
    beforeAll(() => {
      app = join(folder, "app");
      mkdirSync(app);
      writeFileSync(join(app, "package.json"), "{}");
      const chosen = ["sdk", "core", "cli", "postgres"].map((name) => tarballs[`@tableferry/${name}`]);
      expectSuccess(run(app, "npm", "exec", "--yes", "--", PNPM, "add", "--prefer-offline", ...chosen));
    });

    testOn("postgres")("copy a database", async () => {
      const [from, to] = [await database("postgres", SHOP), await database("postgres")];
      expectSuccess(tableferry("copy", from.url, to.url));
      expect(await to.rows("items")).toEqual(ROWS);
    });

    test("create a dialect that installs, builds and passes as it is, with no driver but its own", {
      timeout: 400_000,
    }, () => {
      expectSuccess(tableferry("create-dialect", "my-db", "../made", "--tarballs", "../tarballs"));
      const inMade = (...args) => spawnSync("npm", args, { cwd: join(folder, "made"), env, encoding: "utf8" });
      expectSuccess(inMade("install", "--prefer-offline", "--no-audit"));
      const tested = inMade("test");
      expectSuccess(tested);
      expect(Number(/(\d+) passed \|/.exec(stripVTControlCharacters(tested.stdout))?.[1])).toBeGreaterThan(45);
      const installed = readdirSync(join(folder, "made/node_modules"));
      expect(installed.filter((name) => /^(pg|mysql2|mssql|testcontainers)$/.test(name))).toEqual([]);
    });

    test.each([
      [["My DB"], "can't be a URL's scheme"],
      [["mariadb"], "mariadb: URLs belong to @tableferry/mysql"],
      [["mine", "."], "isn't an empty folder"],
      [["mine", "--tarballs", "."], "tableferry-conformance-0.1.0.tgz is missing"],
    ])("create no dialect for %s", (args, message) => {
      expect(tableferry("create-dialect", ...args)).toMatchObject({
        status: 2,
        stderr: expect.stringContaining(message),
      });
      expect(readdirSync(app)).not.toContain("tableferry-dialect-mine");
    });

    test("bring no other database's driver", () => {
      const installed = readdirSync(join(app, "node_modules/.pnpm")).map((entry) =>
        entry.replace(/(?<=.)@.*/, "").replace("+", "/"),
      );
      const drivers = DIALECTS.flatMap(({ dependencies }) => Object.keys(dependencies));
      expect(drivers.filter((name) => installed.includes(name))).toEqual(["pg"]);
    });

    test.each([
      ["tables mysql://app@127.0.0.1/shop", "mysql"],
      ["tables jdbc:mariadb://127.0.0.1/shop", "mysql"],
      ["tables sqlserver://app@127.0.0.1/shop", "mssql"],
      ["tables duckdb:shop.duckdb", "duckdb"],
      ["tables kafka://127.0.0.1", "kafka"],
      ["demo", "sqlite"],
      ["worker", "temporal"],
      ["tables knex:production", "knex knex"],
    ])("say what to install for: %s", (line, name) => {
      const { status, stderr } = tableferry(...line.split(" "));
      expect(stderr).toContain(`Run: npm install @tableferry/${name}\n`);
      expect(status).toBe(2);
    });
  });
});

describe("the bundle that an install from git gives", () => {
  test("the root has the packages' dependencies, at their versions", () => {
    const listed = (dependencies = {}) => Object.entries(dependencies).map((entry) => entry.join("@"));
    const needed = new Set(BUNDLED.flatMap(({ manifest }) => listed(manifest.dependencies)));
    // Temporal's are optional.
    const { dependencies, peerDependencies } = readManifest(ROOT);
    expect(listed({ ...dependencies, ...peerDependencies }).sort()).toEqual([...needed].sort());
  });

  testOn("postgres")("it copies a database with only those", async () => {
    const folder = scratchFolder();
    await writeBundle(join(folder, "bundle"));
    writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
    symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
    const [from, to] = [await database("sqlite", SHOP), await database("postgres")];
    expectSuccess(run(folder, join(folder, readManifest(ROOT).bin.tableferry), "copy", from.url, to.url));
    expect(await to.rows("items")).toEqual(ROWS);
  });
});
