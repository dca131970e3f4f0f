// The comparison's own parts, on rows in memory.
import { BatchBuilder } from "@tableferry/sdk";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Context } from "../dist/job/context.js";
import { compareTables } from "../dist/verify/compare-tables.js";
import { normalForm, UNUSUAL } from "../dist/verify/normal-form.js";
import { RowHasher } from "../dist/verify/row-hasher.js";
import { scanRows } from "../dist/verify/scan-rows.js";

const COLUMNS = ["k", "a", "b"].map((name) => ({ name, type: { kind: "text" }, nativeType: "text", nullable: true }));

function batchOf(rows) {
  const builder = new BatchBuilder({ table: { name: "t" }, columns: COLUMNS });
  for (const row of rows) {
    for (const value of row) builder.add(value);
    builder.endRow();
  }
  return builder.take();
}

/** Each side is read in two splits. Tasks and results are cloned, as on their way to and from a thread. */
async function compare(sides, keyLength, rowsPerRound) {
  const reads = Object.keys(sides).map((side) => ({
    side,
    label: side,
    read: { columns: COLUMNS },
    places: [0, 1, 2],
    splits: [0, 1],
  }));
  const columns = COLUMNS.map((target) => ({ target }));
  const table = { sources: ["s"], target: "t", columns, keyLength, reads, buckets: 8, schemaDifferences: [] };
  async function scan(task) {
    const read = (_, half) => [batchOf(sides[task.side].filter((_, at) => at % 2 === half))];
    return structuredClone(await scanRows({ read }, structuredClone(task)));
  }
  const [result] = await compareTables({ tables: [table], rowsPerRound }, { width: 2, scan }, new Context({}));
  return result;
}

function countByHand({ source, target }, keyLength) {
  const unmatched = (rows, others) => {
    const left = others.map((row) => JSON.stringify(row));
    return rows.filter((row) => {
      const at = left.indexOf(JSON.stringify(row));
      return at < 0 || left.splice(at, 1).length === 0;
    });
  };
  const keys = (rows) => rows.map((row) => row.slice(0, keyLength || 3));
  const [ours, theirs] = [keys(unmatched(source, target)), keys(unmatched(target, source))];
  const missing = unmatched(ours, theirs).length;
  return { missing, extra: unmatched(theirs, ours).length, changed: ours.length - missing };
}

test("counts are exact for any rows, any key and any size of round", async () => {
  const value = fc.constantFrom(null, "", "\0", "a", "ab", "abcd", "abcde");
  const rows = fc.array(fc.tuple(value, value, value), { maxLength: 300, size: "max" });
  const few = fc.oneof(fc.constant([]), rows);
  await fc.assert(
    fc.asyncProperty(
      few,
      few,
      few,
      fc.nat(2),
      fc.constantFrom(1, 100, 1e6),
      async (both, ours, theirs, keyLength, round) => {
        const sides = { source: [...both, ...ours], target: [...theirs, ...both.toReversed()] };
        const [result, expected] = [await compare(sides, keyLength, round), countByHand(sides, keyLength)];
        expect(result).toMatchObject({ ...expected, sourceRows: sides.source.length, targetRows: sides.target.length });
        for (const [kind, count] of Object.entries(expected)) {
          const shown = result.examples.filter((example) => example.kind === kind).length;
          expect([shown > 0, shown <= Math.min(5, count)]).toEqual([count > 0, true]);
        }
      },
    ),
    { seed: 11, numRuns: 150 },
  );
});

test("each bit of a row turns each bit of its hash about half the time", () => {
  const hasher = new RowHasher([0, 1, 2], 1);
  const rows = Array.from({ length: 400 }, (_, n) => [String(n), String(n * 7).padStart(9, "0"), "tail"]);
  const plain = hasher.hash(batchOf(rows)).slice();
  const shares = [];
  for (let bit = 0; bit < 13 * 8; bit++) {
    const batch = batchOf(rows);
    for (const row of rows.keys()) batch.data[batch.cells[6 * row + 2] + (bit >> 3)] ^= 1 << (bit & 7);
    const hashes = hasher.hash(batch);
    for (let out = 0; out < 64; out++) {
      const word = (row) => 4 * row + 2 + (out >> 5);
      shares.push(rows.filter((_, row) => ((hashes[word(row)] ^ plain[word(row)]) >>> (out & 31)) & 1).length / 400);
    }
  }
  expect(Math.min(...shares)).toBeGreaterThan(0.37);
  expect(Math.max(...shares)).toBeLessThan(0.63);
});

const NUMBER = /^-?[019]{1,9}(\.0{0,8}[019]{1,9})?$/;

test.each([
  [{ kind: "decimal" }, NUMBER],
  [{ kind: "float", bits: 32 }, NUMBER],
  [{ kind: "float", bits: 64 }, NUMBER],
  [{ kind: "text", fixed: true }, /^[a ]{0,4}$/],
  [{ kind: "instant" }, /^2020-01-02[ T]03:04:05(\.[05]{1,7})?(\+00)?( BC)?$/],
  [{ kind: "interval" }, /^(1 day )?-?[01]{1,3}:00:0[01](\.[05]{1,6})?$/],
])("the quick way to the normal form of %o agrees with the slow one", (type, pattern) => {
  const { trim, rewrite } = normalForm(type);
  const texts = fc.sample(fc.stringMatching(pattern), { seed: 3, numRuns: 4000 });
  const ends = texts.map((text) => [text, trim(Buffer.from(`7${text}7`), 1, text.length + 1)]);
  const quick = ends.filter(([, end]) => end !== UNUSUAL);
  expect(quick.length).toBeGreaterThan(100);
  expect(quick.filter(([text, end]) => text.slice(0, end - 1) !== rewrite(text))).toEqual([]);
});
