import { TableferryError } from "../../errors/error.js";
import type { Column, TableId, TableSchema } from "../../schema.js";
import { fieldOf, type SqlClient } from "../connection/client.js";
import { limit, type Quoting, quoting, type SqlSyntax } from "../syntax/syntax.js";
import type { Stage, StagedJoin, Staging } from "./staging.js";

/**
 * Builds the statements that apply staged rows. The target is `t`, the stage is `s`, and a moved row's new values are
 * `n`.
 */
export class StagedRows {
  readonly #quote: Quoting;

  constructor(
    private readonly syntax: SqlSyntax,
    private readonly client: SqlClient,
    private readonly staging: Staging,
  ) {
    this.#quote = quoting(syntax);
  }

  /** Runs the statements in as few round trips as the client allows. */
  async run(statements: readonly string[]): Promise<void> {
    const { together } = this.staging;
    if (together && statements.length > 0) await this.client.query(together(statements));
    else for (const sql of statements) await this.client.query(sql);
  }

  async upsert(stage: Stage, skipUnchanged = false): Promise<string[]> {
    const { staging } = this;
    const join = await this.#byKey(stage);
    const { table, sources, where } = join;
    const names = this.#quote.columns(stage.schema.columns);
    const missing = `SELECT ${names} FROM ${sources} WHERE NOT EXISTS (SELECT 1 FROM ${table} AS t WHERE ${where})`;
    const insert = staging.insert(stage.schema, missing);
    const columns = await this.#updatable(join, outsideKey(stage), "s");
    if (columns.length === 0) return [insert];

    const set = this.#pairs(columns, "s");
    const values = (alias: string) => this.#pairs(columns, alias).map(([, value]) => value);
    const differs = skipUnchanged ? staging.differs?.(values("t"), values("s"), columns) : undefined;
    const inOnePass = await staging.upsert?.(stage, join, set, differs);
    if (inOnePass) return inOnePass;
    return staging.merge(staging.update(differs ? { ...join, where: `${where} AND ${differs}` } : join, set), insert);
  }

  async update(stage: Stage): Promise<string[]> {
    const join = await this.#byKey(stage);
    return this.#assign(join, await this.#updatable(join, outsideKey(stage), "s"), "s");
  }

