import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { forget, status } from "@tableferry/core";
import { describe, expect, test, vi } from "vitest";
import { applyMoves } from "../../packages/files/dist/sink/moves.js";
import { database, LONG, scratchFolder, series, testOn } from "../support/databases.js";
import {
  BIN,
  command,
  copy,
  crashing,
  dialects,
  failure,
  interrupt,
  killAt,
  readRows,
  verify,
} from "../support/jobs.js";
import { expectSameRows, hasSamples, pagila } from "../support/samples.js";
import { refusal } from "./saved-files.js";

const FORMATS = ["csv", "jsonl", "parquet"];
const SMALL_SPLITS = { source: { splitSize: 100 } };

function place(name, query = "") {
  const folder = scratchFolder();
  const path = join(folder, name);
  return { folder, path, url: `file:${path}${query && `?${query}`}` };
}
const tree = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => name.replace(/-[\da-f]{8}\./, "."))
    .sort();
const numbers = (count) =>
  database(
    "sqlite",
    `CREATE TABLE t (id INTEGER PRIMARY KEY, note TEXT); INSERT INTO t SELECT n, 'row ' || n FROM ${series(count)}`,
  );
const ids = async (files) => (await readRows(files, { tables: ["t"] })).map(({ id }) => Number(id));
const upTo = (count) => Array.from({ length: count }, (_, at) => at + 1);

describe.skipIf(!hasSamples)("Pagila", () => {
  testOn("postgres")(
    "goes to files and back with equal values",
    async () => {
      const source = await pagila();
      const tables = (await source.tables()).filter((name) => !name.startsWith("payment_p"));
      for (const format of LONG ? FORMATS : ["parquet"]) {
        const [files, back] = [place("out", `format=${format}`), await database("postgres")];
        await copy(source, files, { source: { splitSize: 5000 } });
        await copy({ url: `file:${files.path}` }, back);
        expect(await expectSameRows(source, back, tables)).toBe(49_636);
        expect(await back.primaryKey("film_actor")).toEqual(["actor_id", "film_id"]);
      }
    },
    60_000,
  );
});

testOn("postgres")("CSV is RFC 4180, with NULL apart from the empty string", async () => {
  const source = await database(
    "postgres",
    String.raw`CREATE TABLE t (id int PRIMARY KEY, "a,""b" text, ok bool, raw bytea, at timestamptz, n numeric);
    INSERT INTO t VALUES (1, '', true, '\x00ff', '2020-01-02 03:04:05.5+01', 1.10), (2, NULL, NULL, NULL, NULL, NULL),
      (3, E'say "hi",\nthen', false, '', '0044-03-15 00:00+00 BC', -1), (4, '=1+1', true, NULL, 'infinity', 'NaN'), (5, '\.', true, NULL, NULL, 0)`,
  );
  const lines = [
    'id,"a,""b",ok,raw,at,n',
    '1,"",true,\\x00ff,2020-01-02 02:04:05.5+00:00,1.10',
    "2,,,,,",
    '3,"say ""hi"",\nthen",false,\\x,0044-03-15 00:00:00+00:00 BC,-1',
    "4,=1+1,true,,infinity,NaN",
    '5,"\\.",true,,,0',
    "",
  ].join("\r\n");
  const [plain, safe, packed] = [place("t.csv"), place("t.csv", "spreadsheet_safe=true"), place("t.csv.gz")];
  for (const file of [plain, safe, packed]) expect((await copy(source, file, { job: { verify: true } })).rows).toBe(5);
  expect(readFileSync(plain.path, "utf8")).toBe(lines);
  expect(readFileSync(safe.path, "utf8")).toBe(`\ufeff${lines.replace("=1+1", `"'=1+1"`)}`);
  expect(gunzipSync(readFileSync(packed.path)).toString()).toBe(lines);
  expect(tree(plain.folder)).toEqual(["_t.csv.tableferry.json", "t.csv"]);
});

test("a JSON line holds what read prints", async () => {
  const source = await database(
    "sqlite",
    "CREATE TABLE t (n BIGINT, b BLOB, s TEXT); INSERT INTO t VALUES (9007199254740993, x'00ff', char(8232, 10))",
  );
  const file = place("t.jsonl");
  await copy(source, file);
  expect((await command(["read", source.url, "t"])).stdout).toBe(
    `{"table":"t","input":${readFileSync(file.path, "utf8").trimEnd()}}\n`,
  );
});

