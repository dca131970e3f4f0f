import { existsSync, readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import { expect, test } from "vitest";
import { ENV } from "../../packages/cli/dist/job-file/options/env.js";
import { jobSchema } from "../../packages/cli/dist/job-file/options/json-schema.js";
import { PLUGINS } from "../../packages/cli/dist/job-file/options/plugins.js";
import { DEFINITIONS, REFUSED } from "../../packages/expression/dist/functions/index.js";
import { ALL_TYPES, OPERATIONS } from "../../packages/expression/dist/operations.js";
import { spellingOf } from "../../packages/expression/dist/print/print.js";
import { PRINTINGS } from "../expressions/engines.js";
import { database, testOn } from "../support/databases.js";
import { plan } from "../support/jobs.js";
import { TYPE_CASES, TYPE_SETUP } from "../support/type-cases.js";

const NAMES = { postgres: "PostgreSQL", mariadb: "MariaDB", mysql: "MySQL", sqlite: "SQLite", duckdb: "DuckDB" };
const GENERATED = "This page is made from the code. `npm test -- --update docs` writes it again.";
const inRepository = (path) => new URL(`../../${path}`, import.meta.url);
const read = (path) => readFileSync(inRepository(path), "utf8");
const code = (text) => (text === "" ? "(none)" : `\`${text}\``);
const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

const ENGINES = Object.keys(NAMES);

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
  await expect(`${[intro, GENERATED, ...sections].join("\n\n")}\n`).toMatchFileSnapshot("../../docs/type-table.md");
});

test("the job-file options are the reader's own", async () => {
  const withInner = (options) => [options, ...Object.values(options.inner ?? {}).flatMap(withInner)];
  const all = new Set([ENV, ...Object.values(PLUGINS).flatMap(Object.values)].flatMap(withInner));
  const shown = (value) => code(JSON.stringify(value).slice(1, -1));
  const sections = [...all].map(({ title, honoured, ignored, refused, inner }) => {
    const rows = Object.entries(honoured).map(([name, [kind, ...spellings]]) => [
      spellings.map(code).join(", "),
      Array.isArray(kind)
        ? kind.map((word) => code(word.toUpperCase())).join(", ")
        : inner?.[name]
          ? `list, each ${inner[name].title}`
          : kind,
    ]);
    const refusals = Object.entries(refused).map(([name, refusal]) => [
      code(name) + (refusal.unless ? `, unless it is ${refusal.unless.map(shown).join(" or ")}` : ""),
      refusal.hint ?? refusal,
    ]);
    return [
      `## ${title.replace(/^an? (.)/, (_, letter) => (/^a (table-|field_|tables_)/.test(title) ? letter : letter.toUpperCase()))}`,
      table(["Honoured", "Value"], rows),
      ...(ignored.length > 0 ? [`Accepted, with no effect: ${ignored.map(code).join(", ")}.`] : []),
      ...(refusals.length > 0 ? [table(["Refused", "Instead"], refusals)] : []),
    ].join("\n\n");
  });
  await expect(`${["# Job-file options", GENERATED, ...sections].join("\n\n")}\n`).toMatchFileSnapshot(
    "../../docs/job-file-options.md",
  );
});

test("the table of operations is the dialects' own", async () => {
  const rows = Object.entries(OPERATIONS).map(([name, { takes, gives, over, repeats, meaning }]) => {
    const subjects = takes[0] === "T" ? over : [takes[0] ?? gives];
    const support = Object.values(PRINTINGS).map((printing) => {
      const missing = subjects.filter((type) => spellingOf(printing, name, type) === undefined);
      if (missing.length === subjects.length) return "no";
      return missing.length > 0 ? `not ${missing.join(", ")}` : "yes";
    });
    const signature = `(${[...takes, ...(repeats ? ["..."] : [])].join(", ")}): ${gives}`;
    const types = over?.length === ALL_TYPES.length ? "any" : over?.join(", ");
    return [code(name.replaceAll("|", "\\|")), code(signature), types ?? "", meaning, ...support];
  });
  const head = ["Operation", "Types", "T is", "Result", ...Object.values(PRINTINGS).map(({ name }) => name)];
  const intro = `# Operations

What an expression is made of, and the databases that it can be printed for. A NULL argument gives NULL, but for logic
and where the result says otherwise.`;
  await expect(`${[intro, GENERATED, table(head, rows)].join("\n\n")}\n`).toMatchFileSnapshot(
    "../../packages/expression/operations.md",
  );
});

