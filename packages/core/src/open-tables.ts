import { openSource } from "./connect.js";
import type { Context } from "./context.js";
import { findDialect } from "./find-dialect.js";
import type { SourceConfig } from "./job.js";
import { Problems } from "./plan/problems.js";
import { sourceTables } from "./plan/source-tables.js";

/** Connects to a source and describes its tables. The caller closes the connection. */
export async function openTables(config: SourceConfig, context: Context, inspect: boolean) {
  const dialect = await findDialect(config, context.options);
  const source = await openSource(dialect, config, context);
  try {
    const problems = new Problems();
    const tables = await sourceTables({ dialect, source, config }, context, problems, inspect);
    problems.throwIfAny();
    return { source, tables };
  } catch (error) {
    await source.close();
    throw error;
  }
}
