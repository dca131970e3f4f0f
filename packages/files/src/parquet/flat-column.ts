import { NULL_CELL } from "@tableferry/sdk";
import type { ColumnMetaData, PageHeader, RowGroup, SchemaTree } from "hyparquet";
import { readPage } from "hyparquet/src/column.js";
import { decompressPage } from "hyparquet/src/datapage.js";
import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import { chunksOf, type Decoder, decoderOf, storedPages } from "./chunk.js";
import { pageOfValues } from "./column-pages.js";
import type { OpenParquet } from "./footer.js";
import { findValues, type Page, PlainPage, viewOf } from "./plain-page.js";
import { type Leaf, leafOf } from "./read-values.js";
import { ReusedMemory } from "./reused-memory.js";

interface Dictionary {
  values: Uint8Array;
  starts: Int32Array;
}

/**
 * Reads a column that isn't nested, in the same memory for every row group. It decodes plain and dictionary pages
 * itself, since the library makes an object for each value.
 */
export class FlatColumn {
  readonly #leaf: Leaf;
  readonly #memory = {
    chunk: new ReusedMemory(),
    page: new ReusedMemory(),
    levels: new ReusedMemory(),
    indexes: new ReusedMemory(),
    dictionary: new ReusedMemory(),
    dictionaryStarts: new ReusedMemory(),
  };

  /** `width` is the column's `plainWidth`. */
  constructor(
    private readonly parquet: OpenParquet,
    private readonly node: SchemaTree,
    private readonly width: number,
  ) {
    this.#leaf = leafOf(node.element);
  }

  /** Each page is valid until the next. */
  async pages(group: RowGroup): Promise<Iterator<Page>> {
    const chunk = chunksOf(group, this.node)[0] as ColumnMetaData;
    const stored = await storedPages(this.parquet, chunk, this.#memory.chunk);
    return this.#decode(stored, await decoderOf(this.parquet, chunk, this.#memory.page));
  }

  close(): void {
    for (const memory of Object.values(this.#memory)) memory.free();
  }

  *#decode(pages: Iterable<[PageHeader, Uint8Array]>, decoder: Decoder): Generator<Page> {
    const { element } = this.node;
    let dictionary: Dictionary = { values: new Uint8Array(0), starts: new Int32Array(0) };
    for (const [header, stored] of pages) {
      const { encoding, num_values: rows = 0 } = header.data_page_header ?? header.data_page_header_v2 ?? {};
      if (header.type === "DICTIONARY_PAGE") dictionary = this.#dictionaryOf(header, stored, decoder);
      else if (encoding === "PLAIN") {
        const { levels, values } = this.#open(header, stored, decoder, rows);
        yield new PlainPage(element, this.#leaf, values, findValues(values, this.width, levels));
      } else if (encoding?.endsWith("_DICTIONARY")) {
        const { levels, values } = this.#open(header, stored, decoder, rows);
        const starts = lookUp(this.#indexesOf(values, levels), dictionary.starts, levels);
        yield new PlainPage(element, this.#leaf, dictionary.values, starts);
      } else {
        const { data = [] } = readPage({ view: viewOf(stored), offset: 0 }, header, decoder, undefined, undefined, 0);
        yield pageOfValues(data, this.#leaf.canonical, null);
      }
    }
  }

  #dictionaryOf(header: PageHeader, stored: Uint8Array, { codec, compressors }: Decoder): Dictionary {
    const page = decompressPage(stored, header.uncompressed_page_size, codec, compressors);
    const values = new Uint8Array(this.#memory.dictionary.bytes(page.length).buffer, 0, page.length);
    values.set(page);
    const levels = this.#memory.dictionaryStarts.numbers(header.dictionary_page_header?.num_values ?? 0).fill(1);
    return { values, starts: findValues(values, this.width, levels) };
  }

  /** Splits a data page into its encoded values and a definition level for each row, which is 0 for NULL. */
  #open(header: PageHeader, stored: Uint8Array, { codec, compressors }: Decoder, rows: number) {
    const levels = this.#memory.levels.numbers(rows).fill(1);
    const hasLevels = this.node.element.repetition_type !== "REQUIRED";
    const { data_page_header_v2: v2, uncompressed_page_size: size } = header;
    if (!v2) {
      const page = decompressPage(stored, size, codec, compressors);
      const reader = { view: viewOf(page), offset: 0 };
      if (hasLevels) readRleBitPackedHybrid(reader, 1, levels);
      return { levels, values: page.subarray(reader.offset) };
    }
    // In the second version, the levels aren't compressed, and their length is in the header.
    const reader = { view: viewOf(stored), offset: v2.repetition_levels_byte_length };
    if (hasLevels) readRleBitPackedHybrid(reader, 1, levels, v2.definition_levels_byte_length);
    const start = v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
    const values = stored.subarray(start);
    const isStored = v2.is_compressed === false || values.length === 0;
    return { levels, values: isStored ? values : decompressPage(values, size - start, codec, compressors) };
  }

  #indexesOf(values: Uint8Array, levels: Int32Array): Int32Array {
    let count = 0;
    for (let row = 0; row < levels.length; row++) if (levels[row] !== 0) count++;
    const indexes = this.#memory.indexes.numbers(count);
    const [bits] = values;
    if (bits === 0) return indexes.fill(0);
    readRleBitPackedHybrid({ view: viewOf(values), offset: 1 }, bits as number, indexes, values.length - 1);
    return indexes;
  }
}

/** Replaces each definition level with the offset of that row's value in the dictionary, or with `NULL_CELL`. */
function lookUp(indexes: Int32Array, starts: Int32Array, levels: Int32Array): Int32Array {
  for (let row = 0, next = 0; row < levels.length; row++) {
    const start = levels[row] === 0 ? NULL_CELL : starts[indexes[next++] as number];
    if (start === undefined) throw new Error("a value is missing from its column's dictionary");
    levels[row] = start;
  }
  return levels;
}
