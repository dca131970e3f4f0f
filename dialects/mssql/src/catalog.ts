import {
  type ForeignKey,
  groupBy,
  type KeyRow,
  keysFromRows,
  type SqlCatalog,
  spellOption,
  TableferryError,
  type TableId,
  type TableSchema,
  tableKey,
} from "@tableferry/sdk";
import { identityFacts, indexFilter } from "./babelfish/catalog.js";
import type { MssqlClient } from "./client.js";
import { type ColumnRow, columnExtras, describeType, toColumn } from "./columns.js";
import { quote } from "./syntax.js";

/** With more names than this, compiling the filter takes longer than reading the whole catalog. */
const MOST_NAMES = 200;
const OBJECTS = "sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id";
const comment = (minor: string) =>
  `(SELECT CONVERT(nvarchar(4000), value) FROM sys.extended_properties
    WHERE class = 1 AND major_id = o.object_id AND minor_id = ${minor} AND name = 'MS_Description')`;

/** Catalog rows for these tables, grouped by table. In `joins`, the table's row of `sys.objects` is `o`. */
export async function rowsOf<Row>(
  client: MssqlClient,
  ids: readonly TableId[],
  columns: string,
  joins: string,
  order = "1",
) {
  const names =
    ids.length <= MOST_NAMES ? ` AND o.name IN (${ids.map((id) => quote.literal(id.name)).join(", ")})` : "";
  const rows = await client.query<Row & { sch: string; tbl: string }>(
    `SELECT s.name AS sch, o.name AS tbl, ${columns} FROM ${OBJECTS} ${joins} WHERE o.type IN ('U', 'V')${names} ORDER BY ${order}`,
  );
  return groupBy(rows, (row) => tableKey(idOf(client, row.sch, row.tbl)));
}

export const idOf = (client: MssqlClient, schema: string, name: string): TableId => ({
  database: client.location.database,
  schema,
  name,
});

/** The condition that the row `x` of `sys.indexes` is one that an `Index` describes. */
export const isPlainIndex = (client: MssqlClient) =>
  `x.type IN (1, 2) AND ${indexFilter(client).isSet} = 0 AND x.is_disabled = 0`;

type IndexRow = Record<"name" | "col" | "is_primary" | "is_unique" | "descending" | "plain" | "included", string>;

