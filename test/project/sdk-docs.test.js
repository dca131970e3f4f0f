// Writes the SDK's reference from its declarations, and the page of its statements from what the defaults send.
import { readdirSync, readFileSync } from "node:fs";
import { BatchBuilder, sqlDialect } from "@tableferry/sdk";
import { expect, test } from "vitest";

const DIST = new URL("../../packages/sdk/dist/", import.meta.url);
const GENERATED = "This page is made from the code. `npm test -- --update docs` writes it again.";
const page = (title, intro, sections) => `${[`# ${title}`, intro, GENERATED, ...sections].join("\n\n")}\n`;

const COMMENT = String.raw`/\*\*(?:(?!\*/).)*\*/\n`;
const KEYWORD = "(?:interface|type|class|function|const)";
/** `tsc` starts each declaration at the margin. It also puts there the comments inside a union. */
const DECLARATION = new RegExp(
  String.raw`^(?:${COMMENT})?(?:export )?(?:declare )?${KEYWORD} (\w+).*?(?=^(?:${COMMENT})?(?:export|declare|import|${KEYWORD}) |$(?!\n))`,
  "gms",
);
const PRIVATE_MEMBER = /^ +(?:#private|private .*);\n/gm;

/** Each of the SDK's declarations, by name. */
function readDeclarations() {
  const sources = readdirSync(new URL("../src/", DIST), { recursive: true }).filter((path) => path.endsWith(".ts"));
  const declared = new Map();
  for (const path of sources.sort()) {
    const text = readFileSync(new URL(path.replace(/ts$/, "d.ts"), DIST), "utf8").replace(/^\/\/#.*/m, "");
    for (const [whole, name] of text.matchAll(DECLARATION)) {
      const shown = whole.replace(/^(export (declare )?|declare )/m, "").replace(PRIVATE_MEMBER, "");
      const isExported = /^export /m.test(whole);
      if (isExported || !declared.has(name)) declared.set(name, shown.trim());
    }
  }
  return declared;
}

test("the reference has every export of the SDK, whole, and the types that they mention", async () => {
  const listed = readFileSync(new URL("../compatibility/exports.txt", import.meta.url), "utf8");
  const exported = /^@tableferry\/sdk\n((?: .*\n)+)/m.exec(listed)[1].match(/\w+$/gm);
  const declared = readDeclarations();
  expect(exported.filter((name) => !declared.has(name))).toEqual([]);
  const names = new Set(exported);
  for (const name of names) {
    const code = declared.get(name).replace(/\/\*\*.*?\*\/|"[^"]*"/gs, "");
    for (const [mentioned] of code.matchAll(/\b[A-Z][a-z]\w*/g)) if (declared.has(mentioned)) names.add(mentioned);
  }
  expect([...names].filter((name) => !/[;}]$/.test(declared.get(name)))).toEqual([]);
  expect(declared.get("LogicalType")).toContain("OtherType");

  const sections = [...names]
    .toSorted((a, b) => a.localeCompare(b, "en"))
    .map((name) => {
      const note = exported.includes(name) ? "" : "Not exported, but part of an export's type.\n\n";
      return `## ${name}\n\n${note}\`\`\`ts\n${declared.get(name)}\n\`\`\``;
    });
  const intro = "Every export of `@tableferry/sdk`. [The guide](writing-a-dialect.md) shows how they fit together.";
  await expect(page("The SDK", intro, sections)).toMatchFileSnapshot("../../docs/sdk-reference.md");
});

const column = (name, nativeType, type) => ({ name, nativeType, type, nullable: name !== "id" });
const ID = column("id", "INTEGER", { kind: "integer", bits: 32, signed: true });
const NOTE = column("note", "TEXT", { kind: "text" });
const INDEX = { name: "by_note", columns: ["note"], unique: false };
const TABLE = {
  id: { name: "t" },
  columns: [ID, NOTE],
  primaryKey: ["id"],
  indexes: [INDEX],
  referencedBy: [],
  attachments: [],
  denied: [],
};
const KEY = { name: "up", table: TABLE.id, columns: ["id"], references: { name: "parent" }, referencedColumns: ["id"] };
const STAGED = { ...TABLE, id: { name: "staged" } };
const REQUEST = { table: TABLE.id, columns: TABLE.columns, splitKey: [ID] };
const CLAIM = { job: "JOB", run: "RUN", format: 1 };

function batchOf(key) {
  const builder = new BatchBuilder({ table: TABLE.id, columns: TABLE.columns, key });
  for (const id of ["1", "2"]) {
    builder.add(id);
    builder.add("a");
    builder.endRow();
  }
  return builder.finish();
}

async function inTransaction(beginning, method, batch) {
  const transaction = await beginning.begin({ checkReferences: true });
  await transaction[method](batch);
  await transaction.commit();
}

/** What is done, the hooks that change it, and a call that sends or returns its statements. */
const USES = [
  ["Checking that a table can be read", "`syntax.oneRowTable`", ({ source }) => source.check([REQUEST])],
  ["Counting rows", "`catalog.estimate`, `syntax.limit`", ({ source }) => source.splits.estimate([REQUEST], 1000)],
  ["The ends of a key", "`syntax.oneRowTable`", ({ source }) => source.splits.bounds(REQUEST)],
  [
    "Boundaries along an index",
    "`syntax.keyText`, `keyLiteral`, `limit`",
    ({ source }) => source.splits.boundaries(REQUEST, 100, { indexed: true, limit: 9 }),
  ],
  [
    "Boundaries without an index",
    "`syntax.modulo`, `random`",
    ({ source }) => source.splits.boundaries(REQUEST, 100, { indexed: false, limit: 9 }),
  ],
  [
    "Reading a split",
    "`read`, `syntax.select`, `from`, `keyLiteral`",
    ({ source }) => source.read(REQUEST, { kind: "range", from: ["1"], to: ["9"] }).next(),
  ],
  ["A cursor's highest value", "`syntax.limit`", ({ source }) => source.highest(REQUEST, ID)],
  ["Whether a table has rows", "`syntax.limit`", ({ sink }) => sink.ddl.hasRows([TABLE.id])],
  [
    "A new table",
    "`statements.createTable`, `createIndex`, `addForeignKey`",
    ({ sink: { ddl } }) =>
      ddl.execute([...ddl.createTable(TABLE), ...ddl.createIndex(TABLE, INDEX), ...ddl.addForeignKey(KEY)]),
  ],
  [
    "Changing columns",
    "`statements.alterTable`",
    ({ sink: { ddl } }) =>
      ddl.execute(
        ddl.alterTable(TABLE, [
          { kind: "add", column: NOTE },
          { kind: "rename", from: "note", to: "text" },
          { kind: "change", from: ID, to: { ...ID, nativeType: "BIGINT", nullable: true } },
        ]),
      ),
  ],
  [
    "Loading",
    "`load`, `bind`, `oneRowInserts`, `begin`, `commit`, `syntax.valueLiteral`",
    ({ sink }) => inTransaction(sink, "write", batchOf()),
  ],
  ["Upserting", "`staging`, `noTemporaryTables`", ({ sink }) => inTransaction(sink.upsert, "write", batchOf(["id"]))],
  [
    "Replacing by a swap",
    "`statements.swapTables`, `limits.noRenames`",
    ({ sink: { ddl } }) => ddl.execute(ddl.swapTables([{ old: TABLE, staged: STAGED, final: TABLE }])),
  ],
  [
    "Replacing in place",
    "`statements.suspendForeignKeys`, `emptyTables`, `copyRows`, `restoreForeignKeys`, `dropTable`",
    ({ sink: { ddl } }) =>
      ddl.execute([
        ...ddl.suspendForeignKeys([KEY]),
        ...ddl.emptyTables([TABLE], { undoable: true }),
        ...ddl.copyRows(STAGED, TABLE),
        ...ddl.restoreForeignKeys([KEY]),
        ...ddl.dropTable(STAGED.id),
      ]),
  ],
  ["Starting a job's ledger", "`columnTypes`, `locks`", ({ sink }) => sink.ledger.add(CLAIM)],
  [
    "Recording a step",
    "`selectShared`, `bind`",
    ({ sink }) => sink.ddl.execute([], { ...CLAIM, step: "STEP" }, { STEP: "done", other: "value" }),
  ],
  ["Resuming a job", "`locks`", ({ sink }) => sink.ledger.takeOver(CLAIM).then(() => sink.ledger.entries("JOB"))],
  ["Changes: updates", "`staging`", ({ sink }) => inTransaction(sink.changes, "update", batchOf(["id"]))],
  ["Changes: deletes", "`staging.delete`", ({ sink }) => inTransaction(sink.changes, "delete", batchOf(["id"]))],
  [
    "Changes: deletes in a table with no key",
    "`staging.likeness`, `rowId`, `syntax.textType`",
    ({ sink }) => inTransaction(sink.changes, "delete", batchOf()),
  ],
];

test("the page of statements has what the defaults send", async () => {
  const sent = [];
  const dialect = sqlDialect({
    name: "plain",
    schemes: [],
    syntax: { quotes: ['"'], levels: [] },
    connect: async () => ({
      location: { label: "", server: "" },
      query: async (sql) => sent.push(sql) && [],
      async close() {},
    }),
    catalog: { describeTables: async () => [] },
    types: { logical() {}, native: ({ kind, length }) => (length ? `VARCHAR(${length})` : kind.toUpperCase()) },
  });
  const options = { signal: new AbortController().signal, warn() {} };
  const sections = [];
  for (const [title, hooks, use] of USES) {
    const ends = { source: await dialect.openSource({}, options), sink: await dialect.openSink({}, options) };
    await use(ends);
    await Promise.all([ends.source.close(), ends.sink.close()]);
    expect(sent, title).not.toEqual([]);
    sections.push(`## ${title}\n\nHooks: ${hooks}.\n\n\`\`\`sql\n${sent.splice(0).join(";\n")};\n\`\`\``);
  }
  const intro = `What \`sqlDialect\` sends for a table \`t\`, if [a dialect](writing-a-dialect.md) replaces nothing. A hook with no \`syntax.\` or
\`catalog.\` in its line belongs to \`target\`. Cascades and a followed source's schema changes are made of the same parts.`;
  await expect(page("The SDK's statements", intro, sections)).toMatchFileSnapshot("../../docs/sdk-statements.md");
});
