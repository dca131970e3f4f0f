// Follows the statements in the binlog: mirrors the DDL that it understands, and has a table copied again otherwise.

import { isToken, type TableId } from "@tableferry/sdk";
import type { Query } from "../binlog/query-event.js";
import { RecopyNeeded } from "../recopy-needed.js";
import type { Server } from "../server.js";
import type { TrackedTable, TrackedTables } from "../tracked-table.js";
import type { Transactions } from "../transaction.js";
import { alterTable, isKeyIndex, KEY_CHANGED } from "./alter.js";
import { ALTER_TABLE } from "./alter-clauses.js";
import { followForeignKeys, followRenamedParent } from "./foreign-keys.js";
import { TokenReader } from "./token-reader.js";

/** The first words of statements that change no rows or columns, apart from the forms that `follow` handles first. */
const HARMLESS =
  "alter analyze create drop flush grant install optimize release rename repair revoke rollback savepoint set uninstall xa".split(
    " ",
  );
const REPLACE_INDEX = ["", "unique ", "fulltext ", "spatial "].map((kind) => `create or replace ${kind}index`);

/** Emits the events for whatever a logged statement did to the followed tables. */
export async function followStatement(query: Query, tables: TrackedTables, out: Transactions, server: Server) {
  if (query.tentative) return;
  const suspects = suspectsOf(query, tables);
  if (suspects.length === 0) return;
  let words: TokenReader;
  try {
    words = TokenReader.of(query, server.client.facts.mariadb);
  } catch {
    return out.recopy(mentioned(query, suspects, tables), "a statement that may have changed it can't be parsed");
  }
  try {
    await new Statement(words, tables, out, server).follow(suspects);
  } catch (error) {
    if (!(error instanceof RecopyNeeded)) throw error;
    out.recopy(mentioned(query, suspects, tables), error.message);
  }
}

/**
 * Returns a test for whether the statement may mention a name. A name with a quote always may, since it would be
 * escaped.
 */
