import { type Column, type LogicalType, TableferryError } from "@tableferry/sdk";
import { didYouMean, ONE_WORD_TYPES } from "@tableferry/sdk/internal";

/** The types that the `schema` option takes. */
const TYPES = new Map<string, LogicalType>([...Object.entries(ONE_WORD_TYPES), ["decimal", { kind: "decimal" }]]);

function typeNamed(given: string, column: string): LogicalType {
  const name = given.toLowerCase().replace(/\s/g, "");
  const [, precision, scale = 0] = /^decimal\(([1-9]\d{0,2})(?:,(\d{1,3}))?\)$/.exec(name) ?? [];
  if (precision) return { kind: "decimal", precision: Number(precision), scale: Number(scale) };
  const [, clock = "", digits] = /^(time|timestamp|timestamp_tz)\((\d)\)$/.exec(name) ?? [];
  if (digits) return { ...TYPES.get(clock), precision: Number(digits) } as LogicalType;
  const element = TYPES.get(/^array<(\w+)>$/.exec(name)?.[1] ?? "");
  const type = element
    ? ({ kind: "array", element } as const)
    : TYPES.get(/^((map|array)<.*>|\{.*\})$/.test(name) ? "json" : name);
  if (type) return type;
  throw new TableferryError("UNSUPPORTED_TYPE", `the schema gives ${column} the type ${given}, which is unknown`, {
    column,
    hint: didYouMean(name, TYPES.keys(), `Use one of ${[...TYPES.keys()].join(", ")}.`),
  });
}

/**
 * Applies the `schema` option's types to the columns that it names. If the file has no columns, the option supplies
 * them.
 */
export function withDeclaredTypes(
  columns: readonly Column[],
  schema: readonly [name: string, type: string][] = [],
  label: string,
): Column[] {
  const names = columns.length > 0 ? columns.map(({ name }) => name) : schema.map(([name]) => name);
  const declared = new Map<string, Column>();
  for (const [given, nativeType] of schema) {
    const name = names.includes(given) ? given : names.find((each) => each.toLowerCase() === given.toLowerCase());
    if (name === undefined) {
      throw new TableferryError("COLUMN_NOT_FOUND", `the schema names ${given}, and ${label} has no such column`, {
        column: given,
        hint: didYouMean(given, names, `Its columns are ${names.join(", ")}.`),
      });
    }
    const type = typeNamed(nativeType, name);
    const parsed = type.kind !== "text" || undefined;
    declared.set(name, { name, type, nativeType, nullable: true, unchecked: parsed, parsed });
  }
  return names.map((name, at) => declared.get(name) ?? (columns[at] as Column));
}
