import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { database, scratchFolder } from "../support/databases.js";
import { command } from "../support/jobs.js";
import { change, kafkaServer } from "../support/kafka.js";

const kafka = await kafkaServer();
const { test } = kafka;
const block = (options) => `Kafka { bootstrap.servers = "${kafka.brokers}"\n${options}\n}`;

function run(source, sink, name = "run") {
  const path = join(scratchFolder(), "job.conf");
  writeFileSync(path, `source { ${source} }\nsink { ${sink} }`);
  return command([name, path]);
}

test("a source's schema chooses and types the columns, and its changes reach a table", async () => {
  const topic = await kafka.topic();
  const row = (id, day) => ({ id, day, unwanted: 1 });
  await topic.send(1, [change("c", null, row(1, 0)), "{", change("u", null, row(1, 19_844))]);
  const to = await database("sqlite");
  const source =
    block(`topic = "${topic.name}", format = debezium_json, start_mode = earliest, format_error_handle_way = skip
    schema { fields { day = date, id = int } }`);
  const { status, stderr } = await run(
    source,
    `Jdbc { url = "jdbc:${to.url}", generate_sink_sql = true, table = sink, primary_keys = [id] }`,
  );
  expect(status, stderr).toBe(0);
  expect(stderr).toContain("partition 1, offset 1");
  expect(await to.rows("sink")).toEqual([["2024-05-01", "1"]]);
});

test("rows go to a topic with their key, and a pattern reads them from given offsets", async () => {
  const topics = kafka.namespace();
  const topic = topics.of("t");
  const from = await database("sqlite", "CREATE TABLE t (id int, name text); INSERT INTO t VALUES (1, 'a'), (2, 'b')");
  const written = await run(
    `Jdbc { url = "jdbc:${from.url}", table_path = t }`,
    block(`topic = "${topic.name}", partition = 2, partition_key_fields = [name]`),
  );
  expect(written.status, written.stderr).toBe(0);
  expect(await topic.messages()).toEqual([
    { partition: 2, key: { name: "a" }, value: { id: 1, name: "a" } },
    { partition: 2, key: { name: "b" }, value: { id: 2, name: "b" } },
  ]);
  const source = block(`topic = "${topics.prefix}.*", pattern = true, schema { fields { id = bigint } }
    start_mode = specific_offsets, start_mode.offsets { "${topic.name}-2" = 1 }`);
  const rules =
    "field_rules = [{ field_name = id, field_type = bigint, field_value = [{ rule_type = MIN, rule_value = 2 }] }]";
  const asserted = await run(source, `Assert { rules { ${rules} } }`);
  expect(asserted).toMatchObject({ status: 0, stderr: expect.stringContaining("Read 1 row of 1 table") });
});

test.each([
  ["format = avro", "Use json"],
  ["semantics = EXACTLY_ONCE", "at least once"],
  ['kafka.config { ssl.truststore.location = "a.jks" }', "PEM"],
  ["kafka.config { security.protocol = SASL_SSL, sasl.mechanism = PLAIN }", "sasl.jaas.config"],
])("a sink with %s is refused", async (option, message) => {
  const { status, stderr } = await run('LocalFile { path = "a.csv" }', block(`topic = t\n${option}`), "validate");
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
});

test.each([
  ["", 'LocalFile { path = "out", file_format_type = json }', "can't be written to files"],
  ["time_unit = ms", "Console {}", "time_unit has no meaning in the format json"],
])("a source with '%s' and the sink %s is refused", async (option, sink, message) => {
  const { status, stderr } = await run(block(`topic = t\n${option}`), sink, "validate");
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringContaining(message) });
});
