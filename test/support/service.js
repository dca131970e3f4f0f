import { spawnSync } from "node:child_process";
import { startProxy } from "@tableferry/testkit";
import { findProgram } from "@tableferry/testkit/internal";
import { expect, onTestFinished } from "vitest";
import { soon } from "./following.js";
import { startCommand } from "./jobs.js";

const PROMTOOL = findProgram("promtool");

/** Runs Prometheus's own checker, which must accept. Without it the test is skipped, and in CI it fails. */
export function promtool(context, args, options = {}) {
  if (!PROMTOOL && process.env.CI === "true") throw new Error("In CI, promtool must be installed.");
  if (!PROMTOOL) context.skip("promtool isn't installed");
  const { status, stdout, stderr } = spawnSync(PROMTOOL, args, { encoding: "utf8", ...options });
  expect(status, stdout + stderr).toBe(0);
}

/** The database through a proxy that can read its requests. */
export async function throughProxy({ url, engine }) {
  const proxy = await startProxy(url);
  onTestFinished(() => proxy.close());
  const plain = engine === "postgres" ? "sslmode=disable" : "sslMode=DISABLED&allowPublicKeyRetrieval=true";
  return { ...proxy, url: `${proxy.url}?${plain}` };
}

/** Starts a command that is killed when the test ends. `until` waits for a check, and fails if the command ends first. */
export function startService(args, options) {
  const { child, ended } = startCommand(args, options);
  onTestFinished(() => child.kill("SIGKILL") && ended);
  let said = "";
  child.stderr.on("data", (text) => {
    said += text;
  });
  const hasEnded = () => ended.then(() => Promise.reject(new Error("It has ended.")));
  return {
    child,
    ended,
    said: () => said,
    until: (check) =>
      Promise.race([soon(check), hasEnded()]).catch((cause) =>
        Promise.reject(new Error(`${cause.message}\nThe service said:\n${said}`, { cause })),
      ),
    stop() {
      child.kill("SIGTERM");
      return ended;
    },
  };
}

/** For a proxy's `loseAnswer`: the first `COMMIT` after a checkpoint is written. Now and then that is a heartbeat's. */
export function checkpointCommit() {
  let isWritten = false;
  return {
    [Symbol.search](request) {
      isWritten ||= /INSERT.*'checkpoint:/s.test(request);
      return isWritten ? request.search(/COMMIT$/) : -1;
    },
  };
}
