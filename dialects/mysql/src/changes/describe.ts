import { isDeepStrictEqual } from "node:util";
import {
  type Column,
  type ForeignKey,
  type LoggedTable,
  TableferryError,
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

const MOST_LOOKS = 6;

/** The catalog takes several queries, and DDL may come between them. So a table counts once it looks the same twice. */
export async function describe(client: MysqlClient, ids: readonly TableId[]): Promise<(LoggedTable | undefined)[]> {
  const answers = new Map<string, Answer>();
  let unsettled = ids;
  for (let looks = 0; unsettled.length > 0; looks++) {
    if (looks === MOST_LOOKS) throw keptChanging(unsettled);
    const latest = await describeOnce(client, unsettled);
    unsettled = unsettled.filter((id) => {
      const answer = latest.get(tableKey(id));
      return !answer?.isWhole || !isDeepStrictEqual(answer, answers.get(tableKey(id)));
    });
    for (const [key, answer] of latest) answers.set(key, answer);
  }
  return ids.map((id) => answers.get(tableKey(id))?.table);
}

/** A job that follows tries again after this code, as it does when DDL holds a table's lock. */
function keptChanging(ids: readonly TableId[]): TableferryError {
  const message = `the definition of ${ids.map(({ name }) => name).join(", ")} kept changing while it was read`;
  return new TableferryError("LOCK_TIMEOUT", message, { hint: "Run again once the schema changes are over." });
}

interface Answer {
  /** Undefined if there is no such table. */
  table?: LoggedTable;
  /** False for a table that was dropped before its columns were read. */
  isWhole: boolean;
}

/** Gives an answer for each id, by `tableKey`. */
async function describeOnce(client: MysqlClient, ids: readonly TableId[]): Promise<Map<string, Answer>> {
  const tables = new Map((await catalog.describeTables(client, ids)).map((table) => [tableKey(table.id), table]));
  const rows = await rowsByTable<{ collation: string | null }>(client, ids, "table_collation AS collation", "tables");
  const answerFor = (key: string): Answer => {
    const table = tables.get(key);
    if (!table) return { isWhole: true };
    // A broken view, and a table whose columns the login can't see, never have any.
    const mayHaveNone = !table.options?.engine || Boolean(table.options.hidesColumns);
    return {
      table: loggedTable(table, rows.get(key)?.[0]?.collation ?? ""),
      isWhole: table.columns.length > 0 || mayHaveNone,
    };
  };
  return new Map(ids.map(tableKey).map((key) => [key, answerFor(key)]));
}

function loggedTable(table: TableSchema, collation: string): LoggedTable {
  const key = keyOf(table);
  const options: TableOptions = {
    collation,
    keyIndex: key?.name ?? "",
    autoIncrement: table.columns.find((column) => column.identity)?.name ?? "",
    order: "",
  };
  const columns = table.columns.map(loggedColumn);
  const cascades = cascadesAmong(table.foreignKeys ?? []);
  return { id: table.id, columns, ...(key && { key: key.columns }), cascades, options };
}