test("the table of functions is the evaluator's own", async () => {
  const spelt = (name) => code(name.replace(/^extract (.*)/, "extract($1 FROM ...)").replaceAll("|", "\\|"));
  const typesOf = (over = []) => {
    const others = ALL_TYPES.filter((type) => !over.includes(type));
    if (others.length > 2) return over.join(", ");
    return others.length === 0 ? "any type" : `any but ${others.join(" and ")}`;
  };
  const sections = Object.entries(DEFINITIONS).map(([title, definitions]) => {
    const rows = definitions.map(({ names, takes, gives, over, meaning }) => [
      names.map(spelt).join(", "),
      code(`(${takes.join(", ")}): ${gives}`),
      typesOf(over),
      meaning,
    ]);
    return `## ${title}\n\n${table(["Name", "Types", "T is", "Result"], rows)}`;
  });
  const refused = Object.entries(REFUSED).map(([name, why]) => [code(name.replace("/1", "(x)")), why]);
  const intro = `# Functions

The operators and functions of [expressions](expressions.md). A NULL argument gives NULL, unless the result says otherwise.
\`T\` is one type wherever it stands, and \`any\` is cast to text. An argument with \`?\` may be left out, and one with \`...\`
repeated. Positions count from 1.`;
  const page = [intro, GENERATED, ...sections, `## Refused\n\n${table(["Name", "Why"], refused)}`];
  await expect(`${page.join("\n\n")}\n`).toMatchFileSnapshot("../../docs/functions.md");
});

test("the job-file schema is the reader's own", async () => {
  await expect(`${JSON.stringify(jobSchema(), null, 1)}\n`).toMatchFileSnapshot("../../packages/cli/job.schema.json");
});

test("every error code is explained", () => {
  const codes = /type ErrorCode =[^;]*/.exec(read("packages/sdk/src/errors/error.ts"))[0].match(/[A-Z_]{7,}/g);
  expect(read("docs/errors.md").match(/(?<=^\| `)[A-Z_]+/gm)).toEqual(codes);
});

const inside = (folder) => readdirSync(inRepository(folder)).map((name) => `${folder}/${name}`);
const prose = (page) => read(page).replace(/^```.*?^```/gms, "");
const linksOf = (text) => text.match(/(?<=\]\()(?!\w+:)[^)]+/g) ?? [];
const anchorsOf = (page) =>
  prose(page)
    .match(/(?<=^#+ ).*/gm)
    .map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );

test("every relative link and anchor resolves", () => {
  const readmes = [".", "test/compatibility", ...["packages", "dialects", "examples"].flatMap(inside)].map(
    (folder) => `${folder}/README.md`,
  );
  const pages = ["CONTRIBUTING.md", ...inside("docs"), ...readmes.filter((page) => existsSync(inRepository(page)))];
  const broken = pages.flatMap((page) =>
    linksOf(prose(page)).flatMap((link) => {
      const [path, anchor] = link.split("#");
      const target = path === "" ? page : posix.join(posix.dirname(page), path);
      const resolves = existsSync(inRepository(target)) && (!anchor || anchorsOf(target).includes(anchor));
      return resolves ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the README's table leads to each page once", () => {
  expect(linksOf(read("README.md").match(/^\|.*/gm).join("\n")).sort()).toEqual(inside("docs").sort());
});
