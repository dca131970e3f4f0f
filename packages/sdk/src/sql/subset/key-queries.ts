import { returnMemory } from "../../batch/batch-memory.js";
import type { BatchSchema, RowBatch } from "../../batch/row-batch.js";
import type { Subset, SubsetLink } from "../../contracts/subset.js";
import { type Quoting, quoting, type SqlSyntax } from "../syntax/syntax.js";
import { KeyedTable } from "./keyed-table.js";

export type ReadRows = (sql: string, schema: BatchSchema) => AsyncIterable<RowBatch>;

/** One end of a link. */
export type Side = "child" | "parent";

type Linked = SubsetLink["columns"][number];

/** Is called with a row's keys: one for each table that was asked for. */
type Visit = (...keys: string[]) => void;

/** Asks the server for the keys of a subset's rows. Each statement is a plain `SELECT` of one or two tables. */
export class KeyQueries {
  readonly #tables: KeyedTable[];
  readonly #quote: Quoting;

  constructor(
    private readonly syntax: SqlSyntax,
    private readonly read: ReadRows,
    readonly subset: Subset,
  ) {
    this.#tables = subset.tables.map((table) => new KeyedTable(syntax, table));
    this.#quote = quoting(syntax);
  }

  table(at: number): KeyedTable {
    return this.#tables[at] as KeyedTable;
  }

  /** The condition that a child meets if it refers to nothing, or nothing if none can. */
  refersToNothing({ child, columns }: SubsetLink): string | undefined {
    const nullable = columns.filter((column) => column.nullable);
    const tests = nullable.map(({ name }) => this.table(child).isNull(this.#quote.name(name)));
    return tests.length > 0 ? `(${tests.join(" OR ")})` : undefined;
  }

  /** Visits the rows of one table that meet the conditions. */
  eachRow(table: KeyedTable, conditions: readonly string[], visit: Visit): Promise<void> {
    return this.#visitAll(table.keyTexts, table.from(conditions), [table], visit);
  }

  /** Visits the linked pairs of rows whose `known` side has one of these keys, with the keys of the `wanted` sides. */
  eachPair(link: SubsetLink, known: Side, keys: readonly string[], wanted: Side[], visit: Visit): Promise<void> {
    const from = this.joined(link, known, this.table(link[known]).among(keys));
    const tables = wanted.map((side) => this.table(link[side]));
    const texts = wanted.flatMap((side) =>
      this.table(link[side]).keyTexts.map((_, at) => this.#nameIn(side, `key${at}`)),
    );
    return this.#visitAll(texts, from, tables, visit);
  }

  /** `FROM` both tables of a link. Each is a subquery of its own, so that a condition's names can mean only one. */
  joined(link: SubsetLink, filtered: Side, condition: string): string {
    const { name } = this.#quote;
    const subquery = (side: Side, values: string[]) => {
      const table = this.table(link[side]);
      const list = [
        ...values.map((value, at) => `${value} AS ${name(`link${at}`)}`),
        ...table.keyTexts.map((text, at) => `${text} AS ${name(`key${at}`)}`),
      ];
      return `(SELECT ${list.join(", ")} ${table.from(side === filtered ? [condition] : [])}) ${name(side)}`;
    };
    // SQLite takes the collation of the left side.
    const equal = link.columns.map((column, at) => {
      const child = this.#referring(this.#nameIn("child", `link${at}`), column, link.referencedColumns[at] as Linked);
      return `${this.#nameIn("parent", `link${at}`)} = ${child}`;
    });
    const parents = link.referencedColumns.map((column) => name(column.name));
    const children = link.columns.map((column, at) => this.#givingWay(column, link.referencedColumns[at] as Linked));
    return `FROM ${subquery("parent", parents)} JOIN ${subquery("child", children)} ON ${equal.join(" AND ")}`;
  }

  #nameIn(side: Side, column: string): string {
    return `${this.#quote.name(side)}.${this.#quote.name(column)}`;
  }

  /**
   * A child's column, without its collation if the parent names none. This is for a subquery's list, where `COLLATE`
   * doesn't overrule a collation that the parent has from its type.
   */
  #givingWay(child: Linked, parent: Linked): string {
    const { defaultCollation } = this.syntax;
    const name = this.#quote.name(child.name);
    return defaultCollation && child.collation && !parent.collation ? `${name} COLLATE ${defaultCollation}` : name;
  }

  /** As in a foreign key, the parent's type and collation decide. */
  #referring(name: string, child: Linked, parent: Linked): string {
    const value = this.syntax.referringValue?.(name, child.nativeType, parent.nativeType) ?? name;
    const own = child.collation;
    const wanted = parent.collation;
    if (own === undefined || wanted === undefined || own === wanted) return value;
    return this.syntax.canCollate?.(own, wanted) === false ? value : `${value} COLLATE ${wanted}`;
  }

  async #visitAll(texts: string[], from: string, tables: KeyedTable[], visit: Visit): Promise<void> {
    const columns = tables.flatMap((table) => table.keyColumns).map((column, at) => ({ ...column, name: `_tf${at}` }));
    const list = texts.map((text, at) => `${text} AS ${this.#quote.name(`_tf${at}`)}`);
    const [first, second] = tables as [KeyedTable, KeyedTable?];
    const secondColumn = first.keyTexts.length;
    for await (const batch of this.read(`SELECT ${list.join(", ")} ${from}`, {
      table: first.described.table,
      columns,
    })) {
      for (let row = 0; row < batch.rowCount; row++) {
        if (second) visit(first.keyIn(batch, row, 0), second.keyIn(batch, row, secondColumn));
        else visit(first.keyIn(batch, row, 0));
      }
      returnMemory(batch);
    }
  }
}
