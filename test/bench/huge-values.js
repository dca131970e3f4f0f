// One value of 200 MB, which shows how often a copy holds a row.
import { strict as assert } from "node:assert";
import { tableferry } from "./measure.js";

const NAMES = { postgres: "PostgreSQL", mariadb: "MariaDB" };
/** Forty bytes, with some that need escaping and some that aren't ASCII. */
const UNIT = Buffer.from("größe\t東京 \\ 🙂\n0123456789abcdefgh").toString("hex");
const REPEATS = 5_000_000;

const VALUES = {
  postgres: {
    text: ["text", `repeat(convert_from(decode('${UNIT}', 'hex'), 'UTF8'), ${REPEATS})`],
    bytes: ["bytea", `decode(repeat('00ff${UNIT.slice(4)}', ${REPEATS}), 'hex')`],
  },
  mariadb: {
    text: ["longtext CHARACTER SET utf8mb4", `repeat(_utf8mb4 X'${UNIT}', ${REPEATS})`],
    bytes: ["longblob", `repeat(X'00ff${UNIT.slice(4)}', ${REPEATS})`],
  },
};

const digest = async ({ query }) => String(await query("SELECT id, octet_length(body), md5(body) FROM huge"));

function comparison(kind, from, to) {
  async function prepare(lab) {
    const source = await lab.empty(from);
    const target = await lab.empty(to);
    const [type, value] = VALUES[from][kind];
    await source.query(
      `CREATE TABLE huge (id integer PRIMARY KEY, body ${type}); INSERT INTO huge VALUES (1, ${value})`,
    );
    return {
      command: tableferry(source, target),
      async check() {
        const expected = await digest(source);
        assert.match(expected, /^1,200000000,/);
        assert.equal(await digest(target), expected, "the value didn't arrive exactly");
        await source.close();
        await target.close();
      },
    };
  }
  return {
    title: `Huge: 200 MB of ${kind}, ${NAMES[from]} to ${NAMES[to]}`,
    mostRuns: 1,
    ours: { name: "tableferry", prepare },
    others: [],
  };
}

export function hugeValues() {
  const engines = Object.keys(NAMES);
  return ["text", "bytes"].flatMap((kind) =>
    engines.flatMap((from) => engines.map((to) => comparison(kind, from, to))),
  );
}
