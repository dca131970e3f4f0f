// Everything in a database that belongs to no table.

import type { Definition } from "@tableferry/sdk";
import type { PostgresClient } from "../client.js";
import { standaloneSequences } from "./sequences.js";

const OWN_SCHEMAS = "SELECT oid FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'";
const THIS_DATABASE = "(SELECT oid FROM pg_database WHERE datname = current_database())";
/** Objects below this number came with the server. */
const FIRST_USER_OID = 16384;
const WITHOUT_SCHEMA = [
  "pg_extension",
  "pg_cast",
  "pg_language",
  "pg_event_trigger",
  "pg_foreign_data_wrapper",
  "pg_foreign_server",
  "pg_transform",
  "pg_am",
];

/** The types of all columns and of their elements. A subquery for each type would scan `pg_attribute` each time. */
const USED_TYPES = `SELECT DISTINCT unnest(ARRAY[oid, typelem]) AS used_type FROM pg_type
  WHERE oid IN (SELECT atttypid FROM pg_attribute WHERE NOT attisdropped)`;

/** Whatever depends on a schema is listed, so that no kind of object is missed. */
const OBJECTS = `
  WITH object (classid, objid) AS (
    SELECT classid, objid FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid IN (${OWN_SCHEMAS})
      AND classid NOT IN ('pg_default_acl'::regclass, 'pg_statistic_ext'::regclass)
    ${WITHOUT_SCHEMA.map((name) => `UNION SELECT tableoid, oid FROM ${name} WHERE oid >= ${FIRST_USER_OID}`).join("\n")}
    UNION SELECT tableoid, oid FROM pg_publication WHERE pubname !~ '^tableferry_')
  SELECT o.type AS kind, o.schema, coalesce(c.relname, o.identity) AS name, c.relkind,
    used_type IS NOT NULL OR classid = 'pg_extension'::regclass AND o.identity = 'citext' AS used,
    CASE WHEN c.relkind IN ('v', 'm') THEN pg_get_viewdef(objid)
      WHEN classid = 'pg_proc'::regclass AND o.type <> 'aggregate' THEN pg_get_functiondef(objid) END AS sql,
    c.reloptions IS NOT NULL OR c.relhastriggers AS special
  FROM object CROSS JOIN pg_identify_object(classid, objid, 0) o
  LEFT JOIN pg_class c ON classid = 'pg_class'::regclass AND c.oid = objid
  LEFT JOIN (${USED_TYPES}) types ON classid = 'pg_type'::regclass AND used_type = objid
  WHERE coalesce(c.relkind, '-') NOT IN ('r', 'p', 'S', 'i', 'I')
    AND NOT EXISTS (SELECT FROM pg_depend d WHERE (d.classid, d.objid) = (object.classid, object.objid) AND deptype IN ('e', 'i'))
  UNION ALL SELECT 'large objects', NULL, 'pg_largeobject', NULL, false, NULL, false
    WHERE EXISTS (SELECT FROM pg_largeobject_metadata)
  UNION ALL SELECT 'database setting', NULL, split_part(setting, '=', 1), NULL, false, setting, false
    FROM pg_db_role_setting, unnest(setconfig) AS setting WHERE setdatabase = ${THIS_DATABASE} AND setrole = 0
  UNION ALL SELECT 'user mapping', NULL, usename || ' on ' || srvname, NULL, false, NULL, false FROM pg_user_mappings
  UNION ALL SELECT 'subscription', NULL, subname, NULL, false, NULL, false
    FROM pg_subscription WHERE subdbid = ${THIS_DATABASE}
  ORDER BY 1, 3`;

const NEVER_CARRIED = ["large objects", "database setting", "user mapping", "subscription"];

type ObjectRow = Record<"kind" | "name" | "used" | "special", string> &
  Record<"schema" | "relkind" | "sql", string | null>;

export async function databaseDefinitions(client: PostgresClient): Promise<Definition[]> {
  const { database, searchPath } = client.location;
  const objects = (await client.catalog<ObjectRow>(OBJECTS)).map((row): Definition => {
    const { kind, relkind, sql } = row;
    const isElsewhere = relkind !== null && row.schema !== searchPath?.[0];
    const id = { database, schema: row.schema ?? undefined, name: row.name };
    const isPlainView = relkind === "v" && row.special !== "t" && sql !== null;
    return {
      kind,
      name: isElsewhere ? `${row.schema}.${row.name}` : row.name,
      // What a type of a column enforces is listed with that column's table.
      affects: row.used === "t" ? "speed" : "behaviour",
      keptByDialect: row.used === "t",
      neverCarried: NEVER_CARRIED.includes(kind),
      sql: sql?.trim(),
      rule: isPlainView ? { form: "view", id, query: sql.replace(/;\s*$/, "") } : undefined,
    };
  });
  return [...objects, ...(await standaloneSequences(client))];
}
