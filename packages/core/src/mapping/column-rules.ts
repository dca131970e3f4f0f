import type {
  Column,
  Ddl,
  Dialect,
  DraftColumn,
  LogicalType,
  TableId,
  TableSchema,
  TargetLimits,
} from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import type { BadValuePolicy, SourceConfig, TableOptions, TargetConfig } from "../job/job.js";
import { columnMatcher, specificity, unquoted } from "../job/patterns.js";
import type { Problems } from "../job/problems.js";
import type { Shape } from "../job/shape/format.js";
import { TargetNames } from "./target-names.js";

/** Type names that the `types` option accepts for any target that has no type of that name. */
const LOGICAL_NAMES: Record<string, LogicalType> = {
  boolean: { kind: "boolean" },
  decimal: { kind: "decimal" },
  text: { kind: "text" },
  bytes: { kind: "bytes" },
  instant: { kind: "instant", precision: 6 },
  interval: { kind: "interval", precision: 6 },
  uuid: { kind: "uuid" },
};

interface Rule<Value> {
  pattern: string;
  value: Value;
  /** How specifically the pattern matches the column. Higher wins, and 0 is no match. */
  closeness(table: TableId, column: Column): number;
}

/** The job's column options for one table. They also apply to columns that are added later. */
export interface TableRules {
  label: string;
  id: TableId;
  names: TargetNames;
  /** Whether a pattern of `excludeColumns` matches. */
  matchesExclusion(name: string): boolean;
  /** Whether it is excluded or not listed. `among` are the table's columns, if they have changed. */
  isExcluded(name: string, among?: readonly Column[]): boolean;
  chosenType(column: Column): Partial<DraftColumn> | undefined;
  policy(column: Pick<Column, "name">): BadValuePolicy;
  /** Set if the columns that these rules are asked about are a shape's result. It has left out the excluded ones. */
  shape?: Shape;
}

/** The job's options about columns: `excludeColumns`, `names`, `types` and `onBadValue`. */
export class ColumnRules {
  readonly names: TargetNames;
  readonly #exclusions: { pattern: string; matches(table: TableId, column: string): boolean }[];
  readonly #policies: Rule<BadValuePolicy>[];
  readonly #types: Rule<Partial<DraftColumn>>[] = [];

  /** `dialect` is the source's, since the patterns use its syntax for names. */
  constructor(
    private readonly dialect: Dialect,
    { excludeColumns = [] }: Pick<SourceConfig, "excludeColumns">,
    private readonly target: Partial<TargetConfig> = {},
    limits?: TargetLimits,
  ) {
    const { names, onBadValue = {} } = target;
    this.names = new TargetNames(names, limits);
    this.#exclusions = excludeColumns.map((pattern) => ({ pattern, matches: columnMatcher(dialect, pattern) }));
    const policies = Object.entries(typeof onBadValue === "string" ? { "*": onBadValue } : onBadValue);
    this.#policies = policies.map(([pattern, value]) => ({ pattern, value, closeness: this.#byColumn(pattern) }));
  }

  /** Looks up the type names of the `types` option in the target. Until then, `chosenType` finds nothing. */
  async resolveTypes(ddl: Pick<Ddl, "resolveType">, problems: Problems): Promise<void> {
    for (const [pattern, name] of Object.entries({ ...this.target.defaultTypes, ...this.target.types })) {
      const value = await resolveType(name, ddl);
      if (!value) {
        const hint = "Spell it as the target does, such as varchar(100).";
        problems.report("UNSUPPORTED_TYPE", `the target has no type ${name}`, { hint });
        continue;
      }
      const byColumn = pattern.includes(".") && !pattern.includes("(") ? this.#byColumn(pattern) : () => 0;
      const closeness = (table: TableId, column: Column) => byColumn(table, column) || byType(pattern, column);
      this.#types.push({ pattern, value, closeness });
    }
  }

