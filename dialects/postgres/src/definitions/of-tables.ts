// Everything that a table has besides what its `TableSchema` describes.

import {
  columnDefinitions,
  type Definition,
  type IndexPart,
  isToken,
  type TableSchema,
  tokenize,
} from "@tableferry/sdk";
import { dependentsOf } from "../catalog/depends.js";
import { fromTables } from "../catalog/from-tables.js";
import { commentOn, ofColumnType } from "../catalog/lookups.js";
import type { PostgresClient } from "../client.js";
import { quote, syntax } from "../syntax.js";
import { sequenceDefinitions } from "./sequences.js";

/** A condition on a column that the catalog has from some major version on. Before it, the condition is false. */
type Since = (major: number, condition: string) => string;

/** Rows of a kind, a name, whether it changes behaviour, whether our own tables keep it, and its SQL. */
const featuresQuery = (since: Since) => `
  SELECT CASE contype WHEN 'x' THEN 'exclusion constraint' WHEN 'c' THEN 'check that is NOT VALID'
      WHEN 'n' THEN 'not-null constraint that is NOT VALID' ELSE 'key WITHOUT OVERLAPS' END,
      conname::text, true, false, pg_get_constraintdef(k.oid)
    FROM pg_constraint k WHERE conrelid = c.oid
      AND (contype = 'x' OR contype IN ('c', 'n') AND NOT convalidated OR ${since(18, "conperiod")})
  UNION ALL SELECT 'DEFERRABLE key', conname, true, contype = 'f', pg_get_constraintdef(oid)
    FROM pg_constraint WHERE conrelid = c.oid AND condeferrable AND contype IN ('p', 'u', 'f')
  UNION ALL SELECT 'option of a foreign key', conname, true, false, pg_get_constraintdef(k.oid)
    FROM pg_constraint k WHERE conrelid = c.oid AND contype = 'f'
      AND (confmatchtype <> 's' OR NOT convalidated OR ${since(15, "confdelsetcols IS NOT NULL")})
  UNION ALL SELECT 'trigger', tgname, true, false, pg_get_triggerdef(oid)
    FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal
  UNION ALL SELECT 'row-level security', c.relname, true, false, NULL WHERE c.relrowsecurity OR c.relforcerowsecurity
  UNION ALL SELECT 'partitioning', c.relname, true, false, 'PARTITION BY ' || pg_get_partkeydef(c.oid) WHERE c.relkind = 'p'
  UNION ALL SELECT 'partition', relid::regclass::text, true, false, NULL
    FROM pg_partition_tree(c.oid) WHERE c.relkind = 'p' AND relid <> c.oid
  UNION ALL SELECT 'inheritance', inhparent::regclass::text, true, false, NULL FROM pg_inherits WHERE inhrelid = c.oid
  UNION ALL SELECT 'table of a type', c.reloftype::regtype::text, true, false, NULL WHERE c.reloftype <> 0
  UNION ALL SELECT 'UNLOGGED', c.relname, false, false, NULL WHERE c.relpersistence = 'u'
  UNION ALL SELECT 'replica identity', c.relname, false, false, NULL WHERE c.relkind = 'r' AND c.relreplident <> 'd'
  UNION ALL SELECT 'storage option', option, false, false, NULL FROM unnest(c.reloptions) option
  UNION ALL SELECT 'tablespace', spcname, false, false, NULL FROM pg_tablespace WHERE oid = c.reltablespace
  UNION ALL SELECT 'access method', amname, false, false, NULL FROM pg_am WHERE oid = c.relam AND amname <> 'heap'
  UNION ALL SELECT 'storage option of a column', attname, false, false, NULL
    FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
      AND (attstorage <> ${ofColumnType("typstorage")} OR attstattarget >= 0 OR attoptions IS NOT NULL
        OR ${since(14, "attcompression <> ''")})
  UNION ALL SELECT 'GENERATED ALWAYS', attname, true, true, NULL
    FROM pg_attribute WHERE attrelid = c.oid AND attidentity = 'a' AND NOT attisdropped
  UNION ALL SELECT 'collation', attname, true, true,
      (SELECT 'COLLATE ' || quote_ident(collname) FROM pg_collation WHERE oid = attcollation)
    FROM pg_attribute WHERE attrelid = c.oid AND NOT attisdropped
      AND attcollation = ANY (ARRAY(SELECT oid FROM pg_collation WHERE NOT collisdeterministic))
  UNION ALL SELECT 'comment', conname, false, false, ${commentOn("pg_constraint", "k.oid")}
    FROM pg_constraint k WHERE conrelid = c.oid AND ${commentOn("pg_constraint", "k.oid")} IS NOT NULL
  UNION ALL SELECT DISTINCT (pg_identify_object(classid, objid, 0)).type, (pg_identify_object(classid, objid, 0)).identity,
      classid <> 'pg_statistic_ext'::regclass, false,
      CASE WHEN classid = 'pg_rewrite'::regclass THEN pg_get_ruledef(objid) END
    FROM ${dependentsOf("c.oid")} WHERE deptype = 'a' AND classid NOT IN
      ('pg_class'::regclass, 'pg_constraint'::regclass, 'pg_attrdef'::regclass, 'pg_trigger'::regclass,
       'pg_publication_rel'::regclass)`;

