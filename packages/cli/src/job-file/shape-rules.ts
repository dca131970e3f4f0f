// Reads a source's filter, set, rename, mask and subset options, which are written like the flags of those names.
import type { SourceConfig } from "@tableferry/core";
import { shapeOptions } from "../shape-flags.js";
import type { SHAPE, SUBSET } from "./options/shape.js";
import type { OptionTable } from "./options/table.js";
import type { OptionsOf, ParseContext } from "./read-options.js";
import { expressions } from "./transforms/expressions.js";
import type { Node } from "./tree.js";

type Given = OptionsOf<{ honoured: typeof SHAPE & typeof SUBSET } & Omit<OptionTable, "honoured">>;

/** The source's config for these rules, and the block's other options. */
export function readShapeRules<Options extends Given>(options: Options, { source }: ParseContext) {
  const { filter, set, rename, mask, maskAll, subset, link, ...others } = options;
  const shape: Partial<SourceConfig> = { maskAll };
  for (const [name, node] of Object.entries({ filter, set, rename, mask, subset, link })) {
    if (!node) continue;
    const rules = rulesOf(node, "").map(({ at, text }) => {
      if (text === undefined)
        throw source.error(at, `this rule of ${name} has no value`, 'Put a word such as "null" in quotes.');
      // One by one first, so that an error has its rule's place.
      source.within(at, () => {
        const rule = shapeOptions({ [name]: [text] }, "");
        for (const sql of Object.values(rule.filter ?? rule.set ?? {}).flat()) expressions().checkSyntax(sql);
      });
      return text;
    });
    const read = source.within(node.at, () => shapeOptions({ [name]: rules }, ""));
    Object.assign(shape, Object.fromEntries(Object.entries(read).filter(([, value]) => value !== undefined)));
  }
  return { shape, others };
}

/** `pattern` is made of the keys of the blocks around the node. */
function rulesOf(node: Node, pattern: string): { at: number; text?: string }[] {
  switch (node.kind) {
    case "null":
      return [{ at: node.at }];
    case "text":
      return [{ at: node.at, text: pattern ? `${pattern}=${node.text}` : node.text }];
    case "list":
      return node.items.flatMap((item) => rulesOf(item, pattern));
    case "block":
      return node.entries.flatMap(({ key, value }) => rulesOf(value, pattern ? `${pattern}.${key}` : key));
  }
}
