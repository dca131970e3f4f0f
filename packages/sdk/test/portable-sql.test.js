import { expect, test } from "vitest";
import { BatchBuilder, sqlDialect, textRow } from "../dist/index.js";
import { StagedRows } from "../dist/sql/staging/staged-rows.js";

test("a driver's row becomes text, and a value that may have been changed is refused", () => {
  expect(textRow({ a: new Uint8Array([10, 20]), b: 2n ** 63n, c: null })).toEqual({
    a: "0a14",
    b: "9223372036854775808",
    c: null,
  });
  for (const value of [new Date(0), { parsed: 1 }]) expect(() => textRow({ value })).toThrow(/may not be exact/);
});

test("results are found where a driver gives their names in upper case", async () => {
  const query = async () => [{ V0: "1", V1: "9" }];
  const connect = async () => ({ location: {}, query, async close() {} });
  const dialect = sqlDialect({ syntax: { quotes: ['"'], levels: [] }, connect, catalog: {} });
  const source = await dialect.openSource({}, { signal: new AbortController().signal });
  expect(await source.splits.bounds({ table: { name: "t" }, splitKey: [{ name: "id" }] })).toEqual(["1", "9"]);
});

test("a count of rows is found where a driver gives its name in upper case", async () => {
  const client = { query: async () => [{ TOTAL: "3" }] };
  const rows = new StagedRows({ quotes: ['"'], levels: [] }, client, { target: () => "t" });
  expect(await rows.countRows({ name: "t" })).toBe(3);
});

/** A sink whose client passes each statement to `query`. */
function sinkOn(query) {
  const connect = async () => ({ location: {}, query, async close() {} });
  const dialect = sqlDialect({ syntax: { quotes: ['"'], levels: [] }, connect, catalog: {} });
  return dialect.openSink({}, { signal: new AbortController().signal });
}

test.each([
  [{ code: "23505" }, "CONSTRAINT_VIOLATION"],
  [{ code: "ER_DUP_ENTRY", sqlState: "23000" }, "CONSTRAINT_VIOLATION"],
  [{ sqlstate: "23502" }, "CONSTRAINT_VIOLATION"],
  [{ code: "42000" }, "QUERY_FAILED"],
  [{ code: 23_505 }, "QUERY_FAILED"],
])("a driver's error with %o is reported as %s", async (fields, code) => {
  const sink = await sinkOn(() => Promise.reject(Object.assign(new Error("refused"), fields)));
  await expect(sink.begin({})).rejects.toMatchObject({ code });
});

test("text isn't cast to a type with a length, which would cut it", async () => {
  const sent = [];
  const sink = await sinkOn(async (sql) => sent.push(sql) && []);
  const columns = [{ name: "v", nativeType: "VARCHAR(3)", type: { kind: "text", length: 3 } }];
  const rows = new BatchBuilder({ table: { name: "t" }, columns });
  rows.add("😀😀😀");
  rows.endRow();
  const transaction = await sink.begin({});
  await transaction.write(rows.finish());
  await transaction.commit();
  expect(sent).toContain(`INSERT INTO "t" ("v") VALUES ('😀😀😀')`);
});
