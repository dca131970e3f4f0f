import { expect, onTestFinished, test, vi } from "vitest";
import { KeySet } from "../dist/sql/subset/key-set.js";
import { Scratch } from "../dist/sql/subset/scratch.js";

function scratchOf(memoryBytes) {
  const scratch = new Scratch(memoryBytes);
  onTestFinished(() => scratch.close());
  return scratch;
}

const keys = Array.from({ length: 6000 }, (_, at) => `["clé ${at}"]`);

test.each([0, 20_000, 8 << 20])("sets that share %i bytes of memory keep their keys, in order", (memoryBytes) => {
  const scratch = scratchOf(memoryBytes);
  const all = new KeySet(scratch);
  const even = new KeySet(scratch);
  for (const [at, key] of keys.entries()) {
    if (at % 2000 < 1500) all.append(key);
    else all.add(key);
    even.add(keys[at - (at % 2)]);
  }
  expect([all.size, even.size]).toEqual([6000, 3000]);
  expect(keys.filter((key) => all.add(key))).toEqual([]);
  expect(keys.filter((key) => even.has(key))).toEqual(keys.filter((_, at) => at % 2 === 0));
  for (const from of [0, 1, 2500, 5999, 6000]) expect([...all.chunks(700, from)].flat()).toEqual(keys.slice(from));
  expect([...all.chunks(2500)].map((chunk) => chunk.length)).toEqual([2500, 2500, 1000]);
});

test("keys that are added while a set is read are left to the next reading", () => {
  const set = new KeySet(scratchOf(0));
  for (const key of keys) set.add(key);
  for (const chunk of set.chunks(100)) for (const key of chunk) set.add(`${key}+`);
  expect([...set.chunks(100, keys.length)].flat()).toEqual(keys.map((key) => `${key}+`));
});

test("what is stored can't be read without the secret", () => {
  const scratch = scratchOf(0);
  const stored = scratch.store("mary@example.com");
  expect(scratch.read(stored.start, stored.length).includes("mary")).toBe(false);
  expect(scratch.load(stored)).toBe("mary@example.com");
  expect(scratch.hash("mary")).not.toEqual(scratchOf(0).hash("mary"));
});

test("a temporary folder that can't be written is named", () => {
  vi.stubEnv("TMPDIR", "/no/such/folder");
  onTestFinished(() => vi.unstubAllEnvs());
  expect(() => scratchOf(0).store("a")).toThrow("the subset's keys can't be kept in /no/such/folder");
});
