import { statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { daysOf, putDate } from "../../packages/files/dist/parquet/days.js";
import { describeParquet, readParquet } from "../../packages/files/dist/parquet/read.js";
import { storedFileAt } from "../../packages/files/dist/source/stored-file.js";
import { database, scratchFolder, testOn } from "../support/databases.js";
import { command, copy, failure, readRows, tryCopy } from "../support/jobs.js";

const dependencyOf = (folder, name) =>
  import(createRequire(new URL(`../../${folder}/package.json`, import.meta.url)).resolve(name));

/** Runs SQL in DuckDB, and gives the rows. */
async function duckdb() {
  const { DuckDBInstance } = await dependencyOf("examples/duckdb", "@duckdb/node-api");
  const instance = await DuckDBInstance.create(":memory:", { autoinstall_known_extensions: "false" });
  const connection = await instance.connect();
  onTestFinished(() => instance.closeSync());
  await connection.run("SET TimeZone = 'UTC'").catch(() => {});
  return async (sql) => (await connection.runAndReadAll(sql)).getRowsJson();
}

/** PostgreSQL's type, the type that DuckDB must see, and values that both read and print alike. */
const CASES = [
  ["boolean", "BOOLEAN", "true", "false"],
  ["smallint", "SMALLINT", "-32768", "32767"],
  ["int", "INTEGER", "-2147483648", "2147483647"],
  ["bigint", "BIGINT", "-9223372036854775808", "9223372036854775807", "9007199254740993", "-1", "-4294967297"],
  ["numeric(9,2)", "DECIMAL(9,2)", "-9999999.99", "0.01"],
  ["numeric(18,6)", "DECIMAL(18,6)", "-999999999999.999999", "-0.000001"],
  ["numeric(38,10)", "DECIMAL(38,10)", `-${"9".repeat(28)}.${"9".repeat(10)}`, "1.0000000000"],
  ["numeric", "DECIMAL(38,3)", "1.125", "-7.000"],
  ["numeric", "VARCHAR", `1${"0".repeat(50)}.5`],
  ["real", "FLOAT", "0.1", "NaN"],
  ["float8", "DOUBLE", "5e-324", "-Infinity", "-0"],
  ["text", "VARCHAR", "", "größe 😀", "x".repeat(100)],
  ["bytea", "BLOB", "", "abc"],
  ["date", "DATE", "0001-01-01", "2024-02-29", "12345-06-07", "infinity", "0044-03-15 BC"],
  ["time", "TIME", "00:00:00.000001", "24:00:00"],
  ["timestamp", "TIMESTAMP", "1969-12-31 23:59:59.999999", "9999-12-31 23:59:59.999999", "-infinity"],
  ["timestamptz", "TIMESTAMP WITH TIME ZONE", "2020-01-02 03:04:05.678+00", "1500-01-01 00:00:00+00"],
  ["uuid", "UUID", "f81d4fae-7dec-11d0-a765-00a0c91e6bf6"],
  ["json", "JSON", '{"n": 12345678901234567890}', "null"],
];

testOn("postgres")("DuckDB reads our types and values", async () => {
  const rows = Array.from({ length: 6 }, (_, row) =>
    CASES.map(([, , ...values]) => (values[row] === undefined ? "NULL" : `'${values[row]}'`)),
  );
  const table = (types) => `CREATE TABLE t (id int PRIMARY KEY, ${types.map((type, at) => `c${at} ${type}`)});
    INSERT INTO t VALUES ${rows.map((row, id) => `(${id}, ${row})`)}`;
  const [source, duck] = [await database("postgres", table(CASES.map(([type]) => type))), await duckdb()];
  await duck(table(CASES.map(([, type]) => type)).replace(" BC", " (BC)"));
  for (const compression of ["snappy", "gzip", "zstd", "none"]) {
    const path = join(scratchFolder(), "t.parquet");
    await copy(
      source,
      { url: `file:${path}?compression=${compression}` },
      { source: { splitSize: 2 }, job: { verify: true } },
    );
    expect((await duck(`DESCRIBE FROM '${path}'`)).slice(1).map(([, type]) => type)).toEqual(
      CASES.map(([, type]) => type),
    );
    const printed = (from) => duck(`SELECT COLUMNS(*)::VARCHAR FROM ${from} ORDER BY 1`);
    expect(await printed(`'${path}'`)).toEqual(await printed("t"));
  }
});

testOn("postgres")("arrays are lists, unless their shapes differ", async () => {
  const columns = {
    ints: ["int[]", "INTEGER[]", "{1,NULL,-3}", "[1, NULL, -3]"],
    grid: ["bigint[]", "BIGINT[][]", "{{1,2},{3,NULL}}", "[[1, 2], [3, NULL]]"],
    words: ["text[]", "VARCHAR[]", '{"a\\"]",é,"null"}', `['a"]', é, 'null']`],
    flags: ["bool[]", "BOOLEAN[]", "{t,f}", "[true, false]"],
    floats: ["float8[]", "DOUBLE[]", "{0.1,NaN}", "[0.1, nan]"],
    prices: ["numeric(5,2)[]", "DECIMAL(5,2)[]", "{1.5}", "[1.50]"],
    days: ["date[]", "DATE[]", "{2024-01-31,infinity}", "[2024-01-31, infinity]"],
    times: [
      "timestamptz[]",
      "TIMESTAMP WITH TIME ZONE[]",
      '{"2024-01-31 10:00:00.5+00"}',
      "['2024-01-31 10:00:00.5+00']",
    ],
    raw: ["bytea[]", "BLOB[]", '{"\\\\x6162"}', "[ab]"],
    shifted: ["int[]", "VARCHAR", "[0:1]={7,8}", "[0:1]=[7,8]"],
  };
  const cases = Object.values(columns);
  const table = `CREATE TABLE t (id int PRIMARY KEY, ${Object.entries(columns).map(([name, [type]]) => `${name} ${type}`)})`;
  const rows = [(each) => `'${each[2]}'`, () => "'{}'", () => "NULL"].map(
    (value, id) => `(${id}, ${cases.map(value)})`,
  );
  const [source, back] = [
    await database("postgres", `${table}; INSERT INTO t VALUES ${rows}`),
    await database("postgres", table),
  ];
  const [path, duck] = [join(scratchFolder(), "t.parquet"), await duckdb()];
  const file = { url: `file:${path}` };
  await copy(source, file, { source: { splitSize: 2 }, job: { verify: true } });
  expect((await duck(`DESCRIBE FROM '${path}'`)).slice(1).map(([, type]) => type)).toEqual(
    cases.map(([, type]) => type),
  );
  expect(await duck(`SELECT COLUMNS(* EXCLUDE id)::VARCHAR FROM '${path}' ORDER BY id`)).toEqual([
    cases.map((each) => each[3]),
    cases.map(() => "[]"),
    cases.map(() => null),
  ]);
  await copy(file, back);
  expect(await back.rows("t")).toEqual(await source.rows("t"));

  await source.query("UPDATE t SET ints = '{{1}}' WHERE id = 1");
  expect((await tryCopy(source, file, { mode: "append" })).tables[0].error).toMatchObject({
    code: "BAD_VALUE",
    column: "ints",
  });
  await copy(source, file, { mode: "replace", job: { verify: true } });
  expect(await duck(`SELECT ints FROM '${path}' WHERE id < 2 ORDER BY id`)).toEqual([["[1,null,-3]"], ["[[1]]"]]);
});

testOn("postgres")("statistics are the true bounds, also in a file that is joined from parts", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE t AS SELECT n AS id, (n - 15) * 9007199254740993 AS big, (n - 15.5)::numeric(38,10) AS wide,
      ((n - 15) / 4.0)::numeric(9,2) AS narrow, nullif(n % 4, 0) * -0.5::float8 AS f, n < 15 AS b, repeat('é', n) || n AS s,
      timestamp '1969-12-31 23:59:59.999985' + n * interval '1 microsecond' AS at, md5(n::text)::uuid AS u,
      CASE WHEN n = 3 THEN 'NaN'::real ELSE n END AS odd FROM generate_series(1, 30) n;
    ALTER TABLE t ADD PRIMARY KEY (id)`,
  );
  const [path, duck] = [join(scratchFolder(), "t.parquet"), await duckdb()];
  await copy(source, { url: `file:${path}` }, { source: { splitSize: 10 } });
  for (const name of ["big", "wide", "narrow", "f", "b", "at", "u"]) {
    const stated = `SELECT stats_min_value, stats_max_value, stats_null_count FROM parquet_metadata('${path}')`;
    const found = `SELECT min("${name}")::VARCHAR, max("${name}")::VARCHAR, count(*) - count("${name}") FROM '${path}'`;
    expect(await duck(`${stated} WHERE path_in_schema = '${name}' ORDER BY row_group_id`), name).toEqual(
      await duck(`${found} GROUP BY (id - 1) // 10 ORDER BY min(id)`),
    );
  }
  expect(await duck(`SELECT id FROM '${path}' WHERE s = repeat('é', 20) || 20`)).toEqual([[20]]);
  expect(await duck(`SELECT id FROM '${path}' WHERE odd > 100`)).toEqual([[3]]);
});

