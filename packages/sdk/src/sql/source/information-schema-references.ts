// Finds in the standard's `information_schema` what each foreign key refers to.

import { isRefusal } from "../../errors/refusal.js";
import { groupBy } from "../../group-by.js";
import { fieldOf, type SqlClient, type TextRow } from "../connection/client.js";
import type { KeyRow } from "./key-rows.js";

const REFERENCES = `SELECT k.table_schema, k.table_name, k.constraint_name, k.column_name, r.delete_rule, r.update_rule,
    r.match_option, p.table_schema AS parent_schema, p.table_name AS parent_table, p.column_name AS parent_column
  FROM information_schema.referential_constraints r
  JOIN information_schema.key_column_usage k
    ON k.constraint_schema = r.constraint_schema AND k.constraint_name = r.constraint_name
  LEFT JOIN information_schema.key_column_usage p
    ON p.constraint_schema = r.unique_constraint_schema AND p.constraint_name = r.unique_constraint_name
    AND p.ordinal_position = k.position_in_unique_constraint`;

type Referenced = Pick<KeyRow, "parent" | "parentColumn" | "onDelete" | "onUpdate">;

const keyOf = (row: TextRow) =>
  JSON.stringify(["table_schema", "table_name", "constraint_name"].map((name) => fieldOf(row, name)));

/**
 * Returns a function from a row of `key_column_usage` to the column that it refers to. That gives nothing unless the
 * whole key is certain: the views join by a constraint's name, which some databases let several tables share.
 */
export async function findReferences(client: SqlClient): Promise<(keyColumn: TextRow) => Referenced | undefined> {
  const rows = await client.query(REFERENCES).catch((error) => {
    // Not every database has these views. Its foreign keys are then named as left behind.
    if (isRefusal(error) && error.code === "QUERY_FAILED") return [];
    throw error;
  });
  const keys = groupBy(rows, keyOf);

  return (keyColumn) => {
    const own = keys.get(keyOf(keyColumn)) ?? [];
    const columns = own.map((row) => fieldOf(row, "column_name"));
    const isAmbiguous = new Set(columns).size < columns.length;
    if (isAmbiguous || !own.every(fitsKeyRow)) return undefined;
    const row = own[columns.indexOf(fieldOf(keyColumn, "column_name"))];
    return (
      row && {
        parent: fieldOf(row, "parent_table"),
        parentColumn: fieldOf(row, "parent_column"),
        onDelete: fieldOf(row, "delete_rule"),
        onUpdate: fieldOf(row, "update_rule"),
      }
    );
  };
}

/** A `KeyRow` has no place for another schema, or for `MATCH FULL`. */
function fitsKeyRow(row: TextRow): boolean {
  const isPlainMatch = !/^(?:FULL|PARTIAL)$/.test(fieldOf(row, "match_option") ?? "");
  return isPlainMatch && fieldOf(row, "parent_schema") === fieldOf(row, "table_schema");
}
