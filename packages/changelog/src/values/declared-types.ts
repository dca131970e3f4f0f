import { type Column, type LogicalType, TableferryError } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";

const integer = (bits: number): LogicalType => ({ kind: "integer", bits, signed: true });

/** The types that the `schema` option takes: SeaTunnel's names, and our own `uuid` and `json`. */
const TYPES = new Map<string, LogicalType>(
  Object.entries({
    string: { kind: "text" },
    boolean: { kind: "boolean" },
    tinyint: integer(8),
    smallint: integer(16),
    int: integer(32),
    bigint: integer(64),
    float: { kind: "float", bits: 32 },
    double: { kind: "float", bits: 64 },
    decimal: { kind: "decimal" },
    bytes: { kind: "bytes" },
    date: { kind: "date", precision: 0 },
    time: { kind: "time", precision: 6 },
    timestamp: { kind: "timestamp", precision: 6 },
    timestamp_tz: { kind: "instant", precision: 6 },
    uuid: { kind: "uuid" },
    json: { kind: "json" },
    null: { kind: "text" },
  } satisfies Record<string, LogicalType>),
);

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
