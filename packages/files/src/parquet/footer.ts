import { type FileMetaData, parquetMetadataAsync } from "hyparquet";
import { openFile, type StoredFile } from "../source/stored-file.js";
import type { ReusedMemory } from "./reused-memory.js";

/** The footer key under which our files keep the types that Parquet can't express, such as an enum's labels. */
export const TYPES_KEY = "tableferry.types";

export interface OpenParquet {
  metadata: FileMetaData;
  read(start: number, end: number, memory?: ReusedMemory): Promise<Buffer<ArrayBuffer>>;
  close(): Promise<void>;
}

export async function openParquet(stored: StoredFile): Promise<OpenParquet> {
  const { slice, close } = await openFile(stored);
  try {
    const file = {
      byteLength: stored.size,
      slice: async (start: number, end = stored.size) => (await slice(start, end)).buffer,
    };
    const metadata = await parquetMetadataAsync(file, { geoparquet: false, initialFetchSize: 1 << 16 });
    return { metadata, read: (start, end, memory) => slice(start, end, memory?.bytes.bind(memory)), close };
  } catch (error) {
    await close();
    throw error;
  }
}
