import type { LogicalType } from "@tableferry/sdk";
import { canonicalUuid } from "@tableferry/sdk/internal";
import { wideEnough } from "../types/wide-enough.js";
import { type Compiled, type Fitted, Misfit } from "./value-fit.js";

type Sized = Extract<LogicalType, { kind: "bytes" | "bits" }>;

const samePadding = (source: LogicalType, target: Sized) =>
  !target.fixed || (source.kind === target.kind && source.fixed === true && source.length === target.length);

export function fitBytes(source: LogicalType, target: Sized, trusted: boolean): Compiled {
  if (!["bytes", "spatial", "text", "uuid", "json", "enum", "other"].includes(source.kind)) return undefined;
  const { length = Infinity, fixed } = target;
  const keepsBytes = source.kind !== "spatial" && !(source.kind === "uuid" && length === 16);
  if (keepsBytes && (length === Infinity || (trusted && wideEnough(target, source) && samePadding(source, target))))
    return null;

  function fit(bytes: Buffer): Fitted {
    if (bytes.length > length) return new Misfit("is too long", bytes.subarray(0, length));
    return fixed && bytes.length < length
      ? new Misfit("would be padded with zeros", Buffer.concat([bytes], length))
      : bytes;
  }
  if (keepsBytes)
    return { passes: (_, start, end) => (fixed ? end - start === length : end - start <= length), convert: fit };
  return {
    neverFails: length === Infinity,
    convert: (cell) =>
      fit(source.kind === "uuid" ? Buffer.from(cell.toString().replaceAll("-", ""), "hex") : cell.subarray(4)),
  };
}

export function fitBits(source: LogicalType, target: Sized, trusted: boolean): Compiled {
  if (!["bits", "boolean", "integer", "text", "other"].includes(source.kind)) return undefined;
  if (trusted && wideEnough(target, source) && samePadding(source, target)) return null;
  const { length = Infinity, fixed } = target;
  // A fixed-width bit string is a number, so leading zeros don't change it.
  const isNumber = source.kind === "integer" || source.kind === "boolean" || (source.kind === "bits" && source.fixed);
  return {
    convert(cell) {
      let bits = cell.toString();
      if (source.kind === "integer" && /^\d+$/.test(bits)) bits = BigInt(bits).toString(2);
      if (!/^[01]*$/.test(bits)) return new Misfit("is not a string of bits");
      if (isNumber && fixed) bits = bits.replace(/^0+/, "").padStart(length, "0");
      if (bits.length > length) return new Misfit("has too many bits");
      return fixed && bits.length < length ? new Misfit("has too few bits", bits.padStart(length, "0")) : bits;
    },
  };
}

export function fitUuid(source: LogicalType, trusted: boolean): Compiled {
  if (!["uuid", "text", "bytes", "other"].includes(source.kind)) return undefined;
  if (trusted && source.kind === "uuid") return null;
  return {
    convert(cell) {
      const binary = source.kind === "bytes" && cell.length === 16;
      const text = canonicalUuid(cell.toString(binary ? "hex" : "utf8"));
      return /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(text) ? text : new Misfit("is not a UUID");
    },
  };
}

/** Plain well-known binary has no SRID, which is written as 0. */
export function fitSpatial(source: LogicalType): Compiled {
  if (source.kind === "spatial") return null;
  return source.kind === "bytes" ? { convert: (cell) => Buffer.concat([Buffer.alloc(4), cell]) } : undefined;
}

const HAS_SRID = 0x20000000;

/** Extended well-known binary has its SRID after the type, and none if that is 0. */
export function toExtendedWkb(cell: Buffer): Fitted {
  const srid = cell.subarray(0, 4);
  const wkb = cell.subarray(4);
  if (wkb[0] !== 1) return new Misfit("is not little-endian well-known binary");
  if (srid.readUInt32LE() === 0) return wkb.toString("hex").toUpperCase();
  const head = Buffer.from(wkb.subarray(0, 5));
  head.writeUInt32LE(head.readUInt32LE(1) | HAS_SRID, 1);
  return Buffer.concat([head, srid, wkb.subarray(5)])
    .toString("hex")
    .toUpperCase();
}
