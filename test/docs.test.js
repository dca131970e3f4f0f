import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ENV, SINK, SOURCE } from "../packages/cli/dist/job-file/option-table.js";
import { database, ENGINES, testOn } from "./support/databases.js";
import { plan } from "./support/jobs.js";
import { TYPE_CASES, TYPE_SETUP } from "./support/type-cases.js";

const NAMES = { postgres: "PostgreSQL", mariadb: "MariaDB", mysql: "MySQL", sqlite: "SQLite" };
const GENERATED = "This page is made from the code. `npm test -- --update docs` writes it again.";
const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
const code = (text) => (text === "" ? "(none)" : `\`${text}\``);
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

testOn(...ENGINES)("the type table is what a plan creates", async () => {
  const sections = [];
  for (const from of ENGINES) {
    const types = [...new Set(TYPE_CASES[from].map(([type]) => type))];
    const source = await database(from, TYPE_SETUP[from]);
    for (const [at, type] of types.entries()) await source.query(`CREATE TABLE t${at} (v ${type} NULL)`);
    const others = ENGINES.filter((to) => to !== from);
    const created = [];
    for (const to of others) {
      const { tables } = await plan(source, await database(to));
      created.push(Object.fromEntries(tables.map(({ write }) => [write.table.name, write.columns[0].nativeType])));
    }
    const rows = types.map((type, at) => [type, ...created.map((byName) => byName[`t${at}`])].map(code));
    sections.push(`## From ${NAMES[from]}\n\n${table([NAMES[from], ...others.map((to) => NAMES[to])], rows)}`);
  }
  const intro = `# Type table

The column that a copy creates for each source type. Within one engine the type is kept. [Types and values](types.md)
says when a key or the data gives another; these tables are empty. \`mood\` and \`padded_mood\` are enums, \`positive\` is a domain, \`pair\` is a
composite type and \`span\` is a range type.`;
  await expect(`${[intro, GENERATED, ...sections].join("\n\n")}\n`).toMatchFileSnapshot("../docs/type-table.md");
});

test("the job-file options are the reader's own", async () => {
  const sections = Object.entries({ env: ENV, "Jdbc source": SOURCE, "Jdbc sink": SINK }).map(([block, options]) => {
    const rows = Object.values(options.honoured).map(([kind, ...spellings]) => [
      spellings.map(code).join(", "),
      Array.isArray(kind) ? kind.map((word) => code(word.toUpperCase())).join(", ") : kind,
    ]);
    const refused = Object.entries(options.refused).map(([name, wayOut]) => `Refused: ${code(name)}. ${wayOut}`);
    return [
      `## ${block}`,
      table(["Honoured", "Value"], rows),
      `Accepted, with no effect: ${options.ignored.map(code).join(", ")}.`,
      ...refused,
    ].join("\n\n");
  });
  await expect(`${["# Job-file options", GENERATED, ...sections].join("\n\n")}\n`).toMatchFileSnapshot(
    "../docs/job-file-options.md",
  );
});

test("every error code is explained", () => {
  const codes = /type ErrorCode =[^;]*/.exec(read("packages/sdk/src/error.ts"))[0].match(/[A-Z_]{7,}/g);
  expect(read("docs/errors.md").match(/(?<=^\| `)[A-Z_]+/gm)).toEqual(codes);
});
