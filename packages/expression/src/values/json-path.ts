// Paths into JSON, such as `$.items[0].name`.

import { invalid, shortened, unsupported } from "../errors.js";
import { fail } from "./failure.js";
import { JsonNode } from "./json.js";

type Step = (node: JsonNode) => JsonNode[];

const NAME = /[^\s.[\]()*'"]+|"(?:[^"\\]|\\.)*"/.source;
const SELECTOR = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+|(?:-?\d+)?:(?:-?\d+)?|\*/.source;
const STEP = new RegExp(`(\\.\\.)?(?:(?:\\.|(?<=\\.\\.))(${NAME}|\\*)|\\.?\\[ *(${SELECTOR}) *\\])`, "gy");
const FORMS = "A path has the steps .name, ['name'], [0], [-1], [1:3], [*], .* and ..name.";

const itemsOf = (node: JsonNode) => (node.kind === "array" ? node.children() : []);

/** Reads JSON's escapes. Any other character after a backslash stands for itself. */
function unescaped(text: string): string {
  return text.replace(/\\(?:u[\da-fA-F]{4}|[bfnrt]|(.))/g, (whole, other) => other ?? JSON.parse(`"${whole}"`));
}

function member(written: string): Step {
  const name = /^['"]/.test(written) ? unescaped(written.slice(1, -1)) : written;
  return (node) => node.children().filter((child) => child.name === name);
}

/** A node and all that is inside it, in the document's order. */
function withDescendants(node: JsonNode): JsonNode[] {
  const found: JsonNode[] = [];
  const waiting = [node];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    found.push(next);
    for (const child of next.children().reverse()) waiting.push(child);
  }
  return found;
}

function stepOf(name: string | undefined, selector = ""): { step: Step; isSingle: boolean } {
  if (name === "*" || selector === "*") return { step: (node) => node.children(), isSingle: false };
  if (name !== undefined || /^['"]/.test(selector)) return { step: member(name ?? selector), isSingle: true };
  const [start, end] = selector.split(":");
  if (end === undefined) return { step: (node) => [itemsOf(node).at(Number(start)) ?? []].flat(), isSingle: true };
  return { step: (node) => itemsOf(node).slice(Number(start), end ? Number(end) : undefined), isSingle: false };
}

export interface JsonPath {
  /** All that it leads to. */
  matches(json: string): JsonNode[];
  /** The one value that it leads to, or an array of them for a path that may have several. */
  result(json: string): JsonNode | undefined;
}

/** After `strict`, a path to one value fails where a document lacks it. */
export function parseJsonPath(text: string): JsonPath {
  const [, mode, rest] = /^(?:(strict|lax) +)?\$(.*)$/s.exec(text.trim()) ?? [];
  if (rest === undefined) throw invalid("a JSON path starts with $", undefined, FORMS);
  const steps: Step[] = [];
  let leadsToOne = true;
  let length = 0;
  for (const [whole, descends, name, selector] of rest.matchAll(STEP)) {
    const { step, isSingle } = stepOf(name, selector);
    if (descends) steps.push(withDescendants);
    steps.push(step);
    leadsToOne &&= isSingle && !descends;
    length += whole.length;
  }
  if (length < rest.length)
    throw unsupported(`a JSON path can't have ${shortened(rest.slice(length))}`, undefined, FORMS);

  // Two descents can reach one value in many ways, and would multiply the work.
  if (steps.filter((step) => step === withDescendants).length > 1)
    throw unsupported("a JSON path can have .. only once");
  const matches = (json: string) => steps.reduce((nodes, step) => nodes.flatMap(step), [JsonNode.of(json)]);
  const result = (json: string) => {
    const nodes = matches(json);
    if (!leadsToOne) return JsonNode.of(`[${nodes.map((node) => node.json).join(",")}]`);
    return nodes[0] ?? (mode === "strict" ? fail("finds nothing at a strict JSON path") : undefined);
  };
  return { matches, result };
}
