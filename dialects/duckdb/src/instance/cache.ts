// Keeps memory flat. DuckDB caches every block that it reads or writes, up to its memory limit, which is most of the
// machine's. A low limit isn't the answer, since keys and wide rows would then fail.

import type { DuckDBInstance } from "@duckdb/node-api";
import { api } from "../driver.js";
import { runApart } from "./run-apart.js";

const KEPT_BYTES = 16 << 20;
const LIMIT = "current_setting('memory_limit')";

let defaultLimit: Promise<unknown> | undefined;

async function findDefaultLimit(): Promise<unknown> {
  const fresh = await api.DuckDBInstance.create(":memory:");
  const [limit] = await runApart(fresh, `SELECT ${LIMIT}`);
  fresh.closeSync();
  return limit;
}

/** Evicts cached blocks by lowering the limit for a moment, unless somebody has chosen a limit. */
export async function trimCache(instance: DuckDBInstance): Promise<void> {
  const [limit, total, cached] = await runApart(
    instance,
    `SELECT ${LIMIT}, sum(memory_usage_bytes), sum(memory_usage_bytes) FILTER (tag IN ('BASE_TABLE', 'OVERFLOW_STRINGS'))
     FROM duckdb_memory()`,
  );
  if (Number(cached) < 2 * KEPT_BYTES) return;
  defaultLimit ??= findDefaultLimit();
  if (limit !== (await defaultLimit)) return;
  const lower = Number(total) - Number(cached) + KEPT_BYTES;
  // It fails, and changes nothing, if the blocks are in use.
  await runApart(instance, `SET GLOBAL memory_limit = '${lower} bytes'; RESET GLOBAL memory_limit`).catch(() => {});
}
