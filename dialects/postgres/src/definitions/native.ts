// A database's objects in pg_dump's words, each with the stage at which a job makes it.

import { groupBy, type NativeObject, type NativeSchema, type TableId, type TextRow, tableKey } from "@tableferry/sdk";
import { LAST_VALUE } from "../catalog/sequences.js";
import { calledNames } from "../catalog/user-functions.js";
import type { PostgresClient } from "../client.js";
import { quote } from "../syntax.js";
import type { Entry } from "./archive.js";
import { dumpSchema, type Unavailable } from "./pg-dump.js";

/** Settings, the database itself, and rights. */
const LEFT_OUT = /^(ENCODING|STDSTRINGS|SEARCHPATH|DATABASE.*|(DEFAULT )?ACL|(BLOB|LARGE OBJECT).*|USER MAPPING)$/;
/** Our ledger and staging tables, and the publication of a job that follows changes. */
const OURS = /^_tableferry|^(PUBLICATION.* )?tableferry_/;
/** The kinds that are part of the relation or the sequence that they depend on. */
const PARTS = /^(SEQUENCE OWNED BY|DEFAULT|TABLE ATTACH|COMMENT|SECURITY LABEL)$/;
const OF_A_TABLE = /^(.*CONSTRAINT|INDEX.*|TRIGGER|RULE|POLICY|ROW SECURITY|STATISTICS|PUBLICATION TABLE)$/;
const KINDS: Record<string, string> = { "FK CONSTRAINT": "foreign key", "CHECK CONSTRAINT": "check" };
/** The server's time to plan a `UNION` grows with the square of its parts. */
const MOST_UNIONS = 200;
const SESSION = "SET LOCAL search_path = ''; SET LOCAL check_function_bodies = false;";

/** Each partition with its topmost parent, and each sequence's value. */
const FACTS = `SELECT nspname AS schema, relname AS name, c.relkind AS kind, relispopulated AS filled,
    (SELECT json_build_array((SELECT nspname FROM pg_namespace WHERE oid = relnamespace), relname)
      FROM pg_class WHERE c.relispartition AND oid = pg_partition_root(c.oid)) AS root,
    (SELECT ${LAST_VALUE} FROM pg_sequence WHERE seqrelid = c.oid) AS last,
    c.relkind = 'S' AND has_table_privilege(c.oid, 'SELECT') AS readable
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
  WHERE relpersistence <> 't' AND (c.relkind IN ('S', 'm') OR relispartition AND c.relkind IN ('r', 'p', 'f'))`;

/** The functions and types of each extension. An operator has no name, since any function may use it. */
const MEMBERS = `SELECT DISTINCT extname AS extension, lower(coalesce(proname, typname)) AS name
  FROM pg_extension e JOIN pg_depend ON refclassid = e.tableoid AND refobjid = e.oid AND deptype = 'e'
  LEFT JOIN pg_proc p ON (classid, objid) = (p.tableoid, p.oid) LEFT JOIN pg_type t ON (classid, objid) = (t.tableoid, t.oid)
  WHERE classid IN ('pg_proc'::regclass, 'pg_type'::regclass, 'pg_operator'::regclass)`;

type MemberRow = { extension: string; name: string | null };
type FactRow = Record<"schema" | "name" | "kind" | "filled" | "readable", string> &
  Record<"root" | "last", string | null>;

