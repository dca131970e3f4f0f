// An expression after its names and types have been checked. It is plain data, and means the same in every dialect.

import type { LogicalType } from "@tableferry/sdk";

/** `integer` has 64 bits. A value of type `other` can only be tested for NULL. */
export type ValueType =
  | "boolean"
  | "integer"
  | "decimal"
  | "float"
  | "text"
  | "bytes"
  | "date"
  | "time"
  | "timestamp"
  | "instant"
  | "interval"
  | "uuid"
  | "json"
  | "other";

/** A tree of operations, which means the same in every database. */
export type Expression = Literal | ColumnValue | Call;

/** A constant, or NULL. */
export interface Literal {
  kind: "literal";
  type: ValueType;
  /** In the canonical form of its logical type, with bytes in hexadecimal. */
  value: string | null;
}

/** A column's value in the row at hand. */
export interface ColumnValue {
  kind: "column";
  type: ValueType;
  name: string;
}

/** An operator or a function. Each argument has exactly the type that the operation takes. */
export interface Call {
  kind: "call";
  type: ValueType;
  name: string;
  args: Expression[];
}

export const literal = (type: ValueType, value: string | null): Literal => ({ kind: "literal", type, value });

export const call = (type: ValueType, name: string, ...args: Expression[]): Call => ({
  kind: "call",
  type,
  name,
  args,
});

/** The value of a literal that isn't NULL. */
export function constantOf(expression: Expression | undefined): string | undefined {
  return expression?.kind === "literal" ? (expression.value ?? undefined) : undefined;
}

/** The type that a column's values have in an expression. */
export function valueTypeOf(type: LogicalType): ValueType {
  switch (type.kind) {
    case "integer":
      return type.bits < 64 || (type.bits === 64 && type.signed) ? "integer" : "decimal";
    case "enum":
      return "text";
    case "array":
    case "bits":
    case "spatial":
      return "other";
    default:
      return type.kind;
  }
}
