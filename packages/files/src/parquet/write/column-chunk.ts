import type { Column, RowBatch } from "@tableferry/sdk";
import { freeMemory } from "@tableferry/sdk/internal";
import type { ColumnMetaData, Encoding, PageHeader, SchemaElement } from "hyparquet";
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writePageHeader } from "hyparquet-writer/src/datapage.js";
import { NumberList, PlainValues } from "./buffers.js";
import { Dictionary } from "./dictionary.js";
import { elementOf, type ListSink, listSchema, shredList } from "./lists.js";
import { bitWidth, encodeRuns, packBits } from "./run-lengths.js";
import { boundsOf } from "./statistics.js";
import { storageOf } from "./storage.js";

/** A dictionary pays off if its values occur this often on average. */
const LEAST_REPEATS = 5;
/** With more distinct values than this, a row group can't have that many repeats. */
const LARGEST_DICTIONARY = 24_576;
/** A dictionary is never given up if its values would then take more than this. */
const MOST_EXPANDED_BYTES = 16 << 20;
/** A reader decodes a whole page of each column at a time. */
const PAGE_VALUES = 16_384;
const PAGE_INDEXES = 65_536;
const PAGE_BYTES = 1 << 20;

export type Compress = (page: Uint8Array) => Uint8Array;
type Header = Omit<PageHeader, `${string}_page_size`>;

/** One column of a row group. It holds the values until the group ends, when it is known how to encode them. */
export class ColumnChunk implements ListSink {
  /** The column, then for a list the groups inside it, and last the element that has the values. */
  readonly schema: SchemaElement[];
  readonly #leaf: SchemaElement;
  readonly #dimensions: number;
  /** The definition level of a value that isn't NULL. */
  readonly #defined: number;
  readonly #definitions = new NumberList(Uint8Array);
  readonly #repetitions = new NumberList(Uint8Array);
  readonly #plain: PlainValues;
  readonly #spareDictionary: Dictionary | undefined;
  #dictionary: Dictionary | undefined;
  #nulls = 0;

