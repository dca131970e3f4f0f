// Chooses the definition that fits a call's arguments best, and compiles the call.

import { wideningSteps } from "../check/conversions.js";
import { invalid } from "../errors.js";
import type { Definition, Slot } from "../functions/definition.js";
import { definitionsOf } from "../functions/index.js";
import type { ValueType } from "../tree.js";
import { converted, readAs } from "./casts.js";
import { commonLimits, widest } from "./limits.js";
import { folded, type Term, termOf } from "./term.js";

/** Costs beyond any widening. */
const COSTS = { parsedLiteral: 10, cast: 20 };

/** What each of so many arguments must be. */
function slotsOf({ names, takes }: Definition, count: number): Slot[] {
  return Array.from({ length: count }, (_, at) => {
    if (names[0] === "case") return at % 2 === 0 && at < count - 1 ? "boolean" : "T";
    return (takes[at] ?? takes.at(-1))?.replace(/\W+$/, "") as Slot;
  });
}

/** Whether the argument is cast for this slot without being told to. */
function passesFor(arg: Term, slot: Slot, type: ValueType, { gives }: Definition): boolean {
  // Many databases keep JSON as text.
  if (slot === "json") return ["text", "bytes", "array"].includes(arg.limits.kind);
  // A UUID passes for text, but not in a comparison, where a misspelt literal would just be unequal.
  const isCompared = slot === "T" && gives === "boolean";
  return slot === "any" || (type === "text" && arg.type === "uuid" && !isCompared);
}

function costOf(arg: Term, slot: Slot, type: ValueType, definition: Definition): number {
  if (arg.type === type || (arg.isLiteral && arg.constant === null)) return 0;
  const steps = wideningSteps(arg.type, type);
  if (steps) return steps;
  if (readAs(arg, type)) return COSTS.parsedLiteral;
  return passesFor(arg, slot, type, definition) ? COSTS.cast : Infinity;
}

function candidatesOf(definition: Definition, args: readonly Term[]) {
  const slots = slotsOf(definition, args.length);
  return (definition.over ?? ["other" as const]).map((generic) => {
    const types = slots.map((slot) => (slot === "T" ? generic : slot === "any" ? "text" : slot));
    const costs = args.map((arg, at) => costOf(arg, slots[at] as Slot, types[at] as ValueType, definition));
    return { definition, slots, types, cost: costs.reduce((sum, cost) => sum + cost, 0) };
  });
}

export function compileCall(name: string, given: readonly Term[]): { term: Term; isVolatile: boolean } {
  const candidates = definitionsOf(name, given.length).flatMap((definition) => candidatesOf(definition, given));
  const { definition, slots, types, cost } = candidates.reduce((best, each) => (each.cost < best.cost ? each : best));
  if (cost === Infinity) {
    const names = [...new Set(given.map((arg) => arg.type))].join(" and ");
    throw invalid(`${name} can't take ${names}`, undefined, "Check any literal, or add a CAST.");
  }
  const args = given.map((arg, at) => converted(arg, types[at] as ValueType));
  const { gives, nullable = args.some((arg) => arg.nullable), isVolatile = false } = definition;
  const generics = args.filter((_, at) => slots[at] === "T");
  const limits = definition.limits?.(args) ?? (gives === "T" ? commonLimits(generics) : widest(gives));
  const term = termOf(limits, typeof nullable === "function" ? nullable(args) : nullable, definition.compile(args));
  return { term: isVolatile ? term : folded(term, args), isVolatile };
}
