// A dialect that reaches PostgreSQL only through knexClient. Of knex's clients, pg is the one that rewrites every `?`.
import { knexClient } from "@tableferry/knex";
import { decimalDigits, groupBy, quoting, sqlDialect, tableKey } from "@tableferry/sdk";

const SETTINGS = `SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET extra_float_digits = 3;
  SET standard_conforming_strings = on`;

async function connect({ url, password }) {
  const connectionString = url.replace(/^knex-pg:/, "postgres:");
  const afterCreate = (connection, done) => connection.query(SETTINGS, done);
  return knexClient({
    client: "pg",
    connection: { connectionString, password },
    searchPath: "public",
    pool: { afterCreate },
  });
}

const syntax = {
  quotes: ['"'],
  levels: ["database", "schema"],
  select(name, { type }) {
    if (type.kind === "bytes") return `encode(${name}, 'hex')`;
    return type.kind === "instant" ? `${name}::timestamp` : name;
  },
  valueLiteral: (text, { type, nativeType }) =>
    type.kind === "bytes" ? `decode('${text}', 'hex')` : `${quote.literal(text)}::${nativeType}`,
};
const quote = quoting(syntax);

const YEARS = ["0001-01-01 00:00:00", "9999-12-31 23:59:59.999999"];
const TYPES = {
  boolean: { kind: "boolean" },
  smallint: { kind: "integer", bits: 16, signed: true },
  integer: { kind: "integer", bits: 32, signed: true },
  bigint: { kind: "integer", bits: 64, signed: true },
  numeric: { kind: "decimal" },
  real: { kind: "float", bits: 32 },
  "double precision": { kind: "float", bits: 64 },
  text: { kind: "text", noNul: true },
  bytea: { kind: "bytes" },
  date: { kind: "date", precision: 0, range: ["0001-01-01", "9999-12-31"] },
  "time without time zone": { kind: "time", precision: 6 },
  "timestamp without time zone": { kind: "timestamp", precision: 6, range: YEARS },
  "timestamp with time zone": { kind: "instant", precision: 6, range: YEARS },
  uuid: { kind: "uuid" },
};

function logical(name) {
  const [, precision, scale] = /^numeric\((\d+),(\d+)\)$/.exec(name)?.map(Number) ?? [];
  return precision ? { kind: "decimal", precision, scale, noInfinity: true } : TYPES[name];
}

function native(type) {
  if (type.kind === "float") return type.bits === 32 ? "real" : "double precision";
  if (type.kind === "integer") {
    const bits = type.bits + (type.signed ? 0 : 1);
    return ["smallint", "integer", "bigint"].find((name) => TYPES[name].bits >= bits) ?? "numeric(20,0)";
  }
  const digits = type.kind === "decimal" && decimalDigits(type);
  if (digits) return `numeric(${digits.whole + digits.fraction},${digits.fraction})`;
  return Object.keys(TYPES).find((name) => TYPES[name].kind === type.kind) ?? "text";
}

function column({ col, type: nativeType, required }) {
  const type = logical(nativeType);
  return { name: col, nativeType, nullable: required !== "t", type: type ?? { kind: "other" }, unsupported: !type };
}

const COLUMNS = "attname AS col, format_type(atttypid, atttypmod) AS type, attnotnull AS required";
const namesOf = (table, numbers) => `(SELECT json_agg(attname ORDER BY place)
  FROM unnest(${numbers}) WITH ORDINALITY AS key (number, place) JOIN pg_attribute ON attrelid = ${table} AND attnum = number)`;

const idOf = (client, name) => ({ database: client.location.database, schema: "public", name });

/** Rows about the tables of the default schema, as a function of a table's id. */
async function byTable(client, columns, rest) {
  const rows = await client.query(`SELECT t.relname AS name, ${columns}
    FROM (SELECT oid, relname FROM pg_class WHERE relnamespace = 'public'::regnamespace AND relkind = 'r') t ${rest}`);
  const grouped = groupBy(rows, ({ name }) => tableKey(idOf(client, name)));
  return (id) => grouped.get(tableKey(id)) ?? [];
}

const catalog = {
  async listTables(client) {
    const rows = await client.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
    return rows.map(({ tablename }) => ({ id: idOf(client, tablename), kind: "table" }));
  },

  async describeTables(client, ids) {
    const columnsOf = await byTable(
      client,
      COLUMNS,
      "JOIN pg_attribute ON attrelid = t.oid WHERE attnum > 0 AND NOT attisdropped ORDER BY attnum",
    );
    const indexesOf = await byTable(
      client,
      `i.relname AS index, indisprimary, indisunique, ${namesOf("t.oid", "indkey")} AS cols`,
      "JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid",
    );
    const foreignKeysOf = await byTable(
      client,
      `conname, p.relname AS parent, ${namesOf("t.oid", "conkey")} AS cols, ${namesOf("p.oid", "confkey")} AS others`,
      "JOIN pg_constraint ON conrelid = t.oid JOIN pg_class p ON p.oid = confrelid",
    );
    return ids
      .filter((id) => columnsOf(id).length > 0)
      .map((id) => {
        const key = indexesOf(id).find((row) => row.indisprimary === "t");
        const indexes = indexesOf(id)
          .filter((row) => row !== key)
          .map((row) => ({ name: row.index, unique: row.indisunique === "t", columns: JSON.parse(row.cols) }));
        const foreignKeys = foreignKeysOf(id).map((row) => ({
          name: row.conname,
          table: id,
          columns: JSON.parse(row.cols),
          references: idOf(client, row.parent),
          referencedColumns: JSON.parse(row.others),
        }));
        const primaryKey = key && JSON.parse(key.cols);
        return { id, columns: columnsOf(id).map(column), primaryKey, indexes, foreignKeys };
      });
  },

  async describeQuery(client, sql) {
    const rows = await client.query(`DROP VIEW IF EXISTS pg_temp.described; CREATE TEMPORARY VIEW described AS ${sql};
      SELECT ${COLUMNS} FROM pg_attribute WHERE attrelid = 'pg_temp.described'::regclass ORDER BY attnum`);
    return rows.map(column);
  },
};

export default sqlDialect({
  name: "knex-pg",
  schemes: ["knex-pg"],
  syntax,
  connect,
  catalog,
  types: { logical, native },
  target: () => ({ staging: { rowId: async () => ["ctid"] } }),
});
