// What a source column's type enforces, and the target's type doesn't.

import { type Column, type Definition, integerRange, type TableSchema } from "@tableferry/sdk";
import { wideEnough } from "../../mapping/types/wide-enough.js";

/** A check whose condition is in our own language, and not in the source's SQL. */
export interface TypeRule extends Definition {
  rule: { form: "check"; condition: string };
  isOurs: true;
}

const quoted = (text: string, mark: string) => mark + text.replaceAll(mark, mark + mark) + mark;

/** `columnOf` gives the target's column for each of the source's. */
export function typeRules({ id, columns }: TableSchema, columnOf: (name: string) => Column | undefined): TypeRule[] {
  return columns.flatMap((from): TypeRule[] => {
    const to = columnOf(from.name);
    const limit = to && !from.unchecked && !from.generated ? limitOf(from, to) : undefined;
    if (!limit) return [];
    const { kind, condition } = limit;
    const name = `${id.name}_${from.name}_${kind.split(" ")[0]}`;
    return [
      {
        kind,
        name,
        affects: "behaviour",
        table: id,
        sql: from.nativeType,
        rule: { form: "check", condition },
        isOurs: true,
      },
    ];
  });
}

function limitOf({ name, type }: Column, { type: to }: Column): { kind: string; condition: string } | undefined {
  const column = quoted(name, '"');
  const isNumber = ["integer", "decimal", "float"].includes(to.kind);
  if (type.kind === "enum" && to.kind === "text" && type.values.length > 0)
    return { kind: "enum", condition: `${column} IN (${type.values.map((label) => quoted(label, "'")).join(", ")})` };
  if (type.kind === "integer" && !type.signed && isNumber && !wideEnough(type, to)) {
    const [, most] = integerRange(type);
    // A target's own range may end before the source's.
    const isReached = to.kind === "integer" && integerRange(to)[1] > most;
    const [least = 0] = type.range ?? [];
    const range = isReached ? `${column} BETWEEN ${least} AND ${most}` : `${column} >= 0`;
    return { kind: "range", condition: least > 0 ? `${column} = 0 OR ${range}` : range };
  }
  if ("unsigned" in type && type.unsigned && isNumber && !("unsigned" in to && to.unsigned))
    return { kind: "range", condition: `${column} >= 0` };
  if (type.kind === "text" && to.kind === "text" && type.length && !type.maxBytes && to.length === undefined)
    return { kind: "length limit", condition: `length(${column}) <= ${type.length}` };
  return undefined;
}
