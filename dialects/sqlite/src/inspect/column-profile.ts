import type { LogicalType } from "@tableferry/sdk";
import { FLOAT64, INT64 } from "../types.js";
import { fromEpoch, isCalendar, type TimeUnit } from "../values/epoch-times.js";
import type { Stored } from "../values.js";
import { matcher, usualText } from "./matchers.js";

/** What a column was seen to hold. It is plain data, so that a thread can send it. */
export interface Findings {
  hasNull: boolean;
  hasInteger: boolean;
  /** An integer that a float might not hold. */
  hasBigInteger: boolean;
  hasReal: boolean;
  hasText: boolean;
  hasBlob: boolean;
  /** It is declared as a date or a timestamp, and has integers. */
  hasEpochTimes: boolean;
  /** Some text came back with U+FFFD, which may stand for bytes that aren't UTF-8. */
  suspect: boolean;
  /** The first value that the declared type doesn't hold, as a message shows it. */
  misfit: string | undefined;
}

/** Observes the values of one column. `hint` is the type that its declared type suggests. */
export class ColumnProfile {
  readonly findings: Findings = {
    hasNull: false,
    hasInteger: false,
    hasBigInteger: false,
    hasReal: false,
    hasText: false,
    hasBlob: false,
    hasEpochTimes: false,
    suspect: false,
    misfit: undefined,
  };
  readonly #fits: (value: Stored) => boolean;
  readonly #usualText: RegExp | undefined;
  readonly #isCalendar: boolean;

  constructor(
    private readonly hint: LogicalType | undefined,
    private readonly timeUnit?: TimeUnit,
  ) {
    this.#fits = hint ? matcher(hint) : () => true;
    this.#usualText = hint && usualText(hint);
    this.#isCalendar = isCalendar(hint);
  }

  observe(stored: Stored | null): void {
    const found = this.findings;
    if (typeof stored === "string" && this.#usualText?.test(stored)) {
      found.hasText = true;
      return;
    }
    if (stored === null) {
      found.hasNull = true;
      return;
    }
    const value = this.#isCalendar && typeof stored === "bigint" ? this.#asTime(stored) : stored;
    if (found.misfit === undefined && !this.#fits(value)) found.misfit = show(value);
    if (typeof value === "string") {
      found.hasText = true;
      found.suspect ||= value.includes("\ufffd");
    } else if (typeof value === "bigint") {
      found.hasInteger = true;
      // Outside ±2^53. This is quicker than comparing bigints.
      found.hasBigInteger ||= BigInt.asIntN(54, value) !== value && value !== 2n ** 53n;
    } else if (typeof value === "number") found.hasReal = true;
    else found.hasBlob = true;
  }

  #asTime(count: bigint): Stored {
    this.findings.hasEpochTimes = true;
    return this.timeUnit ? fromEpoch(count, this.timeUnit, this.hint) : count;
  }
}

/** The findings for two parts of a column together. */
export function combined(first: Findings, second: Findings): Findings {
  const names = Object.keys(first) as (keyof Findings)[];
  return { ...first, ...Object.fromEntries(names.map((name) => [name, first[name] || second[name]])) };
}

/** A type that holds all the values. */
export function inferType(hint: LogicalType | undefined, found: Findings): LogicalType {
  if (hint && found.misfit === undefined) return hint;
  if (found.hasBlob) return { kind: "bytes" };
  if (found.hasText || !(found.hasInteger || found.hasReal)) return { kind: "text" };
  if (hint?.kind === "decimal" || (found.hasReal && found.hasBigInteger)) return { kind: "decimal" };
  return found.hasReal ? FLOAT64 : INT64;
}

/** A value for a message, cut short. */
function show(value: Stored): string {
  if (Buffer.isBuffer(value)) return `the blob 0x${value.toString("hex", 0, 20)}${value.length > 20 ? "..." : ""}`;
  if (typeof value !== "string") return `the ${typeof value === "bigint" ? "integer" : "real"} ${value}`;
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}...` : value);
}
