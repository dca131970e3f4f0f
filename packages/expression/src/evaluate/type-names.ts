// The types that a cast may name.

import type { LogicalType } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import { OWN_READING } from "../check/own-reading.js";
import { invalid, shortened, unsupported } from "../errors.js";
import type { TypeName } from "../syntax/node.js";
import { entryOf } from "../template.js";
import { INT, MAX_PRECISION, widest } from "./limits.js";

const integerOf = (bits: number): LogicalType => ({ kind: "integer", bits, signed: true });

const TYPES: Readonly<Record<string, LogicalType>> = {
  ...Object.fromEntries(Object.entries(OWN_READING.types).map(([name, type]) => [name, widest(type)])),
  bool: widest("boolean"),
  byte: integerOf(8),
  tinyint: integerOf(8),
  smallint: integerOf(16),
  int: INT,
  integer: INT,
  long: integerOf(64),
  float: { kind: "float", bits: 32 },
  real: { kind: "float", bits: 32 },
  char: widest("text"),
  "character varying": widest("text"),
  bytea: widest("bytes"),
  datetime: widest("timestamp"),
  "timestamp without time zone": widest("timestamp"),
  instant: widest("instant"),
  jsonb: widest("json"),
};

export function namedType({ name, sizes, isArray }: TypeName): LogicalType {
  const plain = entryOf(TYPES, name);
  if (!plain) {
    const hint = didYouMean(name, Object.keys(TYPES), "Write it in another way.");
    throw unsupported(`the type ${shortened(name)} isn't known`, undefined, hint);
  }
  const type = sizes.length === 0 ? plain : withSizes(plain, name, sizes);
  if (isArray && type.kind === "bytes") throw unsupported("a cast can't give an array of bytes");
  return isArray ? { kind: "array", element: type } : type;
}

function withSizes(type: LogicalType, name: string, sizes: number[]): LogicalType {
  const [size = 0, scale = 0] = sizes;
  const need = (holds: boolean, what: string) => {
    if (!holds) throw invalid(`${name} takes ${what}`);
  };
  switch (type.kind) {
    case "decimal":
      need(
        sizes.length <= 2 && size >= 1 && size <= MAX_PRECISION,
        `a precision from 1 to ${MAX_PRECISION}, and a scale`,
      );
      need(scale <= size, "a scale that is at most its precision");
      return { ...type, precision: size, scale };
    case "text":
      need(sizes.length === 1 && size >= 1, "one length of at least 1");
      return { ...type, length: size };
    case "time":
    case "timestamp":
    case "instant":
      need(sizes.length === 1 && size <= 9, "one precision from 0 to 9");
      return { ...type, precision: size };
    default:
      throw unsupported(`a cast to ${name} can't have a size`);
  }
}
