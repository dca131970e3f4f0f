import {
  type BatchSchema,
  type Column,
  type RowBatch,
  standardDdl,
  TableferryError,
  type TableLoad,
  type UpsertStatements,
} from "@tableferry/sdk";
import { TYPES } from "tedious";
import type { MssqlClient } from "./client.js";
import { fromText, quote, syntax } from "./syntax.js";

const RAW = "#tableferry_raw";

/** What a column's values travel as. The driver would round a decimal or a time, so those go as text. */
function carrier({ type }: Column) {
  if (type.kind === "float") return { sql: "float", type: TYPES.Float, length: undefined };
  const sized =
    type.kind === "text" ||
    type.kind === "bytes" ||
    type.kind === "json" ||
    type.kind === "other" ||
    type.kind === "spatial";
  // Short values load faster than `max` ones, and twice the length is room for any that has passed its check.
  const size = sized ? 2 * (("length" in type && type.length) || Infinity) : 100;
  const length = size <= 4000 ? size : Infinity;
  const binary = type.kind === "bytes" || type.kind === "spatial";
  return {
    sql: `${binary ? "varbinary" : "nvarchar"}(${size <= 4000 ? size : "max"})`,
    type: binary ? TYPES.VarBinary : TYPES.NVarChar,
    length,
  };
}

function* rowsOf(batch: RowBatch, columns: readonly Column[]) {
  for (let row = 0; row < batch.rowCount; row++) {
    yield columns.map(({ type }, at) => {
      const cell = batch.cell(row, at);
      if (cell === null) return null;
      // The driver may still hold the bytes when the batch's memory is reused.
      if (type.kind === "bytes" || type.kind === "spatial") return Buffer.from(cell);
      if (type.kind !== "float") return cell.toString();
      return type.bits === 32 ? Math.fround(Number(cell.toString())) : Number(cell.toString());
    });
  }
}

/** Bulk-loads a temporary table, and has the server convert its rows into the target. */
export function load(client: MssqlClient, { table, columns }: BatchSchema): TableLoad {
  const carriers = columns.map(carrier);
  let rows = 0;
  return {
    async write(batch) {
      if (rows === 0)
        await client.run(`CREATE TABLE ${RAW} (${carriers.map(({ sql }, at) => `c${at} ${sql} NULL`).join(", ")})`);
      await client.wait((done) => {
        const bulk = client.driver.newBulkLoad(RAW, { keepNulls: true }, done);
        for (const [at, { type, length }] of carriers.entries())
          bulk.addColumn(`c${at}`, type, { length, nullable: true });
        client.driver.execBulkLoad(bulk, rowsOf(batch, columns));
      });
      rows += batch.rowCount;
    },
    async end() {
      if (rows === 0) return;
      const values = columns.map((column, at) => fromText(`c${at}`, column));
      const insert = `INSERT INTO ${quote.table(table)} (${quote.names(columns.map(({ name }) => name))}) SELECT ${values.join(", ")} FROM ${RAW}`;
      const [result] = await client
        .query(`${keepingIds({ table, columns }, `${insert}; SELECT ROWCOUNT_BIG() AS n`)}; DROP TABLE ${RAW}`)
        .then((all) => all.slice(-1));
      if (Number(result?.n) !== rows) {
        throw new TableferryError("UNSAFE_TARGET", `the server kept ${result?.n} of ${rows} rows`, {
          hint: "An index with IGNORE_DUP_KEY skips rows. Turn that option off for the copy.",
        });
      }
    },
  };
}

/** Lets `sql` set the table's identity column, if it writes one. */
export function keepingIds({ table, columns }: BatchSchema, sql: string): string {
  if (table.name.startsWith("#") || !columns.some((column) => column.identity)) return sql;
  const set = `SET IDENTITY_INSERT ${quote.table(table)}`;
  return `${set} ON; ${sql}; ${set} OFF`;
}

const standard = standardDdl(syntax);

/** `UPDATE` and then `INSERT`, since `MERGE` has faults of its own. */
export const upsert: UpsertStatements = {
  stage: () => ({ name: "#tableferry_stage" }),

  create(stage, { columns, key = [] }) {
    const list = columns.map(
      ({ name, nativeType, collation }) =>
        `${quote.name(name)} ${nativeType}${collation ? ` COLLATE ${collation}` : ""} ${key.includes(name) ? "NOT NULL" : "NULL"}`,
    );
    // Two staged rows with one key would lose one of them.
    return [`CREATE TABLE ${quote.table(stage)} (${list.join(", ")}, PRIMARY KEY (${quote.names(key)}))`];
  },

  merge(stage, schema) {
    const { table, names, matches } = standard.mergeParts(schema);
    const staged = `${quote.table(stage)} AS s`;
    const inKey = (column: Column) => schema.key?.includes(column.name);
    // Keys that only a collation calls equal must clash, or two source rows could end up as one.
    const exact = schema.columns
      .filter((column) => inKey(column) && column.type.kind === "text")
      .map(
        ({ name }) =>
          ` AND CONVERT(varbinary(8000), t.${quote.name(name)}) = CONVERT(varbinary(8000), s.${quote.name(name)})`,
      );
    const same = matches + exact.join("");
    // An identity column can't be updated.
    const assignments = schema.columns
      .filter((column) => !inKey(column) && !column.identity)
      .map(({ name }) => `${quote.name(name)} = s.${quote.name(name)}`);
    return [
      ...(assignments.length > 0
        ? [`UPDATE t SET ${assignments.join(", ")} FROM ${table} AS t JOIN ${staged} ON ${same}`]
        : []),
      keepingIds(
        schema,
        `INSERT INTO ${table} (${names}) SELECT ${names} FROM ${staged} WHERE NOT EXISTS (SELECT 1 FROM ${table} AS t WHERE ${same})`,
      ),
      `DROP TABLE ${quote.table(stage)}`,
    ];
  },
};
