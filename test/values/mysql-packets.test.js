// MySQL's reader finds the rows in the socket's bytes by itself.
import { EventEmitter } from "node:events";
import { expect, onTestFinished } from "vitest";
import { MysqlClient } from "../../dialects/mysql/dist/client.js";
import { read } from "../../dialects/mysql/dist/reader.js";
import { database, series, testEach, testOn } from "../support/databases.js";

async function connect(engine) {
  const { url } = await database(engine);
  const options = { role: "source", signal: new AbortController().signal, warn() {} };
  const client = await MysqlClient.connect({ url }, options);
  onTestFinished(() => client.close());
  return client;
}

/** From now on, the server's bytes arrive in pieces of these sizes, over and over. */
function cutInto({ driver }, sizes) {
  const socket = driver.stream;
  const write = (...args) => socket.write(...args);
  const cut = Object.assign(new EventEmitter(), { write, pause: () => socket.pause(), resume: () => socket.resume() });
  let turn = 0;
  cut.on("data", socket.listeners("data")[0]);
  socket.removeAllListeners("data").on("data", (bytes) => {
    for (let at = 0; at < bytes.length; turn++) {
      const piece = bytes.subarray(at, at + sizes[turn % sizes.length]);
      at += piece.length;
      cut.emit("data", piece);
    }
  });
  driver.stream = cut;
  return () => Object.assign(driver, { stream: socket });
}

async function rowsOf(client, sql, width) {
  const columns = Array.from({ length: width }, (_, at) => ({ name: `c${at}`, type: { kind: "text" } }));
  const rows = [];
  for await (const batch of read(client, sql, { table: { name: "t" }, columns }))
    for (const row of batch.rows()) rows.push(Object.values(row));
  return rows;
}

testEach(["mariadb", "mysql"], "rows and errors are found wherever the socket cuts them", async (engine) => {
  const client = await connect(engine);
  const numbers = series(300);
  const sql = `SELECT IF(n % 3 = 0, NULL, repeat('x', n - 1)), n, '' FROM ${numbers} ORDER BY n`;
  const expected = Array.from({ length: 300 }, (_, at) => [(at + 1) % 3 ? "x".repeat(at) : null, `${at + 1}`, ""]);
  const failing = `SELECT (SELECT 1 UNION SELECT 2 FROM DUAL WHERE n > 200) FROM ${numbers}`;
  onTestFinished(cutInto(client, [1, 1, 1, 1, 1, 2, 3, 4, 5, 700, 7, 1, 259]));
  for (let turn = 0; turn < 5; turn++) {
    expect(await rowsOf(client, sql, 3)).toEqual(expected);
    expect(await rowsOf(client, "SELECT 1 FROM DUAL WHERE false", 1)).toEqual([]);
    await expect(rowsOf(client, failing, 1)).rejects.toThrow(/more than 1 row/);
    await expect(rowsOf(client, "SELECT nothing", 1)).rejects.toThrow(/Unknown column/);
    // The read waits its turn behind a query.
    const [before, rows] = await Promise.all([client.query("SELECT 'a' AS v"), rowsOf(client, "SELECT 'b'", 1)]);
    expect([before, rows]).toEqual([[{ v: "a" }], [["b"]]]);
  }
});

testOn("mysql")("a row may fill its packet exactly, or start with the byte that ends the rows", async () => {
  const client = await connect("mysql");
  // The value's length takes four bytes, and a packet holds 2 ** 24 - 1.
  const sizes = [2 ** 24 - 6, 2 ** 24 - 5, 1, 2 ** 24 - 4, 2 ** 24, 2];
  const rows = await rowsOf(client, sizes.map((size) => `SELECT repeat('x', ${size})`).join(" UNION ALL "), 1);
  expect(rows.map(([value]) => [value.length, /[^x]/.test(value)])).toEqual(sizes.map((size) => [size, false]));
});
