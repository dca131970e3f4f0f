import type { ExistingTable } from "../../contracts/ddl.js";
import { groupBy } from "../../group-by.js";
import { type ForeignKey, type TableSchema, tableKey } from "../../schema.js";

/**
 * A target's tables, each with the foreign keys that refer to it. Nothing is attached to them or denied, unless `more`
 * says so. `allKeys` is called only if there are tables.
 */
export async function existingTables(
  tables: readonly TableSchema[],
  allKeys: () => Promise<ForeignKey[]>,
  more?: (table: TableSchema) => Partial<ExistingTable>,
): Promise<ExistingTable[]> {
  const incoming = groupBy(tables.length > 0 ? await allKeys() : [], (key) => tableKey(key.references));
  return tables.map((table) => ({
    ...table,
    referencedBy: incoming.get(tableKey(table.id)) ?? [],
    attachments: [],
    denied: [],
    ...more?.(table),
  }));
}
