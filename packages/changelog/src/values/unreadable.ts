/** A value that can't be read as its column's type. */
export class Unreadable {
  constructor(
    /** Completes "the value ...". */
    readonly reason: string,
    /** For a value that is ambiguous rather than bad: a hint that names the option which would settle it. */
    readonly settledBy?: string,
    /** For a bad value: a hint that is more to the point than the usual one. */
    readonly hint?: string,
  ) {}
}

/** A value in its canonical form, or why it has none. */
export type Parsed = string | Uint8Array | Unreadable;
