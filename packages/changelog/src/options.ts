// The URL options that files and Kafka share.

import type { ValueOptions } from "./input.js";

/** Reads the `schema` option: a JSON object of column names and types. Undefined if it is anything else. */
export function parseSchemaOption(value: string): ValueOptions["schema"] {
  try {
    const schema = JSON.parse(value);
    const types = schema.constructor === String || Array.isArray(schema) ? [] : Object.values(schema);
    if (types.length === 0 || types.some((type) => typeof type !== "string")) return undefined;
    // Take the order from the text, since a parsed object puts numeric keys first.
    const names = [...value.matchAll(/"(?:[^"\\]|\\.)*"/g)].filter((_, at) => at % 2 === 0);
    return [...new Set(names.map(([text]) => JSON.parse(text)))].map((key) => [key, schema[key]]);
  } catch {
    return undefined;
  }
}
