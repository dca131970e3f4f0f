// A reader's errors may quote a value, which in a job with masks may be an original.
import { type ErrorCode, TableferryError } from "@tableferry/sdk";

export const WITHHELD = "The job has masks, so this isn't shown";

/** The errors of a log that may quote a value. */
export const QUOTING_IN_LOG: readonly ErrorCode[] = ["BAD_VALUE"];
/** Reading a table also runs the user's own SQL, as in a condition or a view, which may raise any message. */
const QUOTING_IN_TABLE: readonly ErrorCode[] = [...QUOTING_IN_LOG, "QUERY_FAILED"];

export function withheld(thrown: unknown, quoting: readonly ErrorCode[]): unknown {
  if (!(thrown instanceof TableferryError) || !quoting.includes(thrown.code)) return thrown;
  const { code, table, column } = thrown;
  const what = code === "BAD_VALUE" ? `a value${column ? ` of ${column}` : ""}` : "its rows";
  const error = new TableferryError(code, `${what} can't be read`, {
    column,
    hint: `${WITHHELD}. To see the cause and its place, run tableferry read on the source, without them.`,
  });
  return table === undefined ? error : error.about(table);
}

/** What a reader gives, with its errors withheld if `isMasked`. */
export function withoutOriginals<Item>(
  items: AsyncIterable<Item>,
  isMasked: boolean,
  quoting = QUOTING_IN_TABLE,
): AsyncIterable<Item> {
  async function* guarded() {
    try {
      yield* items;
    } catch (error) {
      throw withheld(error, quoting);
    }
  }
  return isMasked ? guarded() : items;
}
