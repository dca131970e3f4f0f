// Into SQLite and out of it, against its own shell piped to and from psql.
import { strict as assert } from "node:assert";
import { hash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { findProgram } from "@tableferry/testkit/internal";
import Database from "better-sqlite3";
import { createStatement, digest } from "./lab.js";
import { measure, shellQuote, tableferry, together } from "./measure.js";

/** The table as a copy creates it: the key is the rowid, and decimals are text, which keeps their digits. */
const CREATE = createStatement("postgres", true)
  .replace("bigint PRIMARY KEY", "INTEGER PRIMARY KEY")
  .replaceAll("numeric(", "DECIMAL_TEXT(");

function newFile() {
  const folder = mkdtempSync(join(tmpdir(), "tableferry-bench-"));
  const path = join(folder, "lineitem.db");
  return { path, url: `sqlite:${path}`, remove: () => rmSync(folder, { recursive: true }) };
}

const shell = ({ path }, ...commands) => `sqlite3 -bail -csv ${[path, ...commands].map(shellQuote).join(" ")}`;
const psql = ({ client }, sql) => `${client} -c ${shellQuote(sql)}`;

/** A file has one writer, so this is one stream. */
function pipeIn(source, file) {
  const dump = psql(source, "SET DateStyle = ISO; COPY lineitem TO STDOUT (FORMAT csv)");
  return `${dump} | ${shell(file, CREATE, ".import /dev/stdin lineitem")}`;
}

/** `.import` has no way to say NULL. Putting that right isn't timed. */
const RESTORE_NULLS = "UPDATE lineitem SET received = nullif(received, ''), comment = nullif(comment, '')";

function pipeOut(file, target, rows) {
  const load = psql(target, "COPY lineitem FROM STDIN (FORMAT csv)");
  const halves = [`id <= ${rows / 2}`, `id > ${rows / 2}`].map(
    (part) => `${shell(file, `SELECT * FROM lineitem WHERE ${part}`)} | ${load}`,
  );
  const key = psql(target, "ALTER TABLE lineitem ADD PRIMARY KEY (id)");
  return `${psql(target, createStatement("postgres"))} && { ${together(halves)}; } && ${key}`;
}

/** What `digest` gives for a server. An integer that is stored as a real would be printed with a point. */
function digestOfFile({ path }) {
  const db = new Database(path, { readonly: true });
  const texts = db.prepare(`SELECT concat_ws('|', id, orderkey, partkey, suppkey, linenumber, quantity, extendedprice,
    discount, tax, returnflag, linestatus, shipdate, commitdate, shipinstruct, shipmode, coalesce(comment, 'null'),
    substr(received || iif(length(received) = 19, '.', '') || '000000', 1, 26)) FROM lineitem`);
  let count = 0;
  let sum = 0n;
  for (const text of texts.pluck().iterate()) {
    count++;
    sum += BigInt(`0x${hash("md5", text).slice(0, 15)}`);
  }
  const keys = db.prepare("SELECT count(*) FROM pragma_table_info('lineitem') WHERE pk").pluck().get();
  db.close();
  return `${count} ${sum} ${keys}`;
}

export function sqlite(rows) {
  const missing = findProgram("sqlite3") ? undefined : "sqlite3";
  const ours = (source, target) => tableferry(source, target);

  const into = (name, command, { size = rows, after, ...more } = {}) => ({
    name,
    ...more,
    async prepare(lab) {
      const source = await lab.source("postgres", size);
      const file = newFile();
      return {
        command: command(source, file),
        async check() {
          if (after) await measure(shell(file, after));
          assert.equal(digestOfFile(file), source.digest, `${name} didn't copy the table exactly`);
          file.remove();
        },
      };
    },
  });

  /** The files to read, by their count of rows. */
  const files = new Map();
  const outOf = (name, command, { size = rows, ...more } = {}) => ({
    name,
    ...more,
    async prepare(lab) {
      const original = await lab.source("postgres", size);
      if (!files.has(size)) {
        files.set(size, newFile());
        await measure(tableferry(original, files.get(size)));
      }
      const target = await lab.empty("postgres");
      return {
        command: command(files.get(size), target, size),
        async check() {
          assert.equal(await digest(target), original.digest, `${name} didn't copy the table exactly`);
          await target.close();
        },
      };
    },
  });

  const tenth = { size: rows / 10, compareMemory: true };
  return [
    {
      title: "SQLite to PostgreSQL",
      ours: outOf("tableferry", ours),
      others: [outOf("sqlite3 -csv into psql", pipeOut, { missing }), outOf("tableferry, a tenth of it", ours, tenth)],
      end() {
        for (const file of files.values()) file.remove();
      },
    },
    {
      title: "SQLite from PostgreSQL",
      ours: into("tableferry", ours),
      others: [
        into("psql into sqlite3's .import", pipeIn, { missing, after: RESTORE_NULLS }),
        into("tableferry, a tenth of it", ours, tenth),
      ],
    },
  ];
}
