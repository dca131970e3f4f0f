import {
  type Column,
  type ForeignKey,
  type LoggedTable,
  type TableId,
  type TableSchema,
  tableKey,
} from "@tableferry/sdk";
import { catalog, rowsByTable } from "../catalog.js";
import type { MysqlClient } from "../client.js";

/** What following DDL needs to know besides the columns. Each is empty if the table has none. */
export type TableOptions = {
  /** The table's default collation, which a new column gets. */
  collation: string;
  /** The name of the key's index. */
  keyIndex: string;
  autoIncrement: string;
  /** The columns' stored order, as a JSON array of names, if DDL has only reordered them. */
  order: string;
  /** Set if the table's `cascades` were taken from the catalog at this later position, and not known at its own. */
  cascadesSeenAt?: string;
};

/** InnoDB treats `SET DEFAULT` as `RESTRICT`. */
const acting = (action: string | undefined) => (action === "CASCADE" || action === "SET NULL" ? action : undefined);

/** The keys that change their child rows, with only those actions. */
export function cascadesAmong(keys: readonly ForeignKey[]): ForeignKey[] {
  return keys
    .map((key) => ({ ...key, onDelete: acting(key.onDelete), onUpdate: acting(key.onUpdate) }))
    .filter(({ onDelete, onUpdate }) => onDelete ?? onUpdate)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** Keeps only the fields that can be derived from a DDL statement as well as from the catalog. */
export function loggedColumn({ name, type, nativeType, nullable, collation, generated, unsupported }: Column): Column {
  return JSON.parse(
    JSON.stringify({ name, type, nativeType, nullable, collation, generated: generated || undefined, unsupported }),
  );
}

/** The columns in the order that the server has them. */
export function storedOrder({ columns, options }: LoggedTable): Column[] {
  if (!options?.order) return columns;
  const names: string[] = JSON.parse(options.order);
  return columns.toSorted((a, b) => names.indexOf(a.name) - names.indexOf(b.name));
}

function keyOf({ primaryKey, indexes = [], columns }: TableSchema): { name: string; columns: string[] } | undefined {
  if (primaryKey) return { name: "PRIMARY", columns: primaryKey };
  const required = (name: string) => columns.some((column) => column.name === name && !column.nullable);
  const usable = indexes.filter((index) => index.unique && index.columns.every(required));
  return usable.sort((a, b) => a.columns.length - b.columns.length || (a.name < b.name ? -1 : 1))[0];
}

/** The catalog takes several queries, so a table that is dropped between them comes without columns. */
async function describeWhole(client: MysqlClient, ids: readonly TableId[], triesLeft = 3): Promise<TableSchema[]> {
  const tables = await catalog.describeTables(client, ids);
  const isWhole = tables.every(({ columns }) => columns.length > 0);
  return isWhole || triesLeft === 0 ? tables : describeWhole(client, ids, triesLeft - 1);
}

export async function describe(client: MysqlClient, ids: readonly TableId[]): Promise<(LoggedTable | undefined)[]> {
  if (ids.length === 0) return [];
  const tables = new Map((await describeWhole(client, ids)).map((table) => [tableKey(table.id), table]));
  const rows = await rowsByTable<{ collation: string | null }>(client, ids, "table_collation AS collation", "tables");
  return ids.map((id) => {
    const table = tables.get(tableKey(id));
    if (!table) return undefined;
    const key = keyOf(table);
    const options: TableOptions = {
      collation: rows.get(tableKey(id))?.[0]?.collation ?? "",
      keyIndex: key?.name ?? "",
      autoIncrement: table.columns.find((column) => column.identity)?.name ?? "",
      order: "",
    };
    const columns = table.columns.map(loggedColumn);
    const cascades = cascadesAmong(table.foreignKeys ?? []);
    return { id: table.id, columns, ...(key && { key: key.columns }), cascades, options };
  });
}
