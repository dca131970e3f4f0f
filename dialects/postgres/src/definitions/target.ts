// How PostgreSQL takes the definitions of another kind of database.

import { createHash } from "node:crypto";
import {
  type Column,
  type ColumnType,
  type ExistingTable,
  type SequenceRule,
  standardDdl,
  standardDefinitions,
  type TableSchema,
  type TargetDefinitions,
  type TranslatedPart,
} from "@tableferry/sdk";
import { type PostgresClient, WRITING } from "../client.js";
import { printing } from "../expressions/printing.js";
import { reading } from "../expressions/reading.js";
import { quote, syntax } from "../syntax.js";
import { AS_REPLICA, replicaSupport } from "../target/replica-role.js";
import { writeRules } from "../target/write-rules.js";
import { evaluate } from "./evaluate.js";

const standard = standardDefinitions(syntax);
const alter = ({ id }: TableSchema) => `ALTER TABLE ${quote.table(id)}`;
const regclass = ({ id }: TableSchema) => `${quote.literal(quote.table(id))}::regclass`;

const CITEXT = `SELECT coalesce((SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'citext'),
    CASE WHEN has_database_privilege(current_database(), 'CREATE') AND (current_setting('server_version_num')::int >= 130000
      OR current_setting('is_superuser') = 'on') THEN 'public' END) AS schema
  FROM pg_available_extensions WHERE name = 'citext'`;

const POSTGIS = "SELECT extnamespace::regnamespace AS schema FROM pg_extension WHERE extname = 'postgis'";

export function targetDefinitions(client: PostgresClient): TargetDefinitions {
  let citext: Promise<ColumnType | undefined> | undefined;
  return {
    engine: "PostgreSQL",
    reading,
    printing,
    evaluate: evaluate(client),

    // A collation that ignores case would refuse LIKE.
    async withCase({ type }, ignoresCase) {
      if (!ignoresCase || type.kind !== "text") return undefined;
      citext ??= citextType(client);
      return citext;
    },

    async spatialType() {
      const [row] = client.missingDatabase ? [] : await client.query(POSTGIS);
      return row && { nativeType: `${row.schema}.geometry`, type: { kind: "other", extendedWkb: true } };
    },

    refuseGenerated: ({ computedAs = "" }) =>
      computedAs.includes("to_char(") ? "it needs to_char, which isn't immutable" : undefined,

    addCheck(table, name, condition) {
      const done = `SELECT 1 FROM pg_constraint WHERE conrelid = ${regclass(table)} AND conname = ${quote.literal(name)}`;
      return [{ sql: `${alter(table)} ADD CONSTRAINT ${quote.name(name)} CHECK (${condition})`, done, always: true }];
    },

    setDefault: (table, { name }, expression) => [
      `${alter(table)} ALTER ${quote.name(name)} SET DEFAULT ${expression}`,
    ],
    addIndex: ({ id }, index) => [standard.createIndex(id, index, indexPart)],
    touchOnUpdate,
    createSequence,
    async advanceSequence({ id, step, next }) {
      const name = quote.literal(quote.table(id));
      const found = await client.query(`SELECT 1 FROM pg_sequence WHERE seqrelid = to_regclass(${name})`);
      const isBehind = `last_value ${step.startsWith("-") ? ">" : "<"} ${next}`;
      return found.length > 0
        ? [`SELECT setval(${name}, ${next}, false) FROM ${quote.table(id)} WHERE ${isBehind}`]
        : [];
    },
    createView: (id, query) => [`CREATE OR REPLACE VIEW ${quote.table(id)} AS ${query}`],
    dropView: standard.dropView,
    dropTable: (id) => [`DROP TABLE IF EXISTS ${quote.table(id)} CASCADE`],
    withoutTriggers: (table) => withoutTriggers(client, table),
  };
}

/** Undefined if the extension is missing, and this login can't create it. */
async function citextType(client: PostgresClient): Promise<ColumnType | undefined> {
  const [row] = await client.query(CITEXT);
  const schema = client.missingDatabase && row ? "public" : row?.schema;
  if (!schema) return undefined;
  const name = `${schema}.citext`;
  const create = `CREATE EXTENSION IF NOT EXISTS citext WITH SCHEMA ${schema}`;
  const need = {
    name,
    schema: schema.replaceAll('"', ""),
    create,
    extension: true,
    labels: null,
    base: null,
    uses: [],
  };
  const options = { needs: JSON.stringify([need]), standIn: "text" };
  return { nativeType: name, type: { kind: "text", noNul: true }, options };
}

