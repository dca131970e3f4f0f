// Builds typed calls, and turns a database's collations and time zone into plain operations.

import type { Column } from "@tableferry/sdk";
import type { Collation, Reading } from "../dialect.js";
import { invalid, shortened, unsupported } from "../errors.js";
import { OPERATIONS, type Operation, type Slot, slotsOf } from "../operations.js";
import { hasNamedClass, likeParts, likePattern, regexParts } from "../patterns.js";
import { call, constantOf, type Expression, literal, type ValueType, valueTypeOf } from "../tree.js";
import { conversionCost, convert } from "./conversions.js";

const JSON_PATH = /^\$(?:\.[A-Za-z_]\w*|\[\d{1,9}\])+$/;
const SESSION_ZONE = "the source reckons in its session's time zone, and the translation in UTC";
const HAS_OFFSET = /:.*(?:[+-]\d|Z|UTC)/i;

export class Builder {
  readonly caveats = new Set<string>();
  readonly #collations = new Map<Expression, Collation>();

  constructor(private readonly reading: Reading) {}

  column(column: Column): Expression {
    const reason = this.reading.whyUnreadable?.(column);
    if (reason) throw unsupported(reason);
    const value: Expression = { kind: "column", type: valueTypeOf(column.type), name: column.name };
    if (value.type !== "text") return value;
    const collation = this.reading.collation(column);
    return this.#collated(collation.isPadded ? call("text", "rtrim", value) : value, collation);
  }

  /** A call of one of the `OPERATIONS`. */
  call(name: string, given: readonly Expression[]): Expression {
    const operation = OPERATIONS[name] as Operation;
    const { type, args } = this.#fitArguments(name, operation, name === "like" ? withBackslashEscape(given) : given);
    checkConstants(name, operation, args);
    const [first] = args;
    const folded = foldConstant(name, constantOf(first));
    if (folded !== undefined) return literal("text", folded);
    if (name === "rtrim" && first?.kind === "call" && first.name === name) return first;
    if (name === "regexp_like") return this.#regexp(args);
    if (operation.readsBytes && args.some((arg) => this.#collations.get(arg)?.hasOtherBytes))
      throw unsupported(`${name} depends on the column's encoding`);
    if (name.startsWith("add_") && type === "instant" && this.reading.hasTimeZone) this.caveats.add(SESSION_ZONE);

    const compared = operation.compares && first?.type === "text" ? this.#forComparison(name, operation, args) : args;
    if (name === "like" && compared[1]?.kind !== "literal")
      throw unsupported("a pattern that ignores case can have only ASCII letters");
    const result: Expression = { kind: "call", type, name, args: compared };
    const collation = type === "text" ? this.#commonCollation(args) : undefined;
    return this.#collated(result, collation && this.reading.resultCollation(collation, name));
  }

  /** Notes what a call of one of the database's own functions would see of padding, which the translation lacks. */
  notePadding(name: string, args: readonly Expression[]): void {
    if (this.reading.seesPadding?.includes(name) && args.some((arg) => this.#collations.get(arg)?.isPadded))
      this.caveats.add("the source sees the spaces that pad a short value, and the translation doesn't");
  }

  /** The result of a cast that the database's own expression has. It may compare in another way than its operand. */
  afterCast(value: Expression): Expression {
    const collation = this.#collations.get(value);
    return collation ? this.#collated({ ...value }, this.reading.resultCollation(collation, "cast")) : value;
  }

  cast(expression: Expression, type: ValueType): Expression {
    const converted = convert(expression, type);
    const constant = expression.type === "text" ? constantOf(expression) : undefined;
    if (!converted && constant !== undefined) throw invalid(`'${shortened(constant)}' can't be read as ${type}`);
    if (!converted) throw unsupported(`${expression.type} can't be cast to ${type}`);
    const isNull = converted.kind === "literal" && converted.value === null;
    const crossesZone = (expression.type === "instant") !== (type === "instant") && !HAS_OFFSET.test(constant ?? "");
    if (!crossesZone || isNull || !this.reading.hasTimeZone) return converted;

    const clock = expression.kind === "call" ? expression.name : undefined;
    if (clock === "localtimestamp") return call("instant", "current_timestamp");
    if (clock === "current_timestamp") return call(type, type === "date" ? "current_date" : "localtimestamp");
    this.caveats.add(SESSION_ZONE);
    return converted;
  }

  #fitArguments(name: string, operation: Operation, given: readonly Expression[]) {
    const slots = slotsOf(name, operation, given.length);
    if (!slots) {
      const count = `${operation.repeats ? "at least " : ""}${operation.takes.length}`;
      throw invalid(`${name} takes ${count} argument${count === "1" ? "" : "s"}, not ${given.length}`);
    }
    const candidates = (operation.over ?? ["other"]).map((generic) => {
      const resolve = (slot: Slot) => (slot === "T" ? generic : slot);
      const types = slots.map(resolve);
      // A number is a condition only where one is needed. Compared with one, it stays a number.
      const mixes = (at: number) => this.reading.booleansAreIntegers && !(slots[at] === "T" && generic === "boolean");
      const costs = given.map((arg, at) => conversionCost(arg, types[at] as ValueType, mixes(at)));
      return { type: resolve(operation.gives), types, cost: costs.reduce((sum, cost) => sum + cost, 0) };
    });
    const { type, types, cost } = candidates.reduce((best, each) => (each.cost < best.cost ? each : best));
    if (cost === Infinity) {
      const names = [...new Set(given.map((arg) => arg.type))].join(" and ");
      throw invalid(`${name} can't take ${names}`, undefined, "Check any literal, or add a CAST.");
    }
    return { type, args: given.map((arg, at) => this.cast(arg, types[at] as ValueType)) };
  }

  /** The arguments in a form whose code points compare as the database compares the originals. */
  #forComparison(name: string, { compares }: Operation, args: Expression[]): Expression[] {
    const { ignoresCase, ignoresTrailingSpaces, hasOwnOrder } = this.#collationOf(args);
    if (compares === "order" && (hasOwnOrder || ignoresCase || ignoresTrailingSpaces))
      throw unsupported(`${name} depends on how the source sorts text`);
    const trims = ignoresTrailingSpaces && compares === "equality";
    const trimmed = trims ? args.map((arg) => this.call("rtrim", [arg])) : args;
    return ignoresCase ? trimmed.map((arg) => this.call("lower", [arg])) : trimmed;
  }

  #collationOf(args: readonly Expression[]): Collation {
    const collation = this.#commonCollation(args) ?? this.reading.defaultCollation ?? {};
    if (collation.caveat) this.caveats.add(collation.caveat);
    return collation;
  }

  /** Undefined if no argument comes from a column. */
  #commonCollation(args: readonly Expression[]): Collation | undefined {
    const collations = args.flatMap((arg) => this.#collations.get(arg) ?? []);
    if (collations.length === 0) return undefined;
    const kinds = new Set(collations.map((each) => `${!each.ignoresCase} ${!each.ignoresTrailingSpaces}`));
    if (kinds.size > 1) throw unsupported("the columns compare text in different ways");
    // Whatever is set in any of them holds.
    return Object.fromEntries(collations.flatMap(Object.entries).filter(([, value]) => value));
  }

  #collated(expression: Expression, collation: Collation | undefined): Expression {
    if (collation) this.#collations.set(expression, collation);
    return expression;
  }