  of({
    label,
    entry,
    schema,
    shape,
  }: {
    label: string;
    entry: TableOptions;
    schema: TableSchema;
    shape?: Shape;
  }): TableRules {
    const { id } = schema;
    const listed = entry.columns?.map(unquoted);
    const matchesExclusion = (name: string) => this.#exclusions.some(({ matches }) => matches(id, name));
    return {
      label,
      id,
      names: this.names,
      matchesExclusion,
      isExcluded: (name, among = schema.columns) =>
        !shape && (matchesExclusion(name) || (listed !== undefined && !isListed(name, listed, among))),
      shape,
      chosenType: (column) => closest(this.#types, id, column),
      policy: (column) => closest(this.#policies, id, column as Column) ?? "fail",
    };
  }

  /** Reports each pattern of `excludeColumns` that matches no column, since it may be a typing mistake. */
  checkExclusions(tables: readonly TableSchema[], problems: Problems): void {
    for (const { pattern, matches } of this.#exclusions) {
      if (tables.some(({ id, columns }) => columns.some(({ name }) => matches(id, name)))) continue;
      const candidates = tables.flatMap(({ id, columns }) =>
        columns.map(({ name }) => `${pattern.startsWith("*.") ? "*" : id.name}.${name}`),
      );
      problems.report("COLUMN_NOT_FOUND", `the pattern ${pattern} matches no column to exclude`, {
        hint: didYouMean(pattern, candidates, "Write it as table.column, where both may hold *."),
      });
    }
  }

  /** Reports each pattern of `types` and `onBadValue` that matches no column. */
  checkTargetRules(sources: readonly { schema: TableSchema }[], problems: Problems): void {
    const tables = sources.map(({ schema }) => schema);
    if (tables.length === 0) return;
    const types = this.#types.filter(({ pattern }) => this.target.types?.[pattern] !== undefined);
    for (const { pattern, closeness } of [...types, ...this.#policies]) {
      if (tables.some(({ id, columns }) => columns.some((column) => closeness(id, column) > 0))) continue;
      const candidates = tables.flatMap(({ id, columns }) =>
        columns.flatMap(({ name, nativeType }) => [`${id.name}.${name}`, nativeType]),
      );
      const advice = "Write a column as table.column, and a type as the source spells it.";
      problems.report("COLUMN_NOT_FOUND", `${pattern} matches no column of the job`, {
        hint: didYouMean(pattern, new Set(candidates), advice),
      });
    }
  }

  /** Scores a column pattern: above any type pattern, and higher the more characters it has besides `*`. */
  #byColumn(pattern: string): Rule<unknown>["closeness"] {
    const matches = columnMatcher(this.dialect, pattern);
    return (table, column) => (matches(table, column.name) ? 4 + specificity(pattern) : 0);
  }
}

/** A listed name matches in any case, unless one of the table's columns is spelled exactly so. */
function isListed(name: string, listed: readonly string[], columns: readonly Column[]): boolean {
  const isUnused = (each: string) => !columns.some((column) => column.name === each);
  return listed.some((each) => each === name || (each.toLowerCase() === name.toLowerCase() && isUnused(each)));
}

async function resolveType(name: string, ddl: Pick<Ddl, "resolveType">): Promise<Partial<DraftColumn> | undefined> {
  const logical = LOGICAL_NAMES[name.toLowerCase()];
  const native = /^[\w\s.,"'()[\]-]+$/.test(name) ? await ddl.resolveType(name) : undefined;
  // MySQL's own `text` is one of its smaller sizes, and people mean any length.
  if (!native || logical?.kind === "text") return logical && { type: logical, native: false };
  const { type, nativeType, options } = native;
  return { type, nativeType, options, collation: undefined, native: true, chosen: true };
}

/** Scores a type pattern: 3 for the type's full name, 2 for that without modifiers, and 1 for its logical kind. */
function byType(pattern: string, { nativeType, type }: Column): number {
  const plain = (name: string) => name.toLowerCase().replace(/\s/g, "");
  return [type.kind, nativeType.replace(/\(.*\)/s, ""), nativeType].map(plain).lastIndexOf(plain(pattern)) + 1;
}

/** The value of the best-matching rule. The last wins a tie. */
function closest<Value>(rules: readonly Rule<Value>[], table: TableId, column: Column): Value | undefined {
  if (rules.length === 0) return undefined;
  const scores = rules.map((rule) => rule.closeness(table, column));
  return rules[scores.lastIndexOf(Math.max(1, ...scores))]?.value;
}
