// Reads the flags that change rows.
import { type MaskRule, type SourceConfig, TableferryError } from "@tableferry/core";
import { MASK_RULES } from "@tableferry/core/internal";
import { didYouMean } from "@tableferry/sdk/internal";
import type { Flags } from "./flags.js";

export function shapeOptions({ filter, set, rename, mask, maskAll }: Flags): Partial<SourceConfig> {
  return {
    filter: filter && Object.fromEntries(byPattern(filter, "--filter", "TABLE=CONDITION, such as 'orders=total > 0'")),
    set: set && onePerPattern(set, "--set", "TABLE.COLUMN=EXPRESSION, such as 'users.email=lower(email)'"),
    rename: rename && onePerPattern(rename, "--rename", "TABLE.COLUMN=NAME, such as users.mail=email"),
    mask: mask && maskRules(onePerPattern(mask, "--mask", "TABLE.COLUMN=RULE, such as '*.email=email'")),
    maskAll,
  };
}

const invalid = (message: string, hint: string) => new TableferryError("INVALID_JOB", message, { hint });

/** Splits each text at its first `=` outside a quoted name. */
function byPattern(texts: readonly string[], flag: string, form: string): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const text of texts) {
    const [, pattern = "", value = ""] = /^((?:"[^"]*"|`[^`]*`|[^=<>!"`])+)=(.*)$/s.exec(text) ?? [];
    if (pattern.trim() === "" || value.trim() === "")
      throw invalid(`${flag} can't be '${text}'`, `Write it as ${form}.`);
    values.set(pattern.trim(), [...(values.get(pattern.trim()) ?? []), value.trim()]);
  }
  return values;
}

function onePerPattern(texts: readonly string[], flag: string, form: string): Record<string, string> {
  const entries = [...byPattern(texts, flag, form)].map(([pattern, values]) => {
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
