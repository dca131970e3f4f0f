import { fstatSync, readSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { appendToSpill, closeSpill, openSpill, readSpill } from "../dist/verify/spill-file.js";

test("any part can be read back, and the file has no name and shows no value", () => {
  const file = openSpill();
  onTestFinished(() => closeSpill(file));
  const values = ["abc", "ann@example.com".repeat(9), "z"];
  const positions = values.map((text) => appendToSpill(file, [Buffer.from(text)]));
  expect(values.map((text, at) => readSpill(file, positions[at], text.length).toString())).toEqual(values);
  expect(readSpill(file, positions[1] + 19, 7).toString()).toBe("example");

  const { nlink, size } = fstatSync(file.descriptor);
  const stored = Buffer.alloc(size);
  readSync(file.descriptor, stored, 0, size, 0);
  expect([nlink, size, stored.includes("example")]).toEqual([0, 139, false]);
});

test("a folder that can't be written is named, with the way out", () => {
  vi.stubEnv("TMPDIR", "/no/such/folder");
  onTestFinished(() => vi.unstubAllEnvs());
  const error = {
    code: "DISK_FULL",
    message: expect.stringContaining("/no/such/folder"),
    hint: expect.stringContaining("TMPDIR"),
  };
  expect(openSpill).toThrow(expect.objectContaining(error));
});
