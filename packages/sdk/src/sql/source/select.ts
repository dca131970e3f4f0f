import type { ReadRequest, Split } from "../../contracts/read-request.js";
import type { Column } from "../../schema.js";
import { endsInOrderBy, oneStatement } from "../syntax/parse-query.js";
import { limit, type Quoting, quoting, type SqlSyntax, valueLiteral } from "../syntax/syntax.js";
import { isToken } from "../syntax/tokenize.js";

/** A user's condition in parentheses, without a `WHERE` before it or a semicolon after it. */
export function bareCondition(syntax: SqlSyntax, text: string): string {
  const { sql, tokens } = oneStatement(syntax, text);
  return `(${sql.slice(isToken(tokens[0], "where") ? tokens[0]?.end : 0).trim()})`;
}

/** Builds the `SELECT`s for one read request. */
export class Select {
  readonly #quote: Quoting;

  constructor(
    private readonly syntax: SqlSyntax,
    private readonly request: ReadRequest,
  ) {
    this.#quote = quoting(syntax);
  }

  /** The request's columns, for the rows that meet `conditions`. */
  rows(conditions: readonly string[] = []): string {
    return `SELECT ${this.#list()} ${this.from(conditions, conditions.length === 0)}`;
  }

  /** Selects the highest value of the request's one column. It sorts, because not every type has a `MAX`. */
  highest(): string {
    const name = this.#quote.columns(this.request.columns);
    const first = limit(this.syntax, 1, { ordered: true });
    return `SELECT ${this.#list()} FROM (SELECT ${name} ${this.from([`${name} IS NOT NULL`])} ORDER BY ${name} DESC ${first}) ${this.#quote.name("highest")}`;
  }

  #list(): string {
    const list = this.request.columns.map((column) => {
      const name = this.#quote.name(column.name);
      const expression = this.syntax.select?.(name, column) ?? name;
      return expression === name ? name : `${expression} AS ${name}`;
    });
    return list.join(", ");
  }

  get isFiltered(): boolean {
    return this.#filters().length > 0;
  }

  /** `FROM ... WHERE ...`, with the user's filters and `conditions`. */
  from(conditions: readonly string[] = [], ordered = false): string {
    const all = [...this.#filters(), ...conditions];
    return `FROM ${this.#relation(ordered)}${all.length > 0 ? ` WHERE ${all.join(" AND ")}` : ""}`;
  }

  /** The conditions that select a split's rows by the split key. */
  conditions(split: Exclude<Split, { kind: "physical" }>): string[] {
    if (split.kind === "all") return [];
    if (split.kind === "nulls") {
      const tests = this.#nullableNames().map((name) => this.syntax.isNull?.(name) ?? `${name} IS NULL`);
      return [`(${tests.join(" OR ")})`];
    }
    return [
      ...this.#nullableNames().map((name) => `${name} IS NOT NULL`),
      ...(split.from ? [this.compare(">=", split.from)] : []),
      ...(split.to ? [this.compare("<", split.to)] : []),
    ];
  }

  get keyNames(): string[] {
    return this.#key.map((column) => this.#quote.name(column.name));
  }

  /** The split key as exact text, in columns named `_tf0`, `_tf1` and so on. */
  get keyTexts(): string {
    const text = (column: Column, name: string) => (this.syntax.keyText ?? this.syntax.select)?.(name, column) ?? name;
    const { name } = this.#quote;
    return this.#key.map((column, at) => `${text(column, name(column.name))} AS ${name(`_tf${at}`)}`).join(", ");
  }

  /** A subquery that counts the rows, up to `most`. */
  count(most: number): string {
    const { name } = this.#quote;
    const head = `SELECT 1 AS ${name("one")} ${this.from()} ${limit(this.syntax, most)}`;
    return `(SELECT COUNT(*) FROM (${head}) ${name("head")})`;
  }

  compare(operator: ">" | ">=" | "<", bound: readonly string[]): string {
    return this.compareWith(
      operator,
      this.#key.map((column, at) => this.#keyLiteral(bound[at] as string, column)),
    );
  }

  compareWith(operator: ">" | ">=" | "<", literals: readonly string[]): string {
    const names = this.keyNames;
    if (names.length === 1) return `${names[0]} ${operator} ${literals[0]}`;
    if (this.syntax.compareKeys) return this.syntax.compareKeys(names, operator, literals);
    const cases = names.map((name, at) => {
      const equal = names.slice(0, at).map((earlier, i) => `${earlier} = ${literals[i]} AND `);
      return `(${equal.join("")}${name} ${at === names.length - 1 ? operator : operator[0]} ${literals[at]})`;
    });
    return `(${cases.join(" OR ")})`;
  }

  get #key(): readonly Column[] {
    return this.request.splitKey ?? [];
  }

  #nullableNames(): string[] {
    return this.keyNames.filter((_, at) => this.#key[at]?.nullable);
  }

  #keyLiteral(text: string, column: Column): string {
    return this.syntax.keyLiteral?.(text, column) ?? valueLiteral(this.syntax, text, column);
  }

  #relation(ordered: boolean): string {
    const { query, table } = this.request;
    if (query === undefined) {
      const name = this.#quote.table(table);
      return this.syntax.from?.(name, this.request) ?? name;
    }
    const { orderedSubquery } = this.syntax;
    const sorts = orderedSubquery && endsInOrderBy(oneStatement(this.syntax, query).tokens);
    return `(${sorts ? orderedSubquery(query, ordered) : query}) ${this.#quote.name(table.name)}`;
  }

  #filters(): string[] {
    const { where, between, since, among = [] } = this.request;
    const filters: string[] = [];
    if (where !== undefined) filters.push(bareCondition(this.syntax, where));
    const bound = (column: Column, operator: string, text: string | undefined) => {
      if (text !== undefined) filters.push(`${this.#quote.name(column.name)} ${operator} ${this.#bound(text, column)}`);
    };
    if (between) bound(between.column, ">=", between.lower);
    if (between) bound(between.column, "<=", between.upper);
    if (since) bound(since.column, ">=", since.value);
    for (const { column, values } of among) {
      filters.push(`${this.#quote.name(column.name)} IN (${values.map((value) => this.#bound(value, column))})`);
    }
    return filters;
  }

  #bound(text: string, column: Column): string {
    const own = this.syntax.boundLiteral?.(text, column);
    if (own !== undefined) return own;
    const { kind } = column.type;
    if (kind === "bytes") return valueLiteral(this.syntax, text, column);
    // Numbers go unquoted, because some servers compare a number and a string as floats.
    const numeric = ["integer", "decimal", "float"].includes(kind) && /^-?\d+(\.\d+)?$/.test(text);
    return numeric ? text : this.#quote.literal(text);
  }
}
