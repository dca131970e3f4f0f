// A column chunk is one column of one row group, and is a run of pages.
import { gunzipSync } from "node:zlib";
import type { ColumnMetaData, Compressors, PageHeader, RowGroup, SchemaElement, SchemaTree } from "hyparquet";
import { parquetHeader, type readPage } from "hyparquet/src/column.js";
import { DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { getSchemaPath } from "hyparquet/src/schema.js";
import { snappyUncompress } from "hyparquet/src/snappy.js";
import type { OpenParquet } from "./footer.js";
import { viewOf } from "./plain-page.js";
import type { ReusedMemory } from "./reused-memory.js";

/** With annotations removed, the library converts only INT96. This keeps that as nanoseconds. */
export const PARSERS = { ...DEFAULT_PARSERS, timestampFromNanoseconds: (nanoseconds: bigint) => nanoseconds };

export type Decoder = Parameters<typeof readPage>[2];

/** The chunks of a column, of which a nested one may have several. */
export function chunksOf(group: RowGroup, { element }: SchemaTree): ColumnMetaData[] {
  return group.columns.flatMap(({ meta_data }) => (meta_data?.path_in_schema[0] === element.name ? meta_data : []));
}

/** Reads a chunk, and yields each page's header and stored bytes. */
export async function storedPages({ read }: OpenParquet, chunk: ColumnMetaData, memory?: ReusedMemory) {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const bytes = await read(start, start + Number(chunk.total_compressed_size), memory);
  return (function* (): Generator<[PageHeader, Uint8Array]> {
    const reader = { view: viewOf(bytes), offset: 0 };
    while (reader.offset < bytes.length - 1) {
      const header = parquetHeader(reader);
      const first = reader.offset;
      reader.offset += header.compressed_page_size;
      if (!(reader.offset >= first && reader.offset <= bytes.length)) throw new Error("a page ends outside its column");
      yield [header, bytes.subarray(first, reader.offset)];
    }
  })();
}

/** What the library needs to decode a chunk's pages. With `memory`, a page is valid only until the next. */
export async function decoderOf({ metadata }: OpenParquet, chunk: ColumnMetaData, memory?: ReusedMemory) {
  const { type, codec, path_in_schema: pathInSchema } = chunk;
  const schemaPath = getSchemaPath(metadata.schema, pathInSchema);
  // Remove the annotations, or the library would round decimals to floats and times to milliseconds.
  const element = {
    ...(schemaPath.at(-1)?.element as SchemaElement),
    converted_type: undefined,
    logical_type: undefined,
  };
  const compressors = await compressorsFor(codec, memory);
  return { type, codec, pathInSchema, element, schemaPath, parsers: PARSERS, utf8: false, compressors } as Decoder;
}

async function compressorsFor(codec: ColumnMetaData["codec"], memory?: ReusedMemory): Promise<Compressors> {
  if (codec === "GZIP") return { GZIP: (page) => new Uint8Array(gunzipSync(page)) };
  if (codec !== "UNCOMPRESSED" && codec !== "SNAPPY") return (await import("hyparquet-compressors")).compressors;
  return {
    SNAPPY(page, length) {
      const bytes = memory ? new Uint8Array(memory.bytes(length).buffer, 0, length) : new Uint8Array(length);
      snappyUncompress(page, bytes);
      return bytes;
    },
  };
}