  async delete(stage: Stage): Promise<string[]> {
    const { staging } = this;
    const { table, key } = stage.schema;
    if (!key?.length && staging.deleteAlike) return staging.deleteAlike(stage);
    return [await staging.delete(await (key?.length ? this.#byKey(stage) : this.#byRowId(stage)), table)];
  }

  async move(from: Stage, to: Stage): Promise<string[]> {
    const { staging } = this;
    const withValues = (join: StagedJoin) => ({ ...join, sources: [...join.sources, `${staging.source(to)} AS n`] });
    const keyed = from.schema.key?.length;
    const join = withValues(await (keyed ? this.#byKey(from) : this.#byLikeness(from)));
    const columns = await this.#updatable(join, to.schema.columns, "n");
    if (keyed || columns.length === 0) return this.#assign(join, columns, "n");
    return staging.moveAlike?.(from, to, columns) ?? this.#assign(withValues(await this.#byRowId(from)), columns, "n");
  }

  /** How many staged rows have a key that no row has. Without a key: how many of the distinct ones match no row. */
  async countUnmatched(stage: Stage): Promise<number> {
    const { table, sources, where } = await (stage.schema.key?.length ? this.#byKey(stage) : this.#byLikeness(stage));
    return this.#count(`${sources} WHERE NOT EXISTS (SELECT 1 FROM ${table} AS t WHERE ${where})`);
  }

  async countRows(table: TableId): Promise<number> {
    return this.#count(`${await this.staging.target(table)} AS t`);
  }

  async #count(from: string): Promise<number> {
    const [row] = await this.client.query(`SELECT COUNT(*) AS ${this.#quote.name("total")} FROM ${from}`);
    return Number(fieldOf(row, "total") ?? undefined);
  }

  /** Sets a column in every row, from another column of the table or from a stage that has one cell. */
  async fill(table: TableSchema, column: Column, from: Column | Stage): Promise<string[]> {
    const { name } = this.#quote;
    const kept = table.columns.filter((each) => each.name !== column.name && this.staging.updatesItself?.(each));
    const sources = "rows" in from ? [`${this.staging.source(from)} AS s`] : [];
    const value = "rows" in from ? `s.${name(column.name)}` : `t.${name(from.name)}`;
    const join = { table: await this.staging.target(table.id), sources, where: "1 = 1" };
    return [this.staging.update(join, [[name(column.name), value], ...this.#pairs(kept, "t")])];
  }

  #pairs(columns: readonly Column[], alias: string) {
    return columns.map(({ name }) => [this.#quote.name(name), `${alias}.${this.#quote.name(name)}`] as const);
  }

  #assign(join: StagedJoin, columns: readonly Column[], alias: string): string[] {
    return columns.length > 0 ? [this.staging.update(join, this.#pairs(columns, alias))] : [];
  }

  /** The columns that the database can update. Throws if the value of any other column has changed. */
  async #updatable({ table, sources, where }: StagedJoin, columns: readonly Column[], alias: string) {
    const updatable: Column[] = [];
    for (const column of columns) {
      const hint = this.staging.refuseUpdate?.(column);
      if (!hint) {
        updatable.push(column);
        continue;
      }
      const name = this.#quote.name(column.name);
      const differing = await this.client.query(
        `SELECT 1 AS one FROM ${table} AS t, ${sources.join(", ")} WHERE ${where} AND t.${name} <> ${alias}.${name} ${limit(this.syntax, 1)}`,
      );
      if (differing.length > 0) {
        const message = `a row's ${column.name} has changed, and the target can't update that identity column`;
        throw new TableferryError("NOT_SUPPORTED", message, { column: column.name, hint });
      }
    }
    return updatable;
  }

  async #join(stage: Stage, source: string, conditions: readonly string[]): Promise<StagedJoin> {
    const table = await this.staging.target(stage.schema.table);
    return { table, sources: [`${source} AS s`], where: conditions.join(" AND ") };
  }

  #byKey(stage: Stage): Promise<StagedJoin> {
    const { columns, key = [] } = stage.schema;
    const members = columns.filter(({ name }) => key.includes(name));
    if (key.length === 0 || members.length < key.length) {
      throw new TableferryError("INTERNAL", `rows for ${stage.schema.table.name} came without their key`);
    }
    const conditions = members.map((column) => {
      const name = this.#quote.name(column.name);
      return this.staging.sameKey(`t.${name}`, `s.${name}`, column);
    });
    return this.#join(stage, this.staging.source(stage), conditions);
  }

  /**
   * For a table with no key: joins every target row that equals a staged row. `s` has each distinct staged row once,
   * with its count as `wanted`.
   */
  #byLikeness(stage: Stage): Promise<StagedJoin> {
    const own = this.staging.likeness("t", stage.schema.columns);
    const staged = this.staging.likeness("s", stage.schema.columns);
    const parts = staged.map((sql, at) => `${sql} AS v${at}`);
    const names = staged.map((_, at) => `v${at}`);
    const counted = `(SELECT ${names}, COUNT(*) AS wanted, ROW_NUMBER() OVER (ORDER BY COUNT(*)) AS kind
      FROM (SELECT ${parts} FROM ${this.staging.source(stage)} AS s) AS s GROUP BY ${names})`;
    return this.#join(
      stage,
      counted,
      own.map((sql, at) => `${sql} = s.v${at}`),
    );
  }

  /** For a table with no key: joins only as many of the equal rows as are staged, picking them by row id. */
  async #byRowId(stage: Stage): Promise<StagedJoin> {
    const { table, sources, where } = await this.#byLikeness(stage);
    const id = await this.staging.rowId(stage.schema.table);
    const numbered = `SELECT ${id.map((name, at) => `t.${name} AS r${at}`)}, s.wanted,
      ROW_NUMBER() OVER (PARTITION BY s.kind ORDER BY s.kind) AS place FROM ${table} AS t CROSS JOIN ${sources} WHERE ${where}`;
    const conditions = id.map((name, at) => `t.${name} = s.r${at}`);
    return this.#join(stage, `(SELECT * FROM (${numbered}) AS s WHERE place <= wanted)`, conditions);
  }
}

function outsideKey({ schema: { columns, key } }: Stage): Column[] {
  return columns.filter(({ name }) => !key?.includes(name));
}
