// The transforms that choose, copy and rename columns, and the one that renames tables.
import type { Stage } from "@tableferry/core";
import { REPLACEMENT, SPECIFIC } from "../options/transforms.js";
import { readOptions, required, requiredOrEmpty } from "../read-options.js";
import { quoted } from "./expressions.js";
import {
  escaped,
  filled,
  includeOrExclude,
  type Options,
  type Place,
  regex,
  type StageReader,
} from "./stage-reader.js";

export const readFilter: StageReader<"Filter"> = (options, place) => {
  const { includes, names } = includeOrExclude(options, "fields", place);
  return includes ? { select: names } : { drop: names };
};

export const readFieldMapper: StageReader<"FieldMapper"> = ({ fields }, place) => {
  const pairs = [...filled(fields, "field_mapper", place)];
  return { select: pairs.map(([from, name]) => ({ name, expression: quoted(from) })) };
};

export const readCopy: StageReader<"Copy"> = ({ fields, from, to }, place) => {
  const { at, source } = place;
  if (from === undefined && to === undefined) {
    const pairs = [...filled(fields, "fields", place)];
    return { set: pairs.map(([name, field]) => ({ name, expression: quoted(field) })) };
  }
  if (fields) throw source.error(at, "this block has both fields and a single field", "List them all in fields.");
  const name = required(to, "dest_field", at, place);
  return { set: [{ name, expression: quoted(required(from, "src_field", at, place)) }] };
};

export const readFieldRename: StageReader<"FieldRename"> = (options, place) => ({ names: nameChange(options, place) });

export const readTableRename: StageReader<"TableRename"> = (options, place) => ({
  tableName: nameChange(options, place),
});

function nameChange(options: Options<"FieldRename">, place: Place): Stage["names"] {
  const replace = options.replacements?.map((node) => {
    const { from, to, isRegex = true } = readOptions(node, REPLACEMENT, place);
    const sought = required(from, "replace_from", node.at, place);
    return {
      from: isRegex ? regex(sought, node.at, place) : `^${escaped(sought)}$`,
      to: requiredOrEmpty(to, "replace_to", node.at, place).trim(),
    };
  });
  const exact = options.specific?.map((node) => {
    const { from, to } = readOptions(node, SPECIFIC, place);
    return [required(from, "field_name", node.at, place), required(to, "target_name", node.at, place)];
  });
  const prefix = options.prefix?.trim();
  const suffix = options.suffix?.trim();
  if (!options.letterCase && !prefix && !suffix && !replace?.length && !exact?.length) {
    const hint = "Give it a convert_case, a prefix, a suffix or replacements_with_regex.";
    throw place.source.error(place.at, "this block changes no name", hint);
  }
  // Of two entries for one name, the first counts.
  return { exact: exact && Object.fromEntries(exact.reverse()), case: options.letterCase, replace, prefix, suffix };
}
