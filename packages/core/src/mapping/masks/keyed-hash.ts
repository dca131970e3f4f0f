import { createHmac, createSecretKey, hkdfSync, type KeyObject } from "node:crypto";

/** HMAC-SHA-256, under a key that HKDF derives from the job's for one purpose. */
export class KeyedHash {
  readonly #key: KeyObject;

  constructor(secret: string, purpose: string) {
    this.#key = createSecretKey(Buffer.from(hkdfSync("sha256", secret, "tableferry masks 1", purpose, 32)));
  }

  /** The 32 bytes as a string with a character for each, which takes half the time of a buffer. */
  of(value: string | Uint8Array): string {
    return createHmac("sha256", this.#key).update(value).digest("binary");
  }

  hex(value: string | Uint8Array): string {
    return createHmac("sha256", this.#key).update(value).digest("hex");
  }
}

/** The number in `count` bytes of a hash, at most 6. */
export function numberIn(hash: string, first: number, count: number): number {
  let number = 0;
  for (let at = first; at < first + count; at++) number = number * 256 + hash.charCodeAt(at);
  return number;
}

export const maskKeyIdOf = (secret: string) => new KeyedHash(secret, "id").hex("").slice(0, 12);
