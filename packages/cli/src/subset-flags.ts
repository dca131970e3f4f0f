import { TableferryError } from "@tableferry/core";

/** Splits at the first `=` that isn't in a quoted name. */
const SIDES = /^((?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[^="`[])+)=(.*\S.*)$/s;

function sides(text: string, flag: string, form: string): [string, string] {
  const [, left, right] = SIDES.exec(text.trim()) ?? [];
  if (left && right) return [left.trim(), right.trim()];
  throw new TableferryError("INVALID_JOB", `${flag} '${text}' needs something on each side of an =`, {
    hint: `Write it as ${form}.`,
  });
}

export function subsetRule(text: string) {
  const [table, where] = sides(text, "--subset", "TABLE=CONDITION, such as 'customers=id < 100'");
  return { table, where };
}

export function linkRule(text: string) {
  const [from, to] = sides(text, "--link", "TABLE.COLUMN=TABLE.COLUMN, such as 'orders.customer_id=customers.id'");
  return { from, to };
}
