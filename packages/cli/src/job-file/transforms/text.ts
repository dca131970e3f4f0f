// The transforms that work on a column's text.
import { required, requiredOrEmpty } from "../read-options.js";
import { checked, literal, quoted } from "./expressions.js";
import { filled, type StageReader } from "./stage-reader.js";

export const readReplace: StageReader<"Replace"> = (options, place) => {
  const { isRegex, onlyFirst } = options;
  const { at, source } = place;
  const pattern = required(options.pattern, "pattern", at, place);
  const replacement = requiredOrEmpty(options.replacement, "replacement", at, place);
  if (onlyFirst && !isRegex)
    place.warn(place.of("replace_first"), "replace_first needs is_regex = true, so every match is replaced.");
  const ofRegex = onlyFirst ? "regexp_replace_first" : "regexp_replace";
  const replaced = (field: string) => {
    const sql = `${isRegex ? ofRegex : "replace"}(${quoted(field)}, ${literal(pattern)}, ${literal(replacement)})`;
    return source.within(place.of("pattern"), () => checked(sql, field));
  };
  const fields = filled(options.fields, "replace_field", place);
  return { set: fields.map((name) => ({ name, expression: replaced(name) })) };
};

export const readSplit: StageReader<"Split"> = (options, place) => {
  const field = required(options.field, "split_field", place.at, place);
  const separator = required(options.separator, "separator", place.at, place);
  const names = filled(options.names, "output_fields", place);
  if (new Set(names).size < names.length)
    throw place.source.error(place.of("output_fields"), "output_fields has a name twice", "Give each part its own.");
  const part = (position: number) => {
    const sql = `regexp_split_part(CAST(${quoted(field)} AS text), ${literal(separator)}, ${position}, ${names.length})`;
    return place.source.within(place.of("separator"), () => checked(sql, field));
  };
  return { set: names.map((name, at) => ({ name, expression: part(at + 1) })) };
};
