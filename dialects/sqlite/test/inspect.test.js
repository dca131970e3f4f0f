import { describe, expect, onTestFinished, test } from "vitest";
import { matcher } from "../dist/inspect/matchers.js";
import { declaredHint } from "../dist/types.js";
import { openFile, upTo } from "./open-file.js";

const EDGES = {
  "decimal(4,2)": {
    held: ["0", "0.00", "-0.50", "99.99", "-99.9", "NaN", 99.99, -0.07, 99n, -0],
    others: ["-0", "-0.00", "01", "1.", ".5", "+1", "100", "1.000", "1\n", "1e1", 100, 0.001, 0.1 + 0.2, -100n],
  },
  "decimal(2,2)": { held: ["0.99", 0.99, 0n], others: ["1", 1, 1n] },
  "decimal(3)": { held: ["999", 999], others: ["1.0", 1.5, 1000n] },
  "decimal(30,8)": { held: [1e-8, 1e21, 2n ** 63n - 1n], others: [1e-9, 1e22, 123456.1234567891] },
  date: {
    held: ["0001-01-01", "2024-02-29", "2000-02-29", "2023-04-30", "9999-12-31"],
    others: ["0000-01-01", "2023-02-29", "1900-02-29", "2024-02-30", "2023-04-31", "2023-13-01", "2023-01-00"],
  },
  "datetime(3)": {
    held: ["2023-01-31 23:59:59", "2024-02-29T00:00:00.123", "2023-01-01 00:00:00.123000"],
    others: ["2023-01-01", "2023-01-01 24:00:00", "2023-01-01 00:00:00.1234", "2023-01-01 00:00:00Z", 5n],
  },
  "timestamptz(0)": {
    held: ["2023-01-01T00:00:00Z", "2023-01-01 00:00:00.0+00:00"],
    others: ["2023-01-01 00:00:00", "2023-01-01 00:00:00.1Z", "2023-01-01 00:00:00+01:00"],
  },
};

test.each(Object.entries(EDGES))("the values at the edges of %s", (declared, { held, others }) => {
  const holds = matcher(declaredHint(declared));
  expect([...held, ...others].filter(holds)).toEqual(held);
});

describe("a large table, of which a second thread sees half", () => {
  const padding = Array.from({ length: 500 }, (_, at) => `p${at}`);
  const largeTable = (more, options) =>
    openFile(
      `CREATE TABLE t (n int, late int, both int, mixed, k text PRIMARY KEY, at datetime, bad text, ${padding});
       INSERT INTO t (n, k) SELECT n, n FROM ${upTo(9000)}; ${more}`,
      options,
    );

  function watchThreads() {
    const threads = [];
    const add = (thread) => threads.push(thread);
    process.on("worker", add);
    onTestFinished(() => process.off("worker", add));
    return threads;
  }

  test("is typed by the values of both halves", async () => {
    const { source, request } = await largeTable(
      `UPDATE t SET both = 'first', mixed = 0.5 WHERE n = 1;
       UPDATE t SET late = 1.5, both = x'ff', mixed = 9007199254740993, k = NULL, at = 5, bad = CAST(x'ff' AS text)
       WHERE n = 9000`,
      { parameters: "?time_unit=s" },
    );
    const threads = watchThreads();
    expect((await source.inspect(request)).slice(1, 7)).toMatchObject([
      { type: { kind: "float" }, widened: { holds: "the real 1.5" } },
      { type: { kind: "bytes" }, widened: { holds: '"first"' } },
      { type: { kind: "decimal" } },
      { nullable: true },
      { type: { kind: "timestamp" }, options: { timeUnit: "s" } },
      { type: { kind: "text", malformed: true } },
    ]);
    expect(threads.map((thread) => thread.threadId)).toEqual([-1]);
  });

  test("has no row left out at the middle, and none that a condition excludes", async () => {
    const rows = [4499, 4500, 4501];
    const changes = rows.map((n, at) => `UPDATE t SET p${at} = 1 WHERE n = ${n};`).join("");
    const { source, request } = await largeTable(`${changes} UPDATE t SET p3 = 1 WHERE n IN (1, 9000)`);
    const columns = await source.inspect({ ...request, where: "n NOT IN (1, 9000)" });
    expect(columns.slice(7, 11).map(({ type }) => type.kind)).toEqual(["integer", "integer", "integer", "text"]);
  });

  test.each([1, 9000])("fails with the error of row %i, and leaves no thread", async (n) => {
    const { source, request } = await largeTable("");
    const threads = watchThreads();
    await expect(source.inspect({ ...request, where: `json(iif(n = ${n}, '{', 1))` })).rejects.toMatchObject({
      code: "QUERY_FAILED",
      message: expect.stringContaining("malformed JSON"),
    });
    expect(threads.map((thread) => thread.threadId)).toEqual([-1]);
  });
});
