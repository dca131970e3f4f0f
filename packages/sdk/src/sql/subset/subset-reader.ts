import type { RowBatch } from "../../batch/row-batch.js";
import type { ReadRequest } from "../../contracts/read-request.js";
import type { Subset } from "../../contracts/subset.js";
import { TableferryError } from "../../errors/error.js";
import { spellOption } from "../../errors/spell-option.js";
import { type TableId, tableKey } from "../../schema.js";
import { fieldOf, type SqlClient } from "../connection/client.js";
import { evaluateEach } from "../connection/evaluate-each.js";
import { Select } from "../source/select.js";
import { limit, quoteName, type SqlSyntax } from "../syntax/syntax.js";
import { findKeys } from "./find-keys.js";
import { KeyQueries, type ReadRows } from "./key-queries.js";
import { KeySet } from "./key-set.js";
import type { KeyedTable } from "./keyed-table.js";
import { Scratch } from "./scratch.js";
import { expectNoRelativeTime, expectSteady } from "./steady-condition.js";

/** Reads a subset on one connection. It finds all the keys at its first read, and keeps them for the other tables. */
export class SubsetReader {
  #scratch: Scratch | undefined;
  #found: { digest: string; queries: KeyQueries; sets: KeySet[] } | undefined;

  constructor(
    private readonly syntax: SqlSyntax,
    private readonly client: SqlClient,
    private readonly readRows: ReadRows,
  ) {}

  async checkLinks(subset: Subset): Promise<(TableferryError | undefined)[]> {
    const queries = new KeyQueries(this.syntax, this.readRows, subset);
    const probes = subset.links.map((link) => `(SELECT COUNT(*) ${queries.joined(link, "child", "1 = 0")})`);
    const results = await evaluateEach(this.syntax, this.client, probes);
    return results.map((result) => (result instanceof TableferryError ? result : undefined));
  }

  async countMatches({ table, options }: Pick<ReadRequest, "table" | "options">, where: string): Promise<number> {
    expectSteady(this.syntax, where);
    const select = new Select(this.syntax, { table, options, where, columns: [] });
    // This reads no row, so the whole message of a mistake in the syntax or a name can be shown.
    await this.#count(select.from(["1 = 0"]));
    await expectNoRelativeTime(this.syntax, where, async (variant) => {
      const from = new Select(this.syntax, { table, options, where: variant, columns: [] }).from(["1 = 0"]);
      const [result] = await evaluateEach(this.syntax, this.client, [`(SELECT COUNT(*) ${from})`]);
      return !(result instanceof TableferryError);
    });
    try {
      return await this.#count(select.from());
    } catch (error) {
      throw withoutKeys(error);
    }
  }

  async countRows(subset: Subset, id: TableId): Promise<number> {
    try {
      const { table, set } = await this.#keysOf(subset, id);
      if (table.described.isUnique) return set.size;
      let count = 0;
      for await (const condition of this.#conditions(table, set)) count += await this.#count(table.from([condition]));
      return count;
    } catch (error) {
      throw withoutKeys(error);
    }
  }

  async *read(request: ReadRequest, subset: Subset, others: readonly string[]): AsyncGenerator<RowBatch> {
    try {
      yield* this.#read(request, subset, others);
    } catch (error) {
      throw withoutKeys(error);
    }
  }

  async *#read(request: ReadRequest, subset: Subset, others: readonly string[]): AsyncGenerator<RowBatch> {
    const { columns, opaque, most = Infinity } = request;
    const { table, set } = await this.#keysOf(subset, request.table);
    let count = 0;
    for await (const condition of this.#conditions(table, set)) {
      const all = new Select(this.syntax, request).rows([condition, ...others]);
      const sql = most === Infinity ? all : `${all} ${limit(this.syntax, most - count)}`;
      for await (const batch of this.readRows(sql, { table: request.table, columns, opaque })) {
        count += batch.rowCount;
        yield batch;
      }
      if (count >= most) return;
    }
    const isFiltered = others.length > 0 || request.where !== undefined;
    if (!table.described.isUnique || isFiltered || count === set.size) return;
    throw new TableferryError("SOURCE_CHANGED", `the subset has ${set.size} of its rows, and ${count} could be read`, {
      hint: "Run the job again, with a snapshot or while nothing writes to the source.",
    });
  }

  /** Drops the keys, which hold only for one point in time. */
  forget(): void {
    this.#scratch?.close();
    this.#scratch = undefined;
    this.#found = undefined;
  }

  async #count(from: string): Promise<number> {
    const [row] = await this.client.query(`SELECT COUNT(*) AS ${quoteName(this.syntax, "n")} ${from}`);
    return Number(fieldOf(row, "n"));
  }

  async #keysOf(subset: Subset, id: TableId): Promise<{ table: KeyedTable; set: KeySet }> {
    if (this.#found?.digest !== subset.digest) {
      this.forget();
      this.#scratch = new Scratch();
      const queries = new KeyQueries(this.syntax, this.readRows, subset);
      this.#found = { digest: subset.digest, queries, sets: await findKeys(queries, this.#scratch) };
    }
    const { queries, sets } = this.#found;
    const at = queries.subset.tables.findIndex(({ table }) => tableKey(table) === tableKey(id));
    return { table: queries.table(at), set: sets[at] as KeySet };
  }

  /** Conditions of which each of the set's rows meets exactly one. */
  async *#conditions(table: KeyedTable, set: KeySet): AsyncGenerator<string> {
    const chunks = set.chunks(table.keysPerStatement);
    if (table.described.isUnique) {
      for (const keys of chunks) yield table.among(keys);
      return;
    }
    // Keys that aren't unique may be spelt in several ways, such as "a" and "A", and each way selects all their rows.
    const selected = new KeySet(this.#scratch as Scratch);
    for (const chunk of chunks) {
      const keys = chunk.filter((key) => !selected.has(key));
      if (keys.length === 0) continue;
      const condition = table.among(keys);
      await this.#found?.queries.eachRow(table, [condition], (key) => {
        if (selected.add(key) && !set.has(key)) throw cannotTellApart();
      });
      yield condition;
    }
  }
}

function cannotTellApart(): TableferryError {
  const message = "it has no key, and rows inside and outside the subset compare as equal";
  return new TableferryError("NOT_SUPPORTED", message, {
    hint: `Give it a primary key, or leave it out with ${spellOption("exclude")}.`,
  });
}

/** A server may quote a row's value, or a statement with keys in it. This cuts the message before any quote. */
function withoutKeys(error: unknown): unknown {
  const mayQuote = error instanceof TableferryError && ["QUERY_FAILED", "BAD_VALUE"].includes(error.code);
  if (!mayQuote || error.cause === undefined) return error;
  const message = error.message.replace(/(\s["']|\n).*/s, " (the rest may hold keys or other values, and is left out)");
  return TableferryError.fromJSON({ ...error.toJSON(), message });
}
