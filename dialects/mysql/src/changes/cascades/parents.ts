// InnoDB logs no row that a cascade changes. So the parent's own rows are read, even if the parent isn't followed.

import { groupBy, type TableId } from "@tableferry/sdk";
import { Bytes } from "../binlog/bytes.js";
import type { Query } from "../binlog/query-event.js";
import { RowImage } from "../binlog/row-image.js";
import { readTableMap } from "../binlog/table-map.js";
import { mayName } from "../ddl-parser/statement.js";
import { RecopyNeeded } from "../recopy-needed.js";
import type { Server } from "../server.js";
import type { TrackedTables } from "../tracked-table.js";
import type { Transactions } from "../transaction.js";
import { KeyReader } from "./key-reader.js";
import { findWatches, passesCascadesOn, type Watch } from "./watches.js";

/** The tables whose changes cascade to followed ones. */
export class Parents {
  #byName = new Map<string, Parent>();

  constructor(
    private readonly tables: TrackedTables,
    private readonly transactions: Transactions,
    private readonly server: Server,
  ) {}

  /** Finds the parents again, as DDL requires. Returns the keys that it watches. */
  async refresh(): Promise<Watch[]> {
    const { tables, transactions, server } = this;
    const watches = await findWatches(tables, server.client);
    for (const followed of tables.allEvenIfAhead()) followed.ancestors = [];
    for (const { child, key, via } of watches) if (via) child.ancestors.push(key.references);
    const byParent = [...groupBy(watches, ({ key }) => tables.keyOf(key.references))];
    this.#byName = new Map(byParent.map(([name, own]) => [name, new Parent(own, tables, transactions, server)]));
    return watches;
  }

  /** Has a table copied again if the statement may drop an unknown key, by which cascades may have reached it. */
  noteStatement(query: Query): void {
    const { tables } = this;
    if (!tables.needsForeignKeys || !/\bdrop\s+(foreign\s+key|constraint)\b/i.test(query.sql)) return;
    const names = mayName(query);
    for (const child of tables.all()) {
      const parents = (child.table.cascades ?? []).map((key) => key.references);
      const untracked = [...parents.filter((id) => !passesCascadesOn(id, tables)), ...child.ancestors];
      const altered = untracked.find(({ name }) => names(name));
      if (altered)
        this.transactions.recopy([child], `${altered.name} lost a key by which cascades may have reached it`);
    }
  }

  get(id: TableId): Parent | undefined {
    return this.#byName.size > 0 ? this.#byName.get(this.tables.keyOf(id)) : undefined;
  }
}

/** One table whose changes cascade to followed ones. */
export class Parent {
  /** The body of the table's last Table_map event, after its name. */
  #description: Buffer = Buffer.alloc(0);
  #layout: { width: number; before: RowImage; after: RowImage; readers: Map<Watch, KeyReader> } | undefined;
  #columns: ReturnType<typeof readTableMap>["columns"] = [];

  constructor(
    private readonly watches: readonly Watch[],
    private readonly tables: TrackedTables,
    private readonly transactions: Transactions,
    private readonly server: Server,
  ) {}

  describe(description: Buffer): void {
    if (description.equals(this.#description)) return;
    this.#description = Buffer.from(description);
    this.#layout = undefined;
  }

  /** The number of columns in the table's rows. */
  get width(): number {
    return this.#readLayout().width;
  }

  /** Emits the cascades of the delete or update whose first row starts at `at`. Returns where that change ends. */
  cascade(event: Buffer, at: number, isUpdate: boolean, checked: boolean): number {
    const { transactions } = this;
    const layout = this.#readLayout();
    const { before } = layout;
    const after = isUpdate ? layout.after : undefined;
    const middle = before.read(event, at);
    const end = after?.read(event, middle) ?? middle;
    for (const watch of this.watches) {
      const { child, key, via } = watch;
      if (!this.#isLive(watch)) continue;
      try {
        const reader = layout.readers.get(watch) ?? new KeyReader(watch, this.#columns, this.server.charsets);
        layout.readers.set(watch, reader);
        if (!reader.removesValue(before, after)) continue;
        const acts = checked && (isUpdate ? key.onUpdate : key.onDelete) !== undefined;
        if (acts && via) throw new RecopyNeeded(`a cascade reached it through ${via.name}, which wasn't followed`);
        if (acts && transactions.state === "xa") throw new RecopyNeeded("an XA transaction cascaded to it");
        if (via) continue;
        // The cascade would change the row, which its own delete could then no longer find by its values.
        const isKeyless = !child.table.key && this.tables.get(key.references) === child;
        if (acts && isKeyless && key.onDelete === "SET NULL" && reader.refersToItself(before))
          throw new RecopyNeeded("it has no key, and a row that refers to itself was changed");
        reader.emit(before, after, checked, () => {
          transactions.write(child);
          return transactions.buffer;
        });
      } catch (error) {
        if (!(error instanceof RecopyNeeded)) throw error;
        transactions.recopy([child], error.message);
      }
    }
    return end;
  }

  /** Has the children copied again, because a change to this table can't be read. */
  lose(reason: string): void {
    for (const { child, key } of this.watches.filter((watch) => this.#isLive(watch)))
      this.transactions.recopy([child], `changes to ${key.references.name} cascade to it, and ${reason}`);
  }

  #isLive({ child, via }: Watch): boolean {
    return this.tables.get(child.table.id) === child && !(via && passesCascadesOn(via, this.tables));
  }

  #readLayout() {
    if (!this.#layout) {
      const { columns } = readTableMap(new Bytes(this.#description), this.server.client.facts.mariadb);
      this.#columns = columns;
      this.#layout = {
        width: columns.length,
        before: new RowImage(columns),
        after: new RowImage(columns),
        readers: new Map(),
      };
    }
    return this.#layout;
  }
}
