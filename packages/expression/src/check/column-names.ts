import { groupBy } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import { ExpressionError, shortened } from "../errors.js";

/** Finds the column that a name in an expression means. Case counts only where it tells two columns apart. */
export class ColumnNames<Named extends { name: string }> {
  readonly #byLowerCase: Map<string, Named[]>;

  constructor(private readonly columns: readonly Named[]) {
    this.#byLowerCase = groupBy(columns, ({ name }) => name.toLowerCase());
  }

  find({ name, isQuoted }: { name: string; isQuoted: boolean }): Named {
    const inAnyCase = this.#byLowerCase.get(name.toLowerCase()) ?? [];
    const exact = inAnyCase.filter((column) => column.name === (isQuoted ? name : name.toLowerCase()));
    const [column, other] = exact.length > 0 ? exact : inAnyCase;
    if (column && other) {
      const message = `${name} may be ${column.name} or ${other.name}`;
      throw new ExpressionError("AMBIGUOUS_NAME", message, "Write the name exactly, in quotes.");
    }
    if (column) return column;
    const names = this.columns.map((each) => each.name);
    const otherwise = isQuoted ? "Text goes in single quotes." : "Check the table's columns.";
    const hint = didYouMean(name, names, otherwise);
    throw new ExpressionError("COLUMN_NOT_FOUND", `there is no column ${shortened(name)}`, hint);
  }
}