export function mayName({ sql, garbled }: Query): (name?: string) => boolean {
  const text = sql.toLowerCase();
  return (name = "") => /["`]/.test(name) || (garbled && /[^ -~]/.test(name)) || text.includes(name.toLowerCase());
}

/** The followed tables that are in a database that the statement may have touched, or have a cascade from one. */
function suspectsOf(query: Query, tables: TrackedTables): TrackedTable[] {
  const all = tables.all();
  const names = mayName(query);
  const databasesOf = ({ table, upstream }: TrackedTable) => [table.id, ...upstream].map((id) => id.database);
  const databases = [...new Set(all.flatMap(databasesOf))];
  const reached = databases.filter((name) => name?.toLowerCase() === query.database.toLowerCase() || names(name));
  return all.filter((followed) => databasesOf(followed).some((name) => reached.includes(name)));
}

function mentioned(query: Query, suspects: TrackedTable[], tables: TrackedTables): TrackedTable[] {
  const names = mayName(query);
  return suspects.filter((followed) => tables.reaching(followed).some(({ name }) => names(name)));
}

class Statement {
  constructor(
    private readonly words: TokenReader,
    private readonly tables: TrackedTables,
    private readonly out: Transactions,
    private readonly server: Server,
  ) {}

  #find(id: TableId): TrackedTable[] {
    const followed = this.tables.get(id);
    return followed ? [followed] : [];
  }

  async follow(suspects: TrackedTable[]): Promise<void> {
    const { words, out } = this;
    if (words.take("set statement")) {
      while (!words.take("for")) if (isToken(words.token(), "sql_mode")) throw words.unsupported();
    }
    if (words.sees("create temporary", "create or replace temporary", "drop temporary")) return;
    if (words.sees("alter", "drop", "rename", "truncate", "create or replace")) {
      if (words.query.failed) throw new RecopyNeeded("a statement on it failed part of the way");
      if (words.query.garbled) throw new RecopyNeeded("a statement on it is in a character set that can't be decoded");
    }
    if (words.query.temporary && words.sees("truncate", ...ALTER_TABLE)) {
      throw new RecopyNeeded("a statement may have meant a temporary table of the same name");
    }

    const alter = words.take(...ALTER_TABLE);
    const rest = new TokenReader(words.tokens.slice(words.at), words.query);
    if (alter) await this.#alter(alter.includes("ignore"));
    else if (words.take("truncate table", "truncate")) {
      for (const { table } of this.#find(words.table())) out.add({ type: "truncate", tables: [table.id] });
    } else if (words.take("drop table", "drop tables")) {
      words.take("if exists");
      for (const clause of words.clauses()) for (const followed of this.#find(clause.table())) out.drop(followed);
    } else if (words.take("drop database", "drop schema", "create or replace database", "create or replace schema")) {
      words.take("if exists");
      for (const followed of this.tables.inDatabase(words.name())) out.drop(followed);
    } else if (words.take("rename table", "rename tables")) this.#rename();
    else if (words.take("create or replace table", "create or replace sequence", "create table")) {
      if (!words.take("if not exists")) out.recopy(this.#find(words.table()), "another table replaced it");
    } else if (words.take("drop index", ...REPLACE_INDEX)) this.#dropIndex();
    else if (!words.take(...HARMLESS)) this.#changeRows(suspects);
    if (alter) followForeignKeys(rest, this.tables, out, this.server);
  }

  async #alter(ignore: boolean): Promise<void> {
    const { words, out } = this;
    words.take("if exists");
    const [followed] = this.#find(words.table());
    // These clauses affect a second table, which may be followed even if the altered one isn't.
    for (const rest = new TokenReader(words.tokens.slice(words.at), words.query); rest.next; ) {
      if (rest.take("rename column", "rename index", "rename key")) continue;
      if (rest.take("rename to", "rename as", "rename =", "rename"))
        out.recopy(this.#find(rest.table()), "another table was renamed into its place");
      else if (rest.take("table")) out.recopy(this.#find(rest.table()), "its rows were exchanged with a partition's");
      else rest.token();
    }
    if (!followed || !this.tables.get(followed.table.id)) return;
    try {
      if (ignore) throw new RecopyNeeded("ALTER IGNORE may have removed or changed rows");
      const { table, changes } = await alterTable(followed.table, words, this.server);
      if (changes.length === 0 && JSON.stringify(table) === JSON.stringify(followed.table)) return;
      followed.update(table);
      out.add({ type: "schema", table, changes });
    } catch (error) {
      if (!(error instanceof RecopyNeeded)) throw error;
      out.recopy([followed], error.message);
    }
  }

  #rename(): void {
    this.words.take("if exists");
    const pairs = this.words.clauses().map((clause) => {
      const from = clause.table();
      while (!clause.take("to")) clause.token();
      return { from, to: clause.table() };
    });
    for (const { from, to } of pairs) followRenamedParent(from, to, this.tables, this.out);
    for (const { to } of pairs) this.out.recopy(this.#find(to), "another table was renamed into its place");
    for (const { from, to } of pairs) this.out.recopy(this.#find(from), `it was renamed to ${to.database}.${to.name}`);
  }

  #dropIndex(): void {
    const { words } = this;
    words.take("if exists");
    const index = words.name();
    while (!words.take("on")) words.token();
    const keyed = this.#find(words.table()).filter(({ table }) => isKeyIndex(table, index));
    this.out.recopy(keyed, KEY_CHANGED);
  }

  /**
   * Recopies every table of the databases that a statement wrote to, since a trigger, a view or a function may reach
   * tables that it doesn't name.
   */
  #changeRows(suspects: TrackedTable[]): void {
    const { tokens, query } = this.words;
    const qualifiers = tokens.filter((_, at) => isToken(tokens[at + 1], ".")).map(({ text }) => text);
    const keyOf = (database?: string) => this.tables.keyOf({ database, name: "" });
    const written = new Set([query.database, ...qualifiers].map(keyOf));
    const reached = suspects.filter((each) =>
      this.tables.reaching(each).some(({ database }) => written.has(keyOf(database))),
    );
    this.out.recopy(
      query.garbled ? suspects : reached,
      "a session whose binlog_format wasn't ROW wrote to its database",
    );
  }
}
