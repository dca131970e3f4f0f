import type { Column } from "@tableferry/sdk";
import { Builder } from "./check/builder.js";
import { Checker } from "./check/checker.js";
import { conversionCost } from "./check/conversions.js";
import { OWN_READING } from "./check/own-reading.js";
import type { Reading } from "./dialect.js";
import { ExpressionError, invalid, MAX_CHARACTERS, tooLong } from "./errors.js";
import { parseSyntax } from "./syntax/parser.js";
import type { Expression, ValueType } from "./tree.js";

/** How `parseExpression` reads a text. */
export interface ParseOptions {
  /** The columns that the expression may name. */
  columns: readonly Column[];
  /** The database in whose SQL it is written. Without one, it is in our own language. */
  reading?: Reading;
  /** The type that the result must have: `boolean` for a check, or the column's for a default. */
  type?: ValueType;
}

/** An expression that has been read, with its types checked. */
export interface Parsed {
  expression: Expression;
  /** The ways in which the expression's meaning may differ from the database's own, as clauses. */
  caveats: string[];
}

/** Parses an expression and checks its types. What it doesn't know is refused with `NOT_SUPPORTED`. */
export function parseExpression(sql: string, { columns, reading = OWN_READING, type }: ParseOptions): Parsed {
  if (sql.length > MAX_CHARACTERS) throw tooLong("the expression");
  try {
    const builder = new Builder(reading);
    const checked = new Checker(columns, builder).check(parseSyntax(sql, reading), reading);
    if (type === "boolean" && conversionCost(checked, type, reading.booleansAreIntegers) === Infinity)
      throw invalid(`the expression gives ${checked.type}, and not a condition`, 0, "Compare it with something.");
    const expression = type ? builder.cast(checked, type) : checked;
    return { expression, caveats: [...builder.caveats] };
  } catch (error) {
    throw error instanceof ExpressionError ? error.locatedIn(sql) : error;
  }
}
