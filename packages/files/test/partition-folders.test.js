import fs, { mkdtempSync, rmSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { makeExactFolders } from "../dist/sink/partition-folders.js";

/** Stands in for a file system that ignores case, on which city=oslo is the folder city=Oslo. */
function ignoreCase() {
  const { mkdirSync } = fs;
  const spy = vi.spyOn(fs, "mkdirSync");
  spy.mockImplementation((path, options) => mkdirSync(path.replace("=oslo", "=Oslo"), options));
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
}

test("partitions that the file system takes for one are refused", () => {
  ignoreCase();
  const table = mkdtempSync(join(tmpdir(), "tableferry-"));
  onTestFinished(() => rmSync(table, { recursive: true }));
  makeExactFolders(table, new Set([join("city=Oslo", "n=1"), join("city=Rome", "n=1")]));
  expect(() => makeExactFolders(table, new Set([join("city=oslo", "n=2")]))).toThrow(/city=oslo.*spelled differently/);
});
