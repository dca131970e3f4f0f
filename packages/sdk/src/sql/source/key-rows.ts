import { groupBy } from "../../group-by.js";
import type { TableId, TableSchema } from "../../schema.js";

/** One column of a key or an index, as a catalog query gives it. The rows of a key must come in its columns' order. */
export interface KeyRow {
  name: string;
  /** `PRIMARY KEY`, `UNIQUE`, `INDEX` or `FOREIGN KEY`. Any other is named as left behind. */
  kind: string;
  column: string;
  descending?: boolean;
  /** The index doesn't simply cover this column in all rows, as with a prefix or a filter. It is named as left behind. */
  partial?: boolean;
  /** For a foreign key: the table in the same schema that it refers to, and the column there. */
  parent?: string | null;
  parentColumn?: string | null;
  onDelete?: string | null;
  onUpdate?: string | null;
}

const actionOf = (rule: KeyRow["onDelete"]) => (rule && rule !== "NO ACTION" ? rule : undefined);

/** A table's keys and indexes, from a row for each of their columns. */
export function keysFromRows(table: TableId, rows: readonly KeyRow[] = []) {
  const keys = { indexes: [], foreignKeys: [], extras: [] } as Required<
    Pick<TableSchema, "indexes" | "foreignKeys" | "extras">
  > &
    Pick<TableSchema, "primaryKey">;
  for (const [name, own] of groupBy(rows, (row) => row.name)) {
    const { kind, parent, onDelete, onUpdate } = own[0];
    const columns = own.map((row) => row.column);
    if (kind === "PRIMARY KEY") keys.primaryKey = columns;
    else if (own.some((row) => row.partial)) keys.extras.push(`index ${name}`);
    else if (kind === "UNIQUE" || kind === "INDEX") {
      const descending = own.filter((row) => row.descending).map((row) => row.column);
      const hasOrder = own[0].descending !== undefined;
      keys.indexes.push({ name, columns, unique: kind === "UNIQUE", ...(hasOrder && { descending }) });
    } else if (kind === "FOREIGN KEY" && parent) {
      const referencedColumns = own.map((row) => row.parentColumn ?? "");
      const actions = { onDelete: actionOf(onDelete), onUpdate: actionOf(onUpdate) };
      keys.foreignKeys.push({
        name,
        table,
        columns,
        references: { ...table, name: parent },
        referencedColumns,
        ...actions,
      });
    } else keys.extras.push(`${kind.toLowerCase()} ${name}`);
  }
  return keys;
}
