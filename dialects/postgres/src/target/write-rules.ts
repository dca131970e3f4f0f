// What acts on the writes to a table, where its description doesn't tell.
import type { Statement, TableId, WriteRules } from "@tableferry/sdk";
import { byPlace, fromTables } from "../catalog/from-tables.js";
import { foreignKeysWhere } from "../catalog.js";
import type { PostgresClient } from "../client.js";

/** The table `c` and its partitions. */
const PARTS = "ARRAY(SELECT c.oid UNION SELECT relid::oid FROM pg_partition_tree(c.oid))";
/** The other tables that have some of its rows. */
const RELATIVES = `array_remove(${PARTS} || ARRAY(SELECT relid::oid FROM pg_partition_ancestors(c.oid)), c.oid)`;

const keysOfRelatives = (end: string) =>
  `CASE WHEN c.relkind = 'p' OR c.relispartition THEN ${foreignKeysWhere(`${end} = ANY (${RELATIVES})`)} ELSE '[]' END`;

const triggersThatAre = (states: string) => `ARRAY(SELECT DISTINCT tgname FROM pg_trigger
  WHERE tgrelid = ANY (${PARTS}) AND NOT tgisinternal AND tgenabled IN (${states}) ORDER BY 1)`;

const DEFERRABLE = `(SELECT coalesce(json_agg(json_build_object(
    'name', conname, 'table', conrelid::regclass::text, 'where', pg_get_expr(indpred, indrelid),
    'nullsClash', to_json(i)->'indnullsnotdistinct',
    'values', ARRAY(SELECT pg_get_indexdef(conindid, at, false) FROM generate_series(1, indnkeyatts) at),
    'operators', ARRAY(SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname)
      FROM unnest(conexclop) WITH ORDINALITY e (id, at) JOIN pg_operator o ON o.oid = e.id ORDER BY at)
  ) ORDER BY conname), '[]')
  FROM pg_constraint JOIN pg_index i ON indexrelid = conindid JOIN pg_class r ON r.oid = conrelid
  WHERE conrelid = ANY (${PARTS}) AND r.relkind = 'r' AND condeferrable AND contype IN ('p', 'u', 'x'))`;

const RULES = `json_strip_nulls(json_build_object(
  'foreignKeys', ${keysOfRelatives("conrelid")}, 'referencedBy', ${keysOfRelatives("confrelid")},
  'triggers', ${triggersThatAre("'O', 'A'")}, 'replicaTriggers', ${triggersThatAre("'R', 'A'")},
  'deferrable', ${DEFERRABLE}))`;

/** A deferrable key or exclusion constraint. Its names and expressions are SQL. */
interface Deferrable {
  name: string;
  table: string;
  values: string[];
  /** Empty for a key. */
  operators: string[];
  where?: string;
  nullsClash?: boolean;
}

export async function writeRules(client: PostgresClient, ids: readonly TableId[]): Promise<(WriteRules | undefined)[]> {
  const rows = await client.catalog<{ at: string; json: string }>(`SELECT at, ${RULES} AS json ${fromTables(ids)}`);
  return byPlace(ids, rows).map((row) => {
    if (!row) return undefined;
    const { deferrable, ...rules } = JSON.parse(row.json);
    return { ...rules, replicaChecks: deferrable.map(checkOf) };
  });
}

/** The server checks such a constraint with a trigger, which doesn't fire on a replica. */
function checkOf({ name, table, values, operators, where = "true", nullsClash }: Deferrable): Statement {
  const problem = `rows of ${table} would violate the constraint ${name}`;
  if (operators.length === 0) {
    const filled = nullsClash ? "true" : `num_nulls(${values}) = 0`;
    return {
      check: `SELECT 1 FROM ONLY ${table} WHERE ${filled} GROUP BY ${values} HAVING count(*) > 1 LIMIT 1`,
      problem,
    };
  }
  const rows = `(SELECT ctid AS id, ${values.map((value, at) => `${value} AS v${at}`)} FROM ONLY ${table} WHERE ${where})`;
  const clash = operators.map((operator, at) => `a.v${at} ${operator} b.v${at}`).join(" AND ");
  return { check: `SELECT 1 FROM ${rows} a JOIN ${rows} b ON a.id <> b.id AND ${clash} LIMIT 1`, problem };
}
