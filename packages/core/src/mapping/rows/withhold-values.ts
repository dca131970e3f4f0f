// A reader's errors may quote a value, which in a job with masks may be an original.
import { TableferryError } from "@tableferry/sdk";

export const WITHHELD = "The job has masks, so this isn't shown";

export function withheld(thrown: unknown): unknown {
  if (!(thrown instanceof TableferryError) || thrown.code !== "BAD_VALUE") return thrown;
  const { code, table, column } = thrown;
  const error = new TableferryError(code, `a value${column ? ` of ${column}` : ""} can't be read`, {
    column,
    hint: `${WITHHELD}. To see the value and its place, run tableferry read on the source, without them.`,
  });
  return table === undefined ? error : error.about(table);
}

/** What a reader gives, with its errors withheld if `isMasked`. */
export function withoutOriginals<Item>(items: AsyncIterable<Item>, isMasked: boolean): AsyncIterable<Item> {
  async function* guarded() {
    try {
      yield* items;
    } catch (error) {
      throw withheld(error);
    }
  }
  return isMasked ? guarded() : items;
}
