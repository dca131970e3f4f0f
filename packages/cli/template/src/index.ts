// A dialect for `your-database:` URLs. It starts out on DuckDB, which needs no server, so that the suite passes as it is.
// Replace one part at a time with your database's, and run `npm test` after each.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { DuckDBInstance } from "@duckdb/node-api";
import * as sdk from "@tableferry/sdk";

// 1. A client: one connection, whose values are text. For a server, `sdk.parseServerUrl` splits the URL.
// Give it a `stream` too, or a whole split is held in memory.

async function connect({ url }: sdk.Endpoint, options: sdk.ClientOptions): Promise<sdk.SqlClient> {
  const path = resolve(url.slice(url.indexOf(":") + 1));
  const location = { label: `your-database:${path}`, server: path, searchPath: ["main"] };
  if (!existsSync(path)) {
    if (options.role === "source") throw new sdk.TableferryError("DATABASE_NOT_FOUND", `${path} is missing`);
    // A plan must create nothing.
    if (options.inspectOnly) return sdk.absentDatabase(location);
  }
  const instance = await DuckDBInstance.fromCache(path, { autoinstall_known_extensions: "false" });
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  let running: Promise<unknown> = Promise.resolve();
  return {
    location,
    async query<Row>(sql: string) {
      // This driver takes one call at a time.
      const result = running.then(() => connection.runAndReadAll(sql));
      running = result.catch(() => {});
      return (await result).getRowObjects().map(sdk.textRow) as Row[];
    },
    // An abort calls this at any moment. It must stop what is running.
    async close() {
      connection.interrupt();
      await running;
      connection.closeSync();
      instance.closeSync();
    },
  };
}

// 2. Its syntax. Have the server print each value in the form that `LogicalType` documents, since a driver may round.

const syntax: sdk.SqlSyntax = {
  quotes: ['"'],
  levels: ["schema"],
  select(name, { type }) {
    if (type.kind === "bytes") return `hex(${name})`;
    // DuckDB may print 0.5 as .5.
    if (type.kind === "decimal") return `regexp_replace(${name}::VARCHAR, '^(-?)[.]', '\\10.')`;
    return `${name}::VARCHAR`;
  },
  valueLiteral(text, { type, nativeType }) {
    const literal = sdk.quoting(syntax).literal(text);
    if (type.kind === "bytes") return `unhex(${literal})`;
    // In most databases, a cast cuts text that is too long.
    return type.kind === "text" ? literal : `CAST(${literal} AS ${nativeType})`;
  },
};

// 3. A type table. State what each type can't hold, and Tableferry refuses such a value by name.

const FINITE = { noNaN: true, noInfinity: true };
const TYPES: Record<string, sdk.LogicalType> = {
  boolean: { kind: "boolean" },
  integer: { kind: "integer", bits: 32, signed: true },
  bigint: { kind: "integer", bits: 64, signed: true },
  float: { kind: "float", bits: 32, ...FINITE },
  double: { kind: "float", bits: 64, ...FINITE },
  varchar: { kind: "text", noNul: true },
  blob: { kind: "bytes" },
  date: { kind: "date", precision: 0, range: ["0001-01-01", "9999-12-31"] },
  timestamp: { kind: "timestamp", precision: 6, range: ["0001-01-01 00:00:00", "9999-12-31 23:59:59.999999"] },
};

/** What a column holds. A type that gives undefined is refused. */
function logical(nativeType: string): sdk.LogicalType | undefined {
  const [, precision, scale] = /^decimal\((\d+), ?(\d+)\)$/i.exec(nativeType)?.map(Number) ?? [];
  return precision ? { kind: "decimal", precision, scale, ...FINITE } : TYPES[nativeType.toLowerCase()];
}

/** The type of a new column. Text can hold whatever the database has no type for. */
function native(type: sdk.LogicalType): string {
  if (type.kind === "float") return type.bits === 32 ? "float" : "double";
  if (type.kind === "integer" && type.signed && type.bits <= 64) return type.bits <= 32 ? "integer" : "bigint";
  const digits = type.kind === "integer" || type.kind === "decimal" ? sdk.decimalDigits(type) : undefined;
  if (digits && digits.whole + digits.fraction <= 38)
    return `decimal(${digits.whole + digits.fraction},${digits.fraction})`;
  if (sdk.isBinary(type)) return "blob";
  return ["boolean", "date", "timestamp"].includes(type.kind) ? type.kind : "varchar";
}

// 4. A catalog. This one sees no indexes and reads no queries. For those, or without an `information_schema`, write
// `listTables`, `describeTables` and `describeQuery` yourself.

const catalog = sdk.informationSchemaCatalog({ syntax, logical });

// 5. A target. Whatever it leaves out is standard SQL. If your database commits at each DDL statement, add `ddlCommits`.

function target(): sdk.SqlTarget {
  const { names } = sdk.quoting(syntax);
  const standard = sdk.standardDdl(syntax);
  return {
    limits: { columnNamesIgnoreCase: true, decimal: { precision: 38, scale: 38 }, noRenames: true },
    // The catalog above finds a unique key only if it is a constraint, and not an index.
    statements: {
      createTable: ({ id, columns, primaryKey, indexes = [] }) => [
        standard.createTable(id, [
          ...columns.map(standard.columnDefinition),
          ...(primaryKey ? [`PRIMARY KEY (${names(primaryKey)})`] : []),
          ...indexes.flatMap((index) => (index.unique ? `UNIQUE (${names(index.columns)})` : [])),
        ]),
      ],
      createKeys: () => [],
    },
    // `createTable` above writes none, so a job lists them as left behind.
    noComments: true,
  };
}

export default sdk.sqlDialect({
  name: "your-database",
  schemes: ["your-database"],
  // The database runs inside this process. Take this out for a server.
  inProcess: true,
  syntax,
  connect,
  catalog,
  types: { logical, native },
  target,
});
