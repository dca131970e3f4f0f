import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.js", "{packages,dialects}/*/test/**/*.test.js"],
    globalSetup: "test/support/start-servers.js",
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: 2,
    // Not the servers' zone, and one whose clocks skip an hour.
    env: { TZ: "America/New_York" },
    // Worker threads load the built packages, so tests must use those very modules.
    server: { deps: { external: [/\/dist\//] } },
  },
});
