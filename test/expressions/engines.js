// One table in every engine, on which expressions are evaluated by the servers themselves.
import { printExpression } from "@tableferry/expression";
import { printing as mssql } from "../../dialects/mssql/dist/expressions/printing.js";
import { printing as mysql } from "../../dialects/mysql/dist/expressions/printing.js";
import { reading as mysqlReading } from "../../dialects/mysql/dist/expressions/reading.js";
import { printing as postgres } from "../../dialects/postgres/dist/expressions/printing.js";
import { reading as postgresReading } from "../../dialects/postgres/dist/expressions/reading.js";
import { printing as sqlite } from "../../dialects/sqlite/dist/expressions/printing.js";
import { reading as sqliteReading } from "../../dialects/sqlite/dist/expressions/reading.js";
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

/** The columns of the table `t`, as its dialect describes them. */
export async function columnsOf({ engine, url }) {
  const source = await dialectOf(engine).openSource({ url }, { signal: new AbortController().signal, warn() {} });
  try {
    const { id } = (await source.listTables([])).find((table) => table.id.name === "t");
    return (await source.describeTables([id]))[0].columns;
  } finally {
    await source.close();
  }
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
    return values.map((value) => (value === null ? null : (SPELLINGS[type] ?? String)(value)));
  }
}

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
  instant: (value) => withoutZeros(value.replace(/ ?\+00(:00)?$/, "")),
  uuid: (value) => value.toLowerCase(),
};
