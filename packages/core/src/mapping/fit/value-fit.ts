import type { RowBatch } from "@tableferry/sdk";

/** A value that the target can't hold. */
export class Misfit {
  /** A type that would hold the value, if one is known. */
  heldBy?: string;

  constructor(
    /** Completes the sentence "the value ...". */
    readonly reason: string,
    /** The closest value that the target can hold, if there is one. */
    readonly nearest?: string | Uint8Array,
  ) {}
}

/** The same value in the target type's canonical form, or why there is none. */
export type Fitted = string | Uint8Array | Misfit;

/** What the checks of one batch have found out about all of its bytes, so that no other column need look again. */
export interface BatchFacts {
  hasZeroByte?: boolean;
  isUtf8?: boolean;
}

/** Converts values from one type to another. */
export interface ValueFit {
  /** A fast check that allocates nothing. True means that the bytes fit unchanged; false means "call `convert`". */
  passes?(data: Buffer, start: number, end: number): boolean;
  /** Like `passes`, for a whole column of a batch. */
  allPass?(batch: RowBatch, column: number, facts: BatchFacts): boolean;
  convert(cell: Buffer): Fitted;
  neverFails?: boolean;
}

/** `null` if the types prove that every value fits unchanged, and `undefined` if they are incompatible. */
export type Compiled = ValueFit | null | undefined;

/** A misfit whose nearest value is `nearest`, or if that is itself a misfit, its nearest value. */
export function misfitNear(reason: string, nearest: Fitted | undefined): Misfit {
  return new Misfit(reason, nearest instanceof Misfit ? nearest.nearest : nearest);
}
