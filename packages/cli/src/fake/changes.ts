import { once } from "node:events";
import {
  ChangeBuffer,
  type ChangeEvent,
  type ChangeSupport,
  type FollowedTable,
  OPERATIONS,
  spellOption,
  TableferryError,
  type TableId,
  type TableSchema,
} from "@tableferry/sdk";
import type { FakeTable } from "./fake-table.js";
import { rowWriter } from "./rows.js";

/** The log is one transaction. The position after it also says which rows it had. */
export const START = "0";
const END = "1";

export interface Catalog {
  version: string;
  find(id: TableId): { table: FakeTable; schema: TableSchema } | undefined;
}

/** Presents the rows as the log of tables that start empty. */
export function changeSupport(catalog: Catalog): ChangeSupport {
  return {
    logsCascades: true,
    check: async () => [],
    describe: async (ids) =>
      ids.map((id) => {
        const found = catalog.find(id);
        return found && { id, columns: found.schema.columns };
      }),
    retain: async () => {},
    position: async () => END,
    async open(_, followed) {
      const closing = new AbortController();
      return {
        async *[Symbol.asyncIterator]() {
          yield* changesOf(followed, catalog);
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

function* changesOf(followed: readonly FollowedTable[], catalog: Catalog): Generator<ChangeEvent[]> {
  const end = `${END}-${catalog.version}`;
  if (followed.some(({ position }) => position !== START && position !== end)) {
    throw new TableferryError("POSITION_LOST", "this FakeSource had other rows when the job applied them", {
      hint: `To apply these as well, give the job a new job.name. To start over, pass ${spellOption("restart", true)}.`,
    });
  }
  const buffer = new ChangeBuffer();
  buffer.add({ type: "begin", position: START, time: Date.now() });
  for (const { table: logged } of followed.filter(({ position }) => position === START)) {
    const { id, columns, key } = logged;
    const table = catalog.find(id)?.table as FakeTable;
    const schema = { table: id, columns, key };
    const write = rowWriter(table, columns);
    for (let row = 0; row < table.rowCount; row++) {
      const operation = table.listed?.[row % table.listed.length]?.operation ?? OPERATIONS.INSERT;
      // With a key, an insert replaces the row that has it.
      write(row, buffer.row(schema, key && operation === OPERATIONS.INSERT ? OPERATIONS.UPDATE_AFTER : operation));
      if (operation !== OPERATIONS.UPDATE_BEFORE && buffer.full) yield buffer.take();
    }
  }
  buffer.add({ type: "commit", position: end });
  buffer.add({ type: "settled", position: end, time: Date.now() });
  yield buffer.take();
}
