// Reads a transform's block into the stages of a source.
import type { Stage } from "@tableferry/core";
import type { NestedTypes, TransformBlock } from "../blocks.js";
import type { OptionTable } from "../options/table.js";
import { COMMON, TRANSFORMS } from "../options/transforms.js";
import { type OptionsOf, type ParseContext, readOptions, required } from "../read-options.js";
import { pluginOf } from "../sections.js";
import type { Entry, Node } from "../tree.js";
import { readCopy, readFieldMapper, readFieldRename, readFilter, readTableRename } from "./columns.js";
import { readJsonPath } from "./json-path.js";
import { readFilterRowKind, readMetadata, readRowKindExtractor } from "./row-kinds.js";
import { parseQuery, readSql } from "./sql.js";
import { escaped, type Place, type Plugin, regex, type StageReader } from "./stage-reader.js";
import { readReplace, readSplit } from "./text.js";

const READERS: { [Name in Plugin]: StageReader<Name> } = {
  Sql: readSql,
  Filter: readFilter,
  FieldMapper: readFieldMapper,
  FieldRename: readFieldRename,
  TableRename: readTableRename,
  Copy: readCopy,
  Replace: readReplace,
  Split: readSplit,
  JsonPath: readJsonPath,
  FilterRowKind: readFilterRowKind,
  RowKindExtractor: readRowKindExtractor,
  Metadata: readMetadata,
};

type CommonTable = OptionTable & { honoured: typeof COMMON };

/** One set of a transform's own options, and the tables that it is for. */
interface Part {
  node: Node;
  at: number;
  options: object;
  match?: string;
}

export function readTransform(entry: Entry, given: ParseContext): TransformBlock {
  const { value, at } = entry;
  // An option that was passed over would leave the rows other than the job says.
  const context = { ...given, strict: true };
  const plugin = pluginOf(entry, "transform", context.source);
  const table: CommonTable = TRANSFORMS[plugin];
  const { input, output, match, tables = [], ...options }: OptionsOf<CommonTable> = readOptions(value, table, context);
  const parts = tableParts(tables, table, context);
  const own: Part = { node: value, at, options };
  own.match = match && regex(match, offsetOf(own, "table_match_regex"), context);
  // RowKindExtractor has a default for each option, so it needs none to apply to the other tables.
  if (parts.length === 0 || match || Object.keys(options).length > 0 || plugin === "RowKindExtractor") parts.push(own);

  const placeOf = (part: Part, nested: NestedTypes, warn: ParseContext["warn"]): Place => ({
    ...context,
    warn,
    nested,
    at: part.at,
    of: (spelling) => offsetOf(part, spelling),
  });
  const stages = (nested: NestedTypes, warn: ParseContext["warn"] = () => {}) =>
    parts.map(
      (part, index): Stage => ({
        ...READERS[plugin](part.options, placeOf(part, nested, warn)),
        name: `the ${plugin} transform at ${context.source.place(part.at)}`,
        match: part.match,
        otherwise: index > 0 || undefined,
      }),
    );
  // This finds the errors of a transform that no sink takes, and gives each warning once.
  stages(new Map(), context.warn);
  const hasQuery = plugin === "Sql" && parts.includes(own);
  const from = hasQuery ? parseQuery(options, placeOf(own, new Map(), context.warn)).from : undefined;
  return { at, input, output, from, stages };
}

function tableParts(nodes: Node[], transform: OptionTable, context: ParseContext): Part[] {
  const own = Object.entries(transform.honoured).filter(([name]) => !(name in COMMON));
  const table = {
    ...transform,
    title: "this entry of table_transform",
    honoured: { ...Object.fromEntries(own), path: ["text", "table_path"] as const },
  };
  const paths = new Set<string>();
  return nodes.map((node) => {
    const { path: given, ...options } = readOptions(node, table, context);
    const path = required(given, "table_path", node.at, context);
    if (paths.has(path)) throw context.source.error(node.at, `table_transform has ${path} twice`, "Leave one out.");
    paths.add(path);
    return { node, at: node.at, options, match: escaped(path) };
  });
}

function offsetOf({ node, at }: Part, spelling: string): number {
  const isOption = ({ key }: Entry) => key.toLowerCase().replaceAll("-", "_") === spelling;
  return (node.kind === "block" ? node.entries.findLast(isOption)?.value.at : undefined) ?? at;
}
