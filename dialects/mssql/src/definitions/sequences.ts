import { type Column, type SequenceRule, type TableId, tableKey, tokenize } from "@tableferry/sdk";
import { idOf } from "../catalog.js";
import type { MssqlClient } from "../client.js";
import { quote, syntax } from "../syntax.js";

const NUMBERS = { step: "increment", current: "current_value", min: "minimum_value", max: "maximum_value" };
type SequenceRow = Record<"sch" | "name" | "cycles" | keyof typeof NUMBERS, string>;

/** The sequence whose next value is this default, as the catalog prints it. */
export function sequenceIn(client: MssqlClient, given: Column["default"]): TableId | undefined {
  if (given?.kind !== "expression" || !/^\(NEXT VALUE FOR [^()]+\)$/i.test(given.sql)) return undefined;
  const [name, schema] = tokenize(syntax, given.sql)
    .filter(({ kind }) => kind === "name")
    .toReversed();
  return name && idOf(client, schema?.text ?? "dbo", name.text);
}

/** Those of these sequences that this login may see, by `tableKey` and without their columns. */
export async function sequenceRules(client: MssqlClient, ids: readonly TableId[]): Promise<Map<string, SequenceRule>> {
  if (ids.length === 0) return new Map();
  const numbers = Object.entries(NUMBERS).map(([name, column]) => `CONVERT(varchar(50), ${column}) AS [${name}]`);
  const rows = await client.query<SequenceRow>(
    `SELECT SCHEMA_NAME(schema_id) AS sch, name, is_cycling AS cycles, ${numbers.join(", ")} FROM sys.sequences
     WHERE name IN (${ids.map(({ name }) => quote.literal(name)).join(", ")})`,
  );
  const rules = rows.map(
    ({ sch, name, step, current, min, max, cycles }): SequenceRule => ({
      form: "sequence",
      id: idOf(client, sch, name),
      step,
      // SQL Server 2016 doesn't say whether the first value has been used, so it counts as used.
      next: String(BigInt(current) + BigInt(step)),
      min,
      max,
      cycles: cycles === "1",
      columns: [],
    }),
  );
  return new Map(rules.map((rule) => [tableKey(rule.id), rule]));
}
