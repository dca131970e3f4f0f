// What becomes of each row of a batch that is being shaped.

export const KEPT = 0;
/** A filter or a transform has left it out. */
export const FILTERED = 1;
/** The job doesn't take its kind of change. */
export const IGNORED = 2;
export const REJECTED = 3;
/** The log has left out a value that its rules need. */
export const UNDECIDED = 4;

/** A value that can't be computed. `column` is `WHOLE_ROW` for a filter. The reason never quotes a value. */
export interface Failure {
  row: number;
  column: string;
  reason: string;
}

export class RowFates {
  readonly of: Uint8Array;
  readonly failures: Failure[] = [];
  readonly #failed = new Set<number>();
  /** By row and source column: why the value isn't one of its type. */
  readonly #invalid = new Map<number, Map<string, string>>();

  /** Of a row for which `isOnlyKey` is true, only the key is wanted, and so no rule leaves it out. */
  constructor(
    rowCount: number,
    readonly isOnlyKey: (row: number) => boolean = () => false,
  ) {
    this.of = new Uint8Array(rowCount);
  }

  /** A row keeps the first fate that isn't `KEPT`. */
  settle(row: number, fate: number): void {
    if (this.of[row] === KEPT) this.of[row] = fate;
  }

  fail(row: number, column: string, reason: string): void {
    if (this.of[row] !== KEPT || this.isOnlyKey(row)) return;
    this.failures.push({ row, column, reason });
    this.#failed.add(row);
  }

  hasFailed(row: number): boolean {
    return this.#failed.has(row);
  }

  markInvalid(row: number, source: string, reason: string): void {
    this.#invalid.set(row, (this.#invalid.get(row) ?? new Map()).set(source, reason));
  }

  invalidAmong(row: number, sources: readonly string[]): string | undefined {
    const reasons = this.#invalid.size > 0 ? this.#invalid.get(row) : undefined;
    return reasons && sources.map((source) => reasons.get(source)).find(Boolean);
  }
}
