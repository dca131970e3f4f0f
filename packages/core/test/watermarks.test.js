import fc from "fast-check";
import { expect, test } from "vitest";
import { fromIso, fromMilliseconds, toIso } from "../dist/read/epoch-time.js";
import { EventTime } from "../dist/read/event-time.js";
import { Watermarks } from "../dist/read/watermarks.js";

test("the watermark is the lowest of the partitions that count, and never goes back", () => {
  const step = fc.record({
    kind: fc.constantFrom("event", "event", "event", "event", "wait", "start", "finish"),
    partition: fc.nat(3),
    amount: fc.nat(60),
  });
  const setting = [fc.integer({ min: 1, max: 4 }), fc.nat(20), fc.constantFrom(15, 70, Infinity)];
  fc.assert(
    fc.property(...setting, fc.array(step, { maxLength: 80, size: "max" }), (count, allowance, idleness, steps) => {
      const tracker = new Watermarks(BigInt(allowance), idleness);
      const model = Array.from({ length: count }, () => ({ highest: -Infinity, heard: Infinity }));
      for (const partition of model) tracker.add(partition);
      let [now, expected] = [0, -Infinity];
      const settle = () => {
        const counted = model.filter(({ finished, idle }) => !finished && !idle).map(({ highest }) => highest);
        if (counted.length > 0) expected = Math.max(expected, Math.min(...counted) - allowance);
      };
      for (const [order, { kind, partition: at, amount }] of steps.entries()) {
        const partition = model[at % count];
        if (kind === "wait") {
          now += amount;
          tracker.expire(now);
          for (const each of model.filter(({ heard }) => heard + idleness <= now).sort((a, b) => a.order - b.order)) {
            each.idle = true;
            settle();
          }
        } else if (partition.finished) continue;
        else if (kind === "finish") {
          tracker.finish(partition);
          partition.finished = true;
        } else if (kind === "event") {
          const time = amount + 3 * order;
          expect(tracker.observe(partition, BigInt(time), now)).toBe(time < expected);
          Object.assign(partition, { highest: Math.max(partition.highest, time), heard: now, order, idle: false });
        } else if (partition.heard === Infinity) {
          tracker.start(partition, now);
          Object.assign(partition, { heard: now, order });
        }
        settle();
        expect(Number(tracker.current ?? -Infinity)).toBe(expected);
      }
    }),
    { seed: 7, numRuns: 400 },
  );
});

test("a wait that ends late gives each watermark that timely ones would", async () => {
  const eventTime = await EventTime.of({ follow: true, maxOutOfOrderness: 0, idleness: 100 }, {});
  const [silent, ...others] = [{}, {}, {}];
  for (const partition of [silent, ...others]) eventTime.watermarks.add(partition);
  eventTime.start(silent);
  for (const [at, partition] of others.entries())
    eventTime.stamp({ content: "x" }, { partition, commitTime: 1000 * at });
  expect(eventTime.waited(99)).toEqual([]);
  expect(eventTime.waited(5000)).toEqual([
    { watermark: "1970-01-01T00:00:00Z" },
    { watermark: "1970-01-01T00:00:01Z" },
  ]);
});

test("times keep their microseconds, also before 1970", () => {
  expect(toIso(fromIso("1969-12-31 23:59:59.000001"))).toBe("1969-12-31T23:59:59.000001Z");
  expect(toIso(fromIso("2024-05-01T12:00:00.25+02"))).toBe("2024-05-01T10:00:00.25Z");
  expect(toIso(fromIso("0031-01-01"))).toBe("0031-01-01T00:00:00Z");
  expect(toIso(fromMilliseconds("-0.5"))).toBe("1969-12-31T23:59:59.9995Z");
  expect(["2021-02-30", "0000-00-00", "infinity", "May 1"].map(fromIso)).toEqual(Array(4).fill(undefined));
  expect(fromMilliseconds("1714557600000000000")).toBeUndefined();
});
