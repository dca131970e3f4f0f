// Load this module with import(), so that other formats don't pay for its libraries.
import type { RowBatch } from "@tableferry/sdk";
import type { ColumnMetaData, RowGroup, SchemaElement } from "hyparquet";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { ByteWriter } from "hyparquet-writer/src/bytewriter.js";
import { writeMetadata } from "hyparquet-writer/src/metadata.js";
import { snappyCompress } from "hyparquet-writer/src/snappy.js";
import type { Manifest } from "../../manifest.js";
import { compressorFor } from "../../sink/encode/compress.js";
import type { Encoder } from "../../sink/encode/encoder.js";
import type { OutputFile } from "../../sink/output-file.js";
import { storedFileAt } from "../../source/stored-file.js";
import { openParquet, TYPES_KEY } from "../footer.js";
import { ColumnChunk, type Compress } from "./column-chunk.js";
import { boundValue } from "./statistics.js";

const MAGIC = Buffer.from("PAR1");
/** A row group ends with the batch that takes it to this many rows. */
const GROUP_ROWS = 120_000;
/** It also ends at this many bytes, before compression. */
const GROUP_BYTES = 16 << 20;
const CODECS = { none: "UNCOMPRESSED", snappy: "SNAPPY", gzip: "GZIP", zstd: "ZSTD" } as const;

export async function parquetEncoder(manifest: Manifest): Promise<Encoder> {
  const { compression = "snappy" } = manifest;
  const compress = compression === "snappy" ? snappyCompress : await compressorFor(compression);
  return new ParquetEncoder(manifest, CODECS[compression], compress);
}

/** Holds one row group at a time. */
class ParquetEncoder implements Encoder {
  readonly #chunks: ColumnChunk[];
  readonly #groups: RowGroup[] = [];
  #rows = 0;
  #offset = BigInt(MAGIC.length);

  constructor(
    private readonly manifest: Manifest,
    private readonly codec: ColumnMetaData["codec"],
    private readonly compress: Compress,
  ) {
    this.#chunks = manifest.table.columns.map((column) => new ColumnChunk(column));
  }

  async start(): Promise<Uint8Array[]> {
    return [MAGIC];
  }

  async encode(batch: RowBatch): Promise<Iterable<Uint8Array>> {
    for (const [at, chunk] of this.#chunks.entries()) chunk.add(batch, at);
    this.#rows += batch.rowCount;
    const bytes = this.#chunks.reduce((sum, chunk) => sum + chunk.bytes, 0);
    return this.#rows >= GROUP_ROWS || bytes >= GROUP_BYTES ? this.#endGroup() : [];
  }

  /** Appends another file's row groups. Their pages are copied as they are, and only the footer is new. */
  async append(path: string, to: OutputFile): Promise<void> {
    const file = storedFileAt(path);
    const { metadata, read, close } = await openParquet(file);
    const end = file.size - 8 - metadata.metadata_length;
    const footer = await read(end, file.size).finally(close);
    await to.copy(path, MAGIC.length, end);
    // The library rounds the bounds that it reads, so they are taken from the footer's own fields.
    const storedGroups = deserializeTCompactProtocol({ view: new DataView(footer.buffer), offset: 0 }).field_4;
    const shift = this.#offset - BigInt(MAGIC.length);
    for (const [index, group] of metadata.row_groups.entries()) {
      for (const [at, { meta_data }] of group.columns.entries()) {
        const chunk = meta_data as ColumnMetaData;
        chunk.data_page_offset += shift;
        if (chunk.dictionary_page_offset) chunk.dictionary_page_offset += shift;
        const { field_5: max, field_6: min } = storedGroups[index].field_1[at].field_3.field_12 ?? {};
        const element = this.#chunks[at]?.schema[0] as SchemaElement;
        const bounds = { min_value: min && boundValue(min, element), max_value: max && boundValue(max, element) };
        chunk.statistics &&= { ...chunk.statistics, ...bounds };
      }
      this.#groups.push(group);
    }
    this.#offset = shift + BigInt(end);
  }

  *end(): Generator<Uint8Array> {
    yield* this.#endGroup();
    for (const chunk of this.#chunks) chunk.free();
    const footer = new ByteWriter();
    const types = Object.fromEntries(this.manifest.table.columns.map(({ name, type }) => [name, type]));
    writeMetadata(footer, {
      version: 1,
      created_by: "tableferry",
      schema: [{ name: "schema", num_children: this.#chunks.length }, ...this.#chunks.flatMap(({ schema }) => schema)],
      num_rows: this.#groups.reduce((sum, group) => sum + group.num_rows, 0n),
      row_groups: this.#groups,
      key_value_metadata: [{ key: TYPES_KEY, value: JSON.stringify(types) }],
      metadata_length: 0,
    });
    yield* [footer.getBytes(), MAGIC];
  }

  /** Encodes each page only when the one before it has been written. */
  *#endGroup(): Generator<Uint8Array> {
    if (this.#rows === 0) return;
    const group: RowGroup = { columns: [], num_rows: BigInt(this.#rows), total_byte_size: 0n };
    this.#groups.push(group);
    this.#rows = 0;
    for (const chunk of this.#chunks) {
      const metadata = yield* chunk.end(this.#offset, this.compress);
      this.#offset += metadata.total_compressed_size;
      group.total_byte_size += metadata.total_uncompressed_size;
      group.columns.push({ file_offset: 0n, meta_data: { ...metadata, codec: this.codec } });
    }
  }
}
