// A catalog for any database that has the standard's `information_schema`.

import { TableferryError } from "../../errors/error.js";
import { groupBy } from "../../group-by.js";
import { type Column, type TableId, tableKey } from "../../schema.js";
import { fieldOf, type SqlClient, type TextRow } from "../connection/client.js";
import type { SqlCatalog, TypeTable } from "../definition.js";
import { parseDefault } from "../syntax/parse-default.js";
import { quoting, type SqlSyntax } from "../syntax/syntax.js";
import { findReferences } from "./information-schema-references.js";
import { type KeyRow, keysFromRows } from "./key-rows.js";

/** How `informationSchemaCatalog` reads a database. */
export interface InformationSchemaOptions<Client> {
  /** Its last level is what `table_schema` names. */
  syntax: SqlSyntax;
  /** It gets `data_type` in lower case with any size, as in `character varying(20)`, `numeric(9,2)` or `time(3)`. */
  logical: TypeTable<Client>["logical"];
  /** The schemas that hold no user's tables, besides `information_schema`. */
  systemSchemas?: readonly string[];
}

const COLUMNS = `SELECT c.table_schema, c.table_name, c.column_name, c.data_type, c.is_nullable, c.character_maximum_length,
  c.numeric_precision, c.numeric_scale, c.datetime_precision, c.column_default FROM information_schema.columns c`;

const KEYS = `SELECT c.table_schema, c.table_name, c.constraint_name, c.constraint_type, k.column_name
  FROM information_schema.table_constraints c LEFT JOIN information_schema.key_column_usage k
    ON k.table_schema = c.table_schema AND k.table_name = c.table_name AND k.constraint_name = c.constraint_name`;

/**
 * Gives tables, columns, defaults, and the keys that are constraints, and names checks as left behind. The standard has
 * no view of indexes, so it doesn't see a unique key that is only an index. It can't describe a query.
 */
export function informationSchemaCatalog<Client extends SqlClient>({
  syntax,
  logical,
  systemSchemas = [],
}: InformationSchemaOptions<Client>): SqlCatalog<Client> {
  const { literal } = quoting(syntax);
  const level = syntax.onlySchema ? undefined : syntax.levels.at(-1);
  const hidden = new Set(["information_schema", ...systemSchemas].map((name) => name.toLowerCase()));
  const idOf = (row: TextRow): TableId => ({
    ...(level && { [level]: text(row, "table_schema") }),
    name: text(row, "table_name"),
  });

  function columnOf(row: TextRow, client: Client): Column {
    const nativeType = typeOf(row);
    const type = logical(nativeType, client);
    const sql = fieldOf(row, "column_default");
    return {
      name: text(row, "column_name"),
      nativeType,
      type: type ?? { kind: "other" },
      unsupported: !type,
      nullable: text(row, "is_nullable") !== "NO",
      default: sql === null || !type ? undefined : parseDefault(sql, type),
    };
  }

  return {
    async listTables(client) {
      const rows = await client.query("SELECT table_schema, table_name, table_type FROM information_schema.tables");
      const own = rows.filter((row) => !hidden.has(text(row, "table_schema").toLowerCase()));
      return own.map((row) => ({ id: idOf(row), kind: text(row, "table_type").includes("VIEW") ? "view" : "table" }));
    },

    async describeTables(client, ids) {
      const names = [...new Set(ids.map(({ name }) => literal(name)))];
      // Some servers limit a list to 1,000 items.
      const where = names.length <= 1000 ? `WHERE c.table_name IN (${names.join(", ")})` : "";
      const byTable = async (sql: string) => groupBy(await client.query(sql), (row) => tableKey(idOf(row)));
      const columns = await byTable(`${COLUMNS} ${where} ORDER BY c.ordinal_position`);
      const keys = await byTable(`${KEYS} ${where} ORDER BY k.ordinal_position`);
      const hasForeignKeys = [...keys.values()].flat().some((row) => text(row, "constraint_type") === "FOREIGN KEY");
      const referenceOf = hasForeignKeys ? await findReferences(client) : undefined;
      const keyRowsOf = (rows: readonly TextRow[] = []): KeyRow[] =>
        rows.filter((row) => !isNotNullCheck(row)).map((row) => ({ ...keyRowOf(row), ...referenceOf?.(row) }));
      return ids.flatMap((id) => {
        const key = tableKey({ ...(level && { [level]: id[level] }), name: id.name });
        const own = columns.get(key)?.map((row) => columnOf(row, client));
        return own ? { id, columns: own, ...keysFromRows(id, keyRowsOf(keys.get(key))) } : [];
      });
    },

    async describeQuery() {
      throw new TableferryError("NOT_SUPPORTED", "this dialect can't read a query", {
        hint: "Make it a view, and name that.",
      });
    },
  };
}

const text = (row: TextRow, name: string) => fieldOf(row, name) ?? "";

function typeOf(row: TextRow): string {
  const name = text(row, "data_type").toLowerCase();
  const sized = (...fields: string[]) => {
    const sizes = fields.map((field) => fieldOf(row, field));
    return sizes.includes(null) || name.includes("(") ? name : name.replace(/( with.*)?$/, `(${sizes})$1`);
  };
  if (/^(?:numeric|decimal)$/.test(name)) return sized("numeric_precision", "numeric_scale");
  if (/^(?:time|datetime)/.test(name)) return sized("datetime_precision");
  return /char|binary|bit/.test(name) ? sized("character_maximum_length") : name;
}

/** The standard lists each NOT NULL as a check. */
function isNotNullCheck(row: TextRow): boolean {
  return text(row, "constraint_type") === "CHECK" && text(row, "constraint_name").endsWith("_not_null");
}

function keyRowOf(row: TextRow): KeyRow {
  return { name: text(row, "constraint_name"), kind: text(row, "constraint_type"), column: text(row, "column_name") };
}
