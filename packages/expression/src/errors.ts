import { type ErrorCode, TableferryError } from "@tableferry/sdk";

export const MOST_CHARACTERS = 100_000;
export const MOST_DEPTH = 200;
const EXCERPT_LENGTH = 30;

/** Something wrong in an expression. Whoever has the expression's text turns it into a `TableferryError`. */
export class Mistake extends Error {
  /** The offset in the expression. */
  at: number | undefined;

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly hint: string,
    at?: number,
  ) {
    super(message);
    this.at = at;
  }

  locatedIn(sql: string): TableferryError {
    const at = this.at ?? 0;
    const rest = sql.slice(at);
    const excerpt = rest.length > EXCERPT_LENGTH ? `${rest.slice(0, EXCERPT_LENGTH)}...` : rest;
    const place = rest.trim() === "" ? "at the end" : `at character ${[...sql.slice(0, at)].length + 1}: ${excerpt}`;
    return new TableferryError(this.code, `${this.message}, ${place}`, { hint: this.hint });
  }
}

export const invalid = (message: string, at?: number, hint = "Correct the expression.") =>
  new Mistake("INVALID_JOB", message, hint, at);

export const unsupported = (message: string, at?: number, hint = "Write it in another way.") =>
  new Mistake("NOT_SUPPORTED", message, hint, at);

export const tooDeep = (at: number) =>
  new Mistake("LIMIT_EXCEEDED", `the expression nests more than ${MOST_DEPTH} deep`, "Simplify it.", at);

export function tooLong(what: string): TableferryError {
  const message = `${what} is longer than ${MOST_CHARACTERS} characters`;
  return new TableferryError("LIMIT_EXCEEDED", message, { hint: "Simplify it." });
}
