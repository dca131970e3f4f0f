import { isUtf8 } from "node:buffer";
import type { LogicalType, RowBatch, TextType } from "@tableferry/sdk";
import { floatText, textCapacity, withUtcOffset } from "@tableferry/sdk";
import { shortestFloat32 } from "@tableferry/sdk/internal";
import { wideEnough } from "../types/wide-enough.js";
import { allWithin, hasNoNul, hasNoneLonger, isAllUtf8 } from "./text-bytes.js";
import { type BatchFacts, type Compiled, type Fitted, Misfit, misfitNear } from "./value-fit.js";

const NUMERAL = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
const PLAIN_INTEGER = /^(0|-?[1-9]\d{0,17})$/;

/** How to format a type's values as text, where that differs from their canonical form. */
function textFormatter(source: LogicalType): ((text: string) => string) | undefined {
  if (source.kind === "boolean") return (text) => (text === "1" ? "true" : "false");
  if (source.kind === "instant") return withUtcOffset;
  if (source.kind === "float" && source.bits === 32) return (text) => floatText(shortestFloat32(Number(text)));
  return undefined;
}

/** The text type that would hold every value of `source`. */
function asTextType(source: LogicalType): TextType {
  if (source.kind === "text") return source;
  if (source.kind === "bytes") return { kind: "text", maxBytes: source.length, malformed: true };
  if (source.kind === "uuid") return { kind: "text", length: 36, noNul: true };
  if (source.kind === "bits") return { kind: "text", length: source.length, noNul: true };
  if (source.kind !== "enum") return { kind: "text", length: undefined, noNul: source.kind !== "other" };
  const longest = Math.max(0, ...source.values.map((label) => label.length));
  return { kind: "text", length: longest, noNul: !source.values.some((label) => label.includes("\0")) };
}

export function fitText(from: LogicalType, target: TextType, trusted: boolean): Compiled {
  if (from.kind === "spatial") return undefined;
  const source = trusted ? asTextType(from) : { ...asTextType(from), length: undefined, noNul: false, malformed: true };
  const spell = textFormatter(from);
  const checks = {
    size: !wideEnough(target, source),
    nul: target.noNul === true && !source.noNul,
    beyondAscii: source.malformed || (target.characters !== undefined && target.characters !== source.characters),
    padding: target.fixed === true && !source.fixed && from.kind !== "uuid",
    numerals: target.convertsNumerals === true,
  };
  const neverFails = !Object.values(checks).includes(true);
  if (neverFails && !spell) return null;

  const room = textCapacity(target).characters;
  const foreign = target.characters === undefined ? undefined : new RegExp(`[^${target.characters}]`, "u");
  function fit(text: string): Fitted {
    if (target.noNul && text.includes("\0")) return misfitNear("holds a NUL character", fit(text.replaceAll("\0", "")));
    if (foreign?.test(text)) {
      const replaced = text.replace(new RegExp(foreign, "gu"), "?");
      return misfitNear("holds a character that the column's character set lacks", fit(replaced));
    }
    if (target.fixed && text.endsWith(" ")) {
      const bare = text.replace(/ +$/, "");
      return source.fixed ? fit(bare) : misfitNear("ends in spaces, which a padded column doesn't keep", fit(bare));
    }
    const cut = truncate(text, target);
    if (cut !== text) return misfitNear("is too long", fit(cut));
    if (target.convertsNumerals && NUMERAL.test(text) && !PLAIN_INTEGER.test(text))
      return new Misfit("would be stored as a number", text);
    return text;
  }

  const lowest = checks.nul ? 1 : 0;
  const highest = checks.beyondAscii ? 127 : 255;
  function passes(data: Buffer, start: number, end: number): boolean {
    if ((checks.size && end - start > room) || (checks.padding && end > start && data[end - 1] === 32)) return false;
    if (lowest === 0 && highest === 255) return true;
    return allWithin(data, start, end, lowest, highest);
  }

  const allPass = (batch: RowBatch, column: number, facts: BatchFacts) =>
    (!checks.size || hasNoneLonger(batch, column, room)) &&
    (!checks.nul || hasNoNul(batch, column, facts)) &&
    (!source.malformed || isAllUtf8(batch, column, facts));
  const needsEachValue = spell || checks.numerals || checks.padding || (checks.beyondAscii && foreign);

  return {
    neverFails,
    passes: spell || checks.numerals ? undefined : passes,
    allPass: needsEachValue ? undefined : allPass,
    convert(cell) {
      const text = cell.toString();
      if (source.malformed && !isUtf8(cell)) return misfitNear("is not valid UTF-8", fit(text));
      const fitted = fit(spell ? spell(text) : text);
      return fitted === text ? cell : fitted;
    },
  };
}

function truncate(text: string, { length = Infinity, maxBytes = Infinity }: TextType): string {
  if (text.length <= length && (maxBytes === Infinity || Buffer.byteLength(text) <= maxBytes)) return text;
  let end = 0;
  let characters = 0;
  let bytes = 0;
  for (const character of text) {
    bytes += Buffer.byteLength(character);
    if (++characters > length || bytes > maxBytes) break;
    end += character.length;
  }
  return text.slice(0, end);
}
