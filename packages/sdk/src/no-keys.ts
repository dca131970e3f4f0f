import type { DdlStatements } from "./contracts/ddl.js";

const none = () => [];

/** The statements for keys, indexes and counters, in a target that has none of these. */
export const NO_KEY_STATEMENTS = {
  createKeys: none,
  createIndex: none,
  advanceIdentities: none,
  addForeignKey: none,
  dropForeignKeys: none,
  suspendForeignKeys: none,
  restoreForeignKeys: none,
  validateForeignKeys: none,
} satisfies Partial<DdlStatements>;
