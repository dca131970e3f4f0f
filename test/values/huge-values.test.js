// A row past 8 MiB is read and written in pieces, and one past 16 MiB comes from MySQL in several packets.
import { createHash } from "node:crypto";
import { expect } from "vitest";
import { database, testOn } from "../support/databases.js";
import { copy } from "../support/jobs.js";

const TEXT = Buffer.from("größe\t東京 \\N \\ 🙂\r\nx0");
const BYTES = Buffer.from("00ff5c4e090a78e9ab", "hex");
/** How often each row repeats the text and the bytes. */
const REPEATS = [
  [1, 2],
  [700_000, null],
  [0, 0],
  [3, 1_900_000],
  [null, 1],
  [40_000, 500_000],
  [2, 3],
];

const SQL = {
  postgres: {
    create: "CREATE TABLE t (id int PRIMARY KEY, body text, octets bytea, flag boolean, due date)",
    text: (count) => `repeat(convert_from(decode('${TEXT.toString("hex")}', 'hex'), 'UTF8'), ${count})`,
    bytes: (count) => `decode(repeat('${BYTES.toString("hex")}', ${count}), 'hex')`,
  },
  mariadb: {
    create:
      "CREATE TABLE t (id int PRIMARY KEY, body longtext CHARSET utf8mb4, octets longblob, flag boolean, due date)",
    text: (count) => `repeat(_utf8mb4 X'${TEXT.toString("hex")}', ${count})`,
    bytes: (count) => `repeat(X'${BYTES.toString("hex")}', ${count})`,
  },
};

const hashOf = (unit, count) =>
  count === null
    ? null
    : createHash("md5")
        .update(Buffer.alloc(unit.length * count, unit))
        .digest("hex");

for (const [from, to] of [
  ["postgres", "mariadb"],
  ["mariadb", "postgres"],
  ["postgres", "postgres"],
]) {
  testOn(from, to)(`${from} to ${to}: huge values arrive exactly, and so do their neighbours`, async () => {
    const { create, text, bytes } = SQL[from];
    const rows = REPEATS.map(
      ([texts, raws], id) => `(${id}, ${text(texts)}, ${bytes(raws)}, true, '2020-01-0${id + 1}')`,
    );
    const source = await database(from, `${create}; INSERT INTO t VALUES ${rows}`);
    const target = await database(to);
    await copy(source, target);
    const summary = "SELECT md5(body), md5(octets), extract(day FROM due) FROM t WHERE concat(flag) IN ('t', '1')";
    expect(await target.query(`${summary} ORDER BY id`)).toEqual(
      REPEATS.map(([texts, raws], id) => [hashOf(TEXT, texts), hashOf(BYTES, raws), `${id + 1}`]),
    );
  });
}
