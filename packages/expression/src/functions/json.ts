// Functions that read JSON.

import { isJson } from "@tableferry/sdk";
import { INT, textOf } from "../evaluate/limits.js";
import { applied } from "../evaluate/term.js";
import { JsonNode } from "../values/json.js";
import { parseJsonPath } from "../values/json-path.js";
import type { Value } from "../values/value.js";
import { argument, type Compile, type Definition, define, prepared, strict } from "./definition.js";

const atPath =
  (read: (node: JsonNode) => Value | null): Compile =>
  (args) => {
    const pathOf = args[1] ? prepared(args[1], "a JSON path", parseJsonPath) : undefined;
    return applied((json: string, path: string) => {
      const node = pathOf ? pathOf(path).result(json) : JsonNode.of(json);
      return node ? read(node) : null;
    }, args);
  };

const exists: Compile = (args) => {
  const pathOf = prepared(argument(args, 1), "a JSON path", parseJsonPath);
  return applied((json: string, path: string) => pathOf(path).matches(json).length > 0, args);
};

const MAY_BE_MISSING = { nullable: true };

export const JSON_FUNCTIONS: Definition[] = [
  define(
    "json_text",
    ["json", "text"],
    "text",
    "What is at the path: a string's characters, or the JSON of anything else. NULL for `null` or nothing",
    atPath((node) => node.text),
    MAY_BE_MISSING,
  ),
  define(
    "json_value",
    ["json", "text"],
    "text",
    "The string at the path. NULL for anything else, even a number",
    atPath((node) => (node.kind === "string" ? node.text : null)),
    MAY_BE_MISSING,
  ),
  define(
    "json_query, json_extract",
    ["json", "text"],
    "json",
    "The JSON at the path, or NULL",
    atPath((node) => node.json),
    MAY_BE_MISSING,
  ),
  define("json_exists", ["json", "text"], "boolean", "Whether anything is at the path", exists),
  define(
    "json_typeof",
    ["json", "text?"],
    "text",
    "`object`, `array`, `string`, `number`, `boolean` or `null`",
    atPath((node) => node.kind),
    { ...MAY_BE_MISSING, limits: () => textOf(7) },
  ),
  define(
    "json_array_length",
    ["json", "text?"],
    "integer",
    "The number of an array's items. NULL for anything else",
    atPath((node) => (node.kind === "array" ? node.children().length : null)),
    { ...MAY_BE_MISSING, limits: () => INT },
  ),
  define("json_valid", ["any"], "boolean", "Whether the text is JSON", strict(isJson)),
];
