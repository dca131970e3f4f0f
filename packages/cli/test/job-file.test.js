import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { readJob, readJobFile } from "../dist/job-file/read-job-file.js";
import { SourceText } from "../dist/job-file/source-text.js";

const JOB = `# Nightly
env { parallelism = 4, read_limit { rows_per_second = "500" } }
source {
  jdbc {
    url = jdbc:mysql://db:3306/shop?useSSL=true // the replica
    user = reader
    password = \${PASSWORD}
    driver = "com.mysql.cj.jdbc.Driver"
    table-list = [
      { table_path = 'shop.größe-1' },
      { table_path = "shop.orders", query = """select "a"
from orders""", partition_column = id, split.size: \${SIZE:100}, },
    ]
  }
}
transform {}
sink {
  Jdbc { url = "jdbc:postgresql://\${HOST}/dw", table = "raw.\${table_name}", tablePrefix = x_, data_save_mode = drop_DATA }
}
`;
const VARIABLES = { PASSWORD: '$abc" } ${HOST}', HOST: "dw.example" };
const read = (text, warn = () => {}) => readJob(new SourceText("job.conf", text), VARIABLES, warn);
const inSource = (options) => `source { Jdbc {\n  url = "x:y"\n  ${options}\n} }`;

test("a job is read, and a variable's value is only text", () => {
  expect(read(JOB, expect.unreachable)).toMatchObject({
    parallelism: 4,
    rowsPerSecond: 500,
    pipelines: [
      {
        source: {
          url: "jdbc:mysql://db:3306/shop?useSSL=true",
          password: VARIABLES.PASSWORD,
          tables: [
            { path: "shop.größe-1" },
            { query: 'select "a"\nfrom orders', partitionColumn: "id", splitSize: 100 },
          ],
        },
        target: { url: "jdbc:postgresql://dw.example/dw", into: "raw.x_${table_name}", mode: "truncate" },
      },
    ],
  });
});

test("a repeated plugin block is a list, wired by plugin_input", () => {
  const job = read(`source { Jdbc { url = "a:", plugin_output = one }\n Jdbc { url = "b:", result_table_name = two } }
    sink { Jdbc { url = "c:", plugin_input = two }\n Jdbc { url = "d:" } }`);
  expect(job.pipelines.map(({ source, target }) => source.url + target.url)).toEqual(["b:c:", "a:d:", "b:d:"]);
});

test("every way of saving a file gives the same job", () => {
  const folder = mkdtempSync(join(tmpdir(), "tableferry-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const utf16 = () => Buffer.from(`\ufeff${JOB}`, "utf16le");
  const path = join(folder, "job.conf");
  for (const bytes of [
    `\ufeff${JOB}`,
    JOB.replaceAll("\n", "\r\n"),
    JOB.replaceAll("  ", "\t"),
    utf16(),
    utf16().swap16(),
    utf16().subarray(2),
  ]) {
    writeFileSync(path, bytes);
    expect(readJobFile(path, VARIABLES, expect.unreachable)).toEqual(read(JOB));
  }
  writeFileSync(path, Buffer.from(JOB, "latin1"));
  expect(() => readJobFile(path, VARIABLES)).toThrow(/:10:30: this is not valid UTF-8/);
  writeFileSync(path, " ".repeat(17 << 20));
  expect(() => readJobFile(path, VARIABLES)).toThrow("16 MiB");
});

test.each([
  ["source {\n Jdbc {", "2:7: this { is never closed"],
  ["source { } }", "1:12: this } closes nothing"],
  ['include "other.conf"', "1:1: include is not supported"],
  ["sorce {}", "1:1: a job has no section sorce"],
  ["source { Kafka {} }", "1:10: the source plugin Kafka is not supported"],
  ["transform { sql {} }", "1:13: the transform sql is not supported"],
  ["source { Jdbc { user = a } }", "1:10: this block has no url"],
  [inSource("user = a password = b"), "3:21: a comma or a new line is missing"],
  [inSource("user =\n password = b"), "3:9: user has no value"],
  [inSource("password = ${NOPE}"), "3:14: the variable NOPE is not set"],
  [inSource("partition_num = many"), "3:19: partition_num must be a whole number"],
  [inSource("where_conditon = x"), "3:3: a Jdbc source has no option where_conditon"],
  [inSource('query = "\\d"'), "3:12: this backslash starts no escape"],
  [`a = ${"[".repeat(100_000)}`, "1:69: the job nests deeper than the limit of 64"],
])("error %$ has its place and cause", (text, message) => {
  expect(() => read(text)).toThrow(`job.conf:${message}`);
});

test("an unknown option that is near none gets a warning", () => {
  const warnings = [];
  read(inSource("colour = red"), (message) => warnings.push(message));
  expect(warnings).toEqual([expect.stringContaining("job.conf:3:3: a Jdbc source has no option colour")]);
});

test("a damaged file gives a job or an error with a place", () => {
  const edit = fc.tuple(
    fc.nat(JOB.length),
    fc.nat(8),
    fc.constantFrom("", ..."{}[]\"'=:,#$\\/\n", '"""', "${", "null"),
  );
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 4 }), (edits) => {
      const text = edits.reduce((job, [at, length, put]) => job.slice(0, at) + put + job.slice(at + length), JOB);
      try {
        expect(read(text).pipelines).toBeInstanceOf(Array);
      } catch (error) {
        expect(error).toMatchObject({
          name: "TableferryError",
          message: expect.stringMatching(/^job\.conf:\d+:\d+: /),
        });
      }
    }),
    { seed: 1, numRuns: 2000 },
  );
});
