import type { Column } from "@tableferry/sdk";

/** The types whose equal values are identical. That isn't so for `1.0` and `1.00`, `0` and `-0`, or `1 day` and `24:00`. */
const EXACT =
  /^(smallint|integer|bigint|boolean|uuid|bytea|date|timestamp(\(\d\))? with(out)? time zone|numeric\([\d,-]+\))$/;
/** The types whose equal values are identical under the collation `C`. */
const TEXT = /^(text|character varying(\(\d+\))?|character\(\d+\))$/;

/** A condition that holds unless the two lists of values are identical. */
export function differs(target: readonly string[], staged: readonly string[], columns: readonly Column[] = []): string {
  const tests: string[] = [];
  const others: number[] = [];
  for (const [at, value] of target.entries()) {
    const type = columns[at]?.nativeType ?? "";
    if (EXACT.test(type)) tests.push(`${value} IS DISTINCT FROM ${staged[at]}`);
    else if (TEXT.test(type)) tests.push(`${value} COLLATE pg_catalog."C" IS DISTINCT FROM ${staged[at]}`);
    else others.push(at);
  }
  // `*<>` compares stored bytes, so it works for every type. Building its two rows takes twice as long, though.
  const row = (values: readonly string[]) => `ROW(${others.map((at) => values[at])})::record`;
  if (others.length > 0) tests.push(`${row(target)} *<> ${row(staged)}`);
  return `(${tests.join(" OR ")})`;
}
