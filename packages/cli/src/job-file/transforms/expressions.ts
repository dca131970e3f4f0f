// Writes and checks the expressions that transforms turn into.
import { createRequire } from "node:module";
import { TableferryError } from "@tableferry/core";
import type { Column } from "@tableferry/sdk";

/** Loaded on demand, so that a job with no expression neither needs the package nor waits for it. */
export function expressions(): typeof import("@tableferry/expression/internal") {
  try {
    return createRequire(import.meta.url)("@tableferry/expression/internal");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
    const hint = "Run npm install @tableferry/expression.";
    throw new TableferryError("NOT_SUPPORTED", "expressions need the package @tableferry/expression", { hint });
  }
}

export const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;
export const literal = (text: string) => `'${text.replaceAll("'", "''")}'`;

/** Returns the expression, once it has compiled with text in its one column. That finds a bad pattern or path. */
export function checked(sql: string, column: string): string {
  const columns: Column[] = [{ name: column, type: { kind: "text" }, nativeType: "text", nullable: true }];
  try {
    expressions().compileExpression(sql, { columns });
    return sql;
  } catch (thrown) {
    // The user didn't write the expression, so a place in it would only confuse.
    const { code, message, hint } = TableferryError.from(thrown);
    throw new TableferryError(code, message.replace(/, at character \d+: .*/s, ""), { hint });
  }
}
