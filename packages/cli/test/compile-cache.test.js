import { chmodSync, existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { privateFolder } from "../dist/compile-cache.js";

const user = process.geteuid?.();

/** A new folder, with others in it that have these modes. */
function homeWith(modes = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "tableferry-")));
  onTestFinished(() => rmSync(home, { recursive: true }));
  for (const [path, mode] of Object.entries(modes)) {
    mkdirSync(join(home, path));
    chmodSync(join(home, path), mode);
  }
  return home;
}

describe.skipIf(user === undefined)("the folder for compiled code", () => {
  test("is made for its user alone, and found again", () => {
    const folder = join(homeWith(), "cache", "own");
    expect([privateFolder(folder, user), privateFolder(folder, user)]).toEqual([folder, folder]);
    expect(statSync(folder).mode & 0o777).toBe(0o700);
  });

  test.each([0o770, 0o707, 0o1777, 0o755])("isn't used if others can write or enter it (%d)", (mode) => {
    expect(privateFolder(join(homeWith({ own: mode }), "own"), user)).toBeUndefined();
  });

  test("isn't used if it is another user's", () => {
    expect(privateFolder(join(homeWith({ own: 0o700 }), "own"), user + 1)).toBeUndefined();
  });

  test("isn't made where others could replace it, even through a link", () => {
    const home = homeWith({ open: 0o777, "open/cache": 0o700 });
    symlinkSync(join(home, "open/cache"), join(home, "link"));
    for (const parent of ["open/cache", "link"]) expect(privateFolder(join(home, parent, "own"), user)).toBeUndefined();
    expect(existsSync(join(home, "open/cache/own"))).toBe(false);
  });
});
