import { isUtf8 } from "node:buffer";
import type { RowBatch } from "../../batch/row-batch.js";
import type { SubsetTable } from "../../contracts/subset.js";
import { TableferryError } from "../../errors/error.js";
import { spellOption } from "../../errors/spell-option.js";
import type { Column } from "../../schema.js";
import { bareCondition, Select } from "../source/select.js";
import { quoting, type SqlSyntax, valueLiteral } from "../syntax/syntax.js";

const DEFAULT_LIST_LENGTH = 1000;
/** Composite keys are joined by `OR`, and SQLite limits the depth of an expression to 1,000. */
const MOST_COMPOSITE_KEYS = 400;

type Values = (string | null)[];

/** One value of a key. */
interface KeyPart {
  expression: string;
  /** An expression for its exact text, which `literal` turns back into the value. */
  text: string;
  literal(text: string): string;
  /** The reader gives it as bytes, and `literal` takes hexadecimal digits. */
  isBytes?: boolean;
}

/**
 * Names a table's rows by their keys, in SQL. A key is its values' texts, with tabs between. These are only ever compared with
 * the column that they came from, so the server alone decides which values are equal.
 */
export class KeyedTable {
  readonly keysPerStatement: number;
  /** The condition that its starting rows meet, if it has any. */
  readonly start: string | undefined;
  readonly #parts: KeyPart[];

  constructor(
    private readonly syntax: SqlSyntax,
    readonly described: SubsetTable,
  ) {
    const { conditions, key, isUnique } = described;
    const starts = conditions.map((condition) => bareCondition(syntax, condition));
    this.start = starts.length > 0 ? `(${starts.join(" OR ")})` : undefined;
    this.#parts = key.map((column) => this.#partFor(column));
    if (!isUnique && this.start) {
      // Rows with the same links are in or out together, unless the condition tells them apart.
      const expression = `CASE WHEN ${this.start} THEN 'y' ELSE 'n' END`;
      this.#parts.push({ expression, text: expression, literal: quoting(syntax).literal });
    }
    this.keysPerStatement = this.#parts.length > 1 ? MOST_COMPOSITE_KEYS : (syntax.longestList ?? DEFAULT_LIST_LENGTH);
  }

  /** The expressions to select for a row's key. */
  get keyTexts(): string[] {
    return this.#parts.map(({ text }) => text);
  }

  /** The columns to tell a reader of, for `keyTexts`. */
  get keyColumns(): Omit<Column, "name">[] {
    return this.#parts.map(({ isBytes }) => ({
      type: { kind: isBytes ? "bytes" : "text" },
      nativeType: "",
      nullable: true,
    }));
  }

  /** A row's key, from the cells that `keyTexts` filled. */
  keyIn(batch: RowBatch, row: number, firstColumn: number): string {
    const values = this.#parts.map(({ isBytes }, at) => {
      const column = firstColumn + at;
      if (isBytes) return batch.cell(row, column)?.toString("hex") ?? null;
      const text = batch.text(row, column);
      if (!text?.includes("\ufffd") || isUtf8(batch.cell(row, column) as Buffer)) return text;
      throw new TableferryError("NOT_SUPPORTED", `a key of ${this.described.table.name} is text that isn't UTF-8`, {
        hint: `Correct it, or leave the table out with ${spellOption("exclude")}.`,
      });
    });
    return values.map(encode).join("\t");
  }

  from(conditions: readonly string[]): string {
    const { table, options } = this.described;
    return new Select(this.syntax, { table, options, columns: [] }).from(conditions);
  }

  isNull(expression: string): string {
    return this.syntax.isNull?.(expression) ?? `${expression} IS NULL`;
  }

  /** The condition that the rows with these keys meet. */
  among(keys: readonly string[]): string {
    if (this.#parts.length === 1) return this.#isOneOf(this.#parts[0] as KeyPart, keys.map(decode));
    const rows = keys.map((key) => key.split("\t").map(decode));
    const lists = this.#parts.map((part, at) => ({ part, values: new Set(rows.map((row) => row[at] ?? null)) }));
    // This is a quick test that most other rows fail.
    const longest = lists.reduce((best, list) => (list.values.size > best.values.size ? list : best));
    const listed = this.#isOneOf(longest.part, [...longest.values]);
    const each = rows.map((row) => this.#parts.map((part, at) => this.#isOneOf(part, [row[at] ?? null])).join(" AND "));
    return `${listed} AND (${each.join(" OR ")})`;
  }

  #isOneOf({ expression, literal }: KeyPart, values: Values): string {
    const literals = values.filter((value) => value !== null).map(literal);
    if (literals.length === 0) return this.isNull(expression);
    const listed =
      literals.length === 1 ? `${expression} = ${literals[0]}` : `${expression} IN (${literals.join(", ")})`;
    return literals.length < values.length ? `(${listed} OR ${this.isNull(expression)})` : listed;
  }

  #partFor(column: Column): KeyPart {
    const { syntax } = this;
    const name = quoting(syntax).name(column.name);
    const text = (syntax.keyText ?? syntax.select)?.(name, column) ?? name;
    return {
      expression: name,
      // A dialect's text for NULL may be the word.
      text: column.nullable ? `CASE WHEN ${this.isNull(name)} THEN NULL ELSE ${text} END` : text,
      literal(value) {
        // A bare number is half as long as a cast, and quicker for the server to read.
        if (column.type.kind === "integer" && /^\d{1,15}$/.test(value)) return value;
        return syntax.keyLiteral?.(value, column) ?? valueLiteral(syntax, value, column);
      },
      isBytes: column.type.kind === "bytes" && syntax.keyText === undefined,
    };
  }
}

/** Most values stay as they are. `JSON.parse` would intern each short one, which fills the heap. */
function encode(value: string | null): string {
  if (value === null) return "";
  return /^[\w .:@-]+$/.test(value) ? value : JSON.stringify(value);
}

function decode(text: string): string | null {
  return text.startsWith('"') ? JSON.parse(text) : text || null;
}
