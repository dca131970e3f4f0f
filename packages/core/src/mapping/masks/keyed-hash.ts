import { hash, hkdfSync } from "node:crypto";

const BLOCK_BYTES = 64;

/**
 * HMAC-SHA-256, under a key that HKDF derives from the job's for one purpose. It makes RFC 2104's two passes with
 * `hash`, since the objects of `createHmac` take three times as long.
 */
export class KeyedHash {
  readonly #innerPad: string;
  /** The outer pad, with room for the inner hash. */
  readonly #outer = Buffer.alloc(BLOCK_BYTES + 32);

  constructor(secret: string, purpose: string) {
    // In hexadecimal the key fills a block, and its pads are ASCII.
    const key = Buffer.from(Buffer.from(hkdfSync("sha256", secret, "tableferry masks 1", purpose, 32)).toString("hex"));
    this.#innerPad = String.fromCharCode(...key.map((byte) => byte ^ 0x36));
    this.#outer.set(key.map((byte) => byte ^ 0x5c));
  }

  /** The 32 bytes as a string with a character for each, which is quicker to make than a buffer. */
  of(value: string | Uint8Array, encoding: "binary" | "hex" = "binary"): string {
    const padded =
      typeof value === "string" ? this.#innerPad + value : Buffer.concat([Buffer.from(this.#innerPad), value]);
    const inner = hash("sha256", padded, "binary");
    for (let at = 0; at < 32; at++) this.#outer[BLOCK_BYTES + at] = inner.charCodeAt(at);
    return hash("sha256", this.#outer, encoding);
  }

  hex(value: string | Uint8Array): string {
    return this.of(value, "hex");
  }
}

/** The number in `count` bytes of a hash, at most 6. */
export function numberIn(hash: string, first: number, count: number): number {
  let number = 0;
  for (let at = first; at < first + count; at++) number = number * 256 + hash.charCodeAt(at);
  return number;
}

export const maskKeyIdOf = (secret: string) => new KeyedHash(secret, "id").hex("").slice(0, 12);
