import { type SqlSnapshot, spellOption, TableferryError } from "@tableferry/sdk";
import type { SqliteClient } from "./client.js";

/** Each reader has its own read transaction. They all see the same data if nobody commits while they begin. */
export function snapshot(client: SqliteClient): SqlSnapshot {
  const pragma = (name: string) => client.attempt(() => client.db.pragma(name, { simple: true }));
  const beginReading = () => client.attempt(() => client.db.exec("BEGIN; SELECT count(*) FROM sqlite_schema"));

  return {
    async open(_, readers) {
      if (pragma("journal_mode") !== "wal") {
        // With a rollback journal, nobody commits while anybody reads.
        beginReading();
        return {
          token: "",
          blocksWriters: true,
          howToUnblock: "While nothing else has the file open, run PRAGMA journal_mode = WAL.",
          seal: async () => void (await client.query("COMMIT")),
        };
      }
      const version = pragma("data_version");
      return {
        token: "",
        fallsBackToOneReader: true,
        async seal() {
          if (readers === 1 || pragma("data_version") === version) return;
          throw new TableferryError("NO_SNAPSHOT", "the database was written to while its readers began", {
            hint: `Use ${spellOption("parallelism", 1)}.`,
          });
        },
      };
    },

    async join() {
      beginReading();
      return {
        async release() {
          // Some errors roll the transaction back.
          if (!client.db.inTransaction) throw new TableferryError("NO_SNAPSHOT", "the read transaction has ended");
        },
      };
    },
  };
}
