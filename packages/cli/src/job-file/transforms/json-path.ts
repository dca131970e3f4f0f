import { JSON_COLUMN } from "../options/transforms.js";
import { readOptions, required } from "../read-options.js";
import type { FieldType } from "../schema/field-type.js";
import { readFieldType } from "../schema/parse-field-type.js";
import type { Node } from "../tree.js";
import { checked, literal, quoted } from "./expressions.js";
import { pathStep, valueAt } from "./nested-types.js";
import { filled, type Place, type StageReader } from "./stage-reader.js";

export const readJsonPath: StageReader<"JsonPath"> = (options, place) => {
  const values = new Map<string, string>();
  const conditions: string[] = [];
  for (const node of filled(options.columns, "columns", place)) {
    const { from, outputs, onError = options.onError === "skip" ? "skip_row" : "fail" } = readColumn(node, place);
    const column = quoted(from);
    for (const { name, path, type, at } of outputs) {
      if (values.has(name)) throw place.source.error(at, `two columns would be called ${name}`, "Rename one of them.");
      const value = valueAt(from, onError === "fail" ? `strict ${path}` : path, type);
      place.source.within(at, () => checked(value, from));
      values.set(name, onError === "fail" ? value : `CASE WHEN json_valid(${column}) THEN ${value} END`);
      const isFound = `json_query(${column}, ${literal(path)}) IS NOT NULL`;
      if (onError === "skip_row")
        conditions.push(`CASE WHEN json_valid(${column}) THEN ${isFound} ELSE ${column} IS NULL END`);
    }
  }
  const set = [...values].map(([name, expression]) => ({ name, expression }));
  return { filter: conditions.join(" AND ") || undefined, set };
};

/** `path`, `dest_field` and `dest_type` are single values, or lists of one length. */
function readColumn(node: Node, place: Place) {
  const { source } = place;
  const options = readOptions(node, JSON_COLUMN, place);
  const from = required(options.from, "src_field", node.at, place);
  const paths = itemsOf(required(options.paths, "path", node.at, place));
  const names = itemsOf(required(options.names, "dest_field", node.at, place));
  const types = options.types && itemsOf(options.types);
  if (paths.length === 0 || names.length !== paths.length || (types ?? paths).length !== paths.length)
    throw source.error(node.at, "this column needs as many of dest_field and dest_type as of path", "Pair them up.");
  const textOf = (item: Node | undefined, option: string) => {
    if (item?.kind === "text" && item.text !== "") return item.text;
    throw source.error(item?.at ?? node.at, `${option} must be text`, "Put it in quotes.");
  };
  const outputs = paths.map((path, at) => ({
    at: path.at,
    name: textOf(names[at], "dest_field"),
    path: byName(rooted(textOf(path, "path").trim()), place.nested.get(from)),
    type: types?.[at] ? readFieldType(types[at], place) : ({ name: "string" } as FieldType),
  }));
  return { from, outputs, onError: options.onError };
}

const itemsOf = (node: Node) => (node.kind === "list" ? node.items : [node]);

/** A path may leave out its `$.`. */
const rooted = (path: string) => (path.startsWith("$") ? path : `$.${path}`);

/** To SeaTunnel a row is a list of its fields, and here it is an object. */
function byName(path: string, type: FieldType | undefined): string {
  if (type?.name !== "row") return path;
  return path.replace(/^\$\[ *(-?\d+) *\]/, (whole, index) => {
    const [name] = type.fields.at(Number(index)) ?? [];
    return name === undefined ? whole : `$${pathStep(name)}`;
  });
}
