// Stops DuckDB's background threads during large loads. One of them would take over an appender's flush, while the
// caller spins until it is done. That makes a flush three times as slow, and keeps two cores busy.
// Without them, each statement runs on the thread that sent it, so connections still work side by side.

import type { DuckDBInstance } from "@duckdb/node-api";
import { runApart } from "./run-apart.js";

/** By file: how many loads are running, and the setting that the last of them must put back. */
const paused = new Map<string, { loads: number; threads: unknown }>();
let lastChange: Promise<unknown> = Promise.resolve();

function inTurn<Result>(change: () => Promise<Result>): Promise<Result> {
  const result = lastChange.then(change);
  lastChange = result.catch(() => {});
  return result;
}

/** Gives the function that ends this load's pause. */
export function pauseThreads(instance: DuckDBInstance, path: string): Promise<() => Promise<void>> {
  return inTurn(async () => {
    const pause = paused.get(path) ?? { loads: 0, threads: await stopThreads(instance) };
    paused.set(path, pause);
    pause.loads++;
    return () =>
      inTurn(async () => {
        if (--pause.loads > 0) return;
        paused.delete(path);
        await runApart(instance, `SET GLOBAL threads = ${pause.threads}`);
      });
  });
}

/** Gives the setting as it was. */
async function stopThreads(instance: DuckDBInstance): Promise<unknown> {
  const [threads] = await runApart(instance, "SELECT current_setting('threads')");
  await runApart(instance, "SET GLOBAL threads = 1");
  return threads;
}
