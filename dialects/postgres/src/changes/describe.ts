import { type Column, type TableId, type TableSchema, tableKey } from "@tableferry/sdk";
import { fromTables } from "../catalog/from-tables.js";
import { TypeCatalog } from "../catalog/user-types.js";
import { catalog } from "../catalog.js";
import type { PostgresClient } from "../client.js";
import { quote } from "../syntax.js";
import { type Attribute, type Marks, type TableState, withMarks } from "./storage.js";

const xid = (column: string) => `${column}::text::bigint`;

/** The table `c` and its partitions, as `r`. It avoids `pg_partition_tree`, which would wait for their locks. */
const TREE = `(WITH RECURSIVE tree (oid, link) AS (SELECT c.oid, '' UNION ALL
    SELECT inhrelid, link || i.xmin || ' ' FROM tree JOIN pg_inherits i ON inhparent = tree.oid WHERE c.relkind = 'p')
  SELECT link, (SELECT pg_class FROM pg_class WHERE pg_class.oid = tree.oid) AS r FROM tree) tree`;

const ownFingerprint = (
  r: string,
) => `concat_ws(' ', ${r}.oid, ${r}.relfilenode, ${r}.relreplident, ${r}.relpersistence,
  ARRAY(SELECT (indexrelid, indisvalid, indisreplident, indisprimary) FROM pg_index WHERE indrelid = ${r}.oid AND indisunique ORDER BY indexrelid))`;

const FINGERPRINT = `md5(concat_ws(' ', ${ownFingerprint("c")},
  ARRAY(SELECT xmin FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum),
  CASE WHEN c.relkind = 'p' THEN ARRAY(SELECT link || ${ownFingerprint("(r)")} FROM ${TREE} ORDER BY (r).oid) END,
  (SELECT count(*) || ' ' || sum(${xid("xmin")}) FROM pg_enum)))`;

/** The columns of the first index of table `oid` that meets the condition and always identifies a row. */
const keyWhere = (oid: string, condition: string) => `(SELECT names FROM pg_index, LATERAL (
    SELECT json_agg(attname ORDER BY k.at) AS names, bool_and(attnotnull AND attgenerated = '' AND NOT EXISTS (
      SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'n' AND NOT convalidated AND conkey[1] = attnum)) AS logged
    FROM unnest((indkey::int2[])[0:indnkeyatts - 1]) WITH ORDINALITY k (number, at)
    JOIN pg_attribute ON attrelid = indrelid AND attnum = number) named
  WHERE indrelid = ${oid} AND indisunique AND indisvalid AND indimmediate AND indpred IS NULL AND indexprs IS NULL
    AND logged AND ${condition} ORDER BY NOT indisprimary, indexrelid LIMIT 1)`;

/**
 * Whether `r` was created as a partition, rather than attached. Attaching a table alters each of its columns, so a
 * column as old as the system columns proves that it never was. Attaching a partitioned table does the same to all
 * below it.
 */
const BORN = `EXISTS (SELECT FROM pg_attribute own JOIN pg_attribute system USING (attrelid)
  WHERE attrelid = (r).oid AND own.attnum > 0 AND NOT own.attisdropped AND system.attnum = -1
    AND own.xmin = system.xmin AND own.cmin = system.cmin)`;

const STATE = `json_build_object('oid', c.oid::bigint, 'kind', c.relkind, 'fingerprint', ${FINGERPRINT},
  'attributes', ARRAY(SELECT json_build_object('number', attnum, 'name', attname, 'type', atttypid::bigint,
      'modifier', atttypmod, 'xmin', ${xid("a.xmin")}, 'dropped', attisdropped, 'generated', attgenerated <> '',
      'missing', CASE WHEN c.relkind <> 'p' THEN attmissingval::text ELSE (SELECT p.attmissingval::text FROM ${TREE}
        JOIN pg_attribute p ON p.attrelid = (r).oid AND p.attname = a.attname AND p.atthasmissing LIMIT 1) END)
    FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0 ORDER BY attnum),
  'parts', ARRAY(SELECT json_build_object('oid', (r).oid::bigint, 'file', (r).relfilenode::bigint,
      'toast', (r).reltoastrelid::bigint, 'link', link, 'kind', (r).relkind, 'whole', (r).relreplident = 'f',
      'logged', (r).relpersistence = 'p' AND (r).relkind IN ('r', 'p'),
      'id', json_build_object('schema', (SELECT nspname FROM pg_namespace WHERE oid = (r).relnamespace), 'name', (r).relname),
      'key', ${keyWhere("(r).oid", "CASE (r).relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident ELSE (r).relreplident = 'f' END")},
      'xmins', ARRAY(SELECT ${xid("xmin")} FROM pg_class
        WHERE oid = ANY (ARRAY[(r).oid, (r).reltoastrelid] || ARRAY(SELECT indexrelid FROM pg_index WHERE indrelid = (r).oid))),
      'born', ${BORN})
    FROM ${TREE} ORDER BY link <> '', (r).oid))`;