  constructor(private readonly column: Column) {
    const { name, type, nullable } = column;
    this.#dimensions = (type.kind === "array" && type.dimensions) || 0;
    const storage = storageOf(type.kind === "array" && type.dimensions ? elementOf(name, type.element) : column);
    this.schema = listSchema(column, this.#dimensions, storage.element);
    this.#leaf = this.schema.at(-1) as SchemaElement;
    this.#defined = Number(nullable) + 2 * this.#dimensions;
    this.#plain = new PlainValues(storage);
    this.#spareDictionary = this.#leaf.type === "BOOLEAN" ? undefined : new Dictionary(storage);
    this.#dictionary = this.#spareDictionary;
  }

  /** About how much memory the values take. */
  get bytes(): number {
    const dictionary = this.#dictionary;
    const values = dictionary ? dictionary.values.length + dictionary.indexes.length : this.#plain.length;
    return values + this.#definitions.length;
  }

  add({ data, cells, rowCount, schema }: RowBatch, column: number): void {
    const step = 2 * schema.columns.length;
    for (let at = 2 * column; at < rowCount * step; at += step) {
      const start = cells[at] as number;
      const end = cells[at + 1] as number;
      if (start < 0) {
        this.addLevels(0, 0);
        this.#nulls++;
      } else if (this.#dimensions > 0) {
        shredList(data.toString("utf8", start, end), this.column, this);
      } else {
        this.#definitions.push(this.#defined);
        this.addValue(data, start, end);
      }
    }
    if (this.#dictionary && this.#dictionary.size > LARGEST_DICTIONARY) this.#giveUp(this.#dictionary);
  }

  addLevels(definition: number, repetition: number): void {
    this.#definitions.push(definition);
    if (this.#dimensions > 0) this.#repetitions.push(repetition);
  }

  addValue(data: Buffer, start: number, end: number): void {
    if (this.#dictionary) this.#dictionary.add(data, start, end);
    else this.#plain.add(data, start, end);
  }

  /** Yields the chunk's bytes, returns its description for this offset in its file, and starts the next one. */
  *end(offset: bigint, compress: Compress): Generator<Uint8Array, Omit<ColumnMetaData, "codec">> {
    if (this.#dictionary && this.#dictionary.size * LEAST_REPEATS >= this.#dictionary.indexes.length)
      this.#giveUp(this.#dictionary);
    const dictionary = this.#dictionary;
    const bounds = this.#dimensions > 0 ? undefined : boundsOf(dictionary?.values ?? this.#plain, this.#leaf);
    const pages = new Pages(compress);
    if (dictionary) {
      const header = { num_values: dictionary.size, encoding: "PLAIN" } as const;
      const values = dictionary.values.data.subarray(0, dictionary.values.length);
      yield* pages.encode({ type: "DICTIONARY_PAGE", dictionary_page_header: header }, values);
    }
    const data_page_offset = offset + BigInt(pages.storedBytes);
    for (const [header, page] of this.#dataPages()) {
      yield* pages.encode(header, page);
      freeMemory(page);
    }

    const metadata = {
      type: this.#leaf.type as ColumnMetaData["type"],
      encodings: (dictionary ? ["PLAIN", "RLE", "RLE_DICTIONARY"] : ["PLAIN", "RLE"]) as Encoding[],
      path_in_schema: this.schema.map(({ name }) => name),
      num_values: BigInt(this.#definitions.length),
      total_uncompressed_size: BigInt(pages.rawBytes),
      total_compressed_size: BigInt(pages.storedBytes),
      data_page_offset,
      dictionary_page_offset: dictionary && offset,
      // Readers disagree on what counts as a NULL in a list.
      statistics: this.#dimensions > 0 ? undefined : { ...bounds, null_count: BigInt(this.#nulls) },
    };
    this.#clear();
    return metadata;
  }

  /** It must not be used afterwards. */
  free(): void {
    for (const memory of [this.#definitions.items, this.#repetitions.items, this.#plain.data]) freeMemory(memory);
    this.#spareDictionary?.free();
  }

  #giveUp(dictionary: Dictionary): void {
    if (dictionary.plainBytes > MOST_EXPANDED_BYTES && dictionary.plainBytes > 2 * dictionary.values.length) return;
    dictionary.expand(this.#plain);
    this.#dictionary = undefined;
  }

  *#dataPages(): Generator<[Header, Buffer]> {
    const dictionary = this.#dictionary;
    const plain = this.#plain;
    const { items, length } = this.#definitions;
    const defined = this.#defined;
    const startsRow = (level: number) => this.#dimensions === 0 || this.#repetitions.items[level] === 0;
    let mostValues = dictionary ? PAGE_INDEXES : PAGE_VALUES;
    // Lists are read a row group at a time anyway, and compress better in large pages.
    if (this.#dimensions > 0) mostValues = Infinity;
    // `at` counts indexes, or else bytes of plain values.
    for (let level = 0, at = 0; level < length; ) {
      const first = level;
      const start = at;
      for (
        ;
        level < length && ((level - first < mostValues && at - start < PAGE_BYTES) || !startsRow(level));
        level++
      ) {
        if (items[level] === defined) at = dictionary ? at + 1 : plain.endOf(at);
      }
      if (dictionary) {
        const width = bitWidth(dictionary.size - 1);
        const indexes = encodeRuns(dictionary.indexes.items.subarray(start, at), width);
        yield this.#dataPage(first, level, "RLE_DICTIONARY", [Buffer.of(width), indexes]);
      } else {
        const values = plain.data.subarray(start, at);
        // Booleans are packed in place, so nothing may read them afterwards.
        const end = this.#leaf.type === "BOOLEAN" ? packBits(values, 1, values, 0) : values.length;
        yield this.#dataPage(first, level, "PLAIN", [values.subarray(0, end)]);
      }
    }
  }

  #dataPage(from: number, to: number, encoding: Encoding, values: Buffer[]): [Header, Buffer] {
    const levels = ({ items }: NumberList<Uint8Array>, highest: number) => {
      if (highest === 0) return [];
      const runs = encodeRuns(items.subarray(from, to), bitWidth(highest));
      const length = Buffer.allocUnsafe(4);
      length.writeUInt32LE(runs.length);
      return [length, runs];
    };
    const parts = [...levels(this.#repetitions, this.#dimensions), ...levels(this.#definitions, this.#defined)];
    const header = {
      num_values: to - from,
      encoding,
      definition_level_encoding: "RLE",
      repetition_level_encoding: "RLE",
    } as const;
    return [{ type: "DATA_PAGE", data_page_header: header }, Buffer.concat([...parts, ...values])];
  }

  #clear(): void {
    this.#definitions.length = 0;
    this.#repetitions.length = 0;
    this.#plain.length = 0;
    this.#nulls = 0;
    this.#dictionary = this.#spareDictionary;
    this.#dictionary?.clear();
  }
}

/** Compresses a chunk's pages, and gives each its header. */
class Pages {
  rawBytes = 0;
  storedBytes = 0;

  constructor(private readonly compress: Compress) {}

  encode(header: Header, page: Uint8Array): Uint8Array[] {
    const stored = this.compress(page);
    const writer = new ByteWriter();
    writePageHeader(writer, { ...header, uncompressed_page_size: page.length, compressed_page_size: stored.length });
    this.rawBytes += writer.index + page.length;
    this.storedBytes += writer.index + stored.length;
    return [writer.getBytes(), stored];
  }
}
