// Matches a job's rules with its tables.

import {
  type Column,
  type Dialect,
  spellOption,
  TableferryError,
  type TableId,
  type TableSchema,
} from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import type { SourceConfig, TableOptions } from "../../job/job.js";
import {
  closestByCase,
  columnMatcher,
  hasWildcard,
  parseColumnPattern,
  pathMatcher,
  specificity,
} from "../../job/patterns.js";
import type { Problems } from "../../job/problems.js";
import { outputsOf, type Shape, type ShapedColumn } from "../../job/shape/format.js";
import { type Stage, transformsOf } from "../../job/shape/options.js";
import { stageUses } from "../../job/shape/stage-tables.js";
import { maskKeyIdOf } from "../masks/keyed-hash.js";
import { MaskRules } from "../masks/mask-rules.js";
import { withMasks } from "./add-masks.js";
import { addStage, withSet } from "./add-stage.js";
import { type ExpressionLibrary, loadExpressions } from "./evaluator.js";
import { onlyPassesOn, renamed, ShapeBuilder } from "./shape-builder.js";
import { type ColumnOptions, TableShapes } from "./table-shapes.js";

/** A table with all its columns, as the source or its log describes it. */
export interface UnshapedTable {
  label: string;
  entry: TableOptions;
  schema: TableSchema;
}

interface Rule {
  option: "filter" | "set" | "rename" | "mask";
  pattern: string;
  value: string;
  matchesTable(table: TableId): boolean;
  matches(table: TableId, column: string): boolean;
  /** The column that it names, if it has no `*` there. */
  column?: string;
}

const FORMS = {
  filter: "TABLE=CONDITION",
  set: "TABLE.COLUMN=EXPRESSION",
  rename: "TABLE.COLUMN=NAME",
  mask: "TABLE.COLUMN=RULE",
};

export class ShapeRules {
  readonly masks: MaskRules;
  readonly #rules: Rule[];
  readonly #maskKeyId: string | undefined;
  /** The rules and stages that have matched something so far. */
  readonly #used = new Set<Rule | Stage>();
  /** The columns that each stage has had to rename so far, in all its tables. */
  readonly #oldNames = new Map<Stage, Set<string>>();

  static async of(dialect: Dialect, config: SourceConfig): Promise<ShapeRules> {
    const hasExpressions = [config.filter, config.set, config.stages].some(
      (each) => Object.keys(each ?? {}).length > 0,
    );
    return new ShapeRules(dialect, config, hasExpressions ? await loadExpressions() : undefined);
  }

  private constructor(
    private readonly dialect: Dialect,
    readonly config: SourceConfig,
    readonly expressions: ExpressionLibrary | undefined,
  ) {
    this.#rules = (["filter", "set", "rename", "mask"] as const).flatMap((option) =>
      Object.entries(config[option] ?? {}).flatMap(([pattern, values]) =>
        [values].flat().map((value) => this.#parse(option, pattern, value)),
      ),
    );
    this.masks = new MaskRules(dialect, config.mask);
    this.#maskKeyId = config.maskKey && maskKeyIdOf(config.maskKey);
  }

