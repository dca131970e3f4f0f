// Every operator and function that the evaluator has.

import { groupBy } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import { invalid, shortened, unsupported } from "../errors.js";
import { entryOf } from "../template.js";
import { ARITHMETIC } from "./arithmetic.js";
import { CONDITIONS } from "./conditions.js";
import type { Definition } from "./definition.js";
import { HASHES } from "./hashes.js";
import { JSON_FUNCTIONS } from "./json.js";
import { MATCHING } from "./matching.js";
import { MATH } from "./math.js";
import { TEXT } from "./text.js";
import { TIME_ARITHMETIC } from "./time-arithmetic.js";
import { TIME_FIELDS } from "./time-fields.js";
import { TIME_FORMATS } from "./time-formats.js";

/** By the manual's headings. Where two definitions fit a call equally well, the earlier one is taken. */
export const DEFINITIONS: Readonly<Record<string, readonly Definition[]>> = {
  "Conditions and NULL": CONDITIONS,
  Numbers: [...ARITHMETIC, ...MATH],
  Text: TEXT,
  Patterns: MATCHING,
  Times: [...TIME_ARITHMETIC, ...TIME_FIELDS, ...TIME_FORMATS],
  JSON: JSON_FUNCTIONS,
  "UUIDs, hashes and bytes": HASHES,
};

const ROW_BY_ROW = "An expression sees one row at a time. Compute this in the source's query.";
const NO_SEED = "Rows are read in no fixed order, so a seed can't repeat a run. Leave it out, or hash a key.";
const NO_DES = "DES is no longer safe. To hide a column's values, mask it.";

/** What to do instead, by name, or by name and count of arguments. */
export const REFUSED: Readonly<Record<string, string>> = {
  "rand/1": NO_SEED,
  "random/1": NO_SEED,
  "log/1": "Databases differ on its base. Use ln or log10.",
  des_encrypt: NO_DES,
  des_decrypt: NO_DES,
  ...Object.fromEntries(["count", "sum", "avg", "min", "max"].map((name) => [name, ROW_BY_ROW])),
};

const BY_NAME = groupBy(
  Object.values(DEFINITIONS)
    .flat()
    .flatMap((definition) => definition.names.map((name) => ({ name, definition }))),
  ({ name }) => name,
);

function countsOf({ takes }: Definition): { least: number; most: number } {
  const least = takes.filter((parameter) => !parameter.endsWith("?")).length;
  return { least, most: takes.at(-1)?.endsWith("...") ? Infinity : takes.length };
}

/** The definitions of this name that take so many arguments. It throws if there is none. */
export function definitionsOf(name: string, count: number): Definition[] {
  const instead = entryOf(REFUSED, name);
  if (instead) throw unsupported(`${name} isn't supported`, undefined, instead);
  const insteadOfCount = entryOf(REFUSED, `${name}/${count}`);
  if (insteadOfCount) throw unsupported(`${name} with one argument isn't supported`, undefined, insteadOfCount);
  const all = BY_NAME.get(name)?.map(({ definition }) => definition);
  if (!all) {
    const known = [...BY_NAME.keys()].filter((each) => /^(?:extract )?\w+$/.test(each));
    throw unsupported(`${shortened(name)} isn't known`, undefined, didYouMean(name, known, "Write it in another way."));
  }
  const fitting = all.filter((each) => count >= countsOf(each).least && count <= countsOf(each).most);
  if (fitting.length > 0) return fitting;
  const least = Math.min(...all.map((each) => countsOf(each).least));
  const most = Math.max(...all.map((each) => countsOf(each).most));
  const range = most === Infinity ? `at least ${least}` : [...new Set([least, most])].join(" to ");
  throw invalid(`${name} takes ${range} argument${/\b1$/.test(range) ? "" : "s"}, not ${count}`);
}
