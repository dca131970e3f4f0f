// What the readers of the transforms share.
import type { Stage } from "@tableferry/core";
import type { NestedTypes } from "../blocks.js";
import type { TRANSFORMS } from "../options/transforms.js";
import type { OptionsOf, ParseContext } from "../read-options.js";

export type Plugin = keyof typeof TRANSFORMS;
export type Options<Name extends Plugin> = OptionsOf<(typeof TRANSFORMS)[Name]>;

/** The block, or the entry of `table_transform`, whose options are being read. */
export interface Place extends ParseContext {
  at: number;
  /** The offset of an option's value, or else of the block. */
  of(spelling: string): number;
  nested: NestedTypes;
}

export type StageReader<Name extends Plugin> = (options: Options<Name>, place: Place) => Stage;

/** A list or a map that must have something in it. */
export function filled<Items extends unknown[] | Map<string, string>>(
  items: Items | undefined,
  name: string,
  { source, at, of }: Place,
): Items {
  if (items === undefined) throw source.error(at, `this block has no ${name}`, `Add ${name} = ...`);
  if ([...items].length === 0) throw source.error(of(name), `${name} is empty`, "Fill it in.");
  return items;
}

/** The one of two lists that is given, and whether it is the one that includes. */
export function includeOrExclude(lists: { include?: string[]; exclude?: string[] }, what: string, place: Place) {
  const { include, exclude } = lists;
  if ((include === undefined) === (exclude === undefined)) {
    const cause = `this block has ${include ? "both" : "neither"} include_${what} ${include ? "and" : "nor"} exclude_${what}`;
    throw place.source.error(place.at, cause, "Give one of them.");
  }
  const option = `${include ? "include" : "exclude"}_${what}`;
  return { option, includes: include !== undefined, names: filled(include ?? exclude, option, place) };
}

/** Returns the regular expression, if it is one. */
export function regex(text: string, at: number, { source }: ParseContext): string {
  try {
    new RegExp(text);
    return text;
  } catch (error) {
    throw source.error(at, (error as Error).message.replace("Invalid", "invalid"), "Write it as JavaScript reads it.");
  }
}

export const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
