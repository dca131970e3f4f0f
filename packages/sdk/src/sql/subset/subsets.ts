import type { RowBatch } from "../../batch/row-batch.js";
import type { ReadRequest } from "../../contracts/read-request.js";
import type { Subset, SubsetSupport } from "../../contracts/subset.js";
import type { SqlClient } from "../connection/client.js";
import type { SqlSourceDefinition } from "../definition.js";
import { readTextRows } from "../source/default-reader.js";
import type { SubsetReader } from "./subset-reader.js";

interface SqlSubsets {
  support: SubsetSupport;
  read(request: ReadRequest, subset: Subset, conditions: readonly string[]): AsyncIterable<RowBatch>;
  /** Called when the connection moves to another point in time, or closes. */
  forget(): void;
}

/** A connection's subsets. The rest of this folder is loaded only by a job that has one. */
export function sqlSubsets<Client extends SqlClient>(
  { syntax, catalog, read = readTextRows }: SqlSourceDefinition<Client>,
  client: Client,
): SqlSubsets {
  let loaded: SubsetReader | undefined;

  async function reader(): Promise<SubsetReader> {
    const { SubsetReader } = await import("./subset-reader.js");
    loaded ??= new SubsetReader(syntax, client, (sql, schema) => read(client, sql, schema));
    return loaded;
  }

  return {
    support: {
      partitionKeys: async (ids) => catalog.partitionKeys?.(client, ids) ?? [],
      checkLinks: async (subset) => (await reader()).checkLinks(subset),
      countMatches: async (table, condition) => (await reader()).countMatches(table, condition),
      countRows: async (subset, table) => (await reader()).countRows(subset, table),
    },
    async *read(request, subset, conditions) {
      yield* (await reader()).read(request, subset, conditions);
    },
    forget: () => loaded?.forget(),
  };
}
