// Resolves the names in a parsed expression, and gives each part its type.

import type { Column } from "@tableferry/sdk";
import { didYouMean } from "@tableferry/sdk/internal";
import type { Reading, Template } from "../dialect.js";
import { ExpressionError, invalid, MAX_DEPTH, shortened, tooDeep, unsupported } from "../errors.js";
import { OPERATIONS } from "../operations.js";
import type { Node, TypeName } from "../syntax/node.js";
import { parseSyntax } from "../syntax/parser.js";
import { entryOf, expand } from "../template.js";
import { constantOf, type Expression, literal, valueTypeOf } from "../tree.js";
import type { Builder } from "./builder.js";
import { ColumnNames } from "./column-names.js";
import { OWN_READING, SHARED_FUNCTIONS, SHARED_OPERATIONS } from "./own-reading.js";

/** What the names in an expression mean. A template's columns are the arguments of its call. */
interface Scope {
  reading: Reading;
  templates: readonly Readonly<Record<string, Template>>[];
  placeholders?: readonly Expression[];
}

const OWN_TEMPLATES = [OWN_READING.functions, SHARED_FUNCTIONS];

export class Checker {
  #depth = 0;
  readonly #names: ColumnNames<Column>;
  /** The subject of a `CASE` is in each of its comparisons, and is checked once. */
  readonly #checked = new Map<Node, Expression>();

  constructor(
    private readonly columns: readonly Column[],
    private readonly builder: Builder,
  ) {
    this.#names = new ColumnNames(columns);
  }

  check(node: Node, reading: Reading): Expression {
    return this.#node(node, { reading, templates: [reading.functions, SHARED_FUNCTIONS] });
  }

  #node(node: Node, scope: Scope): Expression {
    if (++this.#depth > MAX_DEPTH) throw tooDeep(node.at);
    try {
      const expression = this.#checked.get(node) ?? this.#resolve(node, scope);
      this.#checked.set(node, expression);
      return expression;
    } catch (error) {
      if (error instanceof ExpressionError) error.at = scope.placeholders ? undefined : (error.at ?? node.at);
      throw error;
    } finally {
      this.#depth--;
    }
  }

  #resolve(node: Node, scope: Scope): Expression {
    switch (node.kind) {
      case "literal":
        return literal(node.type, node.value);
      case "name":
        if (scope.placeholders) return placeholderValue(node.name, scope.placeholders);
        return this.builder.column(this.#names.find(node));
      case "array":
        throw unsupported("an array can only follow ANY or ALL");
      case "cast": {
        const value = this.#cast(this.#node(node.operand, scope), node.type, scope.reading);
        return scope.placeholders ? value : this.builder.afterCast(value);
      }
      case "call": {
        const args = node.args.map((arg) => this.#node(arg, scope));
        if (!scope.placeholders) this.builder.notePadding(node.name, args);
        return this.#call(node.name, args, scope);
      }
    }
  }

  #call(name: string, args: Expression[], scope: Scope): Expression {
    for (const [at, table] of scope.templates.entries()) {
      const template = entryOf(table, `${name}/${args.length}`) ?? entryOf(table, name);
      if (template === undefined) continue;
      const expanded = expand(template, args);
      const types = args.map(({ type }) => type).join(" and ");
      if (!expanded) throw unsupported(`this use of ${name}${types && ` on ${types}`} can't be translated`);
      if (expanded.caveat) this.builder.caveats.add(expanded.caveat);
      // A template sees only the tables below its own, so it may use the name that it defines.
      const isOwn = OWN_TEMPLATES.includes(table);
      const templates = isOwn ? scope.templates.slice(at + 1) : OWN_TEMPLATES;
      const inner = { reading: OWN_READING, templates, placeholders: expanded.values };
      return this.#node(parseSyntax(expanded.template, OWN_READING), inner);
    }
    const operations = scope.reading === OWN_READING ? Object.keys(OPERATIONS) : SHARED_OPERATIONS;
    if (operations.includes(name)) return this.builder.call(name, args);
    const defined = scope.templates.flatMap(Object.keys).map((key) => key.replace(/\/\d+$/, ""));
    if (defined.includes(name))
      throw unsupported(`${name} isn't known with ${args.length} argument${args.length === 1 ? "" : "s"}`);
    const functions = [...operations, ...defined].filter((each) => /^\w+$/.test(each));
    throw unsupported(
      `${shortened(name)} isn't known`,
      undefined,
      didYouMean(name, functions, "Write it in another way."),
    );
  }

  #cast(operand: Expression, { name, sizes, isArray }: TypeName, reading: Reading): Expression {
    if (isArray) throw unsupported("an array must be written as ARRAY[...], after ANY or ALL");
    // A name that the dialect doesn't list may be the enum or the domain of a column.
    const listed = entryOf(reading.types, name);
    const mayBeNamed = !listed && operand.kind === "literal";
    const named = mayBeNamed ? this.columns.find(({ nativeType }) => isSameType(nativeType, name))?.type : undefined;
    const type = listed ?? (named && valueTypeOf(named));
    if (!type) {
      const hint = didYouMean(name, Object.keys(reading.types), "Write it in another way.");
      throw unsupported(`the type ${name} isn't known`, undefined, hint);
    }
    const value = this.builder.cast(operand, type);
    const constant = constantOf(value);
    if (named?.kind === "float" && named.bits === 32 && constant !== undefined)
      return this.builder.cast(literal("text", String(Math.fround(Number(constant)))), type);
    const [size, scale = 0] = sizes;
    if (size === undefined) return value;
    const integer = (number: number) => literal("integer", String(number));
    if (type === "decimal") return this.builder.call("round", [value, integer(scale)]);
    if (type !== "text") throw unsupported(`a cast to ${name} can't have a size`);
    const fits = (constant?.length ?? Infinity) <= size;
    return fits ? value : this.builder.call("substring", [value, integer(1), integer(size)]);
  }
}

function placeholderValue(name: string, values: readonly Expression[]): Expression {
  const value = values[Number(name.slice(1)) - 1];
  if (!value) throw invalid("an argument is missing");
  return value;
}

/** Either may be quoted, or have a schema before it. */
function isSameType(nativeType: string, name: string): boolean {
  const bare = (text: string) => text.replaceAll('"', "").split(".").at(-1);
  return bare(nativeType) === bare(name);
}