testOn("postgres")("repeated words take about as much room as in DuckDB's files", async () => {
  const source = await database(
    "postgres",
    `CREATE TABLE t AS SELECT n, 'word ' || md5((abs(hashint4(n)) % 300)::text) AS word, nullif(n / 5000, 3) AS run,
      CASE WHEN n < 20000 THEN 'same' ELSE n::text END AS late FROM generate_series(1, 60000) n`,
  );
  const duck = await duckdb();
  for (const compression of ["snappy", "zstd", "gzip"]) {
    const [ours, theirs] = ["ours", "theirs"].map((name) => join(scratchFolder(), `${name}.parquet`));
    await copy(source, { url: `file:${ours}?compression=${compression}` }, { job: { verify: true } });
    await duck(`COPY (FROM '${ours}') TO '${theirs}' (COMPRESSION ${compression})`);
    const printed = "SELECT md5(string_agg(concat(n, word, run, late), '' ORDER BY n)) FROM";
    expect(await duck(`${printed} '${ours}'`)).toEqual(await source.query(`${printed} t`));
    expect(statSync(ours).size / statSync(theirs).size).toBeLessThan(1.2);
  }
});

test("an empty list in a bare repeated field is no NULL", async () => {
  const [{ ByteWriter }, { writeMetadata }, { writePageHeader }] = await Promise.all(
    ["", "/src/metadata.js", "/src/datapage.js"].map((part) =>
      dependencyOf("packages/files", `hyparquet-writer${part}`),
    ),
  );
  // The rows [7, 8], [] and [9]: repetition levels, definition levels, and values.
  const page = Buffer.from("020000000302" + "02000000030b" + "070000000800000009000000", "hex");
  const writer = new ByteWriter();
  writer.appendBytes(Buffer.from("PAR1"));
  const encodings = { encoding: "PLAIN", definition_level_encoding: "RLE", repetition_level_encoding: "RLE" };
  const sizes = { uncompressed_page_size: page.length, compressed_page_size: page.length };
  writePageHeader(writer, { type: "DATA_PAGE", ...sizes, data_page_header: { num_values: 4, ...encodings } });
  writer.appendBytes(page);
  const size = BigInt(writer.offset - 4);
  const meta_data = {
    type: "INT32",
    encodings: ["PLAIN"],
    path_in_schema: ["v"],
    codec: "UNCOMPRESSED",
    num_values: 4n,
    total_uncompressed_size: size,
    total_compressed_size: size,
    data_page_offset: 4n,
  };
  const schema = [
    { name: "root", num_children: 1 },
    { name: "v", type: "INT32", repetition_type: "REPEATED" },
  ];
  const row_groups = [{ columns: [{ file_offset: 0n, meta_data }], total_byte_size: size, num_rows: 3n }];
  writeMetadata(writer, { version: 1, schema, num_rows: 3n, row_groups });
  const path = join(scratchFolder(), "t.parquet");
  writeFileSync(path, Buffer.concat([writer.getBytes(), Buffer.from("PAR1")]));
  expect(await readRows({ url: `file:${path}` })).toEqual([{ v: "[7,8]" }, { v: "[]" }, { v: "[9]" }]);
});