export const catalog: SqlCatalog<MssqlClient> = {
  async listTables(client) {
    if (client.missingDatabase) return [];
    const rows = await client.query<Record<"sch" | "name" | "type", string>>(
      `SELECT s.name AS sch, o.name, o.type FROM ${OBJECTS} WHERE o.type IN ('U', 'V') AND o.is_ms_shipped = 0 ORDER BY 1, 2`,
    );
    return rows.map((row) => ({
      id: idOf(client, row.sch, row.name),
      kind: row.type.trim() === "U" ? "table" : "view",
    }));
  },

  async describeTables(client, ids) {
    if (client.missingDatabase) return [];
    const tables = await rowsOf<{ kind: string; comment: string | null }>(
      client,
      ids,
      `o.type AS kind, ${comment("0")} AS comment`,
      "",
    );
    if (tables.size === 0) return [];
    await refuseHiddenRows(client, ids);
    const identity = identityFacts(client);
    const columns = await rowsOf<ColumnRow>(
      client,
      ids,
      // An alias type is described as the type that it stands for.
      `c.name, COALESCE(TYPE_NAME(c.system_type_id), TYPE_NAME(c.user_type_id)) AS type, c.max_length AS bytes, c.precision AS digits,
       c.scale, c.is_nullable AS nullable, c.is_identity AS counts, c.is_computed AS computed, c.collation_name AS [collation],
       c.user_type_id AS type_id, c.generated_always_type AS generated, ${identity.step} AS step,
       CONVERT(int, COLLATIONPROPERTY(c.collation_name, 'CodePage')) AS code_page, d.name AS default_name,
       d.definition AS default_sql, ${identity.last} AS [last], ${identity.seed} AS seed,
       ${comment("c.column_id")} AS comment`,
      `JOIN sys.columns c ON c.object_id = o.object_id
       LEFT JOIN sys.default_constraints d ON d.parent_object_id = o.object_id AND d.parent_column_id = c.column_id`,
      "c.column_id",
    );
    const indexes = await rowsOf<IndexRow>(
      client,
      ids,
      `x.name, c.name AS col, x.is_primary_key AS is_primary, x.is_unique, k.is_descending_key AS descending,
       CASE WHEN ${isPlainIndex(client)} THEN 1 ELSE 0 END AS plain,
       (SELECT COUNT(*) FROM sys.index_columns n
        WHERE n.object_id = x.object_id AND n.index_id = x.index_id AND n.is_included_column = 1) AS included`,
      `JOIN sys.indexes x ON x.object_id = o.object_id
       JOIN sys.index_columns k ON k.object_id = x.object_id AND k.index_id = x.index_id AND k.key_ordinal > 0
       JOIN sys.columns c ON c.object_id = k.object_id AND c.column_id = k.column_id`,
      "x.name, k.key_ordinal",
    );
    const parts = await rowsOf<{ name: string; kind: string }>(
      client,
      ids,
      "p.name, RTRIM(p.type) AS kind",
      "JOIN sys.objects p ON p.parent_object_id = o.object_id AND p.type IN ('C', 'TR')",
    );
    const keys = groupBy(await foreignKeys(client), (key) => tableKey(key.table));

    return [...tables].flatMap(([key, rows]) =>
      rows.map((table): TableSchema => {
        const id = idOf(client, table.sch, table.tbl);
        const indexRows = indexes.get(key) ?? [];
        const { extras, ...keyed } = keysFromRows(id, indexRows.map(toKeyRow));
        const covering = indexRows.filter(
          (row) => row.is_primary !== "1" && row.plain === "1" && Number(row.included) > 0,
        );
        const named = (kind: string) =>
          (parts.get(key) ?? []).filter((part) => part.kind === kind).map((part) => part.name);
        const described = (columns.get(key) ?? []).map(toColumn);
        return {
          id,
          columns: described,
          ...keyed,
          foreignKeys: keys.get(key),
          comment: table.comment ?? undefined,
          triggers: named("TR"),
          extras: [
            ...extras,
            ...new Set(covering.map(({ name }) => `included columns of index ${name}`)),
            ...named("C").map((name) => `check ${name}`),
            ...described.flatMap(columnExtras),
          ],
          options: { kind: table.kind.trim() },
        };
      }),
    );
  },

  async describeQuery(client, sql) {
    if (/^\s*with\b/i.test(sql)) {
      throw new TableferryError("NOT_SUPPORTED", "SQL Server can't read a query that starts with WITH as a subquery", {
        hint: "Write its parts as subqueries, or make it a view.",
      });
    }
    const rows = await client.query<{ name: string; system_type_name: string | null; collation_name: string | null }>(
      `EXEC sp_describe_first_result_set ${quote.literal(sql)}`,
    );
    return rows.map((row) => ({
      name: row.name,
      nullable: true,
      unchecked: true,
      ...describeType(row.system_type_name ?? "", row.collation_name, null),
    }));
  },

  async estimate(client, ids) {
    const sizes = await rowsOf<{ n: string }>(
      client,
      ids,
      "p.rows AS n",
      "JOIN sys.partitions p ON p.object_id = o.object_id AND p.index_id IN (0, 1)",
    );
    return ids.map((id) => ({ rows: (sizes.get(tableKey(id)) ?? []).reduce((sum, row) => sum + Number(row.n), 0) }));
  },
};

