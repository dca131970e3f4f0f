import type { DuckDBInstance } from "@duckdb/node-api";

/** Runs statements on a connection of their own, so that a failure ends no transaction. Gives the first row. */
export async function runApart(instance: DuckDBInstance, sql: string): Promise<unknown[]> {
  const connection = await instance.connect();
  try {
    const result = await connection.run(sql);
    const rows = await result.getRows().finally(() => result.closeSync());
    return rows[0] ?? [];
  } finally {
    connection.closeSync();
  }
}
