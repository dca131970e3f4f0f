import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { DuckDBInstance, type DuckDBResult } from "@duckdb/node-api";
import * as sdk from "@tableferry/sdk";

// 1. A client: one connection, whose values are text.

async function connect({ url }: sdk.Endpoint, options: sdk.ClientOptions): Promise<sdk.SqlClient> {
  const path = resolve(url.replace(/^duckdb:/, ""));
  const missingDatabase = !existsSync(path) && (options.role === "source" || options.inspectOnly);
  if (missingDatabase && options.role === "source")
    throw new sdk.TableferryError("DATABASE_NOT_FOUND", `${path} is missing`);
  const instance = await DuckDBInstance.fromCache(missingDatabase ? ":memory:" : path);
  const connection = await instance.connect();
  await connection.run("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
  const asText = (rows: object[]) =>
    rows.map((row) =>
      Object.fromEntries(Object.entries(row).map(([name, value]) => [name, value?.toString() ?? null])),
    );
  let reading: DuckDBResult | undefined;
  // An abort may close the connection at any moment, and the driver takes one call at a time.
  let last: Promise<unknown> = Promise.resolve();
  const inTurn = <Result>(call: () => Promise<Result>) => {
    const result = last.then(call);
    last = result.catch(() => {});
    return result;
  };
  return {
    location: { label: `duckdb:${path}`, server: path, searchPath: ["main"] },
    missingDatabase,
    query: async <Row>(sql: string) =>
      asText((await inTurn(() => connection.runAndReadAll(sql))).getRowObjects()) as Row[],
    async *stream(sql) {
      const result = await inTurn(async () => {
        reading = await connection.stream(sql);
        return reading;
      });
      const next = () => inTurn(() => result.fetchChunk());
      for (let chunk = await next(); chunk?.rowCount; chunk = await next())
        yield asText(chunk.getRowObjects(result.columnNames()));
    },
    close() {
      connection.interrupt();
      return inTurn(async () => {
        // A result that isn't read to its end keeps the file open.
        while ((await reading?.fetchChunk().catch(() => null))?.rowCount) connection.interrupt();
        connection.closeSync();
        instance.closeSync();
      });
    },
  };
}

// 2. How it quotes names, and how values get to and from their canonical text.

const syntax: sdk.SqlSyntax = {
  quotes: ['"'],
  levels: ["schema"],
  select(name, { type }) {
    if (type.kind === "bytes") return `hex(${name})`;
    if (type.kind === "float") return `replace(replace(${name}::VARCHAR, 'inf', 'Infinity'), 'nan', 'NaN')`;
    if (type.kind === "decimal") return `regexp_replace(${name}::VARCHAR, '^(-?)[.]', '\\10.')`;
    return `${name}${type.kind === "instant" ? "::TIMESTAMP" : ""}::VARCHAR`;
  },
  valueLiteral: (text, { type, nativeType }) =>
    type.kind === "bytes" ? `unhex(${quote.literal(text)})` : `${quote.literal(text)}::${nativeType}`,
};
const quote: sdk.Quoting = sdk.quoting(syntax);

// 3. A type table. What a type can't hold is stated, so that Tableferry refuses it by name.

const YEARS = ["0001-01-01 00:00:00", "9999-12-31 23:59:59.999999"] as const;
const TYPES: Record<string, sdk.LogicalType> = {
  BOOLEAN: { kind: "boolean" },
  SMALLINT: { kind: "integer", bits: 16, signed: true },
  INTEGER: { kind: "integer", bits: 32, signed: true },
  BIGINT: { kind: "integer", bits: 64, signed: true },
  UBIGINT: { kind: "integer", bits: 64, signed: false },
  FLOAT: { kind: "float", bits: 32 },
  DOUBLE: { kind: "float", bits: 64 },
  VARCHAR: { kind: "text", noNul: true },
  BLOB: { kind: "bytes" },
  DATE: { kind: "date", precision: 0, range: ["0001-01-01", "9999-12-31"] },
  TIME: { kind: "time", precision: 6 },
  TIMESTAMP: { kind: "timestamp", precision: 6, range: YEARS },
  "TIMESTAMP WITH TIME ZONE": { kind: "instant", precision: 6, range: YEARS },
  UUID: { kind: "uuid" },
};

function logical(name: string): sdk.LogicalType | undefined {
  const [, precision, scale] = /^DECIMAL\((\d+), ?(\d+)\)$/i.exec(name)?.map(Number) ?? [];
  return precision ? { kind: "decimal", precision, scale, noNaN: true, noInfinity: true } : TYPES[name.toUpperCase()];
}

function native(type: sdk.LogicalType): string {
  if (type.kind === "float") return type.bits === 32 ? "FLOAT" : "DOUBLE";
  if (type.kind === "integer") {
    const bits = type.bits + (type.signed ? 0 : 1);
    return bits <= 16 ? "SMALLINT" : bits <= 32 ? "INTEGER" : bits <= 64 ? "BIGINT" : "UBIGINT";
  }
  const digits = type.kind === "decimal" ? sdk.decimalDigits(type) : undefined;
  if (digits && digits.whole + digits.fraction <= 38)
    return `DECIMAL(${digits.whole + digits.fraction},${digits.fraction})`;
  return (
    Object.keys(TYPES).find((name) => TYPES[name]?.kind === (type.kind === "spatial" ? "bytes" : type.kind)) ??
    "VARCHAR"
  );
}

// 4. Catalog queries. Each covers all tables at once.

function column(name: string, nativeType: string, nullable: boolean): sdk.Column {
  const type = logical(nativeType);
  // The range of dates above is what we write. The database itself holds more, so values are checked.
  return {
    name,
    nativeType,
    nullable,
    type: type ?? { kind: "other" },
    unsupported: !type,
    unchecked: type && "range" in type,
  };
}

const catalog: sdk.SqlCatalog<sdk.SqlClient> = {
  async listTables(client) {
    const rows = await client.query<Record<"schema" | "name" | "type", string>>(
      "SELECT table_schema AS schema, table_name AS name, table_type AS type FROM information_schema.tables",
    );
    return rows.map(({ schema, name, type }) => ({ id: { schema, name }, kind: type === "VIEW" ? "view" : "table" }));
  },

  async describeTables(client, ids) {
    const byTable = async <Field extends string>(columns: string, from: string) => {
      const sql = `SELECT schema_name AS schema, table_name AS name, ${columns} FROM ${from}`;
      const rows = await client.query<Record<Field | "schema" | "name", string>>(sql);
      return sdk.groupBy(rows, ({ schema, name }) => sdk.tableKey({ schema, name }));
    };
    const columns = await byTable<"col" | "type" | "nulls">(
      "column_name AS col, data_type AS type, is_nullable AS nulls",
      "duckdb_columns() ORDER BY column_index",
    );
    const keys = await byTable<"cols">(
      "to_json(constraint_column_names) AS cols",
      "duckdb_constraints() WHERE constraint_type = 'PRIMARY KEY'",
    );
    const indexes = await byTable<"index" | "sole" | "cols">(
      "index_name AS index, is_unique AS sole, expressions AS cols",
      "duckdb_indexes()",
    );
    return ids.flatMap((id) => {
      const key = sdk.tableKey(id);
      const own = columns.get(key)?.map((row) => column(row.col, row.type, row.nulls === "true"));
      if (!own) return [];
      const all = (indexes.get(key) ?? []).map(({ index, sole, cols }) => ({
        name: index,
        unique: sole === "true",
        columns: cols.slice(1, -1).split(", "),
      }));
      const plain = all.filter((index) => index.columns.every((name) => own.some((each) => each.name === name)));
      const extras = all.filter((index) => !plain.includes(index)).map((index) => `index ${index.name}`);
      return {
        id,
        columns: own,
        primaryKey: keys.get(key)?.map((row) => JSON.parse(row.cols))[0],
        indexes: plain,
        extras,
      };
    });
  },

  async describeQuery(client, sql) {
    const rows = await client.query<Record<"column_name" | "column_type", string>>(`DESCRIBE SELECT * FROM (${sql})`);
    return rows.map((row) => column(row.column_name, row.column_type, true));
  },
};

export default sdk.sqlDialect({
  name: "duckdb",
  schemes: ["duckdb"],
  inProcess: true,
  syntax,
  connect,
  catalog,
  types: { logical, native },
  target: () => ({ limits: { columnNamesIgnoreCase: true, decimal: { precision: 38, scale: 38 } } }),
});
