// Random graphs of tables, and the four steps of a subset on rows in memory.
import { seeded } from "../support/random.js";

const KEYS = {
  integer: { types: ["integer"], of: (n) => [n] },
  text: { types: ["varchar(20)"], of: (n) => [`it's é ${n}`] },
  composite: { types: ["integer", "varchar(20)"], of: (n) => [n % 3, `k${Math.floor(n / 3)}`] },
};

/** Each table has rows numbered by `n`. A row's `refers` has, for each of its table's links, a parent row or null. */
export function randomGraph(seed) {
  const random = seeded(seed);
  const pick = (items) => items[random(items.length)];
  const tables = Array.from({ length: 2 + random(7) }, (_, at) => ({
    name: `g${seed}_t${at}`,
    key: pick(Object.values(KEYS)),
    // Without a declared key, a table can be a parent only through a declared link.
    hasKey: random(5) > 0,
    rows: Array.from({ length: 4 + random(20) }, (_, n) => ({ n, refers: new Map() })),
  }));
  const links = Array.from({ length: 1 + random(tables.length + 3) }, (_, at) => {
    // Most links point to an earlier table, or the whole graph would be one cycle.
    const ends = [pick(tables), pick(tables)];
    const [parent, child] = random(5) > 0 ? ends.sort((a, b) => tables.indexOf(a) - tables.indexOf(b)) : ends;
    const link = { child, parent, name: `r${at}`, isNullable: random(2) === 0, isKey: parent.hasKey && random(4) > 0 };
    for (const row of child.rows) row.refers.set(link, link.isNullable && random(3) === 0 ? null : pick(parent.rows));
    return link;
  });
  const starts = Array.from({ length: random(4) === 0 ? 2 : 1 }, () => ({ table: pick(tables), below: 1 + random(3) }));
  return { tables, links, starts };
}

const keyColumns = ({ key }, prefix = "k") => key.types.map((_, at) => `${prefix}_${at}`);

/** The statements that make the graph, and the options that take its subset. */
export function toJob({ tables, links, starts }, engine) {
  // DuckDB takes a foreign key only to a table that is there, and can't load rows that refer to each other.
  const canBeKey = ({ child, parent }) => engine !== "duckdb" || tables.indexOf(parent) < tables.indexOf(child);
  const isKey = (link) => link.isKey && canBeKey(link);
  const isInline = engine === "sqlite" || engine === "duckdb";
  const clause = ({ parent, name }) =>
    `FOREIGN KEY (${keyColumns(parent, name)}) REFERENCES ${parent.name} (${keyColumns(parent)})`;
  const statements = tables.flatMap((table) => [
    createTable(table, links, isInline ? links.filter((link) => link.child === table && isKey(link)).map(clause) : []),
    `INSERT INTO ${table.name} VALUES ${table.rows.map((row) => `(${valuesOf(table, row).map(literal)})`)}`,
  ]);
  const added = links.filter((link) => !isInline && isKey(link));
  const declared = links.filter((link) => !isKey(link));
  return {
    statements: [...statements, ...added.map((link) => `ALTER TABLE ${link.child.name} ADD ${clause(link)}`)],
    source: {
      tables: tables.map(({ name }) => name),
      subset: starts.map(({ table, below }) => ({ table: table.name, where: `n < ${below}` })),
      links: declared.map(({ child, parent, name }) => ({
        from: `${child.name}.${keyColumns(parent, name)}`,
        to: `${parent.name}.${keyColumns(parent)}`,
      })),
    },
  };
}

function createTable(table, links, clauses) {
  const columns = (owner, prefix, isNullable) =>
    keyColumns(owner, prefix).map((name, at) => `${name} ${owner.key.types[at]} ${isNullable ? "NULL" : "NOT NULL"}`);
  const own = links.filter(({ child }) => child === table);
  const items = [
    "n integer",
    ...columns(table),
    ...own.flatMap(({ parent, name, isNullable }) => columns(parent, name, isNullable)),
    ...(table.hasKey ? [`PRIMARY KEY (${keyColumns(table)})`] : []),
    ...clauses,
  ];
  return `CREATE TABLE ${table.name} (${items.join(", ")})`;
}

function valuesOf(table, { n, refers }) {
  const references = [...refers].flatMap(([{ parent }, row]) =>
    // One NULL is enough for a composite key to refer to nothing.
    row
      ? parent.key.of(row.n)
      : parent.key.of(n).map((value, at) => (at === n % parent.key.types.length ? null : value)),
  );
  return [n, ...table.key.of(n), ...references];
}

const literal = (value) => (typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value));

/** Adds to the set what `next` gives for its items, and for those, and so on. */
function closure(items, next) {
  const set = new Set(items);
  for (const item of set) for (const other of next(item)) set.add(other);
  return set;
}

/** The numbers of the subset's rows, by table. */
export function expectedRows({ tables, links, starts }) {
  const rows = tables.flatMap((table) => table.rows);
  const parentsOf = (row) => [...row.refers.values()].filter(Boolean);
  const starting = starts.flatMap(({ table, below }) => table.rows.filter(({ n }) => n < below));
  const first = closure(starting, (row) => rows.filter((other) => parentsOf(other).includes(row)));
  const kept = closure(first, parentsOf);

  const below = closure(
    starts.map(({ table }) => table),
    (table) => links.filter(({ parent }) => parent === table).map(({ child }) => child),
  );
  const reached = closure(below, (table) => links.filter(({ child }) => child === table).map(({ parent }) => parent));
  // Steps 3 and 4 are one here: a table with no link has no reference that could point outside.
  const others = tables.filter((table) => !reached.has(table)).flatMap((table) => table.rows);
  for (const row of others) kept.add(row);
  for (let size = 0; size !== kept.size; ) {
    size = kept.size;
    for (const row of others) if (!parentsOf(row).every((parent) => kept.has(parent))) kept.delete(row);
  }
  return Object.fromEntries(
    tables.map(({ name, rows }) => [name, rows.filter((row) => kept.has(row)).map(({ n }) => n)]),
  );
}