/** Printing an index is slow, so a primary key's is left out if there is nothing more to say of it. */
const indexesQuery = (since: Since) => `SELECT json_agg(json_build_object(
    'name', x.relname, 'unique', indisunique, 'method', amname, 'sql', pg_get_indexdef(indexrelid), 'valid', indisvalid,
    'where', pg_get_expr(indpred, indrelid), 'includes', includes, 'primary', indisprimary,
    'nullsEqual', nulls_equal, 'tuned', tuned,
    'parts', (SELECT json_agg(json_build_object('descending', indoption[k] & 1 = 1,
        'column', (SELECT attname FROM pg_attribute WHERE attrelid = indrelid AND attnum = indkey[k]),
        'expression', CASE WHEN indkey[k] = 0 THEN pg_get_indexdef(indexrelid, k + 1, false) END) ORDER BY k)
      FROM generate_series(0, indnkeyatts - 1) k)) ORDER BY x.relname)
  FROM pg_index i JOIN pg_class x ON x.oid = indexrelid JOIN pg_am m ON m.oid = x.relam,
  LATERAL (SELECT indnatts > indnkeyatts AS includes, ${since(15, "indnullsnotdistinct")} AS nulls_equal,
    x.reloptions IS NOT NULL OR x.reltablespace <> 0 OR indisclustered OR ${commentOn("pg_class", "x.oid")} IS NOT NULL
      OR indclass::oid[] && ARRAY(SELECT oid FROM pg_opclass WHERE NOT opcdefault)
      OR (0 <> ANY (indoption::int2[]) OR 0 <> ANY (indcollation::oid[]))
        AND pg_get_indexdef(indexrelid) ~ ' (COLLATE|NULLS (FIRST|LAST))' AS tuned OFFSET 0) traits
  WHERE indrelid = c.oid AND NOT indisexclusion AND (NOT indisprimary OR includes OR nulls_equal OR tuned)`;

/** Each column's domain, and the domains that it is built on. */
const DOMAINS = `WITH RECURSIVE chain (col, oid) AS (
    SELECT attname, atttypid FROM pg_attribute
      WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND ${ofColumnType("typtype")} = 'd'
    UNION ALL SELECT col, b.oid FROM chain JOIN pg_type t USING (oid) JOIN pg_type b ON b.oid = t.typbasetype AND b.typtype = 'd')
  SELECT json_agg(json_build_object('column', col, 'name', typname, 'notNull', typnotnull,
    'default', pg_get_expr(typdefaultbin, 0),
    'checks', ARRAY(SELECT pg_get_expr(conbin, 0) FROM pg_constraint WHERE contypid = t.oid AND contype = 'c' ORDER BY conname)))
  FROM chain JOIN pg_type t USING (oid)`;

const detailsOf = (since: Since) => `json_strip_nulls(json_build_object(
  'features', (SELECT json_agg(json_build_array(kind, name, behaves, kept, sql) ORDER BY kind, name)
    FROM (${featuresQuery(since)}) f (kind, name, behaves, kept, sql)),
  'checks', (SELECT json_object_agg(conname, pg_get_expr(conbin, conrelid) ORDER BY conname)
    FROM pg_constraint WHERE conrelid = c.oid AND contype = 'c' AND convalidated),
  'expressions', (SELECT json_object_agg(attname, pg_get_expr(adbin, adrelid))
    FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = c.oid),
  'indexes', (${indexesQuery(since)}), 'domains', (${DOMAINS})))`;

