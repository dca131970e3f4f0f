// A job never writes a batch without rows, but a program that drives a dialect's sink may.
import { BatchBuilder } from "@tableferry/sdk";
import { expect, onTestFinished } from "vitest";
import { database, ENGINES, testEach } from "../support/databases.js";
import { dialectOf } from "../support/jobs.js";

testEach(ENGINES, "a batch without rows writes nothing, alone or before others", async (engine) => {
  const db = await database(engine, "CREATE TABLE t (id int)");
  const sink = await dialectOf(engine).openSink({ url: db.url }, { signal: new AbortController().signal, warn() {} });
  onTestFinished(() => sink.close());
  const { location } = sink.ddl;
  const table = { database: location.database, schema: location.searchPath?.[0], name: "t" };
  const [{ columns }] = await sink.ddl.describeTables([table]);
  const builder = new BatchBuilder({ table, columns });

  const alone = await sink.begin({});
  await alone.write(builder.take());
  await alone.commit();

  const before = await sink.begin({});
  await before.write(builder.take());
  builder.add("7");
  builder.endRow();
  await before.write(builder.take());
  await before.commit();
  expect(await db.query("SELECT id FROM t")).toEqual([["7"]]);
});