describe.each(FORMATS)("%s", (format) => {
  test.each(["out", `t.${format}`])("%s takes each save mode", async (name) => {
    const [source, fewer, files] = [await numbers(450), await numbers(20), place(name, `format=${format}`)];
    await copy(source, files, SMALL_SPLITS);
    expect(await ids(files)).toEqual(upTo(450));
    expect(await failure(copy(source, files))).toMatchObject({
      code: "TARGET_NOT_EMPTY",
      hint: expect.stringMatching(/truncate or append\.$/),
    });
    expect(await failure(copy(source, files, { mode: "upsert" }))).toMatchObject({ code: "NOT_SUPPORTED" });
    await copy(fewer, files, { mode: "append", source: { excludeColumns: ["t.note"] } });
    expect((await readRows(files)).filter(({ note }) => note === null)).toHaveLength(20);
    expect((await verify(source, files)).tables).toMatchObject([{ targetRows: 470, extra: 20 }]);
    await copy(fewer, files, { mode: "truncate" });
    expect(await ids(files)).toEqual(upTo(20));
    await copy(source, files, { mode: "replace", source: { where: "id < 0" } });
    expect(await ids(files)).toEqual([]);
    await copy(source, files, SMALL_SPLITS);
    expect((await verify(source, files)).tables).toMatchObject([{ status: "same", targetRows: 450 }]);
    const parts = upTo(5).map((split) => `out/t/part-00000${split - 1}.${format}`);
    expect(tree(files.folder)).toEqual(
      name === "out" ? ["out", "out/t", "out/t/_tableferry.json", ...parts] : [`_${name}.tableferry.json`, name],
    );
  });
});

test("text has no quotes, and refuses a value that would need them", async () => {
  const source = await database(
    "sqlite",
    `CREATE TABLE t (s TEXT, ok BOOLEAN, raw BLOB); INSERT INTO t VALUES ('"a",b', 1, x'00ff'), ('', NULL, NULL)`,
  );
  const [bare, marked] = [
    place("t.txt", "format=text"),
    place("t.txt", "format=text&null=\\N&delimiter=|&header=true"),
  ];
  expect((await copy(source, bare)).warnings).toEqual([expect.stringMatching(/s holds empty text.*null=\\N/)]);
  expect(readFileSync(bare.path, "utf8")).toBe('"a",b\x01true\x01\\x00ff\n\x01\x01\n');
  expect((await copy(source, marked, { job: { verify: true } })).warnings).toEqual([]);
  expect(readFileSync(marked.path, "utf8")).toBe('s|ok|raw\n"a",b|true|\\x00ff\n|\\N|\\N\n');
  expect(await refusal(copy(source, place("t.txt", "format=text&delimiter=,")))).toMatch(
    /s has a value with the delimiter/,
  );
});