testOn("postgres")("row groups are bounded, and their pages add up", async () => {
  const source = await database(
    "postgres",
    "CREATE TABLE t AS SELECT n, nullif(n % 3, 0) = 1 AS b, md5(n::text) AS s FROM generate_series(1, 200000) n",
  );
  const [path, duck] = [join(scratchFolder(), "t.parquet"), await duckdb()];
  await copy(source, { url: `file:${path}` }, { source: { splitSize: 1_000_000 }, job: { parallelism: 1 } });
  expect(
    await duck(
      `SELECT count(*)::INT FROM '${path}' WHERE s = md5(n::text) AND b IS NOT DISTINCT FROM (nullif(n % 3, 0) = 1)`,
    ),
  ).toEqual([[200_000]]);
  expect(
    await duck(`SELECT DISTINCT row_group_id::INT, compression FROM parquet_metadata('${path}') ORDER BY 1`),
  ).toEqual([
    [0, "SNAPPY"],
    [1, "SNAPPY"],
  ]);
});

testOn("postgres")("a value that Parquet's type can't hold fails by name, and can go as text", async () => {
  for (const [type, value] of [
    ["numeric(5,2)", "NaN"],
    ["timestamp", "294276-01-01 00:00:00"],
  ]) {
    const source = await database("postgres", `CREATE TABLE t (odd ${type}); INSERT INTO t VALUES ('${value}')`);
    const file = { url: `file:${join(scratchFolder(), "t.parquet")}` };
    expect((await tryCopy(source, file)).tables[0].error).toMatchObject({ code: "BAD_VALUE", column: "odd" });
    await copy(source, file, { types: { "t.odd": "text" } });
    expect(await readRows(file)).toEqual([{ odd: value }]);
  }
});

