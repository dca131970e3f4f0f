import { BatchBuilder, type Dialect, type ForeignKey, type LogicalType, type TableSchema } from "@tableferry/sdk";

/** A canonical value: text, or bytes for a `bytes` column. */
export type Cell = string | Buffer | null;

/** A table that the suite makes the dialect create. Its first column is `n`, which numbers the rows. */
export interface Fixture {
  name: string;
  /** The columns after `n`. A name that ends in `?` is nullable. */
  columns: Record<string, LogicalType>;
  primaryKey?: string[];
  unique?: string[];
  /** The table whose `n` the column `parent` refers to. */
  parent?: string;
  rows: Cell[][];
}

function keyToParent(name: string, parent: string): ForeignKey {
  return {
    name: `${name}_parent`,
    table: { name },
    columns: ["parent"],
    references: { name: parent },
    referencedColumns: ["n"],
  };
}

function schemaOf({ name, columns, primaryKey, unique, parent }: Fixture): TableSchema {
  const all: [string, LogicalType][] = [["n", { kind: "integer", bits: 32, signed: true }], ...Object.entries(columns)];
  return {
    id: { name },
    columns: all.map(([column, type]) => ({
      name: column.replace(/\?$/, ""),
      type,
      nativeType: type.kind,
      nullable: column.endsWith("?"),
    })),
    primaryKey,
    indexes: unique && [{ name: `${name}_unique`, columns: unique, unique: true }],
    foreignKeys: parent === undefined ? undefined : [keyToParent(name, parent)],
  };
}

/** A source of literal rows, so that expected values never come from the dialect under test. */
export function memorySource(fixtures: readonly Fixture[]): Dialect {
  const find = (name: string) => fixtures.find((fixture) => fixture.name === name) as Fixture;
  return {
    name: "memory",
    schemes: ["memory"],
    parseTablePath: (text) => ({ name: { text, quoted: false } }),
    formatTablePath: (id) => id.name,
    openSource: async () => ({
      location: { label: "the suite's rows", server: "memory" },
      listTables: async () => fixtures.map(({ name }) => ({ id: { name }, kind: "table" })),
      describeTables: async (ids) => ids.map((id) => schemaOf(find(id.name))),
      describeQuery: () => Promise.reject(new Error("The suite's rows can't be queried.")),
      async *read(request) {
        const builder = new BatchBuilder(request);
        const fixture = find(request.table.name);
        const places = request.columns.map(({ name }) =>
          schemaOf(fixture).columns.findIndex((column) => column.name === name),
        );
        for (const [n, row] of fixture.rows.entries()) {
          for (const at of places) builder.add([String(n), ...row][at] ?? null);
          builder.endRow();
          if (builder.full) yield builder.take();
        }
        if (builder.rowCount > 0) yield builder.take();
      },
      hasOnlyTables: true,
      close: async () => {},
    }),
  };
}
