import type { ExistingTable, TableId, TableSchema } from "@tableferry/sdk";
import { dependentIds, dependentsOf } from "../catalog/depends.js";
import { fromTables } from "../catalog/from-tables.js";
import { TypeCatalog } from "../catalog/user-types.js";
import { catalog, foreignKeysWhere, UNCHECKED_NOT_NULL } from "../catalog.js";
import type { PostgresClient } from "../client.js";
import { quote } from "../syntax.js";
import { withLooseSequences } from "./loose-sequences.js";

/** `confrelid` has no index, so the keys are found by what they depend on. */
const REFERS_HERE = `confrelid = c.oid AND k.oid = ANY (${dependentIds("pg_constraint", "c.oid")})`;

const TARGET_DETAILS = `json_strip_nulls(json_build_object(
  'referencedBy', ${foreignKeysWhere(REFERS_HERE)},
  'refusingNull', ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = c.oid AND attnum = ANY (${UNCHECKED_NOT_NULL})),
  'attachments', ARRAY(
    SELECT 'owner ' || c.relowner::regrole WHERE pg_get_userbyid(c.relowner) <> current_user
    UNION SELECT 'grants' FROM aclexplode(c.relacl) WHERE grantee <> c.relowner
    UNION SELECT 'grants' FROM pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL
    UNION SELECT 'row-level security' WHERE c.relrowsecurity
    UNION SELECT 'place among partitions or heirs' WHERE c.relkind = 'p' OR c.relhassubclass
      OR EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
    UNION SELECT regexp_replace(pg_describe_object(classid, objid, 0), '^rule _RETURN on ', '') FROM ${dependentsOf("c.oid")}
      WHERE classid IN ('pg_rewrite'::regclass, 'pg_policy'::regclass, 'pg_proc'::regclass, 'pg_publication_rel'::regclass)
    UNION SELECT pg_describe_object(classid, objid, objsubid) FROM pg_depend
      WHERE refclassid = 'pg_type'::regclass AND refobjid = c.reltype AND deptype = 'n'
    UNION SELECT 'a sequence that other tables use' FROM pg_attrdef
      WHERE oid = ANY (${dependentIds("pg_attrdef", `ANY (${dependentIds("pg_class", "c.oid")})`)}) AND adrelid <> c.oid),
  'denied', array_remove(ARRAY[
    CASE WHEN NOT has_any_column_privilege(c.oid, 'INSERT') THEN 'insert' END,
    CASE WHEN NOT has_any_column_privilege(c.oid, 'UPDATE') THEN 'update' END,
    CASE WHEN NOT has_table_privilege(c.oid, 'TRUNCATE') THEN 'delete' END,
    CASE WHEN NOT pg_has_role(c.relowner, 'USAGE') THEN 'alter' END], NULL),
  'unusable', CASE WHEN c.relkind IN ('v', 'm') THEN 'a view' WHEN c.relkind NOT IN ('r', 'p') THEN 'not a table'
    WHEN row_security_active(c.oid) THEN 'under row-level security for this login' END))`;

/** Describes tables as targets: their schemas, and the objects that depend on them. */
export async function describeExisting(client: PostgresClient, ids: readonly TableId[]): Promise<ExistingTable[]> {
  if (!client.inTransaction) return describe(client, ids);
  TypeCatalog.forget(client);
  // Without the savepoint, the catalog query's search path would last for the transaction, and affect the target's
  // triggers.
  await client.query("SAVEPOINT describing");
  const tables = await describe(client, ids);
  await client.query("ROLLBACK TO describing; RELEASE describing");
  return tables;
}

async function describe(client: PostgresClient, ids: readonly TableId[]): Promise<ExistingTable[]> {
  const tables = client.missingDatabase ? [] : await catalog.describeTables(client, ids);
  if (tables.length === 0) return [];
  const found = tables.map((table) => table.id);
  const rows = await client.catalog<{ at: string; json: string }>(
    `SELECT at, ${TARGET_DETAILS} AS json ${fromTables(found)}`,
  );
  const existing = rows.map((row): ExistingTable => {
    const table = tables[Number(row.at) - 1] as TableSchema;
    const { refusingNull, ...details } = JSON.parse(row.json);
    const columns = table.columns.map((column) =>
      refusingNull.includes(column.name) ? { ...column, nullable: false } : column,
    );
    return { ...table, ...details, columns };
  });
  return withLooseSequences(client, existing);
}

/** Indexes share one namespace with the tables and sequences of their schema. */
export async function takenNames(client: PostgresClient, ids: readonly TableId[]) {
  if (client.missingDatabase) return [];
  const schemas = [...new Set(ids.map((id) => id.schema))];
  const rows = await client.catalog<{ schema: string; table: string; name: string }>(`
    SELECT nspname AS schema, coalesce(t.relname, c.relname) AS table, c.relname AS name
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    LEFT JOIN pg_index ON indexrelid = c.oid LEFT JOIN pg_class t ON t.oid = indrelid
    WHERE nspname IN (SELECT json_array_elements_text(${quote.literal(JSON.stringify(schemas))}))`);
  const { database } = client.location;
  return rows.map(({ schema, table, name }) => ({ table: { database, schema, name: table }, name }));
}