function toKeyRow({ name, col, is_primary, is_unique, descending, plain }: IndexRow): KeyRow {
  const other = is_unique === "1" ? "UNIQUE" : "INDEX";
  const kind = is_primary === "1" ? "PRIMARY KEY" : other;
  return { name, kind, column: col, descending: descending === "1", partial: plain !== "1" };
}

/** Throws if a security policy covers these tables, since it filters rows silently for every login. */
async function refuseHiddenRows(client: MssqlClient, ids: readonly TableId[]): Promise<void> {
  const { options } = client;
  if (options.role !== "source" || options.visibleRowsOnly) return;
  const [views] = await client.query("SELECT OBJECT_ID('sys.security_predicates') AS id");
  if (!views?.id) return;
  if (!options.isTarget && !client.isBabelfish) await warnWithoutViewDefinition(client);
  const filtered = await rowsOf(
    client,
    ids,
    "1 AS one",
    `JOIN sys.security_predicates p ON p.target_object_id = o.object_id AND p.predicate_type = 0
     JOIN sys.security_policies y ON y.object_id = p.object_id AND y.is_enabled = 1`,
  );
  const names = ids.filter((id) => filtered.has(tableKey(id))).map((id) => id.name);
  if (names.length === 0) return;
  throw new TableferryError("PERMISSION_DENIED", `a security policy may hide rows of ${names.join(", ")}`, {
    hint: `Pass ${spellOption("visibleRowsOnly", true)} to copy the rows that this login sees.`,
  });
}

/** The catalog hides the policies that a login has no right on, and a table's policy may be in any schema. */
async function warnWithoutViewDefinition(client: MssqlClient): Promise<void> {
  const [row] = await client.query(
    "SELECT HAS_PERMS_BY_NAME(QUOTENAME(DB_NAME()), 'DATABASE', 'VIEW DEFINITION') AS granted, USER_NAME() AS grantee",
  );
  if (row?.granted === "1") return;
  const grant = `GRANT VIEW DEFINITION TO ${quote.name(row?.grantee ?? "")}`;
  const risk = `This login can't see whether a security policy hides rows in ${client.location.label}.`;
  client.options.warn(
    `${risk} Run ${grant} in that database, or accept it with ${spellOption("visibleRowsOnly", true)}.`,
  );
}

/** Every foreign key of the database. */
export async function foreignKeys(client: MssqlClient): Promise<ForeignKey[]> {
  const rows = await client.query<
    Record<"id" | "name" | "sch" | "tbl" | "col" | "to_sch" | "to_tbl" | "to_col" | "on_delete" | "on_update", string>
  >(`
    SELECT f.object_id AS id, f.name, s.name AS sch, o.name AS tbl, c.name AS col, rs.name AS to_sch, r.name AS to_tbl, rc.name AS to_col,
      f.delete_referential_action AS on_delete, f.update_referential_action AS on_update
    FROM ${OBJECTS} JOIN sys.foreign_keys f ON f.parent_object_id = o.object_id
    JOIN sys.foreign_key_columns k ON k.constraint_object_id = f.object_id
    JOIN sys.columns c ON c.object_id = k.parent_object_id AND c.column_id = k.parent_column_id
    JOIN sys.columns rc ON rc.object_id = k.referenced_object_id AND rc.column_id = k.referenced_column_id
    JOIN sys.objects r ON r.object_id = f.referenced_object_id JOIN sys.schemas rs ON rs.schema_id = r.schema_id
    ORDER BY f.name, k.constraint_column_id`);
  const action = (code: string) => [undefined, "CASCADE", "SET NULL", "SET DEFAULT"][Number(code)];
  return [...groupBy(rows, (row) => row.id).values()].map((parts) => {
    const [first] = parts;
    return {
      name: first.name,
      table: idOf(client, first.sch, first.tbl),
      columns: parts.map((part) => part.col),
      references: idOf(client, first.to_sch, first.to_tbl),
      referencedColumns: parts.map((part) => part.to_col),
      onDelete: action(first.on_delete),
      onUpdate: action(first.on_update),
    };
  });
}
