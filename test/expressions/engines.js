// One table in every engine, on which expressions are evaluated by the servers themselves.
import { printExpression } from "@tableferry/expression";
import { compileExpression } from "@tableferry/expression/internal";
import { printing as mssql } from "../../dialects/mssql/dist/expressions/printing.js";
import { printing as mysql } from "../../dialects/mysql/dist/expressions/printing.js";
import { reading as mysqlReading } from "../../dialects/mysql/dist/expressions/reading.js";
import { printing as postgres } from "../../dialects/postgres/dist/expressions/printing.js";
import { reading as postgresReading } from "../../dialects/postgres/dist/expressions/reading.js";
import { printing as sqlite } from "../../dialects/sqlite/dist/expressions/printing.js";
import { reading as sqliteReading } from "../../dialects/sqlite/dist/expressions/reading.js";
import { batchOf, valuesOf } from "../../packages/expression/test/rows.js";
import { database, ENGINES, server } from "../support/databases.js";
import { copy, dialectOf } from "../support/jobs.js";

export const READINGS = {
  postgres: postgresReading,
  mariadb: mysqlReading,
  mysql: mysqlReading,
  sqlite: sqliteReading,
};
export const PRINTINGS = {
  postgres,
  mariadb: mysql({ mariadb: true }),
  mysql: mysql({ mariadb: false }),
  sqlite,
  mssql,
};

async function withTable({ engine, url }, work) {
  const source = await dialectOf(engine).openSource({ url }, { signal: new AbortController().signal, warn() {} });
  try {
    const { id } = (await source.listTables([])).find((table) => table.id.name === "t");
    const [{ columns }] = await source.describeTables([id]);
    return await work(source, { table: id, columns });
  } finally {
    await source.close();
  }
}

/** The columns of the table `t`, as its dialect describes them. */
export const columnsOf = (db) => withTable(db, (_, { columns }) => columns);

/** The rows of the table `t` as its dialect reads them, in the order of its first column. */
export function batchIn(db) {
  return withTable(db, async (source, request) => {
    const rows = [];
    for await (const batch of source.read(request, { kind: "all" })) {
      const copyOf = (cell) => cell && Buffer.from(cell);
      for (let row = 0; row < batch.rowCount; row++)
        rows.push(request.columns.map((_, at) => copyOf(batch.cell(row, at))));
    }
    return batchOf(
      request.columns,
      rows.toSorted(([a], [b]) => Number(a) - Number(b)),
    );
  });
}

/** Our own value for each row, spelt as `Evaluator.values` does. A failure is its reason after "!". */
export function ownValues(sql, batch) {
  const { type, nullable } = compileExpression(sql, { columns: batch.schema.columns });
  return valuesOf(sql, batch).map((value) => {
    if (value === null) return nullable ? null : "NULL, though it said that it can't be";
    if (value.startsWith("!") && type.kind !== "text") return value;
    if (!fits(value, type)) return `${value}, which doesn't fit ${JSON.stringify(type)}`;
    return type.kind === "bytes" ? value : spelt(value, type.kind);
  });
}

function fits(value, { kind, length = Infinity, precision = Infinity, scale = 0, bits }) {
  const [, whole = "", fraction = ""] = /(\d*)(?:\.(\d+))?(?: BC)?$/.exec(value);
  if (kind === "text") return value.startsWith("!") || [...value].length <= length;
  if (kind === "integer") return BigInt.asIntN(bits, BigInt(value)) === BigInt(value);
  if (kind === "float" || precision === Infinity) return true;
  if (kind !== "decimal") return fraction.length <= precision;
  return whole.replace(/^0+/, "").length <= precision - scale && fraction.length <= scale;
}

/** Copies the source's table `t` into each engine, and gives an `Evaluator` for each. */
export async function copies(source) {
  const evaluators = [];
  for (const engine of server("mssql") ? [...ENGINES, "mssql"] : ENGINES) {
    const target = await database(engine);
    await copy(source, target);
    evaluators.push(new Evaluator(target, await columnsOf(target)));
  }
  return evaluators;
}

export class Evaluator {
  constructor(db, columns) {
    this.db = db;
    this.engine = db.engine;
    this.columns = columns;
  }

  /** Undefined if the engine has no spelling for it. */
  print(expression, isCondition = false) {
    const columnOf = (name) => this.columns.find((column) => column.name === name);
    try {
      return printExpression(expression, { printing: PRINTINGS[this.engine], columnOf, isCondition });
    } catch (error) {
      if (error.code !== "NOT_SUPPORTED") throw error;
      return undefined;
    }
  }

  /** The value for each row, spelt the same in every engine. */
  async values(sql, type) {
    // SQL Server's driver would round these.
    const asText = this.engine === "mssql" && ["decimal", "date", "time", "timestamp", "instant"].includes(type);
    const select = asText ? `CONVERT(varchar(60), ${sql}, 121)` : sql;
    const values = await this.db.column(`SELECT ${select} FROM t ORDER BY id`);
    return values.map((value) => spelt(value, type));
  }
}

export const spelt = (value, type) => (value === null ? null : (SPELLINGS[type] ?? String)(value));

const withoutZeros = (value) =>
  String(value)
    .replace(/(\.\d*?)0+$/, "$1")
    .replace(/\.$/, "");
const number = (value) => withoutZeros(value).replace(/^-0$/, "0");
const SPELLINGS = {
  boolean: (value) => ({ t: "1", true: "1", f: "0", false: "0" })[value] ?? String(value),
  integer: number,
  decimal: number,
  float: (value) => String(Number(value) + 0),
  bytes: (value) => (Buffer.isBuffer(value) ? value.toString("hex") : value.slice(2)),
  time: withoutZeros,
  timestamp: withoutZeros,
  instant: (value) => withoutZeros(value.replace(/ ?\+00(:00)?(?=( BC)?$)/, "")),
  uuid: (value) => value.toLowerCase(),
};
