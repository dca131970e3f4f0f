// Reads the flags that choose and change rows.
import { type MaskRule, type SourceConfig, TableferryError } from "@tableferry/core";
import { MASK_RULES } from "@tableferry/core/internal";
import { didYouMean } from "@tableferry/sdk/internal";
import type { Flags } from "./flags.js";

/** Each flag's form, and an example of it. */
const FORMS = {
  filter: ["TABLE=CONDITION", "orders=total > 0"],
  set: ["TABLE.COLUMN=EXPRESSION", "users.email=lower(email)"],
  rename: ["TABLE.COLUMN=NAME", "users.mail=email"],
  mask: ["TABLE.COLUMN=RULE", "*.email=email"],
  subset: ["TABLE=CONDITION", "customers=id < 100"],
  link: ["TABLE.COLUMN=TABLE.COLUMN", "orders.customer_id=customers.id"],
} as const;

/** Splits at the first `=` that isn't in a quoted name. */
const SIDES = /^((?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[^="`[])+)=(.*\S.*)$/s;

/** `dashes` go before a rule's name in messages. A job file's options have none. */
export function shapeOptions(flags: Flags, dashes = "--"): Partial<SourceConfig> {
  const { filter, set, rename, mask, maskAll, subset, link } = flags;
  const split = (texts: readonly string[], name: keyof typeof FORMS) => texts.map((text) => sides(text, name, dashes));
  return {
    filter: filter && Object.fromEntries(byPattern(split(filter, "filter"))),
    set: set && onePerPattern(split(set, "set"), `${dashes}set`),
    rename: rename && onePerPattern(split(rename, "rename"), `${dashes}rename`),
    mask: mask && maskRules(split(mask, "mask"), `${dashes}mask`),
    maskAll,
    subset: subset && split(subset, "subset").map(([table, where]) => ({ table, where })),
    links: link && split(link, "link").map(([from, to]) => ({ from, to })),
  };
}

type Rule = [pattern: string, value: string];

const invalid = (message: string, hint: string) => new TableferryError("INVALID_JOB", message, { hint });

function sides(text: string, name: keyof typeof FORMS, dashes: string): Rule {
  const [, left, right] = SIDES.exec(text.trim()) ?? [];
  // In `id>=5`, the table has been forgotten.
  if (left && right && !/[<>!]$/.test(left)) return [left.trim(), right.trim()];
  const [form, example] = FORMS[name];
  const written = dashes ? `${dashes}${name} '${example}'` : `${name} = "${example}"`;
  throw invalid(`${dashes}${name} '${text}' doesn't have the form ${form}`, `Write it as in ${written}.`);
}

function byPattern(rules: readonly Rule[]): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const [pattern, value] of rules) values.set(pattern, [...(values.get(pattern) ?? []), value]);
  return values;
}

function onePerPattern(rules: readonly Rule[], flag: string): Record<string, string> {
  const entries = [...byPattern(rules)].map(([pattern, values]) => {
    if (new Set(values).size > 1) throw invalid(`${flag} is given twice for ${pattern}`, "Leave one out.");
    return [pattern, values[0]];
  });
  return Object.fromEntries(entries);
}

function maskRules(rules: readonly Rule[], flag: string): Record<string, MaskRule> {
  const entries = Object.entries(onePerPattern(rules, flag)).map(([pattern, name]) => {
    const rule = MASK_RULES.find((each) => each === name.toLowerCase().replaceAll("-", "_"));
    if (rule) return [pattern, rule];
    const hint = `${didYouMean(name, MASK_RULES, "")} The rules are ${MASK_RULES.join(", ")}.`.trim();
    throw invalid(`in ${flag} '${pattern}=${name}': there is no rule ${name}`, hint);
  });
  return Object.fromEntries(entries);
}