export async function nativeSchema(client: PostgresClient): Promise<NativeSchema | Unavailable> {
  const [all, facts] = await Promise.all([dumpSchema(client), client.catalog<FactRow>(FACTS)]);
  if (!Array.isArray(all)) return all;
  const unread = facts.find(({ kind, last, readable }) => kind === "S" && last === null && readable !== "t");
  if (unread) {
    const hint = `Run GRANT SELECT ON ALL SEQUENCES IN SCHEMA ${quote.name(unread.schema)} TO the login.`;
    return { unavailable: `this login can't read the sequence ${unread.name}`, hint };
  }
  const entries = withCalls(withoutOurs(all), await client.catalog<MemberRow>(MEMBERS));
  const relations = new Map(facts.map((row) => [tableKey(row), row]));
  const tableOf = owningTables(entries, relations, client.location.database);
  const stages = stagesOf(entries, tableOf);
  const keys = new Map(entries.map((entry) => [entry.id, keyOf(entry)]));
  const objects = entries.map((entry): NativeObject => {
    const { id, kind, schema, tag, create } = entry;
    const isSpeed = /^(INDEX.*|STATISTICS|COMMENT)$/.test(kind) && !create.startsWith("CREATE UNIQUE");
    return {
      key: keyOf(entry),
      kind: KINDS[kind] ?? kind.toLowerCase(),
      name: tableOf.has(id) || !schema || schema === client.location.searchPath?.[0] ? tag : `${schema}.${tag}`,
      affects: isSpeed ? "speed" : "behaviour",
      table: tableOf.get(id),
      stage: stages.get(id) ?? "last",
      isIndex: kind.startsWith("INDEX") || (kind === "CONSTRAINT" && !isPrimaryKey(entry)),
      needs: entry.dependencies.flatMap((each) => keys.get(each) ?? []),
      text: create,
      statements: [[SESSION, ...placement(entry), withoutClash(entry)].join("\n")],
      drop: kind.endsWith("TRIGGER") ? [entry.drop.replace(/TRIGGER /, "TRIGGER IF EXISTS ")] : undefined,
    };
  });
  const values = await sequenceValues(client, facts);
  const states = entries.flatMap((entry, at) => {
    const fact = relations.get(tableKey({ schema: entry.schema, name: entry.tag }));
    const sql = fact && stateOf(entry, fact, values);
    const { key, kind, name, table } = objects[at] as NativeObject;
    const state = { key: `${key} state`, kind: `content of ${kind}`, name, table, needs: [key], text: "" };
    return sql ? { ...state, affects: "behaviour" as const, stage: "state" as const, statements: [sql] } : [];
  });
  // One materialized view may read another.
  const inOrder = states.map((state, at) => ({ ...state, follows: states[at - 1]?.key }));
  return { engine: "PostgreSQL", objects: [...objects, ...inOrder] };
}

const isPrimaryKey = ({ create }: Entry) => /ADD CONSTRAINT ("([^"]|"")*"|\S+) PRIMARY KEY /.test(create);

/** A view in a cycle is created twice, first with no query. Its second entry is a `RULE`. */
const keyOf = ({ kind, schema, tag }: Entry) => JSON.stringify([kind, schema, tag]);

function withoutOurs(entries: readonly Entry[]): Entry[] {
  const ours = new Set<number>();
  return entries.filter(({ id, kind, tag, create, dependencies }) => {
    const isOurs = OURS.test(tag) && (tag.startsWith("_") || kind.startsWith("PUBLICATION"));
    if (isOurs || dependencies.some((each) => ours.has(each))) ours.add(id);
    const isBuiltIn = kind === "SCHEMA" && tag === "public";
    return (
      !ours.has(id) && !LEFT_OUT.test(kind) && !isBuiltIn && create !== "" && !/^(DATABASE|LARGE OBJECT) /.test(tag)
    );
  });
}

