// Compiles an expression into closures that evaluate it on a batch's rows.

import { isUtf8 } from "node:buffer";
import { type Column, isBinary, type LogicalType, type RowBatch } from "@tableferry/sdk";
import { ColumnNames } from "../check/column-names.js";
import { invalid } from "../errors.js";
import type { Literal, ValueType } from "../tree.js";
import { lengthOf } from "../values/code-points.js";
import { Decimal } from "../values/decimal.js";
import { fail } from "../values/failure.js";
import { codecOf, type Value } from "../values/value.js";
import { compileCall } from "./calls.js";
import { canonicalText, cast, converted, decimalTerm, readAs } from "./casts.js";
import { ABSENT, columnTerm } from "./cells.js";
import { INT, textOf, widest } from "./limits.js";
import { locating, walk } from "./syntax.js";
import { applied, Cursor, constantTerm, remembered, type Term, termOf } from "./term.js";
import { namedType } from "./type-names.js";

export interface CompileOptions {
  /** The batch's columns, in order. Its cells are in canonical form. */
  columns: readonly Column[];
  /** Names that stand for text. A column of the same name wins. */
  constants?: Record<string, string | null>;
  /** The type that the result must have. It is cast to it, but only a condition passes for `boolean`. */
  type?: ValueType;
}

/** `value` and `test` throw an `EvaluationFailure` for a row that gives no result, or lacks a cell that is needed. */
export interface Evaluator {
  /** Of the result. A bare column keeps its own. */
  type: LogicalType;
  /** True unless it is sure. */
  nullable: boolean;
  /** The columns that it uses. */
  reads: string[];
  /** Set if it is just that column. */
  column?: string;
  /** It uses the clock or chance. */
  volatile: boolean;
  /** In canonical form. Bytes may be a view of the batch's own. */
  value(batch: RowBatch, row: number): string | Uint8Array | null;
  /** For a condition: whether it is true, which NULL is not. */
  test(batch: RowBatch, row: number): boolean;
}

export function compileExpression(sql: string, options: CompileOptions): Evaluator {
  const { term, used, isVolatile } = locating(sql, () => compileTerm(sql, options));
  const columns = [...used.keys()];
  const bare = columns.find((column) => used.get(column) === term);
  const { run } = columns.some((column) => column.unchecked) && !bare ? heldToLimits(term) : term;
  const cursor = new Cursor();

  function evaluate(batch: RowBatch, row: number): Value | null {
    cursor.data = batch.data;
    cursor.cells = batch.cells;
    cursor.first = 2 * row * batch.schema.columns.length;
    cursor.turn++;
    cursor.now = undefined;
    try {
      return run(cursor);
    } catch (error) {
      if (error instanceof RangeError) fail("gives a value that is too large");
      throw error;
    }
  }

  const isBytes = term.type === "bytes" || term.limits.kind === "spatial";
  const text = canonicalText(term.limits);
  function computed(batch: RowBatch, row: number) {
    const value = evaluate(batch, row);
    if (value === null) return null;
    return isBytes ? (value as Buffer) : text(value);
  }

  return {
    type: bare?.type ?? term.limits,
    nullable: term.nullable,
    reads: columns.map(({ name }) => name),
    column: bare?.name,
    volatile: isVolatile,
    value: bare ? cellReader(bare, options.columns.indexOf(bare)) : computed,
    test: (batch, row) => evaluate(batch, row) === true,
  };
}

function compileTerm(sql: string, { columns, constants = {}, type }: CompileOptions) {
  const isHidden = (name: string) => columns.some((column) => column.name.toLowerCase() === name.toLowerCase());
  const named = Object.entries(constants).flatMap(([name, text]) => (isHidden(name) ? [] : { name, text }));
  const names = new ColumnNames([...columns, ...named]);
  const used = new Map<Column, Term>();
  let isVolatile = false;

  function nameTerm(found: Column | (typeof named)[number]): Term {
    // A constant has no length, so that tables which are merged get the same type.
    if ("text" in found) return constantTerm(widest("text"), found.text);
    const term = used.get(found) ?? columnTerm(found, columns.indexOf(found));
    used.set(found, term);
    return term;
  }

  const whole = walk<Term>(sql, (node, inner, isShared) => {
    if (node.kind === "literal") return { ...literalTerm(node), isLiteral: true };
    if (node.kind === "name") return nameTerm(names.find(node));
    const shared = (term: Term) => (isShared ? remembered(term) : term);
    if (node.kind === "cast") return shared(cast(inner[0] as Term, namedType(node.type)));
    const call = compileCall(node.name, inner);
    isVolatile ||= call.isVolatile;
    return shared(call.term);
  });
  if (type === "boolean" && whole.type !== type && !readAs(whole, type))
    throw invalid(`the expression gives ${whole.type}, and not a condition`, 0, "Compare it with something.");
  return { term: converted(whole, type ?? whole.type), used, isVolatile };
}

function literalTerm({ type, value }: Literal): Term {
  if (value === null) return constantTerm(widest("text"), null);
  if (type === "text") return constantTerm(textOf(lengthOf(value)), value);
  if (type === "bytes") return constantTerm(widest(type), Buffer.from(value, "hex"));
  const parsed = codecOf(type).parse(value) as Value;
  if (parsed instanceof Decimal) return decimalTerm(parsed);
  return constantTerm(type === "integer" && Math.abs(Number(parsed)) < 2 ** 31 ? INT : widest(type), parsed);
}

/** A bare column's cells pass as they are, even those that no function could read. */
function cellReader({ type }: Column, index: number): Evaluator["value"] {
  return (batch, row) => {
    if (batch.isAbsent(row, index)) throw ABSENT;
    const cell = batch.cell(row, index);
    return cell === null || isBinary(type) || !isUtf8(cell) ? cell : cell.toString();
  };
}

/** The result's limits follow from the columns' types, so they need a check where a database doesn't enforce those. */
function heldToLimits(term: Term): Term {
  if (term.type === "other") return term;
  const { compare } = codecOf(term.type);
  const exact = remembered(term);
  const check = (value: Value, held: Value) =>
    compare(value, held) === 0 ? value : fail("reads a value that doesn't fit its column's declared type");
  return termOf(term.limits, term.nullable, applied(check, [exact, cast(exact, term.limits)]));
}
