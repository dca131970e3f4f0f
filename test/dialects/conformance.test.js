import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { TableferryError } from "@tableferry/sdk";
import { checkDialect, createDatabase } from "@tableferry/testkit";
import { conformance } from "@tableferry/testkit/vitest";
import duckdb from "tableferry-dialect-duckdb";
import pgwire from "tableferry-dialect-pgwire";
import { describe, expect, test } from "vitest";
import { LONG, SERVERS, server } from "../support/databases.js";
import { dialectOf } from "../support/jobs.js";

const inFile = (scheme) => async () => {
  const folder = mkdtempSync(join(tmpdir(), "tableferry-test-"));
  return { url: `${scheme}:${join(folder, "test.db")}`, close: () => rmSync(folder, { recursive: true }) };
};

conformance({ dialect: dialectOf("sqlite"), createDatabase: inFile("sqlite") });
const DUCKDB = {
  dialect: duckdb,
  createDatabase: inFile("duckdb"),
  skip: {
    "changes: an update of a row that others refer to doesn't cascade": "it can't add a foreign key",
    "schema changes: foreign keys neither cascade nor stand in the way": "it can't add a foreign key",
    "schema changes: a dropped column takes its indexes with it": "a dropped index is there until the commit",
    "schema changes: an added column that is never NULL gets the time in the rows that are there":
      "it can't check rows that the transaction has updated",
  },
};
if (LONG) conformance(DUCKDB);
else {
  test.each([
    "paths: a printed",
    "catalog",
    "keys",
    "splits: a composite",
    "snapshot: its readers",
    "values: (decimal|text|instant)",
    "save modes: (replace|upsert)",
    "expansion",
    "ledger: an interrupted",
    "changes: rows are written",
    "schema changes: a column is added",
    "abort",
  ])("duckdb conforms in %s", async (names) => {
    expect(await checkDialect(DUCKDB, new RegExp(`^${names}`))).toEqual([]);
  });
}

for (const engine of SERVERS) {
  describe.skipIf(!server(engine))(engine, () => {
    conformance({ dialect: dialectOf(engine), createDatabase: () => createDatabase(server(engine).url) });
  });
}

/** The SQLite dialect, with parts of its source replaced. */
function withSource(change) {
  const real = dialectOf("sqlite");
  const openSource = async (...args) => {
    const source = await real.openSource(...args);
    return { ...source, ...change(source) };
  };
  return { dialect: { ...real, module: undefined, openSource }, createDatabase: inFile("sqlite") };
}

const leaked = [];
const BROKEN = {
  "drops NULL keys": [
    /^splits/,
    /these rows are in no split: \(NULL\), \(NULL\)/,
    (source) => ({
      read: (request, split) => (split.kind === "nulls" ? Readable.from([]) : source.read(request, split)),
    }),
  ],
  "has ranges that overlap": [
    /^splits/,
    /in more than one split, so the ranges overlap/,
    (source) => ({ read: (request, split) => source.read(request, { ...split, to: undefined }) }),
  ],
  "rounds decimals": [
    /^values/,
    /the decimal '87654321.1234567890123' came back as '87654321.12345679'/,
    (source) => ({
      async *read(request, split) {
        for await (const batch of source.read(request, split)) {
          for (const [at, { type }] of request.columns.entries())
            if (type.kind === "decimal") batch.mapText(at, (text) => String(Number(text)));
          yield batch;
        }
      },
    }),
  ],
  "has a snapshot that isn't one": [
    /^snapshot/,
    /reader 1 saw a row that was committed after the snapshot/,
    () => ({ snapshot: { open: async () => ({ token: "", seal() {} }), join() {} } }),
  ],
  "leaks a connection": [
    /^connections/,
    /a connection is leaked/,
    (source) => ({ close: async () => leaked.push(source) }),
  ],
};

test.each(Object.entries(BROKEN))("the suite fails a dialect that %s", async (_, [only, message, change]) => {
  const failures = await checkDialect(withSource(change), only);
  await Promise.all(leaked.splice(0).map((source) => source.close()));
  expect(failures.map((failure) => failure.message).join("\n")).toMatch(message);
});

