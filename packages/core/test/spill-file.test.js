import { fstatSync, readSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { appendToSpill, closeSpill, openSpill, readSpill } from "../dist/verify/spill-file.js";

/** A spill that has given out the 8 MiB that stay in memory. */
function fullSpill() {
  const spill = openSpill();
  onTestFinished(() => closeSpill(spill));
  expect(appendToSpill(spill, [Buffer.alloc(8 << 20)])).toBeUndefined();
  return spill;
}

function textAt(spill, position, length) {
  const bytes = Buffer.alloc(length);
  readSpill(spill, position, bytes);
  return bytes.toString();
}

test("any part can be read back, and the file has no name and shows no value", () => {
  const spill = fullSpill();
  const values = ["abc", "ann@example.com".repeat(9), "z"];
  const positions = values.map((text) => appendToSpill(spill, [Buffer.from(text)]));
  expect(values.map((text, at) => textAt(spill, positions[at], text.length))).toEqual(values);
  expect(textAt(spill, positions[1] + 19, 7)).toBe("example");

  const { nlink, size } = fstatSync(spill.file.descriptor);
  const stored = Buffer.alloc(size);
  readSync(spill.file.descriptor, stored, 0, size, 0);
  expect([nlink, size, stored.includes("example")]).toEqual([0, 139, false]);
});

test("a folder that can't be written is named once it is needed, with the way out", () => {
  vi.stubEnv("TMPDIR", "/no/such/folder");
  onTestFinished(() => vi.unstubAllEnvs());
  const spill = fullSpill();
  const error = {
    code: "DISK_FULL",
    message: expect.stringContaining("/no/such/folder"),
    hint: expect.stringContaining("TMPDIR"),
  };
  expect(() => appendToSpill(spill, [Buffer.from("abc")])).toThrow(expect.objectContaining(error));
});