describe("partition_by", () => {
  const KEYS = ["a", "../up", "x=y%20", "", "NULL", "__HIVE_DEFAULT_PARTITION__", null];
  const keyed = () =>
    database(
      "sqlite",
      `CREATE TABLE t (id INTEGER PRIMARY KEY, k TEXT, odd BOOLEAN);
      INSERT INTO t VALUES ${KEYS.map((key, at) => `(${at}, ${key === null ? "NULL" : `'${key}'`}, ${at % 2})`)}`,
    );

  test.each([...FORMATS, "text", "csv&keep_partition_columns=true"])(
    "%s reads back with every value",
    async (format) => {
      const files = place("out", `format=${format}&partition_by=K,odd`);
      await copy(await keyed(), files, { job: { verify: true } });
      const rows = (await readRows({ url: `file:${files.path}` })).sort((one, other) => Number(one.id - other.id));
      expect(rows).toEqual(KEYS.map((k, at) => ({ id: BigInt(at), k, odd: at % 2 === 1 })));
      expect(await readRows({ url: `file:${files.path}/t/k=a` })).toEqual([rows[0]]);
      expect(readdirSync(join(files.path, "t")).sort()).toEqual([
        "_tableferry.json",
        ...[
          "",
          "%2E.%2Fup",
          "%4EULL",
          "%5F_HIVE_DEFAULT_PARTITION__",
          "__HIVE_DEFAULT_PARTITION__",
          "a",
          "x%3Dy%2520",
        ].map((value) => `k=${value}`),
      ]);
    },
  );

  test("takes each save mode, and keeps files that aren't rows", async () => {
    const [source, fewer, files] = [await numbers(3), await numbers(1), place("out", "format=csv&partition_by=id")];
    const plain = { url: `file:${files.path}?format=csv` };
    await copy(source, files);
    writeFileSync(join(files.path, "t", "id=2", "notes.md"), "");
    expect(await failure(copy(source, files))).toMatchObject({ code: "TARGET_NOT_EMPTY" });
    await copy(fewer, plain, { mode: "append" });
    expect(await ids(files)).toEqual([1, 1, 2, 3]);
    const byNote = { url: `${plain.url}&partition_by=note` };
    expect(await refusal(copy(source, byNote, { mode: "append" }))).toContain("written with partition_by=id");
    await copy(fewer, files, { mode: "truncate" });
    const kept = ["_tableferry.json", "id=2", "id=2/notes.md"];
    expect(tree(join(files.path, "t"))).toEqual([...kept, "id=1", "id=1/part-000000.csv"].sort());
    await copy(source, plain, { mode: "replace", job: { verify: true } });
    expect(tree(join(files.path, "t"))).toEqual([...kept, "part-000000.csv"]);
  });

  test("ends exact after kills between its moves", async () => {
    const [source, files] = [await numbers(20), place("out", "format=jsonl&partition_by=id")];
    const args = ["copy", source.url, files.url, "--split-size", "5"];
    for (const CRASH_NUMBER of ["3", "8"])
      expect((await crashing(args, { CRASH_NAME: "after-move", CRASH_NUMBER, CRASH_DELAY: "none" })).killedAt).toBe(
        "after-move",
      );
    expect(await command(args)).toMatchObject({ status: 0 });
    expect(await ids(files)).toEqual(upTo(20));
  });

  test.each([
    ["out", "format=csv&partition_by=nope", /t has no column nope to partition by/],
    ["out", "format=csv&partition_by=id,note", /leaves no column/],
    ["t.csv", "partition_by=id", /is one file/],
    ["t.csv", "quote=none", /the option quote is for reading/],
    ["t.xlsx", "", /can't be written as a workbook/],
  ])("%s?%s is refused before anything is written", async (name, query, message) => {
    const files = place(name, query);
    expect(await refusal(copy(await numbers(1), files))).toMatch(message);
    expect(tree(files.folder)).toEqual([]);
  });
});

test("no table's name leads outside the folder, or to another's files", async () => {
  const names = ["../up", "..", "/etc/x", "a\\b", "_x", ".hidden", "%2E.", "nul", "é".repeat(150)];
  const source = await database(
    "sqlite",
    names.map((name, at) => `CREATE TABLE "${name}" (n INT); INSERT INTO "${name}" VALUES (${at})`).join(";"),
  );
  const [files, back] = [place("out.csv"), await database("sqlite")];
  await copy(source, files);
  expect(readdirSync(files.folder)).toEqual(["out.csv"]);
  expect(readdirSync(files.path).filter((name) => !/^[._]/.test(name))).toHaveLength(names.length);
  await copy(files, back);
  for (const [at, name] of names.entries()) expect(await back.rows(name)).toEqual([[String(at)]]);
  await copy(await numbers(2), files, { into: "_tableferry.json" });
  expect(readdirSync(files.path)).toContain("%5Ftableferry.json");
  expect(await failure(copy(await numbers(2), files, { into: ".HIDDEN" }))).toMatchObject({
    message: expect.stringContaining(".hidden"),
  });
});

test("only replace removes what we didn't write, and only rows", async () => {
  const source = await numbers(3);
  const [file, files] = [place("t.csv"), place("out", "format=csv")];
  mkdirSync(join(files.path, "t"), { recursive: true });
  const theirs = [file.path, join(files.path, "t", "mine.csv"), join(files.path, "t", "notes.md")];
  for (const path of theirs) writeFileSync(path, "id\n7\n");
  for (const target of [file, files]) {
    for (const mode of ["create", "append", "truncate"]) {
      expect(await failure(copy(source, target, { mode }))).toMatchObject({
        code: "TARGET_NOT_EMPTY",
        hint: expect.stringContaining('`mode: "replace"`'),
      });
    }
  }
  expect(theirs.map((path) => readFileSync(path, "utf8"))).toEqual(Array(3).fill("id\n7\n"));
  for (const target of [file, files]) await copy(source, target, { mode: "replace", job: { verify: true } });
  expect(tree(join(files.path, "t"))).toEqual(["_tableferry.json", "notes.md", "part-000000.csv"]);
  expect(
    (await failure(copy(source, { url: `file:${files.path}?format=jsonl` }, { mode: "append" }))).message,
  ).toContain("format=csv");
});

test("a table's files are never their own target, whatever the URLs", async () => {
  const files = place("out", "format=csv");
  await copy(await numbers(3), files);
  const error = await failure(copy({ url: `file:${join(files.path, "t")}` }, files, { mode: "truncate" }));
  expect(error.message).toContain("read by this very job");
  expect(await ids(files)).toEqual([1, 2, 3]);
});

test("a swap that the system refuses halfway is taken back", () => {
  const folder = scratchFolder();
  const [old, staged, gone] = ["old", "staged", "gone"].map((name) => join(folder, name));
  for (const path of [old, staged]) writeFileSync(path, "");
  const onUndone = vi.fn();
  const moves = [
    { from: old, to: gone, discards: true },
    { from: staged, to: join(gone, "inside a file") },
  ];
  expect(() => applyMoves(moves, onUndone)).toThrow();
  expect([tree(folder), onUndone.mock.calls.length]).toEqual([["old", "staged"], 1]);
});

test("a newer manifest is refused untouched", async () => {
  const [source, files] = [await numbers(3), place("out", "format=csv")];
  await copy(source, files);
  const manifest = join(files.path, "t", "_tableferry.json");
  writeFileSync(manifest, '{"version":2}');
  const before = tree(files.folder);
  expect(await failure(copy(source, files, { mode: "replace" }))).toMatchObject({ code: "LEDGER_TOO_NEW" });
  expect([tree(files.folder), readFileSync(manifest, "utf8")]).toEqual([before, '{"version":2}']);
});

test("an interrupted job has a status, and can be restarted, changed and forgotten", async () => {
  const [source, files] = [await numbers(1000), place("out", "format=csv")];
  const options = { ...SMALL_SPLITS, job: { name: "nightly", rowsPerSecond: 2000 } };
  const reference = { target: { url: `file:${files.path}` }, name: "nightly" };
  await interrupt(source, files, options, 300);
  expect(await status(reference, { dialects })).toMatchObject([{ state: "interrupted", tables: [{ splits: 10 }] }]);
  expect(
    (await copy(source, files, { ...SMALL_SPLITS, job: { name: "nightly", restart: true } })).tables[0].resumedRows ??
      0,
  ).toBe(0);
  expect(await ids(files)).toEqual(upTo(1000));

  await interrupt(source, files, { ...options, into: "u" }, 300);
  await copy(source, { url: `file:${files.path}?format=jsonl` }, { into: "u", job: { name: "nightly", verify: true } });
  expect(tree(join(files.path, "u"))).toEqual(["_tableferry.json", "part-000000.jsonl"]);

  await interrupt(source, files, { ...options, mode: "replace" }, 300);
  expect(await forget(reference, { dialects })).toEqual(["nightly"]);
  expect([readdirSync(files.path), await ids(files)]).toEqual([["t", "u"], upTo(1000)]);
});

test("a second run of a job is refused while the first writes", async () => {
  const [source, files] = [await numbers(1000), place("out", "format=csv")];
  const controller = new AbortController();
  // It must outlast the start of the second, however busy the machine is.
  const slow = { ...SMALL_SPLITS, job: { rowsPerSecond: 5 } };
  let first;
  await new Promise((resolve) => {
    first = failure(
      copy(source, files, slow, { signal: controller.signal, onEvent: ({ type }) => type === "progress" && resolve() }),
    );
  });
  expect(await status({ target: { url: files.url } }, { dialects })).toMatchObject([{ state: "running" }]);
  expect((await command(["copy", source.url, files.url])).stderr).toContain("running already");
  controller.abort();
  await first;
  await copy(source, files, SMALL_SPLITS);
  expect(await ids(files)).toEqual(upTo(1000));
});

test.skipIf(process.platform === "win32")(
  "a file that has no room fails as DISK_FULL, and the job resumes",
  async () => {
    const [source, files] = [await numbers(20_000), place("out", "format=csv")];
    const limited = [
      'ulimit -f 100; "$@" || true',
      "sh",
      process.execPath,
      BIN,
      "copy",
      source.url,
      files.url,
      "--json",
    ];
    expect(execFileSync("sh", ["-c", ...limited], { encoding: "utf8", stdio: "pipe" })).toContain("DISK_FULL");
    expect(tree(join(files.path, "t"))).toEqual(["_tableferry.json"]);
    await copy(source, files, { job: { verify: true } });
    expect(readdirSync(files.path)).toEqual(["t"]);
  },
);

// Each run is killed a little later than the last, so that the kills fall on every kind of moment.
test.each([
  ["out", "csv", "create"],
  ["out", "jsonl", "replace"],
  ["t.parquet", "parquet", "append"],
])(
  "a copy to %s as %s, in mode %s, ends exact however often it is killed",
  async (name, format, mode) => {
    const [source, files] = [await numbers(400), place(name, `format=${format}`)];
    if (mode !== "create") await copy(source, files, { source: { where: "id <= 100" } });
    const args = ["copy", source.url, files.url, "--mode", mode, "--split-size", "100", "--parallelism", "2"];
    const lastMove = { CRASH_NAME: "after-move", CRASH_NUMBER: "2" };
    const kills = [
      ...["after-decision", "after-move", "after-batch"].map((moment) => ({ CRASH_NAME: moment, CRASH_NUMBER: "1" })),
      ...Array(3).fill(lastMove),
    ];
    let killed = 0;
    for (const kill of kills) {
      const { killedAt, stderr } = await crashing(args, { ...kill, CRASH_DELAY: "none" });
      expect(killedAt, stderr).toBeDefined();
      killed++;
      const folder = join(files.path, "t");
      const whole =
        name === "out"
          ? (existsSync(folder) ? readdirSync(folder) : []).flatMap((each) =>
              each.startsWith("part-") ? join(folder, each) : [],
            )
          : [files.path];
      for (const path of whole) expect([100, 500]).toContain((await readRows({ url: `file:${path}` })).length);
      if (killedAt === "random") break;
    }
    expect(killed).toBeGreaterThan(3);
    expect(await command(args)).toMatchObject({ status: 0 });
    expect(await ids(files)).toEqual(mode === "append" ? [...upTo(100), ...upTo(400)] : upTo(400));
    expect(tree(files.folder).filter((each) => /_tableferry(\/|$)|\.tableferry(\/|$)/.test(each))).toEqual([]);
  },
  60_000,
);

test.each([
  { name: "out", query: "format=csv", moment: "after-commit", count: 3 },
  { name: "out", query: "format=parquet&partition_by=kind", moment: "after-commit", count: 3 },
  { name: "out", query: "format=csv", moment: "before-commit", count: 1 },
  { name: "out.csv", query: "format=csv", moment: "after-commit", count: 3 },
  { name: "out.csv/", query: "format=csv", moment: "after-commit", count: 3 },
])(
  "$name?$query, killed $moment: reading warns until the copy has finished",
  async ({ name, query, moment, count }) => {
    const table = (id) => `CREATE TABLE ${id} (id integer PRIMARY KEY, kind integer);
    INSERT INTO ${id} SELECT n, n % 2 FROM ${series(400)};`;
    const source = await database("sqlite", table("t") + table("u"));
    const files = place(name, query);
    const args = ["copy", source.url, files.url, "--split-size", "100", "--parallelism", "1"];
    async function warningsOfReading(path) {
      const { warnings } = await copy({ url: `file:${path}` }, await database("sqlite"));
      return warnings.join();
    }
    await killAt(args, moment, count);
    for (const path of [files.path, join(files.path, "t")]) {
      const warning = await warningsOfReading(path);
      expect(warning).toContain(`A copy into ${resolve(files.path)} hasn't finished`);
      const [, url] = /tableferry status (\S+)$/.exec(warning);
      expect(await status({ target: { url } }, { dialects })).toMatchObject([{ state: "interrupted" }]);
    }
    const { status: exit, stderr } = await command([...args, "--verify"]);
    expect(exit, stderr).toBe(0);
    expect(stderr).not.toContain("hasn't finished");
    expect(await warningsOfReading(files.path)).toBe("");
  },
);
