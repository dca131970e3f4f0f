import { type Row, TableferryError } from "@tableferry/core";
import type { Column, Value } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import type { DescribedTable } from "../job-file/describe-source.js";
import { type FieldType, typeText } from "../job-file/schema/field-type.js";
import { isOfType } from "./nested.js";
import type { FieldRules, Rule, TableAssertions } from "./rules.js";
import { declaredType, hasType, isCheckedByValue, namesOfType } from "./types.js";
import { holds, textOf } from "./values.js";

export function failed({ place }: { place(): string }, cause: string, hint = "Correct the rows or the rule.") {
  return new TableferryError("ASSERTION_FAILED", `${place()}: ${cause}`, { hint });
}

/** Whether `path` names the table: its label, or any dotted suffix of its full path. */
export function isNamed({ label, id }: DescribedTable, path: string): boolean {
  const parts = [id.database, id.schema, id.name].filter(Boolean);
  return path === label || parts.some((_, at) => parts.slice(at).join(".") === path);
}

export function rulesFor(table: DescribedTable, all: readonly TableAssertions[]): TableAssertions[] {
  return all.filter(({ path }) => path === undefined || isNamed(table, path));
}

const shown = (value: Value) => (value === null ? "NULL" : textOf(value).slice(0, 100));
const named = ({ type, value }: Rule<string>) => `${type === "equals_to" ? type : type.toUpperCase()} ${value}`.trim();

interface Field extends FieldRules {
  column: Column;
  /** The type by which nested values are compared. */
  shape?: FieldType;
  /** The rule's type, if each value must show it. */
  typeOfEach?: FieldType;
}

/** Checks one table against its rules. Each method throws at the first rule that is broken. */
export class TableAsserter {
  rows = 0;
  readonly #counts: TableAssertions["rows"];
  readonly #fields: Field[];

  constructor(
    private readonly table: DescribedTable,
    all: readonly TableAssertions[],
  ) {
    const own = rulesFor(table, all);
    this.#counts = own.flatMap(({ rows }) => rows);
    this.#fields = own.flatMap(({ fields }) => fields).map((field) => this.#withColumn(field));
  }

  #withColumn(field: FieldRules): Field {
    const { label, columns } = this.table;
    const column = columns.find(({ name }) => name === field.name);
    if (!column) {
      const names = columns.map(({ name }) => name);
      const hint = didYouMean(field.name, names, `Its columns are ${names.join(", ")}.`);
      throw failed(field, `${label} breaks the rule field_name ${field.name}: it has no such column`, hint);
    }
    const { type } = field;
    const found = { ...field, column, shape: type ?? declaredType(column) };
    if (type === undefined || hasType(column, type)) return found;
    if (isCheckedByValue(column, type)) return { ...found, typeOfEach: type };
    throw this.#wrongType(field, type, `it is ${namesOfType(column)[0]}`);
  }

  #wrongType(field: FieldRules, type: FieldType, finding: string): TableferryError {
    return failed(field, `${this.table.label}.${field.name} breaks the rule field_type ${typeText(type)}: ${finding}`);
  }

  take(row: Row): void {
    this.rows++;
    for (const field of this.#fields) {
      const { name, values, column, shape, typeOfEach } = field;
      const value = row[name] ?? null;
      if (typeOfEach && value !== null && !isOfType(textOf(value), typeOfEach))
        throw this.#wrongType(field, typeOfEach, `a row has ${shown(value)}`);
      const broken = values.find((rule) => !holds(rule, value, column.type, shape));
      if (broken)
        throw failed(broken, `${this.table.label}.${name} breaks the rule ${named(broken)}: a row has ${shown(value)}`);
    }
    const most = this.#counts.find(({ type, value }) => type === "max_row" && this.rows > Number(value));
    if (most) throw failed(most, `${this.table.label} breaks the rule ${named(most)}: it has more rows`);
  }

  end(): void {
    const least = this.#counts.find(({ type, value }) => type === "min_row" && this.rows < Number(value));
    if (least) throw failed(least, `${this.table.label} breaks the rule ${named(least)}: it has ${this.rows}`);
  }
}
