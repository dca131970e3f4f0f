import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Database from "better-sqlite3";
import { onTestFinished } from "vitest";
import sqlite from "../dist/index.js";

/** A new file, open through the driver and as a source. `request` reads all of its table `t`. */
export async function openFile(sql, { signal = new AbortController().signal, parameters = "" } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "tableferry-test-"));
  const path = join(folder, "test.db");
  const db = new Database(path).defaultSafeIntegers();
  db.exec(`PRAGMA synchronous = OFF; ${sql}`);
  const endpoint = { url: `sqlite:${path}${parameters}` };
  const source = await sqlite.openSource(endpoint, { signal, warn() {} });
  onTestFinished(async () => {
    await source.close();
    db.close();
    rmSync(folder, { recursive: true });
  });
  const [{ id, options, columns }] = await source.describeTables([{ name: "t" }]);
  return { db, endpoint, source, request: { table: id, options, columns } };
}

/** A subquery whose column `n` runs from 1 to `count`. */
export const upTo = (count) =>
  `(WITH RECURSIVE s (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < ${count}) SELECT n FROM s)`;
