import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { promisify } from "node:util";
import { startKafka } from "@tableferry/testkit";
import { afterAll, inject, onTestFinished, test } from "vitest";

export const PARTITIONS = [0, 1, 2, 3];

/** A change in Debezium's envelope, without a schema. */
export const change = (op, before, after, time = 1714557620000) => ({ op, before, after, source: { ts_ms: time } });

/**
 * Kafka for one test file. Its `test` is skipped if this machine has none, and its `realTest` unless that is a real
 * broker. Messages are written and read by `kcat`.
 */
export async function kafkaServer(options) {
  const cluster = await startKafka(options);
  if (!cluster && process.env.CI === "true") throw new Error("In CI, Kafka or its mock must run.");
  if (cluster && !options?.mock) writeFileSync(inject("kafkaMarker"), cluster.origin);
  afterAll(() => cluster?.stop());

  async function kcat(args, input = "") {
    const running = promisify(execFile)(cluster.kcat, ["-b", cluster.brokers, ...args], { maxBuffer: 1 << 28 });
    running.child.stdin.end(input);
    return (await running).stdout;
  }

  async function admin(work) {
    const { Admin } = await import("@platformatic/kafka");
    const client = new Admin({ clientId: "test", bootstrapBrokers: cluster.brokers.split(",") });
    return work(client).finally(() => client.close());
  }

  const urlOf = (path, parameters) =>
    `kafka://${cluster.brokers}/${path}?${new URLSearchParams({ format: "debezium-json", ...parameters })}`.replaceAll(
      "+",
      "%20",
    );

  const handle = (name) => ({
    name,
    url: urlOf(name),
    with: (parameters) => ({ url: urlOf(name, parameters) }),
    /** A message is an object, its bytes or text, `null`, or a pair of a key and one of those. */
    send(partition, messages, settings = {}) {
      const bytesOf = (value) => Buffer.from(value?.constructor === Object ? JSON.stringify(value) : (value ?? ""));
      const parts = messages.map((each) => (Array.isArray(each) ? each : [null, each]));
      const input = parts.flatMap(([key, value]) => [
        bytesOf(key),
        Buffer.from("\x1f"),
        bytesOf(value),
        Buffer.from("\x1e"),
      ]);
      const more = Object.entries(settings).flatMap((pair) => ["-X", pair.join("=")]);
      return kcat(
        ["-P", "-t", name, "-p", `${partition}`, "-Z", "-K", "\x1f", "-D", "\x1e", ...more],
        Buffer.concat(input),
      );
    },
    /** Each partition's messages in order, with their keys and values parsed. */
    async messages() {
      const lines = (await kcat(["-C", "-t", name, "-e", "-q", "-J", "-X", "fetch.wait.max.ms=10"])).match(/.+/g) ?? [];
      return lines
        .map((line) => JSON.parse(line))
        .map(({ partition, key, payload }) => ({ partition, key: JSON.parse(key), value: JSON.parse(payload) }));
    },
  });

  /** Topics whose names start alike, and go when the test ends. */
  function namespace() {
    const prefix = `t${randomBytes(4).toString("hex")}.public.`;
    const own = async (client) => (await client.listTopics()).filter((name) => name.includes(prefix));
    if (cluster.isReal)
      onTestFinished(() => admin(async (client) => client.deleteTopics({ topics: await own(client) })));
    return {
      prefix,
      url: urlOf(prefix),
      with: (parameters) => ({ url: urlOf(prefix, parameters) }),
      of: (table) => handle(prefix + table),
      async create(table) {
        const name = prefix + table;
        if (cluster.isReal)
          await admin((client) => client.createTopics({ topics: [name], partitions: 4, replicas: 1 }));
        else await kcat(["-L", "-t", name]);
        return handle(name);
      },
    };
  }

  return {
    ...cluster,
    run: kcat,
    admin,
    namespace,
    /** A new topic of four partitions, whose table is named `table`. */
    topic: (table = "t") => namespace().create(table),
    test: test.skipIf(!cluster),
    realTest: test.skipIf(!cluster?.isReal),
  };
}