test("the suite fails a dialect that leaks a socket while its database is missing", async () => {
  const listener = createServer((socket) => socket.unref()).listen(0, "127.0.0.1");
  await once(listener, "listening");
  const real = dialectOf("sqlite");
  const sockets = [];
  function openSink(endpoint, options) {
    if (!existsSync(endpoint.url.slice("sqlite:".length))) sockets.push(connect(listener.address().port, "127.0.0.1"));
    return real.openSink(endpoint, options);
  }
  const dialect = { ...real, module: undefined, openSink };
  const failures = await checkDialect({ dialect, createDatabase: inFile("sqlite") }, /^connections/);
  for (const socket of sockets) socket.destroy();
  listener.close();
  expect(failures).toMatchObject([{ message: expect.stringContaining("a socket is leaked") }]);
});

/** The SQLite dialect, with parts of its sink replaced. */
function withSink(change) {
  const real = dialectOf("sqlite");
  const openSink = async (...args) => {
    const sink = await real.openSink(...args);
    return { ...sink, ...change(sink) };
  };
  return { dialect: { ...real, module: undefined, openSink }, createDatabase: inFile("sqlite") };
}

const BROKEN_SINKS = {
  "doesn't see its own foreign keys": [
    /linked tables/,
    /the catalog must give a foreign key/,
    ({ ddl }) => {
      const withoutKeys = (table) => table && { ...table, foreignKeys: [], referencedBy: [] };
      return { ddl: { ...ddl, describeTables: async (ids) => (await ddl.describeTables(ids)).map(withoutKeys) } };
    },
  ],
  "gives the wrong error for a row with no parent": [
    /linked tables/,
    /must fail with CONSTRAINT_VIOLATION, and gave QUERY_FAILED/,
    (sink) => ({
      async begin(options) {
        const transaction = await sink.begin(options);
        const refuse = () => Promise.reject(new TableferryError("QUERY_FAILED", "refused"));
        return {
          write: (batch) => transaction.write(batch).catch(refuse),
          commit: (...args) => transaction.commit(...args).catch(refuse),
          abort: () => transaction.abort(),
        };
      },
    }),
  ],
  "commits as it starts an upsert": [
    /an upsert that is aborted/,
    /committed its step before its rows/,
    (sink) => ({
      upsert: {
        async begin(options) {
          await (await sink.begin(options)).commit();
          return sink.upsert.begin({ ...options, fence: undefined });
        },
      },
    }),
  ],
  "gives the wrong error for a step that is done": [
    /a step happens once/,
    /must not begin again\nThe error was QUERY_FAILED: refused/,
    (sink) => ({
      begin: (options) =>
        sink.begin(options).catch(() => Promise.reject(new TableferryError("QUERY_FAILED", "refused"))),
    }),
  ],
};

test.each(Object.entries(BROKEN_SINKS))("the suite fails a target that %s", async (_, [only, message, change]) => {
  expect(await checkDialect(withSink(change), only)).toMatchObject([{ message: expect.stringMatching(message) }]);
});

test("a failure shows the warning and the statement that explain it", async () => {
  const options = withSource((source) => ({
    splits: { ...source.splits, boundaries: () => source.describeQuery("SELECT absent") },
  }));
  const [{ message }] = await checkDialect(options, /^splits: a key of text/);
  expect(message).toMatch(
    /where 2 were intended\nWarnings:\n {2}t can't be split by k: .*absent.*The last statements:\n {2}\w/s,
  );
});

describe.skipIf(!server("postgres"))("the read-only example", () => {
  conformance({
    dialect: { ...pgwire, schemes: ["postgres"] },
    writeWith: dialectOf("postgres"),
    tiers: ["source"],
    createDatabase: () => createDatabase(server("postgres").url),
  });
});

test("a dialect with no splits and no sink passes what applies to it", async () => {
  const { dialect, ...options } = withSource(() => ({ splits: undefined }));
  const sourceOnly = { ...options, dialect: { ...dialect, openSink: undefined }, writeWith: dialectOf("sqlite") };
  expect(await checkDialect(sourceOnly)).toEqual([]);
});
