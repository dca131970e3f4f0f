import { expect, test } from "vitest";
import { Progress } from "../dist/source/progress.js";

const restored = (progress) => Progress.restore({ id: "id" }, progress.offsets({ name: "t" }));

test("a partition remembers the last change of each series", () => {
  const progress = new Progress("id", [0]);
  for (const sequence of ["a:5", "b:2"]) progress.noteSequence(0, sequence);
  const repeats = ["a:5", "a:6", "b:1", "c:0"].map((each) => restored(progress).isRepeat(0, each, false));
  expect(repeats).toEqual([true, false, true, false]);
});

test("after a gap, only a change without a key is dropped as a repeat", () => {
  const progress = new Progress("id", [0, 0]);
  for (const partition of [0, 1]) progress.noteSequence(partition, "a:6");
  progress.noteGap(0);
  expect(restored(progress).isRepeat(0, "a:5", true)).toBe(false);
  expect(restored(progress).isRepeat(0, "a:5", false)).toBe(true);
  expect(restored(progress).isRepeat(1, "a:5", true)).toBe(true);
});
