// Applying one changelog from a topic and from a file. It runs on librdkafka's mock, unless a broker is given.
import { strict as assert } from "node:assert";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { startKafka } from "@tableferry/testkit";
import { createStatement, digest } from "./lab.js";
import { measure, shellQuote, tableferry } from "./measure.js";

/** The dialect is an optional install, which the command looks for in its folder. */
const WITH_DIALECT = fileURLToPath(new URL("..", import.meta.url));
const PARTITIONS = [0, 1, 2, 3];
/** The mock keeps 5 MB in each partition, which holds a quarter of this many changes under gzip. */
const MOST_CHANGES = 240_000;

/** Each partition's changes, as Debezium writes them without a schema: of ten, six insert, three update and one deletes. */
async function writeChangelog(lab, changes, folder) {
  const source = await lab.filled("postgres", 0.6 * changes);
  const changeOf = (op, before, after) =>
    `json_build_object('before', ${before}, 'after', ${after}, 'source', json_build_object('db', 'shop',
       'schema', 'public', 'table', 'lineitem', 'ts_ms', 1714557620000 + id), 'op', '${op}')::jsonb::text`;
  const old = "json_build_object('id', id)";
  const steps = [
    `SELECT id, ${changeOf("c", "NULL", "l")} FROM lineitem l`,
    `UPDATE lineitem l SET quantity = quantity + 1 WHERE id % 6 < 3 RETURNING id, ${changeOf("u", "NULL", "l")}`,
    `DELETE FROM lineitem WHERE id % 6 = 5 RETURNING id, ${changeOf("d", old, "NULL")}`,
  ];
  let lines = [];
  for (const sql of steps) lines = lines.concat(await source.query(sql));
  const textOf = (some) => some.map(([, line]) => `${line}\n`).join("");
  writeFileSync(join(folder, "lineitem.jsonl"), textOf(lines));
  for (const at of PARTITIONS) writeFileSync(join(folder, `${at}`), textOf(lines.filter(([id]) => id % 4 === at)));
  return digest(source).finally(() => source.close());
}

async function start() {
  const cluster = await startKafka();
  if (!cluster) throw new Error("The benchmark needs a recent kcat, or micromamba.");
  return cluster;
}

/** Sends the folder's file for each partition, and gives the topic's URL. */
async function fillTopic({ kcat, brokers }, folder) {
  const topic = `bench${randomBytes(4).toString("hex")}.public.lineitem`;
  const producer = `${shellQuote(kcat)} -P -b ${brokers} -t ${topic} -z gzip -X linger.ms=1000`;
  for (const at of PARTITIONS) await measure(`${producer} -p ${at} -l ${shellQuote(join(folder, `${at}`))}`);
  return `kafka://${brokers}/${topic}`;
}

const applying = (url, target) =>
  `cd ${shellQuote(WITH_DIALECT)} && ${tableferry({ url }, target, "--format debezium-json")}`;

/** Inserts that compress so well that the mock holds millions. */
async function growth(lab, rows) {
  const cluster = await start();
  const folder = mkdtempSync(join(tmpdir(), "tableferry-bench-"));
  const lines = [];
  try {
    for (const size of [rows / 4, rows]) {
      for (const at of PARTITIONS) {
        const line = (_, n) => `{"op":"c","after":{"id":${4 * n + at},"note":"${"note ".repeat(20)}"}}\n`;
        writeFileSync(join(folder, `${at}`), Array.from({ length: size / 4 }, line).join(""));
      }
      const target = await lab.empty("postgres");
      await target.query("CREATE TABLE lineitem (id bigint PRIMARY KEY, note text)");
      const { seconds, megabytes } = await measure(applying(await fillTopic(cluster, folder), target));
      assert.deepEqual(await target.query("SELECT count(*) FROM lineitem"), [[String(size)]]);
      await target.close();
      lines.push(`${size} inserts: ${seconds.toFixed(1)} s, peak ${megabytes.toFixed(0)} MB`);
    }
    return lines;
  } finally {
    rmSync(folder, { recursive: true });
    await cluster.stop();
  }
}

export const kafka = (rows) => [againstFile(rows), { title: "Kafka: memory", report: (lab) => growth(lab, rows) }];

function againstFile(rows) {
  const changes = Math.min(rows, MOST_CHANGES);
  let prepared;
  let cluster;

  async function changelog(lab) {
    cluster ??= await start();
    const folder = mkdtempSync(join(tmpdir(), "tableferry-bench-"));
    const expected = await writeChangelog(lab, changes, folder);
    return {
      folder,
      expected,
      topic: await fillTopic(cluster, folder),
      file: `file:${join(folder, "lineitem.jsonl")}`,
    };
  }

  const contender = (name, from, more) => ({
    name,
    ...more,
    async prepare(lab) {
      prepared ??= await changelog(lab);
      const { expected, [from]: url } = prepared;
      const target = await lab.empty("postgres");
      await target.query(createStatement("postgres", true));
      return {
        command: applying(url, target),
        async check() {
          assert.equal(await digest(target), expected, `${name} didn't apply the changelog exactly`);
          await target.close();
        },
      };
    },
  });

  return {
    title: `Kafka: applying ${changes} changes to PostgreSQL`,
    ours: contender("tableferry, from a topic", "topic"),
    others: [contender("tableferry, from a file", "file", { compareMemory: true })],
    async end() {
      rmSync(prepared.folder, { recursive: true });
      await cluster.stop();
    },
  };
}
