// Babelfish offers SQL Server's protocol and SQL on top of PostgreSQL. This file has what a target does differently
// for it, and `catalog.ts` what is read differently.
import { type ColumnType, type Evolution, type NamedLocks, type SqlTarget, standardDdl } from "@tableferry/sdk";
import type { MssqlClient } from "../client.js";
import { statements } from "../ddl.js";
import { targetDefinitions } from "../definitions/target.js";
import { digests } from "../staging.js";
import { quote, syntax } from "../syntax.js";

const standard = standardDdl(syntax);
const USUAL_COLLATION = "bbf_unicode_cp1_ci_as";

/** Adds Babelfish's limits to a type: text holds no NUL, and a seventh fraction digit is silently rounded. */
function narrowed<Column extends ColumnType>(column: Column): Column {
  const { type } = column;
  if (type.kind === "text") return { ...column, type: { ...type, noNul: true } };
  const isTime = type.kind === "time" || type.kind === "timestamp" || type.kind === "instant";
  return isTime ? { ...column, type: { ...type, precision: Math.min(6, type.precision) } } : column;
}

/** PostgreSQL's advisory locks. A session that `sp_getapplock` has refused a few times crashes the whole server. */
function advisoryLocks(client: MssqlClient): NamedLocks {
  const call = async (name: string, lock: string) => {
    // All of Babelfish's databases are in one PostgreSQL database, and share its locks.
    const text = `CAST(CONCAT(DB_NAME(), ${quote.literal(` tableferry ${lock}`)}) AS pg_catalog.text)`;
    const key = `pg_catalog.hashtextextended(${text}, 0)`;
    const [row] = await client.query(`SELECT CAST(pg_catalog.${name}(${key}) AS int) AS ok`);
    return Number(row?.ok) === 1;
  };
  return { take: (lock) => call("pg_try_advisory_lock", lock), release: (lock) => call("pg_advisory_unlock", lock) };
}

export function forBabelfish(
  target: SqlTarget &
    Required<Pick<SqlTarget, "describeTables" | "columnTypes">> & { evolution: Pick<Evolution, "dropColumn"> },
  client: MssqlClient,
): SqlTarget {
  return {
    ...target,
    locks: advisoryLocks(client),
    definitions: targetDefinitions(client, "Latin1_General_CI_AS"),
    describeTables: async (ids) =>
      (await target.describeTables(ids)).map((table) => ({ ...table, columns: table.columns.map(narrowed) })),
    columnTypes: (draft) => target.columnTypes(draft).map(narrowed),
    // Babelfish can't concatenate bytes or delete from a subquery, but it exposes PostgreSQL's `ctid`.
    staging: {
      ...target.staging,
      likeness: digests,
      deleteAlike: undefined,
      moveAlike: undefined,
      rowId: async () => ["ctid"],
    },
    evolution: {
      // Its catalog's index names aren't the ones that `DROP INDEX` takes, and indexes are dropped with the column
      // anyway.
      dropColumn: async (table, column) =>
        (await target.evolution.dropColumn(table, column)).filter((sql) => !String(sql).startsWith("DROP INDEX")),
    },
    statements: {
      ...statements,
      // Its ALTER COLUMN takes only a type. It keeps the nullability, and sets the default collation.
      alterTable: (table, changes) =>
        changes.flatMap((change) => {
          // Existing rows get the default even without `WITH VALUES`.
          if (change.kind === "add")
            return statements.alterTable(table, [change]).map((sql) => sql.replace(/ WITH VALUES$/, ""));
          if (change.kind !== "change" || change.from.nullable !== change.to.nullable)
            return statements.alterTable(table, [change]);
          const collation = change.to.collation === USUAL_COLLATION ? undefined : change.to.collation;
          const own = statements.alterTable(table, [{ ...change, to: { ...change.to, collation } }]);
          return own.map((sql) => sql.replace(/( ALTER COLUMN .*?)( NOT)? NULL$/s, "$1"));
        }),
      // It refuses `WITH NOCHECK`, so a key comes back only if the rows satisfy it.
      restoreForeignKeys: (keys) => keys.map(standard.addForeignKey),
      // An index stays tied to its table's old name, which the next staging table needs. So indexes are dropped and
      // rebuilt.
      swapTables: (swaps) => [
        ...swaps.flatMap(({ staged }) =>
          (staged.indexes ?? []).map(
            ({ name }) => `DROP INDEX IF EXISTS ${quote.name(name)} ON ${quote.table(staged.id)}`,
          ),
        ),
        ...statements.swapTables(swaps),
        ...swaps.flatMap(({ final }) => [
          ...statements.createKeys(final),
          ...(final.indexes ?? []).flatMap((index) => (index.unique ? [] : standard.createIndex(final, index))),
        ]),
      ],
    },
  };
}
