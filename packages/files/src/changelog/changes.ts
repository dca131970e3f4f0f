import { once } from "node:events";
import type { ChangeSupport, FollowedTable } from "@tableferry/sdk";
import type { FileTable } from "../source/file-table.js";
import { changesOf, countedPosition } from "./stream.js";

/** Presents a changelog file as the log of a table that starts empty. Nothing has to be retained for a reader. */
export function changelogSupport(table: () => FileTable): ChangeSupport {
  return {
    logsCascades: true,
    check: async () => [],
    async describe(ids) {
      const { id, columns, primaryKey: key } = await table().describe();
      return ids.map(({ name }) => (name === id.name ? { id, columns, key } : undefined));
    },
    retain: async () => {},
    position: async () => countedPosition((await table().contents()).lines ?? 0),
    async open(_, [followed], options) {
      const closing = new AbortController();
      const { columns } = await table().describe();
      const { table: logged, position } = followed as FollowedTable;
      const start = { table: options?.wholeRows ? { ...logged, key: undefined } : logged, position };
      const inputs = table().inputs(closing.signal);
      return {
        async *[Symbol.asyncIterator]() {
          yield* changesOf(inputs, start, columns, table().label, options?.keepsInserts);
          if (!closing.signal.aborted) await once(closing.signal, "abort");
        },
        ack() {},
        close: async () => closing.abort(),
      };
    },
    retainedBytes: async () => 0,
    release: async () => false,
  };
}
