/** A row on which an expression has no value. It is no `Error`, since a stack would cost more than the row. */
export class EvaluationFailure {
  /** `reason` follows "the expression", as "divides by zero" does. It never has a row's value, which may be masked. */
  constructor(readonly reason: string) {}
}

export function fail(reason: string): never {
  throw new EvaluationFailure(reason);
}

export const divisionByZero = (): never => fail("divides by zero");
