import fc from "fast-check";
import { expect, test } from "vitest";
import { BatchBuilder, TabTextEncoder } from "../dist/index.js";
import { returnMemory } from "../dist/internal.js";

const schemaOf = (...types) => ({ table: { name: "t" }, columns: types.map((type, at) => ({ name: `c${at}`, type })) });

test("tab text escapes just what it must, wherever it falls in a word", () => {
  const cell = fc.option(
    fc.array(fc.oneof(fc.constantFrom(0, 9, 10, 13, 14, 92, 93, 128, 220), fc.nat(255)), { maxLength: 11 }),
  );
  const escapes = { "\t": "\\t", "\n": "\\n", "\r": "\\r", "\\": "\\\\" };
  const plainly = (bytes, hex) => {
    if (bytes === null) return "\\N";
    return hex
      ? `x${Buffer.from(bytes).toString("hex")}`
      : Buffer.from(bytes)
          .toString("latin1")
          .replace(/[\t\n\r\\]/g, (char) => escapes[char]);
  };
  const encoder = new TabTextEncoder([false, true, false], "x");
  fc.assert(
    fc.property(fc.array(fc.tuple(cell, cell, cell), { minLength: 1 }), (rows) => {
      const builder = new BatchBuilder(schemaOf({}, {}, {}));
      for (const row of rows) {
        for (const bytes of row) builder.add(bytes && Uint8Array.from(bytes));
        builder.endRow();
      }
      const expected = rows.map((row) => `${row.map((bytes, at) => plainly(bytes, at === 1)).join("\t")}\n`).join("");
      const batch = builder.take();
      expect(encoder.encode(batch).toString("latin1")).toBe(expected);
      // The same rows, as if they shared their batch with a huge value.
      batch.byteLength = 1 << 30;
      expect([...encoder.pieces(batch)].map((piece) => piece.toString("latin1"))).toEqual([expected]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [{ kind: "integer", bits: 64 }, "9007199254740993", 9007199254740993n],
  [{ kind: "float", bits: 32 }, "0.10000000149011612", 0.1],
  [{ kind: "instant" }, "2020-01-02 03:04:05.000006", "2020-01-02T03:04:05.000006Z"],
  [{ kind: "timestamp" }, "2020-01-02 03:04:05.000000", "2020-01-02T03:04:05"],
  [{ kind: "date" }, "0044-03-15 BC", "-000043-03-15"],
  [{ kind: "interval" }, "-1 years +3 days -04:00:06.5", "P-1Y3DT-4H-6.5S"],
])("rows() decodes %j", (type, text, value) => {
  const builder = new BatchBuilder(schemaOf(type));
  builder.add(text);
  builder.endRow();
  expect([...builder.take().rows()]).toEqual([{ c0: value }]);
});

test("the memory of a huge batch is freed as soon as it is returned", () => {
  const builder = new BatchBuilder(schemaOf({}));
  builder.add(Buffer.alloc(9 << 20));
  builder.endRow();
  const batch = builder.take();
  const before = process.memoryUsage().arrayBuffers;
  returnMemory(batch);
  expect(batch.data.length).toBe(0);
  expect(before - process.memoryUsage().arrayBuffers).toBeGreaterThan(8 << 20);
});

test("a row past 256 MiB is refused by name", () => {
  expect(() => new BatchBuilder(schemaOf({})).reserve(300 << 20)).toThrow("256 MiB");
});
