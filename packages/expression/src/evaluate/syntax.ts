// Parses the text of an expression that is to be evaluated.

import { OWN_READING } from "../check/own-reading.js";
import type { Reading } from "../dialect.js";
import { ExpressionError, MAX_CHARACTERS, MAX_DEPTH, tooDeep, tooLong, unsupported } from "../errors.js";
import type { Node } from "../syntax/node.js";
import { parseSyntax } from "../syntax/parser.js";

export const READING: Reading = { ...OWN_READING, operators: { ...OWN_READING.operators, ilike: "comparison" } };

/** Runs `work`, and gives any mistake that it finds a place in the text. */
export function locating<Result>(sql: string, work: () => Result): Result {
  if (sql.length > MAX_CHARACTERS) throw tooLong("the expression");
  try {
    return work();
  } catch (error) {
    throw error instanceof ExpressionError ? error.locatedIn(sql) : error;
  }
}

/** `inner` has the results for a call's arguments, or for a cast's operand. */
type Visit<Result> = (node: Exclude<Node, { kind: "array" }>, inner: Result[], isShared: boolean) => Result;

/** Parses the text, and visits each node once, from the leaves up. The subject of a `CASE` is shared by its branches. */
export function walk<Result>(sql: string, visit: Visit<Result>): Result {
  const results = new Map<Node, Result>();
  const subjects = new Set<Node | undefined>();
  function resultOf(node: Node, depth: number): Result {
    if (results.has(node)) return results.get(node) as Result;
    if (depth > MAX_DEPTH) throw tooDeep(node.at);
    if (node.kind === "array") throw unsupported("an array can only follow ANY or ALL", node.at);
    if (node.kind === "call" && node.name === "case") subjects.add(sharedSubject(node.args));
    const inner = innerNodes(node).map((each) => resultOf(each, depth + 1));
    try {
      results.set(node, visit(node, inner, subjects.has(node)));
      return results.get(node) as Result;
    } catch (error) {
      if (error instanceof ExpressionError) error.at ??= node.at;
      throw error;
    }
  }
  return resultOf(parseSyntax(sql, READING), 1);
}

function innerNodes(node: Node | undefined): Node[] {
  if (node?.kind === "cast") return [node.operand];
  return node?.kind === "call" ? node.args : [];
}

function sharedSubject([first, , second]: Node[]): Node | undefined {
  const [subject] = innerNodes(first);
  return subject === innerNodes(second)[0] ? subject : undefined;
}