function indexPart({ sql, column, prefix }: TranslatedPart): string {
  if (!column) return `(${sql})`;
  if (prefix === undefined) return sql;
  const start = `substr(${sql}, 1, ${prefix})`;
  return column.nativeType.endsWith("citext") ? `lower(${start})` : start;
}

function touchOnUpdate(table: TableSchema, { name, type }: Column): string[] {
  const suffix = createHash("sha256").update(`${table.id.name} ${name}`).digest("hex").slice(0, 12);
  const trigger = `touch_${suffix}`;
  const routine = quote.table({ ...table.id, name: trigger });
  const column = quote.name(name);
  const precision = "precision" in type ? `(${type.precision})` : "";
  const now = (type.kind === "instant" ? "CURRENT_TIMESTAMP" : "LOCALTIMESTAMP") + precision;
  // Rows are compared as text, since not every type has `=`. A generated column has no new value yet.
  const stored = table.columns.filter(({ generated }) => !generated).map((each) => quote.name(each.name));
  const row = (side: string) => `ROW(${stored.map((each) => `${side}.${each}`).join(", ")})::text`;
  const changed = stored.length < table.columns.length ? `${row("NEW")} <> ${row("OLD")}` : "NEW::text <> OLD::text";
  const body = `BEGIN
  IF ${changed} AND NEW.${column} IS NOT DISTINCT FROM OLD.${column} THEN NEW.${column} := ${now}; END IF;
  RETURN NEW;
END`;
  return [
    `CREATE OR REPLACE FUNCTION ${routine}() RETURNS trigger LANGUAGE plpgsql AS ${quote.literal(body)}`,
    `DROP TRIGGER IF EXISTS ${trigger} ON ${quote.table(table.id)}`,
    `CREATE TRIGGER ${trigger} BEFORE UPDATE ON ${quote.table(table.id)} FOR EACH ROW
  WHEN (current_setting('${WRITING}', true) IS DISTINCT FROM 'on') EXECUTE FUNCTION ${routine}()`,
  ];
}

function createSequence({ id, step, next, min, max, cycles, columns }: SequenceRule): string[] {
  const name = quote.literal(quote.table(id));
  const [furthest, last] = step.startsWith("-") ? ["least", "min"] : ["greatest", "max"];
  const past = columns.map(
    ({ table, column }) => `(SELECT ${last}(${quote.name(column)}) + ${step} FROM ${quote.table(table)})`,
  );
  const wanted = `${furthest}(${[next, ...(cycles ? [] : past)].join(", ")})`;
  const settings = `INCREMENT ${step} MINVALUE ${min} MAXVALUE ${max}${cycles ? " CYCLE" : ""}`;
  return [
    `CREATE SEQUENCE IF NOT EXISTS ${quote.table(id)} ${settings}`,
    `SELECT setval(${name}, greatest(${min}, least(${max}, n))::bigint, n NOT BETWEEN ${min} AND ${max}) FROM ${wanted} AS n`,
    ...columns.map(
      ({ table, column }) =>
        `ALTER TABLE ${quote.table(table)} ALTER ${quote.name(column)} SET DEFAULT nextval(${name})`,
    ),
  ];
}

async function withoutTriggers(client: PostgresClient, table: ExistingTable) {
  const parts = `SELECT ${regclass(table)} UNION SELECT relid FROM pg_partition_tree(${regclass(table)})`;
  const [firing] = await client.query(
    `SELECT tgname FROM pg_trigger WHERE tgrelid IN (${parts}) AND NOT tgisinternal AND tgenabled IN ('A', 'R')`,
  );
  if (firing) {
    const hint = `Run ${alter(table)} DISABLE TRIGGER ${quote.name(firing.tgname ?? "")} until the job has ended.`;
    return { unavailable: `${firing.tgname} is set to fire on a replica too`, hint };
  }
  const { foreignKeys, grant } = await replicaSupport(client);
  const [rules] = await writeRules(client, [table.id]);
  const keys = table.foreignKeys ?? [];
  const checks = [...keys.map(standardDdl(syntax).checkForeignKey), ...(rules?.replicaChecks ?? [])];
  if (foreignKeys === "bypass") return { before: [AS_REPLICA], after: [], checks };
  const hint = grant ? `Ask an administrator to run: ${grant}.` : "Run as a superuser.";
  return { unavailable: "this login may not set session_replication_role", hint };
}
