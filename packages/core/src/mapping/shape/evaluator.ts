import type { Column, TableId } from "@tableferry/sdk";
import { notSupported } from "../../job/errors.js";

export type ExpressionLibrary = typeof import("@tableferry/expression/internal");

export function loadExpressions(): Promise<ExpressionLibrary> {
  return import("@tableferry/expression/internal").catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw notSupported(
      "expressions need the package @tableferry/expression",
      "Run npm install @tableferry/expression.",
    );
  });
}

/** What an expression may read besides a row's own columns. A copied row is an `INSERT`, and has no commit time. */
export const CHANGE_COLUMNS: Column[] = [
  { name: "__operation__", type: { kind: "text", length: 13 }, nativeType: "text", nullable: false },
  { name: "__commit_time__", type: { kind: "instant", precision: 3 }, nativeType: "instant", nullable: true },
];

export const isChangeColumn = (name: string) => CHANGE_COLUMNS.some((column) => column.name === name);

export function constantsOf({ name, schema, database }: TableId): Record<string, string | null> {
  return { __table_name__: name, __schema_name__: schema ?? null, __database_name__: database ?? null };
}
