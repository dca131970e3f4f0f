// Changes to a table with no key. The server exposes no row id, so only `LIMIT` can pick one of several duplicate rows.
import type { Column, Stage } from "@tableferry/sdk";
import { catalog } from "../catalog.js";
import type { MysqlClient } from "../client.js";
import { inFull, quote } from "../syntax.js";
import { surrogateKey } from "./required-keys.js";
import { isTransactional } from "./storage-engine.js";

/** The types whose text is short and has no comma, so it needs no hashing. */
const PLAIN = ["boolean", "integer", "decimal", "float", "bits", "date", "time", "timestamp", "instant", "interval"];
/** The most `DELETE ... LIMIT` statements for one batch, since each may scan the table. */
const MOST_SCANS = 8;

/** A hash of the row, since a join needs an index and no index holds a whole row. */
export function likeness(alias: string, columns: readonly Column[]): string {
  const parts = columns.map((column) => {
    const bytes = `CAST(${inFull(`${alias}.${quote.name(column.name)}`, column)} AS BINARY)`;
    return `IFNULL(${PLAIN.includes(column.type.kind) ? bytes : `UNHEX(SHA2(${bytes}, 256))`}, '')`;
  });
  return `UNHEX(SHA2(CONCAT_WS(',', ${parts.join(", ")}), 256))`;
}

/**
 * SQL that matches one row equal to the staged one. It goes through variables, since a statement with `LIMIT` can't
 * have a join, and none can open a temporary table twice.
 */
function oneRow({ id, schema: { table, columns } }: Stage): [remember: string, where: string] {
  // These columns are in the hash already. Comparing them too lets an index find the row.
  const plain = columns.filter(({ type, nativeType }) => type.kind === "integer" && !nativeType.startsWith("year"));
  const values = (alias: string) => [
    ...plain.map(({ name }) => `${alias}.${quote.name(name)}`),
    likeness(alias, columns),
  ];
  const own = values(quote.table(table));
  return [
    `SELECT ${values("s")} INTO ${own.map((_, at) => `@old${at}`)} FROM ${quote.table(id)} AS s`,
    `WHERE ${own.map((sql, at) => `${sql} <=> @old${at}`).join(" AND ")} LIMIT 1`,
  ];
}

export function moveAlike(from: Stage, to: Stage, columns: readonly Column[]): string[] {
  const [remember, where] = oneRow(from);
  const names = columns.map(({ name }) => quote.name(name));
  // A variable would get only the six digits that a FLOAT prints with.
  const values = columns.map(({ type }, at) => `${names[at]}${type.kind === "float" ? " * 1e0" : ""}`);
  return [
    remember,
    `SELECT ${values} INTO ${names.map((_, at) => `@new${at}`)} FROM ${quote.table(to.id)}`,
    `UPDATE ${quote.table(from.schema.table)} SET ${names.map((name, at) => `${name} = @new${at}`)} ${where}`,
  ];
}

export async function deleteAlike(client: MysqlClient, stage: Stage): Promise<string[]> {
  const { table: id, columns } = stage.schema;
  const table = quote.table(id);
  if (stage.rows === 1) {
    const [remember, where] = oneRow(stage);
    return [remember, `DELETE FROM ${table} ${where}`];
  }

  const wanted = quote.table({ ...id, name: "_tableferry_wanted" });
  await client.query(`CREATE TEMPORARY TABLE ${wanted} (digest BINARY(32) PRIMARY KEY)
    SELECT ${likeness("s", columns)} AS digest, COUNT(*) AS n FROM ${quote.table(stage.id)} AS s GROUP BY 1`);
  const matches = `${table} AS t STRAIGHT_JOIN ${wanted} AS w ON w.digest = ${likeness("t", columns)}`;
  const deleteAll = `DELETE t FROM ${matches}`;
  const drop = `DROP TEMPORARY TABLE ${wanted}`;
  const partly = await client.query<{ digest: string; n: string }>(
    `SELECT HEX(w.digest) AS digest, w.n FROM ${matches} GROUP BY w.digest, w.n HAVING COUNT(*) > w.n`,
  );
  if (partly.length === 0) return [deleteAll, drop];

  const stored = partly.length > MOST_SCANS ? await columnsToPutBack(client, stage) : undefined;
  if (!stored) {
    return [
      ...partly.flatMap(({ digest, n }) => [
        `DELETE FROM ${table} WHERE ${likeness(table, columns)} = X'${digest}' LIMIT ${n}`,
        `DELETE FROM ${wanted} WHERE digest = X'${digest}'`,
      ]),
      deleteAll,
      drop,
    ];
  }
  // Delete all the duplicates, and then put back those that should stay.
  const kept = quote.table({ ...id, name: "_tableferry_kept" });
  const own = stored.map((name, at) => `t.${quote.name(name)} AS c${at}`);
  return [
    `CREATE TEMPORARY TABLE ${kept} ${surrogateKey(client.facts)}SELECT ${own}, w.digest, w.n FROM ${matches}`,
    deleteAll,
    `INSERT INTO ${table} (${quote.names(stored)}) SELECT ${stored.map((_, at) => `c${at}`)}
     FROM (SELECT k.*, ROW_NUMBER() OVER (PARTITION BY digest) AS place FROM ${kept} AS k) AS k WHERE place > n`,
    `${drop}, ${kept}`,
  ];
}

/**
 * The table's stored columns. Undefined if a trigger or a foreign key would notice a row being deleted and put back, or
 * a failure in between would lose it.
 */
async function columnsToPutBack(client: MysqlClient, { schema: { table: id } }: Stage): Promise<string[] | undefined> {
  const [table] = await catalog.describeTables(client, [id]);
  const referring = await client.query(`SELECT 1 FROM information_schema.key_column_usage
    WHERE referenced_table_schema = ${quote.literal(id.database ?? "")} AND referenced_table_name = ${quote.literal(id.name)}`);
  if (!table || !isTransactional(table) || table.triggers?.length || referring.length > 0) return undefined;
  return table.columns.filter((column) => !column.generated).map((column) => column.name);
}
