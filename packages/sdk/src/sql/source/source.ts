import { isUtf8 } from "node:buffer";
import type { ReadRequest, Split } from "../../contracts/read-request.js";
import type { Source } from "../../contracts/source.js";
import { TableferryError } from "../../errors/error.js";
import { type TableId, tableKey } from "../../schema.js";
import type { SqlClient } from "../connection/client.js";
import { guardedCall } from "../connection/guard-client.js";
import type { Reconnect } from "../connection/watchdog.js";
import type { SqlSourceDefinition } from "../definition.js";
import { sqlSubsets } from "../subset/subsets.js";
import { limit } from "../syntax/syntax.js";
import { checkReads } from "./check-reads.js";
import { readTextRows } from "./default-reader.js";
import { Select } from "./select.js";
import { SnapshotMember } from "./snapshot.js";
import { sqlSplits } from "./splits.js";

export function sqlSource<Client extends SqlClient>(
  definition: SqlSourceDefinition<Client>,
  client: Client,
  reconnect: Reconnect<Client>,
): Source {
  const { syntax, catalog, physical } = definition;
  const { inspect, listDatabases } = catalog;
  const subsets = sqlSubsets(definition, client);
  const snapshot = definition.snapshot && new SnapshotMember(definition.snapshot(client, reconnect), subsets.forget);

  function conditions(request: ReadRequest, split: Split): string[] {
    if (split.kind !== "physical") return new Select(syntax, request).conditions(split);
    const name = physical?.name(request, client);
    if (!physical || !name) throw new TableferryError("INTERNAL", "the table has no physical positions");
    return [
      ...(split.from === undefined ? [] : [`${name} >= ${physical.literal(split.from)}`]),
      ...(split.to === undefined ? [] : [`${name} < ${physical.literal(split.to)}`]),
    ];
  }

  return {
    location: client.location,
    listTables: (otherDatabases) => catalog.listTables(client, otherDatabases),
    listDatabases: listDatabases && (() => listDatabases(client)),
    describeTables: async (ids) => inOrderOf(ids, ids.length > 0 ? await catalog.describeTables(client, ids) : []),
    describesFully: catalog.describesFully,
    describeQuery: (sql) => guardedCall(client, () => catalog.describeQuery(client, sql)),
    check: (requests) => checkReads(definition, client, requests),
    inspect:
      inspect &&
      ((request) =>
        inspect(client, request, (columns, split = { kind: "all" }) =>
          new Select(syntax, { ...request, columns }).rows(conditions(request, split)),
        )),
    read(request, split) {
      const all = new Select(syntax, request).rows(conditions(request, split));
      const sql = request.most === undefined ? all : `${all} ${limit(syntax, request.most)}`;
      const { table, columns, opaque, accepted, subset } = request;
      const rows = subset
        ? () => subsets.read(request, subset, conditions(request, split))
        : () => (definition.read ?? readTextRows)(client, sql, { table, columns, opaque, accepted });
      return snapshot ? snapshot.read(request, rows) : rows();
    },
    async highest(request, column) {
      const columns = [column];
      const sql = new Select(syntax, { ...request, columns }).highest();
      let value: string | undefined;
      for await (const batch of (definition.read ?? readTextRows)(client, sql, { table: request.table, columns })) {
        const cell = batch.cell(0, 0);
        if (column.type.kind === "bytes") value = cell?.toString("hex");
        // Text that isn't UTF-8 would come back as another bound, which might skip rows.
        else if (cell && isUtf8(cell)) value = cell.toString();
      }
      return value;
    },
    snapshot,
    subsets: subsets.support,
    changes: definition.changes?.(client, reconnect),
    definitions: definition.definitions?.(client),
    splits: sqlSplits(definition, client),
    close: () => client.close().finally(subsets.forget),
  };
}

/** The tables in the order of `ids`, with undefined for a missing one. Ids match if `key` gives the same string. */
export function inOrderOf<Table extends { id: TableId }>(
  ids: readonly TableId[],
  tables: readonly Table[],
  key = tableKey,
): (Table | undefined)[] {
  const byKey = new Map(tables.map((table) => [key(table.id), table]));
  return ids.map((id) => byKey.get(key(id)));
}