  /** `kept` are the columns that the job doesn't exclude, in order. Undefined if no rule changes the table. */
  shapeOf({ label, entry, schema }: UnshapedTable, kept: readonly Column[]): Shape | undefined {
    const { id } = schema;
    const builder = new ShapeBuilder(schema, this.expressions);
    const filters = this.#ofKind("filter").filter((rule) => this.#use(rule, rule.matchesTable(id)));
    const conditions = filters.map((rule) => within(spelled(rule), () => builder.condition(rule.value)));
    // Each ends its line, since it may end in a comment.
    const joined = () => builder.condition(filters.map(({ value }) => `(${value}\n)`).join(" AND "));
    const all = new Map(builder.columns.map((each) => [each.column.name, each]));
    const listed = kept.map(({ name }) => all.get(name) as ShapedColumn);
    builder.add({ filter: conditions.length > 1 ? joined() : conditions[0], columns: this.#set(builder, id, listed) });

    for (const [at, use] of stageUses(this.config.stages ?? [], { label, id }).entries()) {
      const { stage } = use;
      this.#use(stage, use.matches);
      if (use.applies) within(stage.name ?? `stage ${at + 1}`, () => this.#addStage(builder, stage));
      if (use.id !== id) builder.renameTable(use.id);
    }

    const names = [...schema.columns, ...builder.columns.map(({ column }) => column)].map(({ name }) => name);
    for (const rule of this.#ofKind("mask"))
      this.#use(
        rule,
        names.some((name) => rule.matches(id, name)),
      );
    const masked = withMasks(builder.columns, { label, schema, rules: this.masks, maskAll: this.config.maskAll });
    builder.add({ columns: masked.map((each) => renamed(each, this.#newName(id, each.column.name))) });

    const transform = entry.transform && transformsOf(this.config).indexOf(entry.transform);
    const shape = builder.finish(transform);
    const outputs = outputsOf(shape);
    const keepsOrder = outputs.length === kept.length && outputs.every(({ origin }, at) => origin === kept[at]?.name);
    if (keepsOrder && transform === undefined && shape.stages.every(onlyPassesOn)) return undefined;
    return outputs.some(({ mask }) => mask && mask.rule !== "null") ? { ...shape, maskKeyId: this.#maskKeyId } : shape;
  }

  /** The shapes of a table whose changes are followed. */
  following(table: ColumnOptions, entry: TableOptions): TableShapes {
    return new TableShapes(this, table, entry);
  }

  /** Reports each rule that has matched nothing, since it may be a typing mistake. */
  checkUsed(tables: readonly Pick<TableSchema, "id" | "columns">[], problems: Problems): void {
    if (this.config.allowUnmatched) return;
    for (const rule of this.#rules.filter((each) => !this.#used.has(each))) {
      const { option, pattern } = rule;
      const ofTables = option === "filter";
      const candidates = tables.flatMap(({ id, columns }) =>
        ofTables ? id.name : columns.map(({ name }) => `${pattern.startsWith("*.") ? "*" : id.name}.${name}`),
      );
      const hasTable = tables.some(({ id }) => rule.matchesTable(id));
      const message = `${spelled(rule)} matches no ${hasTable ? "column" : "table"} of the job`;
      const hint = didYouMean(pattern, new Set(candidates), `Write it as ${FORMS[option]}.`);
      problems.report(hasTable ? "COLUMN_NOT_FOUND" : "TABLE_NOT_FOUND", message, { hint });
    }
    for (const [at, stage] of (this.config.stages ?? []).entries()) {
      const place = stage.name ?? `stage ${at + 1}`;
      this.#checkExactNames(stage, place, problems);
      if (this.#used.has(stage)) continue;
      const message = `${place} is for ${stage.match}, which matches no table of the job`;
      problems.report("TABLE_NOT_FOUND", message, { hint: "It is a regular expression for a table's whole path." });
    }
  }

  #addStage(builder: ShapeBuilder, stage: Stage): void {
    const names = addStage(builder, stage);
    if (!stage.names?.exact) return;
    const known = this.#oldNames.get(stage) ?? new Set();
    for (const name of names) known.add(name);
    this.#oldNames.set(stage, known);
  }

  #checkExactNames(stage: Stage, place: string, problems: Problems): void {
    const known = this.#oldNames.get(stage);
    if (!known) return;
    for (const name of Object.keys(stage.names?.exact ?? {})) {
      if (closestByCase([...known], String, name).length > 0) continue;
      const hint = didYouMean(name, known, "Correct the name, or leave it out.");
      problems.report("COLUMN_NOT_FOUND", `${place} renames ${name}, which none of its tables has`, { hint });
    }
  }

  #set(builder: ShapeBuilder, table: TableId, kept: ShapedColumn[]): ShapedColumn[] {
    let columns = kept;
    for (const rule of this.#ofKind("set").filter(({ matchesTable }) => matchesTable(table))) {
      const matching = () => kept.map(({ column }) => column.name).filter((name) => rule.matches(table, name));
      for (const name of rule.column === undefined ? matching() : [rule.column]) {
        this.#use(rule, true);
        columns = within(spelled(rule), () => withSet(builder, columns, name, rule.value));
      }
    }
    return columns;
  }

  #newName(table: TableId, column: string): string {
    const rules = this.#ofKind("rename").filter((rule) => this.#use(rule, rule.matches(table, column)));
    return rules.sort((a, b) => specificity(a.pattern) - specificity(b.pattern)).at(-1)?.value ?? column;
  }

  #ofKind(option: Rule["option"]): Rule[] {
    return this.#rules.filter((rule) => rule.option === option);
  }

  #use(rule: Rule | Stage, matches: boolean): boolean {
    if (matches) this.#used.add(rule);
    return matches;
  }

  #parse(option: Rule["option"], pattern: string, value: string): Rule {
    const { dialect } = this;
    const given = { option, pattern, value };
    return within(spelled(given), () => {
      if (option === "filter")
        return { ...given, matchesTable: pathMatcher(dialect.parseTablePath(pattern)), matches: () => false };
      const { matchesTable, column } = parseColumnPattern(dialect, pattern);
      const matches = columnMatcher(dialect, pattern);
      return { ...given, matchesTable, matches, column: hasWildcard(column) ? undefined : column.text };
    });
  }
}

function spelled({ option, pattern, value }: Pick<Rule, "option" | "pattern" | "value">): string {
  const shown = value.length > 60 ? `${value.slice(0, 60)}...` : value;
  return spellOption(option, { [pattern]: shown }, { quoted: true });
}

/** Says which rule an error is in. */
function within<Result>(place: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof TableferryError)) throw error;
    throw TableferryError.fromJSON({ ...error.toJSON(), message: `in ${place}: ${error.message}` });
  }
}