/** Lets each function depend on those that its body may call, and on the extensions that it may use. */
function withCalls(entries: readonly Entry[], members: readonly MemberRow[]): Entry[] {
  const relations = new Set(entries.filter(({ kind }) => /TABLE|VIEW/.test(kind)).map(({ id }) => id));
  const callable = entries.filter(
    ({ kind, dependencies }) => kind === "FUNCTION" && !dependencies.some((id) => relations.has(id)),
  );
  const byName = groupBy(callable, ({ tag }) => tag.replace(/\(.*/s, "").toLowerCase());
  const extensions = entries.filter(({ kind }) => kind === "EXTENSION");
  return entries.map((entry) => {
    if (entry.kind !== "FUNCTION") return entry;
    const called = [...calledNames(entry.create)].flatMap((name) => byName.get(name) ?? []);
    const words = new Set(entry.create.toLowerCase().match(/\w+/g));
    const used = new Set(members.flatMap(({ extension, name }) => (name === null || words.has(name) ? extension : [])));
    const more = [...extensions.filter(({ tag }) => used.has(tag)), ...called]
      .filter((each) => each !== entry)
      .map(({ id }) => id);
    return { ...entry, dependencies: [...entry.dependencies, ...more] };
  });
}

/** For each entry that is part of a table, that table. A partition is part of its topmost parent. */
function owningTables(entries: readonly Entry[], relations: ReadonlyMap<string, FactRow>, database?: string) {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const tables = new Map<number, TableId>();
  for (const { id, kind, schema, tag, create, dependencies } of entries) {
    const root = relations.get(tableKey({ schema, name: tag }))?.root;
    if (kind === "TABLE" || (kind === "FOREIGN TABLE" && root)) {
      const [rootSchema = schema, name = tag] = JSON.parse(root ?? "[]");
      tables.set(id, { database, schema: rootSchema, name });
      continue;
    }
    const isIdentity = kind === "SEQUENCE" && create.startsWith("ALTER TABLE");
    if (!PARTS.test(kind) && !OF_A_TABLE.test(kind) && !isIdentity) continue;
    // A foreign key also depends on its parent, and a trigger or a policy may depend on any table.
    const candidates = dependencies.filter((each) => tables.has(each));
    const own = candidates.find(
      (each) => byId.get(each)?.kind === "TABLE" && tag.startsWith(`${byId.get(each)?.tag} `),
    );
    const table = tables.get(own ?? candidates[0] ?? -1);
    if (table) tables.set(id, table);
  }
  return tables;
}

function stagesOf(entries: readonly Entry[], tableOf: ReadonlyMap<number, TableId>) {
  const stages = new Map<number, NativeObject["stage"]>();
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  function addNeeds({ dependencies }: Entry, except = (_: Entry) => false): void {
    for (const entry of dependencies.flatMap((id) => (stages.has(id) ? [] : (byId.get(id) ?? [])))) {
      if (except(entry)) continue;
      stages.set(entry.id, "first");
      addNeeds(entry);
    }
  }
  const ofTables = entries.filter(({ id }) => tableOf.has(id));
  for (const { id, kind, isPostData } of ofTables) {
    if (!isPostData && kind !== "COMMENT") stages.set(id, kind === "TABLE" ? "table" : "first");
  }
  for (const entry of ofTables.filter(({ id }) => stages.has(id))) addNeeds(entry);
  for (const entry of ofTables.filter(isPlainKeyOrIndex)) {
    const needed = entry.dependencies.flatMap((id) => byId.get(id) ?? []);
    if (needed.some(({ id, isPostData }) => isPostData && !stages.has(id))) continue;
    stages.set(entry.id, "keys");
    addNeeds(entry);
  }
  return stages;
}

/** Changes are applied in an order that suits only whole unique keys, so other constraints wait for the cut-over. */
function isPlainKeyOrIndex({ kind, create }: Entry): boolean {
  if (kind === "CONSTRAINT") return / (PRIMARY KEY|UNIQUE) /.test(create) && !create.includes(" EXCLUDE ");
  const isSpecial = create.startsWith("CREATE UNIQUE") && / WHERE |\([^)]*\(/.test(create);
  return kind === "INDEX ATTACH" || (kind === "INDEX" && !isSpecial);
}

/** The settings that place a relation. A tablespace that the target lacks is passed over. */
function placement({ tablespace, accessMethod }: Entry): string[] {
  const known = `FROM pg_tablespace WHERE spcname = ${quote.literal(tablespace)}`;
  return [
    ...(tablespace ? [`SELECT set_config('default_tablespace', spcname, true) ${known};`] : []),
    ...(accessMethod && accessMethod !== "heap"
      ? [`SET LOCAL default_table_access_method = ${quote.name(accessMethod)};`]
      : []),
  ];
}

/** The ledger may have made its schema since the target was read. */
const withoutClash = ({ kind, create }: Entry) =>
  (kind === "SCHEMA" ? create.replace("CREATE SCHEMA", "$& IF NOT EXISTS") : create).trim().replace(/;$/, "");

/** The arguments of `setval` for each sequence that may be read. One that was never called has no `last`. */
async function sequenceValues(client: PostgresClient, facts: readonly FactRow[]): Promise<Map<FactRow, string>> {
  const unused = facts.filter(({ last, readable }) => last === null && readable === "t");
  const selects = unused.map((row, at) => `SELECT ${at} AS at, last_value FROM ${quote.table(row)}`);
  const rows: TextRow[] = [];
  for (let at = 0; at < selects.length; at += MOST_UNIONS)
    rows.push(...(await client.query(selects.slice(at, at + MOST_UNIONS).join(" UNION ALL "))));
  return new Map([
    ...facts.flatMap((row) => (row.last === null ? [] : [[row, `${row.last}, true`] as const])),
    ...rows.map(({ at, last_value }) => [unused[Number(at)] as FactRow, `${last_value}, false`] as const),
  ]);
}

function stateOf({ kind }: Entry, fact: FactRow, values: ReadonlyMap<FactRow, string>): string | undefined {
  if (kind === "MATERIALIZED VIEW" && fact.filled === "t") return `REFRESH MATERIALIZED VIEW ${quote.table(fact)}`;
  const value = kind === "SEQUENCE" && values.get(fact);
  return value ? `SELECT setval(${quote.literal(quote.table(fact))}, ${value})` : undefined;
}
