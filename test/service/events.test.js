import * as core from "@tableferry/core";
import { expect } from "vitest";
import { database, series, testOn } from "../support/databases.js";
import { soon, startFollowing } from "../support/following.js";
import { copy, dialects, interrupt } from "../support/jobs.js";
import { checkpointCommit, throughProxy } from "../support/service.js";

const total = (events, figure, pipeline = 0) =>
  events
    .filter((event) => event.type === "committed" && event.pipeline === pipeline)
    .reduce((sum, event) => sum + event[figure], 0);

const filled = (rows, key = "PRIMARY KEY") =>
  `CREATE TABLE t (id int ${key}); INSERT INTO t SELECT n FROM ${series(rows)}; ANALYZE t`;

testOn("postgres")("each event names its pipeline, in a copy and while following", async () => {
  const sources = [await database("postgres", filled(10)), await database("postgres", filled(20))];
  for (const follow of [false, true]) {
    const targets = [await database("sqlite"), await database("sqlite")];
    const pipelines = sources.map(({ url }, at) => ({ source: { url }, target: { url: targets[at].url } }));
    const events = [];
    const onEvent = (event) => events.push(event);
    await core.run({ pipelines, follow, untilCaughtUp: follow || undefined }, { dialects, onEvent });
    expect([total(events, "rows", 0), total(events, "rows", 1)]).toEqual([10, 20]);
    const pipelinesOf = (type) => new Set(events.filter((event) => event.type === type).map((event) => event.pipeline));
    for (const type of ["progress", "table-ended", ...(follow ? ["planned", "following", "checkpoint"] : [])])
      expect(pipelinesOf(type), type).toEqual(new Set([0, 1]));
  }
});

testOn("postgres")("rows count once when a lost snapshot has their table loaded again", async () => {
  const source = await throughProxy(await database("postgres", filled(20_000, "")));
  const target = await database("sqlite");
  const events = [];
  function onEvent(event) {
    if (event.type === "committed" && total(events, "rows") === 0) source.cut();
    events.push(event);
  }
  const { snapshot } = await copy(source, target, { source: { splitSize: 2000 } }, { onEvent });
  expect([snapshot, total(events, "rows"), await target.count("t")]).toEqual(["lost", 20_000, 20_000]);
  expect(events).toContainEqual({
    type: "retry",
    pipeline: 0,
    error: expect.objectContaining({ code: "CONNECTION_LOST" }),
  });
});

testOn("postgres")("a resumed copy counts only its own rows", async () => {
  const source = await database("postgres", filled(3000));
  const target = await database("sqlite");
  const options = { source: { splitSize: 500 } };
  await interrupt(source, target, options, 1200);
  const before = await target.count("t");
  const events = [];
  await copy(source, target, options, { onEvent: (event) => events.push(event) });
  expect([before > 0, total(events, "rows")]).toEqual([true, 3000 - before]);
});

testOn("postgres")("changes count once, whether or not a commit that got no answer was made", async () => {
  const source = await database("postgres", filled(1));
  const target = await database("postgres");
  const lossy = await throughProxy(target);
  const { events } = await startFollowing(source, lossy);
  const retries = () => events.filter(({ type }) => type === "retry").length;
  let inserted = 0;
  for (const request of [() => /COPY .* FROM STDIN/, checkpointCommit]) {
    // A heartbeat that loses its answer isn't retried, so then it is tried again.
    for (const before = retries(); retries() === before; ) {
      const lost = lossy.loseAnswer(request());
      await source.query(`INSERT INTO t SELECT ${1 + inserted} + n FROM ${series(10)}`);
      inserted += 10;
      await lost;
      await soon(() => expect(total(events, "inserts")).toBe(inserted));
    }
  }
  await source.query("DELETE FROM t WHERE id = 1");
  await soon(() => expect(total(events, "deletes")).toBe(1));
  expect([total(events, "inserts"), await target.count("t")]).toEqual([inserted, inserted]);
});
