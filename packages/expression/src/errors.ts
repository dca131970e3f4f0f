import { type ErrorCode, TableferryError } from "@tableferry/sdk";

export const MAX_CHARACTERS = 100_000;
export const MAX_DEPTH = 200;
const EXCERPT_LENGTH = 64;

export const shortened = (text: string) =>
  text.length > EXCERPT_LENGTH ? `${text.slice(0, EXCERPT_LENGTH)}...` : text;

/** Something wrong in an expression. Whoever has the expression's text turns it into a `TableferryError`. */
export class ExpressionError extends Error {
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
    const place =
      rest.trim() === "" ? "at the end" : `at character ${[...sql.slice(0, at)].length + 1}: ${shortened(rest)}`;
    return new TableferryError(this.code, `${this.message}, ${place}`, { hint: this.hint });
  }
}

export const invalid = (message: string, at?: number, hint = "Correct the expression.") =>
  new ExpressionError("INVALID_JOB", message, hint, at);

export const unsupported = (message: string, at?: number, hint = "Write it in another way.") =>
  new ExpressionError("NOT_SUPPORTED", message, hint, at);

export const tooDeep = (at: number) =>
  new ExpressionError("LIMIT_EXCEEDED", `the expression nests more than ${MAX_DEPTH} deep`, "Simplify it.", at);

export function tooLong(what: string): TableferryError {
  const message = `${what} is longer than ${MAX_CHARACTERS} characters`;
  return new TableferryError("LIMIT_EXCEEDED", message, { hint: "Simplify it." });
}
