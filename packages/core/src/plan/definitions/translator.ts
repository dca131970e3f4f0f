// Translates one expression, and has both servers try it before it is trusted.

import type { Expression, Printing, Reading, TranslatedView, ValueType, ViewOptions } from "@tableferry/expression";
import { type Column, type Expressions, quoting, type Source, spellOption, TableferryError } from "@tableferry/sdk";
import { notSupported } from "../../job/errors.js";
import { isOrdinary } from "../../job/problems.js";
import { maskedSources } from "../../job/shape/format.js";
import { asDeclared } from "../source/shape-tables.js";
import type { SourceTable } from "../source/source-table.js";
import { canTranslate } from "./source-definitions.js";
import { disagreement, type Row, sampleRows, trialRows } from "./trial.js";

type Library = typeof import("@tableferry/expression");

/** A source table, and the target's column for each of its own. */
export interface TablePair {
  source: SourceTable;
  columnOf(name: string): Column | undefined;
}

export interface Translation {
  sql: string;
  type: ValueType;
  /** The source's columns that it reads. */
  columns: string[];
  /** It gives another value each time, or at another time. */
  isVolatile: boolean;
  /** How it may differ for values that weren't tried. */
  caveats: string[];
}

/** Why an expression can't be carried, and its translation if it has one that can't be trusted. */
export interface Refusal {
  reason: string;
  sql?: string;
}

const VOLATILE = ["current_timestamp", "localtimestamp", "utc_timestamp", "current_date", "uuid"];

export class Translator {
  readonly #samples = new Map<SourceTable, Promise<Row[]>>();

  /** Undefined if either dialect has no expressions. */
  static async between(source: Source, target: Expressions | undefined): Promise<Translator | undefined> {
    if (!source.definitions || !target || !canTranslate(source, target)) return undefined;
    const library = await import("@tableferry/expression").catch(() => {
      const needs = `between engines, ${spellOption("definitions", "full")} needs the package @tableferry/expression`;
      throw notSupported(needs, "Run npm install @tableferry/expression.");
    });
    return new Translator(library, source, source.definitions, target);
  }

  private constructor(
    private readonly library: Library,
    private readonly connection: Source,
    private readonly source: Expressions,
    private readonly target: Expressions,
  ) {}

  /** `as` is a column whose type the result must have. With `isOurs`, the text is in our own language. */
  async translate(
    text: string,
    pair: TablePair,
    { as, isOurs }: { as?: "condition" | Column; isOurs?: boolean } = {},
  ): Promise<Translation | Refusal> {
    const { parseExpression, printExpression, valueTypeOf } = this.library;
    const isCondition = as === "condition";
    const { columns, columnOf } = isOurs ? { ...pair.source.schema, ...pair } : asDeclared(pair.source, pair.columnOf);
    const reading = isOurs ? undefined : (this.source.reading as Reading);
    const printing = this.target.printing as Printing;
    try {
      const type = isCondition ? "boolean" : as && valueTypeOf(as.type);
      const { expression, caveats } = parseExpression(text, { columns, reading, type });
      const printed = printExpression(expression, { printing, columnOf, isCondition });
      const parts = partsOf(expression);
      const translation: Translation = {
        sql: printed.sql,
        type: expression.type,
        columns: [...new Set(parts.flatMap((part) => (part.kind === "column" ? part.name : [])))],
        isVolatile: parts.some((part) => part.kind === "call" && VOLATILE.includes(part.name)),
        caveats: [...caveats, ...printed.caveats],
      };
      // Our own conditions restate a type, which the source has no expression for.
      const reason = isOurs ? undefined : await this.#try(text, translation, parts, pair, isCondition);
      return reason ? { reason, sql: printed.sql } : translation;
    } catch (error) {
      if (!isOrdinary(error)) throw error;
      return { reason: error.message };
    }
  }

  view(query: string, options: Pick<ViewOptions, "tableOf" | "nameOf">): TranslatedView | Refusal {
    const sides = { reading: this.source.reading as Reading, printing: this.target.printing as Printing };
    try {
      return this.library.translateView(query, { ...options, ...sides });
    } catch (error) {
      if (!(error instanceof TableferryError)) throw error;
      return { reason: error.message };
    }
  }

  quoteName(name: string): string {
    return quoting((this.target.printing as Printing).syntax).name(name);
  }

  typeOf(column: Column): ValueType {
    return this.library.valueTypeOf(column.type);
  }

  /** Why the two servers disagree on it, if they do. */
  async #try(text: string, translation: Translation, parts: Expression[], pair: TablePair, isCondition: boolean) {
    const table = pair.source;
    const { columns, columnOf } = asDeclared(table, pair.columnOf);
    const from = columns.filter(({ name }) => translation.columns.includes(name));
    const to = from.map(({ name }) => columnOf(name) as Column);
    if (from.length > 0 && !this.#samples.has(table)) this.#samples.set(table, sampleRows(this.connection, table));
    // Trial values are sent to the target, and shown if the two sides disagree.
    const isSecret = from.some(({ name }) => maskedSources(table.shape).includes(name));
    const sample = from.length > 0 && !isSecret ? ((await this.#samples.get(table)) ?? []) : [];
    const literals = parts.flatMap((part) => (part.kind === "literal" && part.value !== null ? part.value : []));
    const rows = trialRows(from, to, sample, literals);
    const { type } = translation;
    const [expected, actual] = await Promise.all([
      this.source.evaluate({ sql: text, isCondition, type }, from, rows.source),
      this.target.evaluate({ sql: translation.sql, isCondition, type }, to, rows.target),
    ]);
    return disagreement({ ...translation, isCondition }, expected, actual, rows.describe);
  }
}

function partsOf(expression: Expression): Expression[] {
  return [expression, ...(expression.kind === "call" ? expression.args.flatMap(partsOf) : [])];
}

export const isRefused = (result: { reason?: string } | { caveats: string[] }): result is Refusal => "reason" in result;
