// Which types become which, by themselves or by a cast.

import { OPERATIONS } from "../operations.js";
import { call, type Expression, literal, type ValueType } from "../tree.js";
import { readLiteral } from "./literal-values.js";

/** In each list, a type widens to those after it. */
const WIDENING: ValueType[][] = [
  ["integer", "decimal", "float"],
  ["date", "timestamp", "instant"],
];
/** Costs beyond any widening. */
const COSTS = { booleanAsInteger: 5, integerAsBoolean: 6, parsedLiteral: 10 };
/** A cast with no operation of its own goes by way of this type. */
const INTERMEDIATE_TYPES: Partial<Record<ValueType, ValueType>> = {
  date: "timestamp",
  instant: "timestamp",
  boolean: "integer",
};

/** Undefined if the first type doesn't widen to the second. */
export function wideningSteps(from: ValueType, to: ValueType): number | undefined {
  const chain = WIDENING.find((each) => each.includes(from)) ?? [];
  const steps = chain.indexOf(to) - chain.indexOf(from);
  return steps > 0 ? steps : undefined;
}

/** How far it is from the expression's type to this one, where no cast is needed. Infinity where one is. */
export function conversionCost(expression: Expression, type: ValueType, booleansAreIntegers = false): number {
  const from = expression.type;
  if (from === type || isBareNull(expression)) return 0;
  const steps = wideningSteps(from, type);
  if (steps) return steps;
  if (booleansAreIntegers && from === "boolean" && type === "integer") return COSTS.booleanAsInteger;
  if (booleansAreIntegers && from === "integer" && type === "boolean") return COSTS.integerAsBoolean;
  // Databases differ on which bytes a string stands for, unless it is empty.
  const isText = expression.kind === "literal" && from === "text" && (type !== "bytes" || expression.value === "");
  return isText && convert(expression, type) ? COSTS.parsedLiteral : Infinity;
}

const isBareNull = (expression: Expression) =>
  expression.kind === "literal" && expression.value === null && expression.type === "other";

/** The expression as this type. Undefined if there is no such cast. */
export function convert(expression: Expression, type: ValueType): Expression | undefined {
  const from = expression.type;
  if (from === type) return expression;
  if (expression.kind === "literal") {
    if (expression.value === null) return literal(type, null);
    const widens = conversionCost({ kind: "column", type: from, name: "" }, type, true) < Infinity;
    const value = from === "text" || widens ? readLiteral(expression.value, type) : undefined;
    if (value !== undefined) return literal(type, value);
    if (from === "text") return undefined;
  }
  const name = `to_${type}`;
  if (OPERATIONS[name]?.over?.includes(from)) return call(type, name, expression);
  const way = INTERMEDIATE_TYPES[from];
  const isOnTheWay = way && WIDENING.some((chain) => chain.includes(way) && chain.includes(type));
  return isOnTheWay ? convert(convert(expression, way) as Expression, type) : undefined;
}
