import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { conformance } from "@tableferry/conformance/vitest";
import dialect from "../dist/index.js";

conformance({
  dialect,
  // Add "changes" for a dialect that is to be the target of --follow.
  tiers: ["source", "target"],
  // Each check gets a new, empty database.
  async createDatabase() {
    const folder = mkdtempSync(join(tmpdir(), "conformance-"));
    return { url: `your-database:${join(folder, "test.db")}`, close: () => rmSync(folder, { recursive: true }) };
  },
});
