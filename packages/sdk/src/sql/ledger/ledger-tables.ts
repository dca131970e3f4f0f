import { BatchBuilder } from "../../batch/batch-builder.js";
import type { Claim, Fence, LedgerChanges } from "../../contracts/ledger.js";
import { takenOverError } from "../../errors/driver-error.js";
import { TableferryError } from "../../errors/error.js";
import type { TableId, TableSchema } from "../../schema.js";
import { fieldOf, type SqlClient, sendSoon } from "../connection/client.js";
import { type Quoting, quoting, type SqlSyntax } from "../syntax/syntax.js";
import { plainLoad } from "../target/plain-load.js";
import type { FullTarget } from "../target/target.js";

/** The most rows in one statement, to stay within every server's limits. */
const MOST_ROWS = 500;
/** The most characters of values in one statement, for the same reason. */
const MOST_CHARACTERS = 1 << 19;

const text = (name: string, length?: number) =>
  ({ name, type: { kind: "text", length }, nativeType: "", nullable: false }) as const;

/** The ledger's two tables in the connection's default schema, and the statements that a transaction runs on them. */
export class LedgerTables {
  readonly schemas: [jobs: TableSchema, entries: TableSchema];
  readonly jobs: string;
  readonly entries: string;
  readonly quote: Quoting;

  constructor(
    private readonly syntax: SqlSyntax,
    private readonly client: SqlClient,
    private readonly target: FullTarget,
  ) {
    const { database, searchPath } = client.location;
    const { namespace } = target.limits;
    const id = (name: string): TableId => {
      if (namespace === "schema") return { database, schema: searchPath?.[0], name };
      return namespace ? { database, name } : { name };
    };
    const format = { ...text("format_version"), type: { kind: "integer", bits: 32, signed: true } } as const;
    this.schemas = [
      { id: id("_tableferry_jobs"), columns: [text("job", 40), text("run", 40), format], primaryKey: ["job"] },
      {
        id: id("_tableferry_entries"),
        columns: [text("job", 40), text("entry", 100), text("content")],
        primaryKey: ["job", "entry"],
      },
    ];
    this.quote = quoting(syntax);
    this.jobs = this.quote.table(this.schemas[0].id);
    this.entries = this.quote.table(this.schemas[1].id);
  }

  /** Conditions or assignments such as `"job" = 'a'`. */
  pairs(values: Record<string, string>): string[] {
    return Object.entries(values).map(([name, value]) => `${this.quote.name(name)} = ${this.quote.literal(value)}`);
  }

  where(values: Record<string, string>): string {
    return `WHERE ${this.pairs(values).join(" AND ")}`;
  }

  /** Does what `Fence` describes, in the open transaction. */
  async enter({ job, run, step }: Fence): Promise<void> {
    const { literal, name } = this.quote;
    const where = this.where({ job, run });
    const owned =
      this.target.selectShared?.(name("job"), this.jobs, where) ?? `SELECT ${name("job")} FROM ${this.jobs} ${where}`;
    try {
      // If another run owns the job, the subquery is NULL, which the NOT NULL column rejects.
      if (step !== undefined) await sendSoon(this.client, this.#insert([`((${owned}), ${literal(step)}, '')`]));
      else if ((await this.client.query(owned)).length === 0) throw takenOverError();
    } catch (error) {
      const { code } = TableferryError.from(error);
      const refused = ["CONSTRAINT_VIOLATION", "TABLE_NOT_FOUND"].includes(code) || /constraint/i.test(`${error}`);
      throw refused ? takenOverError(error) : error;
    }
  }

  /** Changes entries in the open transaction. */
  async write({ job, step }: Fence, changes: LedgerChanges): Promise<void> {
    const { literal } = this.quote;
    const isOneByOne = this.target.bind !== undefined || this.target.oneRowInserts;
    const others = Object.entries(changes).filter(([key]) => key !== step);
    const content = step === undefined ? undefined : changes[step];
    // `enter` has made the step's entry, so one statement can fill it.
    if (step && content && isOneByOne) others.push([step, content]);
    else if (step && content) {
      const where = this.where({ job, entry: step });
      await sendSoon(this.client, `UPDATE ${this.entries} SET ${this.pairs({ content })} ${where}`);
    }
    for (const keys of inParts(others.map(([key]) => literal(key)))) {
      await sendSoon(this.client, `DELETE FROM ${this.entries} ${this.where({ job })} AND ${this.#entryIn(keys)}`);
    }
    const rows = others.flatMap(([key, value]) => (value === null ? [] : [[job, key, value]]));
    if (isOneByOne) return this.#insertEach(rows);
    for (const part of inParts(rows.map((row) => `(${row.map(literal)})`))) await this.client.query(this.#insert(part));
  }

  async read({ job }: Pick<Claim, "job">, keys?: readonly string[]): Promise<Map<string, string>> {
    const { literal, names } = this.quote;
    const wanted = keys ? ` AND ${this.#entryIn(keys.map(literal))}` : "";
    const rows = await this.client.query(
      `SELECT ${names(["entry", "content"])} FROM ${this.entries} ${this.where({ job })}${wanted}`,
    );
    return new Map(rows.map((row) => [fieldOf(row, "entry") ?? "", fieldOf(row, "content") ?? ""]));
  }

  #entryIn(literals: readonly string[]): string {
    return `${this.quote.name("entry")} IN (${literals.join(", ")})`;
  }

  #insert(rows: readonly string[]): string {
    return `INSERT INTO ${this.entries} (${this.quote.columns(this.schemas[1].columns)}) VALUES ${rows.join(", ")}`;
  }

  async #insertEach(rows: readonly string[][]): Promise<void> {
    const [, entries] = this.schemas;
    const types = this.target.columnTypes(entries);
    const schema = { table: entries.id, columns: entries.columns.map((column, at) => ({ ...column, ...types[at] })) };
    const builder = new BatchBuilder(schema);
    for (const row of rows) {
      for (const cell of row) builder.add(cell);
      builder.endRow();
    }
    const load = plainLoad(this.syntax, this.client, this.target, schema);
    await load.write(builder.finish());
    await load.end();
  }
}

function* inParts(texts: readonly string[]): Generator<string[]> {
  let part: string[] = [];
  let length = 0;
  for (const each of texts) {
    if (part.length === MOST_ROWS || (part.length > 0 && length + each.length > MOST_CHARACTERS)) {
      yield part;
      part = [];
      length = 0;
    }
    part.push(each);
    length += each.length;
  }
  if (part.length > 0) yield part;
}
