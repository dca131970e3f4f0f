// Parts of a dialect for what is no database, such as files or topics.

import type { Position } from "./contracts/changes.js";
import type { DdlStatements } from "./contracts/ddl.js";
import type { SnapshotSupport } from "./contracts/snapshot.js";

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

/** For a source whose readers all see the same rows anyway. Its log, if it has one, starts at `position`. */
export function fixedSnapshot(position: Position): SnapshotSupport {
  return {
    open: async () => ({ token: "", position, staysOpen: true, seal: async () => {} }),
    join: async () => {},
  };
}