type Part = TableState["leaves"][number] & TableState["parts"][number] & { kind: string; key: string[] | null };

interface StateRow {
  oid: number;
  kind: string;
  fingerprint: string;
  attributes: Attribute[];
  /** The table itself comes first. */
  parts: Part[];
}

/** The fingerprints of some tables, from one query of the catalog. */
export interface Fingerprints {
  /** The query's snapshot, which tells the transactions that it saw. */
  snapshot: string;
  /**
   * For each table that exists: its fingerprint, and the oid of its row in the publication if all its changes are
   * published.
   */
  tables: ({ fingerprint: string; member: string | null } | undefined)[];
}

/** Takes one statement, and no lock on the tables. */
export async function readFingerprints(
  client: PostgresClient,
  ids: readonly TableId[],
  publication = "",
): Promise<Fingerprints> {
  const [row] = await client.catalog<{ snapshot: string; tables: string | null }>(`
    SELECT txid_current_snapshot() AS snapshot, json_object_agg(at, json_build_object('fingerprint', ${FINGERPRINT},
      'member', (SELECT oid FROM pg_publication_rel WHERE prrelid = c.oid AND prpubid = (SELECT oid FROM pg_publication
        WHERE pubname = ${quote.literal(publication)} AND pubinsert AND pubupdate AND pubdelete AND pubtruncate AND pubviaroot))
    )) AS tables ${fromTables(ids)}`);
  const tables = JSON.parse(row?.tables ?? "{}");
  return { snapshot: row?.snapshot ?? "", tables: ids.map((_, at) => tables[at + 1]) };
}

/** One entry for each id. It takes several statements, so a table that is altered meanwhile is described again. */
export async function describeStates(
  client: PostgresClient,
  ids: readonly TableId[],
): Promise<(TableState | undefined)[]> {
  if (ids.length === 0) return [];
  const rows = await client.catalog<{ at: string; json: string }>(`SELECT at, ${STATE} AS json ${fromTables(ids)}`);
  const found = new Map(rows.map(({ at, json }): [number, StateRow] => [Number(at) - 1, JSON.parse(json)]));
  TypeCatalog.forget(client);
  const schemas = new Map((await catalog.describeTables(client, ids)).map((table) => [tableKey(table.id), table]));
  const after = await readFingerprints(client, ids);

  const states = [];
  for (const [at, id] of ids.entries()) {
    const row = found.get(at);
    const schema = schemas.get(tableKey({ ...id, database: client.location.database }));
    if (row?.fingerprint !== after.tables[at]?.fingerprint) states.push(...(await describeStates(client, [id])));
    else states.push(row && schema && toState(row, schema, client.facts.version));
  }
  return states;
}

function toState(
  { oid, kind, fingerprint, attributes, parts }: StateRow,
  schema: TableSchema,
  version: number,
): TableState {
  const logged = attributes.filter(({ dropped, generated }) => !dropped && !generated);
  const leaves = parts.filter((part) => part.kind !== "p");
  const key = parts[0]?.key ?? undefined;
  const marks: Marks = {
    oid,
    columns: logged.map(({ number, type, modifier }) => ({ number, type, modifier })),
    highest: attributes.length,
    leaves: leaves.map(({ oid, file, toast, link }) => ({ oid, file, toast, link })),
    altered: Object.fromEntries(logged.map(({ number, xmin }) => [number, xmin])),
  };
  // Leave out an identity's counter, which moves without any DDL.
  const steady = (column: Column) => (column.identity ? { ...column, identity: {} } : column);
  const columns = schema.columns.filter((column) => !column.generated).map(steady);
  const hasKey = (part: Part) =>
    key !== undefined && part.key?.length === key.length && key.every((name) => part.key?.includes(name));
  return {
    table: JSON.parse(JSON.stringify(withMarks({ id: schema.id, columns, key }, marks))),
    marks,
    fingerprint,
    kind,
    generatedBlocksFull: version >= 180000 && attributes.some(({ dropped, generated }) => generated && !dropped),
    attributes,
    leaves,
    parts: parts
      .filter((part) => part.oid === oid || part.kind !== "p")
      .map((part) => ({ ...part, identified: part.whole || hasKey(part) })),
  };
}