test.each(["snappy", "gzip", "zstd, PARQUET_VERSION v2"])("we read DuckDB's files, with %s", async (compression) => {
  const [path, duck] = [join(scratchFolder(), "t.parquet"), await duckdb()];
  await duck(`COPY (SELECT n::INT AS n, nullif(n % 3, 0)::VARCHAR AS word, 255::UTINYINT AS small, 4294967295::UINTEGER AS u32,
      18446744073709551615::UBIGINT AS u64, -1234567890123456789012.345::DECIMAL(30,3) AS wide, -0.05::DECIMAL(4,2) AS narrow,
      0.1::FLOAT AS f, DATE '1900-03-01' AS d, TIME '01:02:03.04' AS t, TIMESTAMP_NS '1969-01-01 00:00:00.123456789' AS ns,
      TIMESTAMP_MS '2020-01-01 00:00:00.5' AS ms, TIMESTAMPTZ '2020-01-01 00:00:00+00' AS tz, INTERVAL '14 months 2 days 1.5 seconds' AS i,
      'f81d4fae-7dec-11d0-a765-00a0c91e6bf6'::UUID AS id, 'a'::BLOB AS raw, [[n, NULL], [], NULL] AS lists,
      {'big': 9007199254740993, 'in': [{'d': DATE '2020-01-01', 'm': 1.10}]} AS struct, MAP {'é': [true], 'b': NULL} AS map, MAP {DATE '2020-01-01': 1} AS days
    FROM range(5000) r(n)) TO '${path}' (ROW_GROUP_SIZE 2048, COMPRESSION ${compression})`);
  const { stdout, stderr } = await command(["read", `file:${path}`]);
  const line = (n) =>
    `{"table":"t","input":{"n":${n},"word":${n % 3 ? `"${n % 3}"` : null},"small":255,"u32":4294967295,"u64":18446744073709551615,` +
    `"wide":"-1234567890123456789012.345","narrow":"-0.05","f":0.1,"d":"1900-03-01","t":"01:02:03.04","ns":"1969-01-01T00:00:00.123456789",` +
    `"ms":"2020-01-01T00:00:00.5","tz":"2020-01-01T00:00:00Z","i":"P14M2DT1.5S","id":"f81d4fae-7dec-11d0-a765-00a0c91e6bf6","raw":"YQ==",` +
    `"lists":[[${n},null],[],null],"struct":{"big":9007199254740993,"in":[{"d":"2020-01-01","m":"1.10"}]},"map":{"é":[true],"b":null},"days":{"2020-01-01":1}}}`;
  const lines = stdout.trimEnd().split("\n");
  expect(lines, stderr).toHaveLength(5000);
  for (const [n, each] of lines.entries()) expect(each).toBe(line(n));
});

