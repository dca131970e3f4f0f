// The options that change rows on their way.
import type { Row } from "@tableferry/sdk";

export const MASK_RULES = [
  "null",
  "hash",
  "email",
  "name",
  "first_name",
  "last_name",
  "phone",
  "address",
  "text",
  "digits",
  "uuid",
  "date_shift",
  "keep",
] as const;

/** How a masked column's values are replaced. */
export type MaskRule = (typeof MASK_RULES)[number];

/** In the order of the SDK's `OPERATIONS`. */
export const OPERATION_NAMES = ["INSERT", "UPDATE_BEFORE", "UPDATE_AFTER", "DELETE"] as const;

/** Gives a row with the same columns, or `null` to leave the row out. */
export type RowTransform = (row: Row) => Row | null;

/** The rules for a source's rows. Tables and columns are patterns, which may hold `*`. */
export interface ShapeOptions {
  /** By table: a condition, or several that must all be true. */
  filter?: Record<string, string | string[]>;
  /** By `table.column`: the expression that replaces the column, or adds it. */
  set?: Record<string, string>;
  /** By `table.column`: its new name. */
  rename?: Record<string, string>;
  /** By `table.column`. The most specific pattern wins. */
  mask?: Record<string, MaskRule>;
  /** Refuse a text, JSON or bytes column that has no rule in `mask`. */
  maskAll?: boolean;
  /** The secret of the masks. The default is `TABLEFERRY_MASK_KEY`, or else a random one. */
  maskKey?: string;
  /** They run in order, after `filter` and `set`. Each sees the columns that the one before it gives. */
  stages?: Stage[];
  /** A rule or a stage may match nothing, as where one set of them serves several pipelines. */
  allowUnmatched?: boolean;
}

/** One of a job's `stages`. Its parts apply in the order in which they are listed here. */
export interface Stage {
  /** What messages call it. */
  name?: string;
  /** A regular expression for the whole of a table's path, as earlier stages have named it. The default is every table. */
  match?: string;
  /** Pass over the tables that the stages before it have taken, back to the last one without this option. */
  otherwise?: boolean;
  /** Keep only these kinds of change. A copied row is an `INSERT`. */
  operations?: (typeof OPERATION_NAMES)[number][];
  filter?: string;
  /** The columns to give, in order. `*` stands for all. */
  select?: (string | { name: string; expression: string })[];
  /** Each replaces the column of its name, or else adds one at the end. */
  set?: { name: string; expression: string }[];
  drop?: string[];
  rename?: Record<string, string>;
  /** Changes the names of all columns. */
  names?: NameChange;
  /** Makes every change an insert, into a table that has no keys. */
  appendOnly?: boolean;
  /** Changes the name that a target and a read's records get. Its `case` is for the database and the schema too. */
  tableName?: NameChange;
}

/** A change to names. */
export interface NameChange {
  /** By old name: the new one, to which nothing else here applies. A column's name matches exactly, or else in any case. */
  exact?: Record<string, string>;
  case?: "lower" | "upper";
  /**
   * Each match of the regular expression `from` in the old name becomes the text `to`, which keeps its case. Of several
   * that match a name, only the last applies.
   */
  replace?: { from: string; to: string }[];
  prefix?: string;
  suffix?: string;
}

type WithTransforms = ShapeOptions & {
  transform?: RowTransform;
  tables?: (string | { transform?: RowTransform })[];
};

/** The source's own transform, and then each table entry's. A plan names one by its index here. */
export function transformsOf({ transform, tables = [] }: WithTransforms): (RowTransform | undefined)[] {
  return [transform, ...tables.map((entry) => (typeof entry === "string" ? undefined : entry.transform))];
}

export function needsMaskKey({ mask = {} }: ShapeOptions): boolean {
  return Object.values(mask).some((rule) => rule !== "keep" && rule !== "null");
}

export function hasMaskRules({ mask = {} }: ShapeOptions): boolean {
  return Object.values(mask).some((rule) => rule !== "keep");
}

export function hasShapeRules(source: WithTransforms): boolean {
  const { filter, set, rename, mask, maskAll, stages } = source;
  const lists = [filter, set, rename, mask, stages].map((each) => Object.keys(each ?? {}));
  return maskAll === true || lists.flat().length > 0 || transformsOf(source).some(Boolean);
}
