// Builds typed calls, and turns a database's collations and time zone into plain operations.

import type { Column } from "@tableferry/sdk";
import type { Collation, Reading } from "../dialect.js";
import { invalid, unsupported } from "../errors.js";
import { OPERATIONS, type Operation, type Slot, slotsOf } from "../operations.js";
import { hasNamedClass, likeParts, likePattern, regexParts } from "../patterns.js";
import { call, constantOf, type Expression, literal, type ValueType, valueTypeOf } from "../tree.js";
import { conversionCost, convert } from "./conversions.js";

const JSON_PATH = /^\$(?:\.[A-Za-z_]\w*|\[\d{1,9}\])+$/;
const SEE_PADDING = ["like", "regexp_like", "octet_length", "is null", "rtrim"];

export class Builder {
  readonly caveats = new Set<string>();
  readonly #collations = new Map<Expression, Collation>();

  constructor(private readonly reading: Reading) {}

  column(column: Column): Expression {
    const expression: Expression = { kind: "column", type: valueTypeOf(column.type), name: column.name };
    if (expression.type === "text") this.#collations.set(expression, this.reading.collation(column));
    return expression;
  }

  /** A call of one of the `OPERATIONS`. */
  call(name: string, given: readonly Expression[]): Expression {
    const operation = OPERATIONS[name] as Operation;
    const unpadded = SEE_PADDING.includes(name) ? given : given.map((arg) => this.withoutPadding(arg));
    const { type, args } = this.#fitArguments(name, operation, name === "like" ? withBackslashEscape(given) : unpadded);
    checkConstants(name, operation, args);
    const constant = constantOf(args[0]);
    if (name === "lower" && constant !== undefined) return literal("text", constant.toLowerCase());
    if (name === "rtrim" && constant !== undefined) return literal("text", withoutTrailingSpaces(constant));
    if (name === "rtrim" && args[0]?.kind === "call" && args[0].name === name) return args[0];
    if (name === "regexp_like") return this.#regexp(args);

    const isOfText = args[0]?.type === "text";
    const compared = operation.compares && isOfText ? this.#forComparison(name, operation, args) : args;
    const result: Expression = { kind: "call", type, name, args: compared };
    const inherits = type === "text" && this.reading.functionsKeepCollation;
    const collation = inherits ? args.map((arg) => this.#collations.get(arg)).find(Boolean) : undefined;
    if (collation) this.#collations.set(result, collation);
    return result;
  }

  withoutPadding(expression: Expression): Expression {
    const collation = this.#collations.get(expression);
    if (expression.kind !== "column" || !collation?.isPadded) return expression;
    return this.call("rtrim", [expression]);
  }

  cast(expression: Expression, type: ValueType): Expression {
    const converted = convert(expression, type);
    const constant = expression.type === "text" ? constantOf(expression) : undefined;
    if (!converted && constant !== undefined) throw invalid(`'${constant}' can't be read as ${type}`);
    if (!converted) throw unsupported(`${expression.type} can't be cast to ${type}`);
    const crossesZone = (expression.type === "instant") !== (type === "instant") && converted.kind === "call";
    if (!crossesZone || !this.reading.hasTimeZone) return converted;

    const clock = expression.kind === "call" ? expression.name : undefined;
    if (clock === "localtimestamp") return call("instant", "current_timestamp");
    if (clock === "current_timestamp") return call(type, type === "date" ? "current_date" : "localtimestamp");
    this.caveats.add("the source converts a time in its session's time zone, and the translation in UTC");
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
      const costs = given.map((arg, at) =>
        conversionCost(arg, types[at] as ValueType, this.reading.booleansAreIntegers),
      );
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
    const collations = args.flatMap((arg) => this.#collations.get(arg) ?? []);
    const kinds = new Set(collations.map((each) => `${!each.ignoresCase} ${!each.ignoresTrailingSpaces}`));
    if (kinds.size > 1) throw unsupported("the columns compare text in different ways");
    for (const { caveat } of collations) if (caveat) this.caveats.add(caveat);
    return { ...collations[0], hasOwnOrder: collations.some((each) => each.hasOwnOrder) };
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

function withoutTrailingSpaces(text: string): string {
  let end = text.length;
  while (text[end - 1] === " ") end--;
  return text.slice(0, end);
}