  #regexp(args: Expression[]): Expression {
    const pattern = constantOf(args[1]) as string;
    const [first] = regexParts(pattern);
    if (hasNamedClass(pattern)) this.caveats.add("databases differ on what \\d, \\s and \\w match beyond ASCII");
    const flag = this.#collationOf(args).ignoresCase && first !== "(?i)" ? "(?i)" : "";
    return call("boolean", "regexp_like", args[0] as Expression, literal("text", flag + pattern));
  }
}

/** The two arguments of `LIKE`, whatever its `ESCAPE`. */
function withBackslashEscape([subject, pattern, escapeCharacter]: readonly Expression[]): Expression[] {
  const text = constantOf(pattern);
  const character = escapeCharacter ? constantOf(escapeCharacter) : "\\";
  if (text === undefined || character === undefined) throw unsupported("a pattern and its ESCAPE must be literals");
  if ([...character].length > 1) throw invalid("ESCAPE takes one character");
  if (/\p{L}/u.test(character)) throw unsupported("a letter as ESCAPE can't be translated");
  return [subject as Expression, literal("text", likePattern(likeParts(text, character)))];
}

function checkConstants(name: string, { constants = {} }: Operation, args: readonly Expression[]): void {
  for (const [at, least] of Object.entries(constants)) {
    const value = Number(constantOf(args[Number(at)]));
    if (!(value >= least && value < 2 ** 31))
      throw unsupported(`argument ${Number(at) + 1} of ${name} must be a literal of at least ${least}`);
  }
  const second = constantOf(args[1]);
  if (name === "regexp_like" && second === undefined) throw unsupported("a pattern must be a literal");
  if (name === "json_value" && !JSON_PATH.test(second ?? ""))
    throw unsupported("a JSON path must be a literal of plain names and positions, such as '$.tags[0]'");
}

/** Computes what collations put around a literal. Beyond ASCII, each database has its own rules of case. */
function foldConstant(name: string, text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  if (name === "lower") return /(?![A-Z])\p{Changes_When_Lowercased}/u.test(text) ? undefined : text.toLowerCase();
  if (name !== "rtrim") return undefined;
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}
