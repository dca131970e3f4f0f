// A view of a JSON document. It works on the text, since `JSON.parse` would round large numbers.

import { jsonTokens } from "@tableferry/sdk";
import { wellFormed } from "./code-points.js";

type Kind = "object" | "array" | "string" | "number" | "boolean" | "null";

const KINDS: Record<string, Kind> = {
  "{": "object",
  "[": "array",
  '"': "string",
  t: "boolean",
  f: "boolean",
  n: "null",
};

const unquoted = (token: string): string => (token.includes("\\") ? JSON.parse(token) : token.slice(1, -1));

export class JsonNode {
  private constructor(
    private readonly tokens: readonly string[],
    /** For each token that starts a value, the index after that value. */
    private readonly ends: readonly number[],
    private readonly start: number,
    /** Its name, if it is a member of an object. */
    readonly name?: string,
  ) {}

  /** The text must be valid JSON. */
  static of(json: string): JsonNode {
    const tokens = jsonTokens(json);
    const ends = tokens.map((_, at) => at + 1);
    const open: number[] = [];
    for (const [at, token] of tokens.entries()) {
      if (token === "{" || token === "[") open.push(at);
      else if (token === "}" || token === "]") ends[open.pop() as number] = at + 1;
    }
    return new JsonNode(tokens, ends, 0);
  }

  get kind(): Kind {
    return KINDS[(this.tokens[this.start] as string).charAt(0)] ?? "number";
  }

  /** Without white space. */
  get json(): string {
    return this.tokens.slice(this.start, this.ends[this.start]).join("");
  }

  /** A string's characters, NULL for `null`, and the JSON of anything else. */
  get text(): string | null {
    if (this.kind === "null") return null;
    return this.kind === "string" ? wellFormed(unquoted(this.json)) : this.json;
  }

  /** An array's items, or an object's members. Of those with one name, the last counts. */
  children(): JsonNode[] {
    const { tokens, ends, start } = this;
    const isObject = this.kind === "object";
    const children: JsonNode[] = [];
    const last = (ends[start] as number) - 1;
    for (let at = start + 1; at < last; at = (ends[at] as number) + 1) {
      const name = isObject ? unquoted(tokens[at] as string) : undefined;
      if (isObject) at += 2;
      children.push(new JsonNode(tokens, ends, at, name));
    }
    return isObject ? [...new Map(children.map((child) => [child.name, child])).values()] : children;
  }
}
