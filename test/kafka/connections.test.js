import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { read } from "@tableferry/core";
import { expect, onTestFinished } from "vitest";
import { certificateAuthority } from "../support/certificates.js";
import { database } from "../support/databases.js";
import { soon, startFollowing } from "../support/following.js";
import { copy, dialects, failure, readRows } from "../support/jobs.js";
import { change, kafkaServer } from "../support/kafka.js";
import { startGateway } from "./gateway.js";

const kafka = await kafkaServer({ mock: 1 });
const { test } = kafka;
const account = { user: "app", password: "p@ss,w0rd" };
const insert = (id) => change("c", null, { id });

async function oneRow() {
  const topic = await kafka.topic();
  await topic.send(0, [insert(1)]);
  return { ...topic, at: (address, more = "") => ({ url: `${topic.url.replace(kafka.brokers, address)}${more}` }) };
}

test("a broker that is down is passed over for the next in the URL", async () => {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const down = `127.0.0.1:${server.address().port}`;
  await once(server.close(), "close");
  const topic = await oneRow();
  expect(await readRows(topic.at(`${down},${kafka.brokers}`))).toEqual([{ id: 1n }]);
  expect(await failure(readRows(topic.at(down)))).toMatchObject({
    code: "CONNECTION_FAILED",
    message: expect.stringContaining("ECONNREFUSED"),
  });
});

test("TLS checks the broker's certificate, and shows the client's", async () => {
  const authority = certificateAuthority();
  onTestFinished(authority.remove);
  const [own, client] = [authority.issue("broker", "IP:127.0.0.1"), authority.issue("client")];
  const [cert, key, ca] = [own.cert, own.key, authority.cert].map((path) => readFileSync(path));
  const { address } = await startGateway(kafka.brokers, { secure: { cert, key, ca, requestCert: true } });
  const topic = await oneRow();
  const trusting = `&sslrootcert=${authority.cert}`;
  expect(await readRows(topic.at(address, `${trusting}&sslcert=${client.cert}&sslkey=${client.key}`))).toEqual([
    { id: 1n },
  ]);
  expect((await failure(readRows(topic.at(address, "&ssl=true")))).message).toMatch(/certificate/);
  for (const more of [trusting, ""])
    expect((await failure(readRows(topic.at(address, more)))).code).toBe("CONNECTION_FAILED");
});

test.each(["plain", "scram-sha-256", "scram-sha-512"])(
  "SASL %s logs in, and keeps the password to itself",
  async (sasl) => {
    const { address, mechanisms } = await startGateway(kafka.brokers, { account });
    const topic = await oneRow();
    expect(await readRows(topic.at(`app:${account.password}@${address}`, `&sasl=${sasl}`))).toEqual([{ id: 1n }]);
    expect([...mechanisms]).toEqual([sasl.toUpperCase()]);
    const error = await failure(readRows(topic.at(`app:wrong-secret@${address}`, `&sasl=${sasl}`)));
    expect(error.code).toBe("AUTHENTICATION_FAILED");
    expect(JSON.stringify(error)).not.toContain("secret");
    expect((await failure(readRows(topic.at(`app:x@${address}`)))).hint).toContain("sasl=");
    expect((await failure(readRows(topic.at(address)))).hint).toContain("sasl");
  },
);

test("after a lost connection, a copy and a read go on without a gap or a repeat", async () => {
  const gateway = await startGateway(kafka.brokers, {});
  const topic = await oneRow();
  const from = topic.at(gateway.address);
  const to = await database("sqlite");
  const { stop } = await startFollowing(from, to);
  const ids = [];
  for await (const { input } of read({ source: from, follow: true }, { dialects })) {
    if (ids.push(input.id) === 3) break;
    gateway.cut();
    await topic.send(ids.length, [insert(ids.length + 1)]);
  }
  expect(ids).toEqual([1n, 2n, 3n]);
  await soon(async () => expect(await to.rows("t")).toEqual([["1"], ["2"], ["3"]]));
  await stop();
});

test("a second run of a job that writes to Kafka is refused while the first lives", async () => {
  const topic = await oneRow();
  const topics = kafka.namespace();
  const { stop } = await startFollowing(topic, topics);
  expect((await failure(copy(topic, topics))).code).toBe("JOB_RUNNING");
  await stop();
  expect(await readRows(topics)).toEqual([{ id: 1n }]);
});
