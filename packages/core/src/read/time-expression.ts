// An event time that is an expression.
import { type BatchSchema, type Column, type RowBatch, spellOption, TableferryError } from "@tableferry/sdk";
import { decodeValue } from "@tableferry/sdk/internal";
import { type ExpressionLibrary, loadExpressions } from "../mapping/shape/evaluator.js";

type Evaluator = ReturnType<ExpressionLibrary["compileExpression"]>;

export class TimeExpression {
  readonly #evaluators = new WeakMap<BatchSchema, Evaluator>();

  /** Undefined if the text can only be a column's name. */
  static async load(text: string): Promise<TimeExpression | undefined> {
    const isName = /^([\p{L}\p{N}_$]+|"[^"]*"|`[^`]*`)$/u.test(text);
    return isName ? undefined : new TimeExpression(text, await loadExpressions());
  }

  private constructor(
    private readonly text: string,
    private readonly library: ExpressionLibrary,
  ) {}

  compile(columns: readonly Column[]): Evaluator {
    try {
      return this.library.compileExpression(this.text, { columns });
    } catch (thrown) {
      const error = TableferryError.from(thrown).toJSON();
      throw TableferryError.fromJSON({ ...error, message: `in ${spellOption("eventTime")}: ${error.message}` }, thrown);
    }
  }

  /** `failed` throws for a row whose time can't be computed. */
  valuesOf(batch: RowBatch, failed: (row: number, reason: string) => never): unknown[] {
    const evaluator = this.#evaluators.get(batch.schema) ?? this.compile(batch.schema.columns);
    this.#evaluators.set(batch.schema, evaluator);
    return Array.from({ length: batch.rowCount }, (_, row) => {
      try {
        const value = evaluator.value(batch, row);
        return decodeValue(value === null ? null : Buffer.from(value), evaluator.type);
      } catch (error) {
        if (error instanceof this.library.EvaluationFailure) return failed(row, error.reason);
        throw error;
      }
    });
  }
}