interface IndexRow extends Record<"unique" | "valid" | "includes" | "primary" | "tuned" | "nullsEqual", boolean> {
  name: string;
  method: string;
  sql: string;
  where?: string;
  parts: IndexPart[];
}

interface DomainRow {
  column: string;
  name: string;
  notNull: boolean;
  default?: string;
  checks: string[];
}

interface Details {
  features?: [kind: string, name: string, behaves: boolean, kept: boolean, sql: string | null][];
  checks?: Record<string, string>;
  expressions?: Record<string, string>;
  indexes?: IndexRow[];
  domains?: DomainRow[];
}

export async function tableDefinitions(client: PostgresClient, tables: readonly TableSchema[]): Promise<Definition[]> {
  const ids = tables.map(({ id }) => id);
  const details = detailsOf((major, condition) => (client.facts.version >= major * 10000 ? condition : "false"));
  const rows = await client.catalog<{ at: string; json: string }>(`SELECT at, ${details} AS json ${fromTables(ids)}`);
  const own = rows.flatMap(({ at, json }) => {
    const table = tables[Number(at) - 1] as TableSchema;
    return definitionsOf(table, JSON.parse(json)).map((definition) => ({ ...definition, table: table.id }));
  });
  return [...own, ...(await sequenceDefinitions(client, tables))];
}

function definitionsOf(table: TableSchema, details: Details): Definition[] {
  const { features = [], checks = {}, expressions = {}, indexes = [], domains = [] } = details;
  return [
    ...columnDefinitions(table, ({ name }) => expressions[name]),
    ...Object.entries(checks).map(([name, condition]) => check("check", name, condition)),
    ...domains.flatMap((domain) => domainDefinitions(table, domain)),
    ...indexes.flatMap((index) => indexDefinitions(table, index)),
    ...features.map(
      ([kind, name, behaves, keptByDialect, sql]): Definition => ({
        kind,
        name,
        affects: behaves ? "behaviour" : "speed",
        keptByDialect,
        sql: sql ?? undefined,
      }),
    ),
  ];
}

function check(kind: string, name: string, condition: string): Definition {
  return { kind, name, affects: "behaviour", sql: `CHECK (${condition})`, rule: { form: "check", condition } };
}

function domainDefinitions({ id, columns }: TableSchema, domain: DomainRow): Definition[] {
  const { column, default: expression } = domain;
  const conditions = [...domain.checks, ...(domain.notNull ? ["VALUE IS NOT NULL"] : [])];
  const found = conditions.map((condition, at) => {
    const name = `${id.name}_${column}_${domain.name}${at > 0 ? at + 1 : ""}`;
    return { ...check("domain's check", name, withValueAs(condition, quote.name(column))), keptByDialect: true };
  });
  if (expression === undefined || columns.find(({ name }) => name === column)?.default) return found;
  const rule = { form: "default" as const, column, expression };
  const keptByDialect = !expression.includes("(");
  return [...found, { kind: "default", name: column, affects: "behaviour", sql: expression, rule, keptByDialect }];
}

function withValueAs(condition: string, column: string): string {
  const uses = tokenize(syntax, condition).filter((token) => isToken(token, "value"));
  return uses.reduceRight((sql, { start, end }) => sql.slice(0, start) + column + sql.slice(end), condition);
}

function indexDefinitions({ indexes = [] }: TableSchema, index: IndexRow): Definition[] {
  const { name, unique, parts, where, sql } = index;
  const nullsEqual: Definition[] = index.nullsEqual
    ? [{ kind: "NULLS NOT DISTINCT", name, affects: "behaviour", sql }]
    : [];
  const included: Definition[] = index.includes ? [{ kind: "INCLUDE of an index", name, affects: "speed", sql }] : [];
  if (index.primary || indexes.some((each) => each.name === name)) {
    const tuned: Definition[] = index.tuned ? [{ kind: "option of an index", name, affects: "speed", sql }] : [];
    return [...nullsEqual, ...included, ...tuned];
  }
  // Any database's plain index serves the lookups of these methods.
  const isOrdinary = index.valid && ["btree", "hash", "brin"].includes(index.method);
  const definition: Definition = {
    kind: unique ? "unique index" : "index",
    name,
    affects: unique && index.valid ? "behaviour" : "speed",
    sql,
    rule: isOrdinary ? { form: "index", unique, parts, where } : undefined,
  };
  return [definition, ...nullsEqual, ...included];
}
