// UUIDs, hashes, and bytes as text.

import { createHash, hash, randomUUID } from "node:crypto";
import { crc32 } from "node:zlib";
import { invalid } from "../errors.js";
import { textOf } from "../evaluate/limits.js";
import { applied, type Term } from "../evaluate/term.js";
import { wellFormed } from "../values/code-points.js";
import { fail } from "../values/failure.js";
import { codecOf, type Value } from "../values/value.js";
import { argument, type Compile, constantText, type Definition, define, strict } from "./definition.js";

const TEXT_OR_BYTES = { over: ["text", "bytes"] as const };

function digest(algorithm: string, title: string, digits: number): Definition {
  const compile = strict((value: string | Buffer) => hash(algorithm, value, "hex"));
  const details = { ...TEXT_OR_BYTES, limits: () => textOf(digits) };
  return define(algorithm, ["T"], "text", `Its ${title} hash, in hexadecimal`, compile, details);
}

function nameBasedUuid(namespace: string, name: string): Value {
  const bytes = createHash("sha1").update(namespace.replaceAll("-", ""), "hex").update(name).digest();
  // The version, and the variant.
  bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x50;
  bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
  return codecOf("uuid").parse(bytes.toString("hex", 0, 16)) as string;
}

function encodingOf(args: Term[]): "hex" | "base64" {
  const name = constantText(argument(args, 1), "the encoding").toLowerCase();
  if (name === "hex" || name === "base64") return name;
  throw invalid("the encoding must be 'hex' or 'base64'");
}

const encode: Compile = (args) => {
  const encoding = encodingOf(args);
  return applied((value: string | Buffer) => Buffer.from(value).toString(encoding), args.slice(0, 1));
};

/** Node would skip what it can't read. */
function decoded(text: string, encoding: "hex" | "base64"): Buffer {
  const bytes = Buffer.from(text, encoding);
  const plain = (each: string) => (encoding === "hex" ? each.toLowerCase() : each.replace(/[\s=]/g, ""));
  return plain(bytes.toString(encoding)) === plain(text) ? bytes : fail(`decodes a text that isn't ${encoding}`);
}

const decode: Compile = (args) => {
  const encoding = encodingOf(args);
  return applied((text: string) => decoded(text, encoding), args.slice(0, 1));
};

const rawToHex = (value: string | Buffer) =>
  (typeof value === "string" ? Buffer.from(value, "utf16le").swap16() : value).toString("hex");

function hexToRaw(text: string): string {
  if (text.length % 4 !== 0) fail("decodes a text that doesn't have four digits for each character");
  return wellFormed(decoded(text, "hex").swap16().toString("utf16le"));
}

export const HASHES: Definition[] = [
  define("uuid, gen_random_uuid", [], "uuid", "A new random UUID", () => () => randomUUID(), { isVolatile: true }),
  define("uuid_v5", ["uuid", "any"], "uuid", "The UUID of version 5 for a namespace and a name", strict(nameBasedUuid)),
  digest("md5", "MD5", 32),
  digest("sha1", "SHA-1", 40),
  digest("sha256", "SHA-256", 64),
  digest("sha512", "SHA-512", 128),
  define(
    "crc32",
    ["T"],
    "integer",
    "Its CRC-32",
    strict((value: string | Buffer) => crc32(value)),
    TEXT_OR_BYTES,
  ),
  define("encode", ["T", "text"], "text", "Its bytes in `'hex'` or `'base64'`", encode, TEXT_OR_BYTES),
  define("decode", ["text", "text"], "bytes", "The reverse", decode),
  define(
    "rawtohex",
    ["T"],
    "text",
    "Two hexadecimal digits for each byte, or four for each unit of a text's UTF-16",
    strict(rawToHex),
    TEXT_OR_BYTES,
  ),
  define("hextoraw", ["text"], "text", "The reverse, for text", strict(hexToRaw)),
];
