import { TableferryError } from "@tableferry/core";

/** Splits at the first `=` that isn't in a quoted name. */
const SIDES = /^((?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[^="`[])+)=(.*\S.*)$/s;

function sides(text: string, flag: string, form: string, example: string): [string, string] {
  const [, left, right] = SIDES.exec(text.trim()) ?? [];
  // In `id>=5`, the table has been forgotten.
  if (left && right && !/[<>!]$/.test(left)) return [left.trim(), right.trim()];
  const message = `${flag} '${text}' doesn't have the form ${form}`;
  throw new TableferryError("INVALID_JOB", message, { hint: `Write it as in ${flag} '${example}'.` });
}

export function subsetRule(text: string) {
  const [table, where] = sides(text, "--subset", "TABLE=CONDITION", "customers=id < 100");
  return { table, where };
}

export function linkRule(text: string) {
  const [from, to] = sides(text, "--link", "TABLE.COLUMN=TABLE.COLUMN", "orders.customer_id=customers.id");
  return { from, to };
}
