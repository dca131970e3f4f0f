import { expect, test } from "vitest";
import { FrameBuffer } from "../dist/changes/frame-buffer.js";

function frame(size, fill) {
  const bytes = Buffer.alloc(5 + size, fill);
  bytes.writeUInt32BE(4 + size, 1);
  return bytes;
}

test.each([
  [1, [0, 1, 300, 0]],
  [7, [3, 300, 2, 1]],
  [100_000, [10, 700_000, 0, 5_000_000, 10, 600_000, 1]],
])("reads of %i bytes give whole frames, which outlast the next read", (step, sizes) => {
  const frames = sizes.map((size, at) => frame(size, at + 1));
  const all = Buffer.concat(frames);
  const buffer = new FrameBuffer();
  const got = [];
  let taken = Buffer.alloc(0);
  for (let at = 0; at < all.length || taken.length > 0; at += step) {
    buffer.add(all.subarray(at, at + step));
    if (taken.length > 0) got.push(Buffer.from(taken));
    taken = buffer.take(1);
  }
  expect(got.map((each, at) => each.equals(frames[at]))).toEqual(frames.map(() => true));
  expect(buffer.hasFrame).toBe(false);
});
