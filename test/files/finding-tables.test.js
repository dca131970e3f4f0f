// Which files make which tables: folders, patterns, archives and standard input.
import { execFileSync } from "node:child_process";
import { linkSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { compressorFor } from "../../packages/files/dist/sink/encode/compress.js";
import { database } from "../support/databases.js";
import { command, copy, readRows, startCommand, startCrashing } from "../support/jobs.js";
import { contents, refusal, saved, zip } from "./saved-files.js";

const zstd = await compressorFor("zstd");

describe("partition folders", () => {
  const SALES = {
    "db/sales/year=2023/city=New%20York/a.csv": "n\n1\n",
    "db/sales/year=2024/city=__HIVE_DEFAULT_PARTITION__/a.csv": "n\n2\n",
  };
  const ROWS = [
    { n: "1", year: "2023", city: "New York" },
    { n: "2", year: "2024", city: null },
  ];

  test.each(["db", "db/sales", "db/sales/**/*.csv"])("are columns of one table, from %s", async (at) => {
    expect(await contents(saved(SALES, {}, at))).toEqual({ tables: { sales: ROWS }, warnings: "" });
  });

  test("take types as other columns do, and are verified", async () => {
    const to = await database("postgres", "CREATE TABLE sales (year int, n int, city text)");
    await copy(saved(SALES, {}, "db/sales"), to, { into: "sales", job: { verify: true } });
    expect(await to.rows("sales")).toEqual([
      ["2023", "1", "New York"],
      ["2024", "2", null],
    ]);
    const years = (options) => readRows(saved(SALES, options, "db"), { columns: ["year"] });
    expect(await years({ schema: { year: "int" } })).toEqual([{ year: 2023 }, { year: 2024 }]);
    expect(await years({ infer_types: true })).toEqual([{ year: 2023n }, { year: 2024n }]);
    expect(await refusal(readRows(saved(SALES, { schema: { city: "int" } }, "db")))).toMatch(
      /path of .*"New York" of city/,
    );
  });

  test("leave a column of the files alone, and warn of a file that is in none", async () => {
    const own = { "t/k=1/a.jsonl": '{"k":"one"}' };
    expect(await contents(saved(own, { partitions: true }, "t"))).toEqual({
      tables: { t: [{ k: "one" }] },
      warnings: expect.stringMatching(/folders named k=.* values aren't read/),
    });
    const { tables, warnings } = await contents(
      saved({ "t/a.csv": "n\n1\n", "t/k=1/b.csv": "n\n2\n" }, { partitions: true }, "t"),
    );
    expect(tables.t).toEqual([
      { n: "1", k: null },
      { n: "2", k: "1" },
    ]);
    expect(warnings).toMatch(/a\.csv is in no folder named k=/);
  });

  test("keep a name that isn't percent-encoded, and may start with an underscore", async () => {
    const files = { "_date=1/a=50% café/b=caf%E9/c=CORP\\ann/a.csv": "n\n1\n" };
    const rows = [{ n: "1", _date: "1", a: "50% café", b: "caf%E9", c: "CORP\\ann" }];
    expect(await readRows(saved(files, {}, "."))).toEqual(rows);
    expect(await readRows(saved({ "t/a.csv": "n\n1\n", "t/_old=1/a.csv": "n\n2\n" }, {}, "."))).toEqual([{ n: "1" }]);
    const noted = await contents(saved({ "t/README.md": "", "t/_d=1/a.csv": "n\n1\n" }, {}, "."));
    expect(noted.tables).toEqual({ t: [{ n: "1", _d: "1" }] });
    expect(await readRows(saved({ "t.zip": zip({ "_d=1/a.csv": "n\n1\n" }) }))).toEqual([{ n: "1", _d: "1" }]);
  });

  const KINDS = { "t/k=a/x.csv": "n\n1\n", "t/k=b/y.csv": "n\n2\n" };
  const APART = { "k=a": [{ n: "1" }], "k=b": [{ n: "2" }] };

  test("are tables if they hold files right below the URL's folder, unless partitions says otherwise", async () => {
    expect(await contents(saved(KINDS, {}, "t"))).toEqual({
      tables: APART,
      warnings: expect.stringMatching(/^Each folder such as k=a .*column k, add \?partitions=true/),
    });
    expect(await contents(saved(KINDS, { partitions: false }, "t"))).toEqual({ tables: APART, warnings: "" });
    expect(await contents(saved(KINDS, {}, "t/k=a"))).toEqual({ tables: { "k=a": APART["k=a"] }, warnings: "" });
    const joined = [
      { n: "1", k: "a" },
      { n: "2", k: "b" },
    ];
    expect(await contents(saved(KINDS, { partitions: true }, "t"))).toEqual({ tables: { t: joined }, warnings: "" });
    expect(await readRows(saved(KINDS, { partitions: "all" }))).toEqual([joined[0]]);
    const unlike = saved({ ...KINDS, "t/k=b/y.csv": "m\n2\n" }, { partitions: true }, "t");
    expect(await refusal(readRows(unlike))).toContain("?partitions=false");
  });

  test("give their column when all of them go into one table, and not when some are picked", async () => {
    const to = await database("sqlite");
    const { url } = saved(KINDS, {}, "t");
    const all = await command(["copy", url, to.url, "--into", "joined", "--verify"]);
    expect([all.status, all.stderr]).toEqual([0, expect.not.stringContaining("partitions=")]);
    expect((await to.rows("joined")).map(String)).toEqual(["1,a", "2,b"]);
    await command(["copy", url, to.url, "--into", "picked", "--exclude", "k=a"]);
    expect(await to.rows("picked")).toEqual([["2"]]);
  });

  test("give their column on worker threads too, which a job of 16 MiB has", async () => {
    const to = await database("sqlite");
    const large = `s\n${`${"x".repeat(2 ** 20)}\n`.repeat(9)}`;
    await copy(saved({ "t/k=a/x.csv": large, "t/k=b/x.csv": large }, {}, "t"), to, { into: "t" });
    expect((await to.query("SELECT k, count(*) FROM t GROUP BY k")).map(String)).toEqual(["a,9", "b,9"]);
  });
});

describe("a folder", () => {
  const DEEP = { "d/top/a.csv": "n\n1\n", "d/late/2024/b.csv": "n\n2\n" };

  test("names what is too deep, and the way to read it", async () => {
    const { tables, warnings } = await contents(saved(DEEP, {}, "d"));
    expect(tables).toEqual({ top: [{ n: "1" }] });
    expect(warnings).toMatch(/Not read, being too deep: .*late\/2024\. .*late\/\*\*'/);
    expect((await contents(saved(DEEP, {}, "d/late/**"))).tables).toEqual({ late: [{ n: "2" }] });
  });

  test("is one table with recursive, even if a link leads back up", async () => {
    const folder = saved(DEEP, { recursive: true }, "d");
    symlinkSync(folder.path, join(folder.path, "top", "up"));
    expect(await readRows(folder)).toEqual([{ n: "2" }, { n: "1" }]);
    expect(await readRows(saved(DEEP, { recursive: true, name_pattern: "a.*" }, "d"))).toEqual([{ n: "1" }]);
  });

  test("reads .json and .zst only where they aren't beside plainer files", async () => {
    const others = { "d/t/a.csv.zst": zstd(Buffer.from("n\n1\n")), "d/meta/a.json": '[{"m":true}]' };
    expect((await contents(saved(others, {}, "d"))).tables).toEqual({ t: [{ n: "1" }], meta: [{ m: true }] });
    const { tables, warnings } = await contents(saved({ ...others, "d/t/a.csv": "n\n1\n" }, {}, "d"));
    expect(tables).toEqual({ t: [{ n: "1" }] });
    expect(warnings).toMatch(/Not read.*a\.csv\.zst.*\nNot read.*a\.json/);
  });
});

test("a pattern is one table, unless a file has that very name", async () => {
  const logs = { "logs/10.csv": "n\n10\n", "logs/9.csv": "n\n9\n", "logs/x.jsonl": "{}", "logs/old/1.csv": "n\n1\n" };
  expect((await contents(saved(logs, {}, "logs/*.csv"))).tables).toEqual({ logs: [{ n: "9" }, { n: "10" }] });
  expect(await refusal(readRows(saved(logs, {}, "logs/*.tsv")))).toMatch(/no file matches/);
  expect(await readRows(saved({ "[ab].csv": "n\n1\n", "a.csv": "n\n2\n" }))).toEqual([{ n: "1" }]);
});

describe("a packed file", () => {
  const numbers = (from, count) => Array.from({ length: count }, (_, at) => `${from + at}\n`).join("");

  test("may be Zstandard in several frames, and is refused if it is cut short", async () => {
    const packed = Buffer.concat(
      [`n\n${numbers(0, 50_000)}`, numbers(50_000, 10)].map((text) => zstd(Buffer.from(text))),
    );
    const rows = await readRows(saved({ "t.csv.zst": packed }));
    expect(rows.map(({ n }) => `${n}\n`).join("")).toBe(numbers(0, 50_010));
    expect(await refusal(readRows(saved({ "t.csv.zst": packed.subarray(0, -3) })))).toMatch(/can't be unpacked/);
  });

  const MEMBERS = { "k=2/b.csv": "n\n2\n", "k=1/a.csv": "n\n1\n", "__MACOSX/._a.csv": "junk", "read me.md": "" };
  const tar = (flag) => execFileSync("tar", [flag, "-", "-C", saved(MEMBERS, {}, ".").path, "."]);

  test.each([
    ["t.zip", () => zip(MEMBERS)],
    ["t.tar", () => tar("-cf")],
    ["t.tar.gz", () => tar("-czf")],
  ])("%s is one table of its members", async (name, pack) => {
    const { tables, warnings } = await contents(saved({ [name]: pack() }));
    expect(tables.t).toEqual([
      { n: "1", k: "1" },
      { n: "2", k: "2" },
    ]);
    expect(warnings).toMatch(/^Not read.*read me\.md\.$/);
    expect(await refusal(readRows(saved({ [name]: pack().subarray(0, 100) })))).toMatch(/can't be unpacked/);
  });

  test("names the links and the members outside it, which aren't read", async () => {
    const { path } = saved({ "in/a.csv": "n\n1\n", "out.csv": "n\n2\n" }, {}, "in");
    linkSync(join(path, "a.csv"), join(path, "hard.csv"));
    symlinkSync("a.csv", join(path, "soft.csv"));
    const packed = execFileSync("tar", ["-cPf", "-", "a.csv", "hard.csv", "soft.csv", "../out.csv"], { cwd: path });
    const { tables, warnings } = await contents(saved({ "t.tar": packed }));
    expect(tables.t).toEqual([{ n: "1" }]);
    expect(warnings).toMatch(/Not read.*hard\.csv.*soft\.csv.*\.\.\/out\.csv/);
  });

  test.each(["t/_tableferry.json", "_a.csv.tableferry.json"])("is refused if it holds %s", async (manifest) => {
    const packed = zip({ "t/a.csv": "n\n1\n", [manifest]: "{}" });
    expect(await refusal(readRows(saved({ "t.zip": packed })))).toContain("Unpack it first");
  });

  test("is picked by name_pattern as a whole, or else by its members", async () => {
    const files = { "d/x.zip": zip({ "a.csv": "n\n1\n", "b.csv": "n\n2\n" }), "d/y.zip": zip({ "c.csv": "n\n3\n" }) };
    const picked = (pattern, at) => readRows(saved(files, { archive: "zip", name_pattern: pattern }, at));
    expect(await picked("b.*", "d")).toEqual([{ n: "2" }]);
    expect(await picked("b.*", "d/x.zip")).toEqual([{ n: "2" }]);
    expect(await picked("y.*", "d")).toEqual([{ n: "3" }]);
  });

  test("reads back however well it packed, if Tableferry wrote it", async () => {
    const { path, url } = saved({}, {}, "out");
    await copy(saved({ "t.csv": "s\n" }), { url: `${url}?format=csv&compression=zstd` });
    const rows = Buffer.alloc(70 << 20, `${"x".repeat(2 ** 20 - 2)}\r\n`);
    writeFileSync(join(path, "t", "part-1.csv.zst"), zstd(Buffer.concat([Buffer.from("s\r\n"), rows])));
    expect(await readRows({ url })).toHaveLength(70);
    expect(await refusal(readRows({ url: `${url}?max_unpack_ratio=10` }))).toContain("over 10 times");
  });

  test("is read with a warning however well it packed, if it is a gzip file of its own", async () => {
    const packed = { "t.csv.gz": gzipSync(Buffer.alloc(70 << 20, `${"x".repeat(2 ** 20 - 1)}\n`).fill("s\n", 0, 2)) };
    const { tables, warnings } = await contents(saved(packed));
    expect(tables.t).toHaveLength(70);
    expect(warnings).toMatch(/^\S+ unpacks to over 1000 times its size.*max_unpack_ratio[^\n]*$/);
    expect(await refusal(readRows(saved(packed, { max_unpack_ratio: 1000 })))).toContain("over 1000 times");
  });

  test("is refused if it unpacks to too much, or to more than it says", async () => {
    const flood = Buffer.alloc(70 << 20, "\n").fill("a,b", 0, 3);
    const floods = {
      "in.zip": zip({ "t.csv.gz": gzipSync(flood) }),
      "t.csv.zst": zstd(flood),
      "t.zip": zip({ "a.csv": "n\n" }, 2 ** 31),
    };
    for (const [name, packed] of Object.entries(floods))
      expect(await refusal(readRows(saved({ [name]: packed })))).toMatch(/over 1000 times its size.*max_unpack_ratio/);
    const allowed = saved({ "t.zip": floods["t.zip"] }, { max_unpack_ratio: 1e9 });
    expect(await refusal(readRows(allowed))).toMatch(/not enough bytes/);
    expect(await refusal(readRows(saved({ "t.zip": zip({ "a.csv": "n\n1\n" }, 2) })))).toMatch(/too many bytes/);
  });
});

test("an option that has no effect on a source gets a warning", async () => {
  const plain = saved({ "t.csv": "k,n\n1,2\n" }, { table: "t", partition_by: "k", keep_partition_columns: true });
  expect((await contents(plain)).warnings).toMatch(
    /option table has.*\n.*partition_by is.*\n.*keep_partition_columns is/,
  );
  const url = `${saved({}, {}, "out").url}?format=csv&partition_by=k`;
  await copy({ url: `file:${plain.path}` }, { url });
  expect(await contents({ url })).toEqual({ tables: { t: [{ k: "1", n: "2" }] }, warnings: "" });
  const { warnings } = await contents({ url: `${url}&quote=none&escape=!&null=NA&infer_types=true` });
  expect(warnings.match(/(?<=manifest says, so the option )\w+/g)).toEqual(["quote", "escape", "null", "infer_types"]);
});

describe("standard input", () => {
  const fed = ({ child, ended }, input) => {
    child.stdin.on("error", () => {}).end(input);
    return ended;
  };

  test("is copied and verified, on threads too", async () => {
    const to = await database("sqlite");
    const text = `n,s\n${`1,${"x".repeat(1000)}\n`.repeat(17_000)}`;
    const { status, stderr } = await fed(startCommand(["copy", "file:-", to.url, "--format", "csv", "--verify"]), text);
    expect(status, stderr).toBe(0);
    expect(await to.count("stdin")).toBe(17_000);
  });

  test("needs its format, and may be compressed", async () => {
    const cwd = dirname(saved({ other: "" }).path);
    expect((await fed(startCommand(["read", "file:-"], { cwd }), "")).stderr).toContain("file:-?format=csv");
    const reading = startCommand(["read", "file:-?format=json&compression=gzip"], { cwd });
    expect((await fed(reading, gzipSync('[{"a":1}]'))).stdout).toBe('{"table":"stdin","input":{"a":1}}\n');
  });

  test("starts over after a kill", async () => {
    const to = await database("sqlite");
    const args = ["copy", "file:-?format=csv", to.url];
    const kill = { CRASH_NAME: "after-commit", CRASH_NUMBER: "1", CRASH_DELAY: "none" };
    expect((await fed(startCrashing(args, kill), "n\n1\n")).killedAt).toBe("after-commit");
    expect((await fed(startCommand(args), "n\n2\n")).stderr).toContain("Starting over");
    expect(await to.rows("stdin")).toEqual([["2"]]);
  });
});
