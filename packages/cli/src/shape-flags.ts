// Reads the flags that choose and change rows.
import { type MaskRule, type SourceConfig, TableferryError } from "@tableferry/core";
import { MASK_RULES } from "@tableferry/core/internal";
import { didYouMean } from "@tableferry/sdk/internal";
import type { Flags } from "./flags.js";

/** Each flag's form, and an example of it. */
const FORMS = {
  "--filter": ["TABLE=CONDITION", "orders=total > 0"],
  "--set": ["TABLE.COLUMN=EXPRESSION", "users.email=lower(email)"],
  "--rename": ["TABLE.COLUMN=NAME", "users.mail=email"],
  "--mask": ["TABLE.COLUMN=RULE", "*.email=email"],
  "--subset": ["TABLE=CONDITION", "customers=id < 100"],
  "--link": ["TABLE.COLUMN=TABLE.COLUMN", "orders.customer_id=customers.id"],
} as const;

/** Splits at the first `=` that isn't in a quoted name. */
const SIDES = /^((?:"[^"]*"|`[^`]*`|\[[^\]]*\]|[^="`[])+)=(.*\S.*)$/s;

export function shapeOptions({ filter, set, rename, mask, maskAll, subset, link }: Flags): Partial<SourceConfig> {
  return {
    filter: filter && Object.fromEntries(byPattern(filter, "--filter")),
    set: set && onePerPattern(set, "--set"),
    rename: rename && onePerPattern(rename, "--rename"),
    mask: mask && maskRules(onePerPattern(mask, "--mask")),
    maskAll,
    subset: subset?.map((text) => sides(text, "--subset")).map(([table, where]) => ({ table, where })),
    links: link?.map((text) => sides(text, "--link")).map(([from, to]) => ({ from, to })),
  };
}

const invalid = (message: string, hint: string) => new TableferryError("INVALID_JOB", message, { hint });

function sides(text: string, flag: keyof typeof FORMS): [string, string] {
  const [, left, right] = SIDES.exec(text.trim()) ?? [];
  // In `id>=5`, the table has been forgotten.
  if (left && right && !/[<>!]$/.test(left)) return [left.trim(), right.trim()];
  const [form, example] = FORMS[flag];
  throw invalid(`${flag} '${text}' doesn't have the form ${form}`, `Write it as in ${flag} '${example}'.`);
}

function byPattern(texts: readonly string[], flag: keyof typeof FORMS): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const [pattern, value] of texts.map((text) => sides(text, flag)))
    values.set(pattern, [...(values.get(pattern) ?? []), value]);
  return values;
}

function onePerPattern(texts: readonly string[], flag: keyof typeof FORMS): Record<string, string> {
  const entries = [...byPattern(texts, flag)].map(([pattern, values]) => {
    if (new Set(values).size > 1) throw invalid(`${flag} is given twice for ${pattern}`, "Leave one out.");
    return [pattern, values[0]];
  });
  return Object.fromEntries(entries);
}

function maskRules(given: Record<string, string>): Record<string, MaskRule> {
  const entries = Object.entries(given).map(([pattern, name]) => {
    const rule = MASK_RULES.find((each) => each === name.toLowerCase().replaceAll("-", "_"));
    if (rule) return [pattern, rule];
    const hint = `${didYouMean(name, MASK_RULES, "")} The rules are ${MASK_RULES.join(", ")}.`.trim();
    throw invalid(`in --mask '${pattern}=${name}': there is no rule ${name}`, hint);
  });
  return Object.fromEntries(entries);
}
