import type { LogicalType, Value } from "@tableferry/sdk";
import type { FieldType } from "../job-file/schema/field-type.js";
import { equalsNested } from "./nested.js";
import { compare } from "./numbers.js";
import type { ValueRule } from "./rules.js";

export const textOf = (value: Value) => (Buffer.isBuffer(value) ? value.toString("base64") : String(value));

/** Whether a value meets a rule. A NULL passes any bound, as it does in a `CHECK`. */
export function holds(
  { type: rule, value: wanted, nested }: ValueRule,
  value: Value,
  type: LogicalType,
  declared?: FieldType,
): boolean {
  if (rule === "null" || rule === "not_null") return (value === null) === (rule === "null");
  if (value === null) return rule !== "equals_to";
  if (nested) return /^(json|array)$/.test(type.kind) && equalsNested(textOf(value), nested, declared);
  if (rule === "equals_to") return equals(textOf(value), wanted, type);
  const measure = !rule.endsWith("length")
    ? textOf(value)
    : String(Buffer.isBuffer(value) ? value.length : [...String(value)].length);
  return rule.startsWith("min") ? compare(measure, wanted) >= 0 : compare(measure, wanted) <= 0;
}

function equals(text: string, wanted: string, { kind }: LogicalType): boolean {
  const truth = { true: "1", false: "0" } as Record<string, string | undefined>;
  const numeric = (each: string) => truth[each.toLowerCase()] ?? each;
  const time = (each: string) =>
    each
      .replace(" ", "T")
      .replace(/Z$/, "")
      .replace(/(\.\d*[1-9])0+$|\.0+$/, "$1");
  if (/^(boolean|integer|decimal|float)$/.test(kind))
    return text === wanted || compare(numeric(text), numeric(wanted)) === 0;
  return /^(time|timestamp|instant|interval)$/.test(kind) ? time(text) === time(wanted) : text === wanted;
}
