// Columns whose values the library decodes: nested ones, and flat ones of the rarer types.
import type { ColumnMetaData, DecodedArray, RowGroup, SchemaTree } from "hyparquet";
import { assembleNested } from "hyparquet/src/assemble.js";
import { readPage } from "hyparquet/src/column.js";
import { convert } from "hyparquet/src/convert.js";
import { isMapLike } from "hyparquet/src/schema.js";
import { chunksOf, decoderOf, PARSERS, storedPages } from "./chunk.js";
import type { OpenParquet } from "./footer.js";
import { type Page, viewOf } from "./plain-page.js";
import type { Leaf, Stored } from "./read-values.js";

export const isNested = ({ children, element }: SchemaTree) =>
  children.length > 0 || element.repetition_type === "REPEATED";

/** `missing` is the cell for a row without a value. */
export function pageOfValues(values: ArrayLike<unknown>, canonical: Leaf["canonical"], missing: string | null): Page {
  return {
    rows: values.length,
    addCell(row, builder) {
      const value = values[row];
      builder.add(value === null || value === undefined ? missing : canonical(value as Stored));
    },
  };
}

/** One column of a row group. A flat column is decoded a page at a time, and a nested one all at once. */
export async function decodedPages(
  parquet: OpenParquet,
  group: RowGroup,
  node: SchemaTree,
  canonical: Leaf["canonical"],
): Promise<Iterator<Page>> {
  const chunks = chunksOf(group, node);
  const missing = node.element.repetition_type === "REPEATED" ? "[]" : null;
  const pages = isNested(node)
    ? [await nestedValues(parquet, chunks, node)]
    : await chunkValues(parquet, chunks[0] as ColumnMetaData);
  return (function* () {
    for (const values of pages) yield pageOfValues(values, canonical, missing);
  })();
}

async function nestedValues(parquet: OpenParquet, chunks: ColumnMetaData[], node: SchemaTree): Promise<DecodedArray> {
  const leaves = new Map<string, DecodedArray>();
  for (const chunk of chunks) {
    // A row may go on in the next page, so each page adds to the same rows.
    const rows: unknown[] = [];
    for (const page of await chunkValues(parquet, chunk, rows))
      if (page !== rows) for (const value of page) rows.push(value);
    leaves.set(chunk.path_in_schema.join("."), rows);
  }
  assembleNested(leaves, mapsAsLists(node), PARSERS);
  return leaves.get(node.element.name) as DecodedArray;
}

/** Has the library read each map as a list of pairs. As an object, its keys would be turned into text and reordered. */
function mapsAsLists(node: SchemaTree): SchemaTree {
  const children = node.children.map(mapsAsLists);
  if (!isMapLike(node)) return { ...node, children };
  const pairs = children[0] as SchemaTree;
  const pair: SchemaTree = { ...pairs, element: { name: "pair", repetition_type: "REQUIRED" } };
  return { ...node, element: { ...node.element, converted_type: "LIST" }, children: [{ ...pairs, children: [pair] }] };
}

async function chunkValues(parquet: OpenParquet, chunk: ColumnMetaData, rows?: unknown[]) {
  const pages = await storedPages(parquet, chunk);
  const decoder = await decoderOf(parquet, chunk);
  return (function* () {
    let dictionary: DecodedArray | undefined;
    for (const [header, stored] of pages) {
      const { data = [] } = readPage({ view: viewOf(stored), offset: 0 }, header, decoder, dictionary, rows, 0);
      if (header.type === "DICTIONARY_PAGE") dictionary = convert(data, decoder);
      else yield data;
    }
  })();
}
