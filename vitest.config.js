import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const SLOW =
  /\/(conformance|follow|follow-crashes|crashes|resume|schema-changes|snapshots|retries|temporal)\.test\.js$/;

/** Starts the slow files first, so that none of them runs alone at the end. */
class SlowFirst extends BaseSequencer {
  async sort(files) {
    return (await super.sort(files)).sort((a, b) => SLOW.test(b.moduleId) - SLOW.test(a.moduleId));
  }
}

/** A package's own tests. They need no server. */
const unit = {
  name: "unit",
  include: ["{packages,dialects}/*/test/**/*.test.js"],
};

/** Tests that cross packages, mostly on real servers. */
const integration = {
  name: "integration",
  include: ["test/**/*.test.js"],
  globalSetup: "test/support/start-servers.js",
};

export default defineConfig({
  test: {
    projects: [unit, integration].map((test) => ({ extends: true, test })),
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Much of a test is waiting for a server, so two cores keep four busy.
    maxWorkers: 4,
    sequence: { sequencer: SlowFirst },
    // Files share a process, so the packages and drivers are loaded and compiled once.
    isolate: false,
    // Not the servers' zone, and one whose clocks skip an hour.
    env: { TZ: "America/New_York" },
    // Worker threads load the built packages, so tests must use those very modules.
    server: { deps: { external: [/\/(dist|lib)\//] } },
  },
});
