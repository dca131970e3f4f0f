import { jsonTokens, type LogicalType, splitArrayBounds } from "@tableferry/sdk";

const ARRAY_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[{},]|[^{},]+/gs;
const TO_JSON: Record<string, string> = { "{": "[", "}": "]", ",": ",", NULL: "null" };
const FROM_JSON: Record<string, string> = { "[": "{", "]": "}", ",": ",", null: "NULL" };

/** From the server's `{1,NULL}` to the canonical `[1,null]`. */
export function arrayToJson(text: string, element: LogicalType): string {
  const [bounds, body] = splitArrayBounds(text);
  const numeric = element.kind === "integer" || element.kind === "float";
  const convert = (token: string) => {
    if (Object.hasOwn(TO_JSON, token)) return TO_JSON[token] as string;
    if (element.kind === "boolean") return String(token === "t");
    if (numeric && /^-?\d/.test(token)) return token;
    return JSON.stringify(token.startsWith('"') ? token.slice(1, -1).replace(/\\(.)/gs, "$1") : token);
  };
  return bounds + body.replace(ARRAY_TOKEN, convert);
}

export function arrayFromJson(text: string): string {
  const [bounds, json] = splitArrayBounds(text);
  const convert = (token: string) =>
    token.startsWith('"') ? `"${JSON.parse(token).replace(/["\\]/g, "\\$&")}"` : (FROM_JSON[token] ?? token);
  return bounds + jsonTokens(json).map(convert).join("");
}