test.each(["v1", "v2"])("values of every size are read as DuckDB prints them, from %s pages", async (version) => {
  const [path, duck] = [join(scratchFolder(), "t.parquet"), await duckdb()];
  // Around each power of ten, and around the powers of two where a float or a word ends.
  const powers = [...Array.from({ length: 19 }, (_, n) => 10n ** BigInt(n)), 2n ** 31n, 2n ** 32n, 2n ** 53n];
  const numbers = powers.flatMap((power) => [power - 1n, power, power + 1n]).flatMap((each) => [each, -each]);
  const columns = Object.entries({
    big: "v",
    small: "(v % 2147483648)::INT",
    unsigned: "((v::HUGEINT + 18446744073709551616) % 18446744073709551616)::UBIGINT",
    word: "(v & 4294967295)::UINTEGER",
    cents: "((v % 1000000000000000000)::DECIMAL(18,0) * 0.01)::DECIMAL(18,2)",
    wide: "(v::DECIMAL(38,0) * 0.00000000000000000001)::DECIMAL(38,20)",
    day: "DATE '1970-01-01' + (v % 100000000)::INT",
    moment: "make_timestamp(v)",
    clock: "make_timestamp(v)::TIME",
    words: "repeat('é', (abs(v) % 70)::INT)",
  });
  const names = columns.map(([name]) => name);
  // With repeats, every column gets a dictionary.
  for (const repeats of [1, 40]) {
    await duck(`COPY (SELECT ${columns.map(([name, value]) => `${value} AS ${name}`)}
      FROM range(${repeats}), unnest([${numbers}, NULL]::BIGINT[]) r(v)) TO '${path}' (PARQUET_VERSION ${version})`);
    const expected = await duck(
      `SELECT ${names.map((name) => `regexp_replace(${name}::VARCHAR, ' \\(BC\\)(.*)', '\\1 BC')`)} FROM '${path}'`,
    );
    const file = storedFileAt(path);
    const actual = [];
    for await (const batch of readParquet(file, { table: { name: "t" }, ...(await describeParquet(file)) })) {
      for (let row = 0; row < batch.rowCount; row++) actual.push(names.map((_, at) => batch.text(row, at)));
    }
    expect(actual).toHaveLength(repeats * (numbers.length + 1));
    expect(actual).toEqual(expected);
  }
});

test.each(["SNAPPY", "UNCOMPRESSED"])("we read the second version of data pages, %s", async (codec) => {
  const { parquetWriteBuffer } = await dependencyOf("packages/files", "hyparquet-writer");
  const rows = Array.from({ length: 3000 }, (_, n) => ({
    n: n % 7 === 0 ? null : n - 9,
    word: n % 5 === 0 ? null : `é${n % 3}`,
    text: `row ${n}`,
    none: null,
  }));
  const columnData = Object.entries({ n: "INT32", word: "STRING", text: "STRING", none: "STRING" }).map(
    ([name, type]) => ({ name, type, nullable: name !== "text", data: rows.map((row) => row[name]) }),
  );
  const path = join(scratchFolder(), "t.parquet");
  writeFileSync(path, Buffer.from(parquetWriteBuffer({ columnData, codec, pageSize: 2000, rowGroupSize: 1700 })));
  expect(await readRows({ url: `file:${path}` })).toEqual(rows);
});

test("we read the INT96 timestamps of Spark and Hive", async () => {
  const [{ parquetWriteBuffer, ByteWriter }, { writeMetadata }, { parquetMetadata }] = await Promise.all(
    ["hyparquet-writer", "hyparquet-writer/src/metadata.js", "hyparquet"].map((name) =>
      dependencyOf("packages/files", name),
    ),
  );
  // No writer at hand has the type, so twelve plain bytes are given its name.
  const value = Buffer.alloc(12);
  value.writeBigInt64LE(3_600_000_000_001n);
  value.writeInt32LE(2_451_545, 8);
  const schema = [
    { name: "root", num_children: 1 },
    { name: "at", type: "FIXED_LEN_BYTE_ARRAY", type_length: 12, repetition_type: "OPTIONAL" },
  ];
  const written = parquetWriteBuffer({ schema, columnData: [{ name: "at", data: [value, null] }], statistics: false });
  const [metadata, footer, path] = [parquetMetadata(written), new ByteWriter(), join(scratchFolder(), "t.parquet")];
  metadata.schema[1].type = metadata.row_groups[0].columns[0].meta_data.type = "INT96";
  writeMetadata(footer, metadata);
  const pages = Buffer.from(written, 0, written.byteLength - 8 - metadata.metadata_length);
  writeFileSync(path, Buffer.concat([pages, footer.getBytes(), Buffer.from("PAR1")]));
  expect(await readRows({ url: `file:${path}` })).toEqual([{ at: "2000-01-01T01:00:00.000000001" }, { at: null }]);

  writeFileSync(path, pages);
  expect((await failure(readRows({ url: `file:${path}` }))).message).toContain("can't be read as Parquet");
});

test("days are counted as Date counts them", () => {
  const property = fc.property(fc.integer({ min: -1e8, max: 1e8 }), (days) => {
    const date = new Date(days * 86_400_000);
    const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
    expect(daysOf(year, month, day)).toBe(days);
    const out = Buffer.alloc(20);
    expect(
      out
        .toString("latin1", 0, putDate(days, out, 0))
        .split(/[- ]/)
        .map((part) => Number(part) || part),
    ).toEqual(year > 0 ? [year, month, day] : [1 - year, month, day, "BC"]);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});
