// Copies from MariaDB into MySQL and MariaDB, against the tools that come with them.
import { strict as assert } from "node:assert";
import { findProgram } from "@tableferry/testkit/internal";
import { createStatement, digest } from "./lab.js";
import { shellQuote, tableferry, together } from "./measure.js";

function login({ url }) {
  const { username, password, port } = new URL(url);
  return `--host=127.0.0.1 --port=${port} --user=${username} --password=${password}`;
}

/** `mariadb-dump` piped into the target's client, once for each half of the table. */
function dumpInHalves(source, target, rows) {
  const dump = `mariadb-dump --no-defaults ${login(source)} --default-character-set=utf8mb4 --single-transaction`;
  const onlyRows = "--no-create-info --skip-add-locks --skip-disable-keys";
  const halves = [`id <= ${rows / 2}`, `id > ${rows / 2}`].map(
    (half) => `${dump} ${onlyRows} --where=${shellQuote(half)} ${source.name} lineitem | ${target.client}`,
  );
  return `${target.client} -e ${shellQuote(createStatement(target.engine))} && { ${together(halves)}; }`;
}

function mydumper(source, target, rows) {
  return `folder=$(mktemp -d) && trap 'rm -r "$folder"' EXIT &&
    mydumper ${login(source)} --database=${source.name} --threads=2 --rows=${rows / 2} --outputdir="$folder" &&
    myloader ${login(target)} --database=${target.name} --threads=2 --directory="$folder"`;
}

export function intoMysql(rows) {
  const contender = (name, engine, command, { size = rows, ...more } = {}) => ({
    name,
    ...more,
    async prepare(lab) {
      const source = await lab.source("mariadb", size);
      const target = await lab.empty(engine);
      const [[localInfile]] = await target.query("SELECT @@local_infile");
      assert.equal(Number(localInfile), engine === "mysql" ? 0 : 1, "local_infile isn't at its default");
      return {
        command: command(source, target, size),
        async check() {
          assert.equal(await digest(target), source.digest, `${name} didn't copy the table exactly`);
          await target.close();
        },
      };
    },
  });
  const copy = (source, target) => tableferry(source, target);
  const unless = (program) => ({ missing: findProgram(program) ? undefined : program });
  return [
    {
      title: "Copy, MariaDB to MySQL, with local_infile off",
      ours: contender("tableferry", "mysql", copy),
      others: [
        contender("mariadb-dump, piped", "mysql", dumpInHalves, unless("mariadb-dump")),
        contender("tableferry, a tenth of it", "mysql", copy, { size: rows / 10, compareMemory: true }),
      ],
    },
    {
      title: "Copy, MariaDB to MariaDB",
      ours: contender("tableferry", "mariadb", copy),
      others: [contender("mydumper, then myloader", "mariadb", mydumper, unless("mydumper"))],
    },
  ];
}
