import type { Affects, Definition } from "@tableferry/sdk";

/** Something that the source has and the target doesn't. */
export interface LeftBehindItem {
  kind: string;
  name: string;
  affects: Affects;
  reason: string;
  /** The source's own definition. */
  sql?: string;
  /** The target's statements that came nearest. They were refused, or didn't do the same. */
  attempt?: string[];
}

export function leftBehind(
  { kind, name, affects, sql }: Definition,
  reason: string,
  attempt?: string[],
): LeftBehindItem {
  return { kind, name, affects, reason, sql, attempt };
}

/** How the notes of `leftBehind` start. A dialect may write others, and those count as behaviour. */
const NOTES: [RegExp, kind: string, Affects][] = [
  [/^foreign key (.+?)(?:, because |: |, )/s, "foreign key", "behaviour"],
  [/^foreign key (.+)$/s, "foreign key", "behaviour"],
  [/^(?:default|the expression) of (.+?)[:,] /s, "default", "behaviour"],
  [/^identity of (.+?): /s, "identity", "behaviour"],
  [/^collation \S+ of (.+?), /s, "collation", "behaviour"],
  [/^the type .+? of (.+?), (?=which holds)/s, "type", "behaviour"],
  [/^SRID [\d, ]+ of (.+?), /s, "SRID", "behaviour"],
  [/^the check of foreign key (.+?): /s, "validation of the foreign key", "behaviour"],
  [/^(?:the )?(primary key), /s, "key", "behaviour"],
  // An index that failed, as opposed to one that was never tried, wasn't unique.
  [/^index (.+?): /s, "index", "speed"],
  [/^index (.+?)(?:, |$)/s, "index", "behaviour"],
  [/^(?:check|trigger) (.+)$/s, "", "behaviour"],
];

/** The item for a note in words, as dialects write them and the ledger keeps them. */
export function itemOfNote(note: string): LeftBehindItem {
  if (note.startsWith("comments, "))
    return {
      kind: "comments",
      name: "of the table and its columns",
      affects: "speed",
      reason: "the target has no place for them",
    };
  for (const [pattern, kind, affects] of NOTES) {
    const [start, name = ""] = pattern.exec(note) ?? [];
    if (start === undefined) continue;
    const reason =
      note
        .slice(start.length)
        .replace(/^which (.+ can't hold)$/, "$1 it")
        .replace(/^which /, "it ") || NOT_COPIED;
    return { kind: kind || (note.split(" ")[0] as string), name, affects, reason };
  }
  return { kind: "feature", name: note, affects: "behaviour", reason: NOT_COPIED };
}

const NOT_COPIED = "it isn't copied";

export const noteOfItem = ({ kind, name, reason }: LeftBehindItem) => `${kind} ${name}: ${reason}`;

/** The items of a result or a plan: its tables', and its own. */
export function allItems(of: { tables: readonly HasItems[] } & HasItems): LeftBehindItem[] {
  return [...of.tables, of].flatMap(({ leftBehindItems = [] }) => leftBehindItems);
}

interface HasItems {
  leftBehindItems?: LeftBehindItem[];
}
