// Load this module with import(), so that other formats don't pay for its libraries.
import {
  BatchBuilder,
  type BatchSchema,
  type Column,
  type LogicalType,
  type RowBatch,
  TableferryError,
} from "@tableferry/sdk";
import { parquetSchema, type RowGroup, type SchemaTree } from "hyparquet";
import { fileError } from "../errors.js";
import { expectUnchanged, type StoredFile } from "../source/stored-file.js";
import { typeName } from "../type-name.js";
import { decodedPages, isNested } from "./column-pages.js";
import { FlatColumn } from "./flat-column.js";
import { type OpenParquet, openParquet, TYPES_KEY } from "./footer.js";
import { arrayPrinter, hasVariant, jsonPrinter } from "./nested-json.js";
import { type Page, plainWidth } from "./plain-page.js";
import { type Leaf, leafOf } from "./read-values.js";

export interface ParquetFile {
  columns: Column[];
  /** The number of rows in each row group. */
  rowGroups: number[];
}

const leafOfNode = (node: SchemaTree): Leaf =>
  isNested(node) ? { type: { kind: "json" }, canonical: jsonPrinter(node) } : leafOf(node.element);

/** Reads only the footer. */
export async function describeParquet(file: StoredFile): Promise<ParquetFile> {
  try {
    const { metadata, close } = await openParquet(file);
    await close();
    // Trust the entry only in our own files, since other programs copy it into files whose columns they have changed.
    const own =
      metadata.created_by === "tableferry"
        ? metadata.key_value_metadata?.find(({ key }) => key === TYPES_KEY)
        : undefined;
    const types = new Map<string, LogicalType>(Object.entries(JSON.parse(own?.value ?? "{}")));
    const columns = parquetSchema(metadata).children.map((node): Column => {
      const { name, repetition_type } = node.element;
      const nullable = repetition_type !== "REQUIRED";
      if (hasVariant(node)) return { name, type: { kind: "json" }, nativeType: "variant", nullable, unsupported: true };
      const type = types.get(name) ?? leafOfNode(node).type;
      return { name, type, nativeType: typeName(type), nullable };
    });
    return { columns, rowGroups: metadata.row_groups.map((group) => Number(group.num_rows)) };
  } catch (error) {
    throw unreadable(error, file);
  }
}

/** The schema's columns are a subset of those that `describeParquet` gives, matched by name. */
export async function* readParquet(file: StoredFile, schema: BatchSchema): AsyncGenerator<RowBatch> {
  let parquet: OpenParquet | undefined;
  const readers: ColumnReader[] = [];
  try {
    parquet = await openParquet(file);
    const { children } = parquetSchema(parquet.metadata);
    for (const { name, type } of schema.columns) {
      const node = children.find(({ element }) => element.name === name);
      if (!node) throw noColumn(file, name);
      readers.push(columnReader(parquet, node, type));
    }
    const builder = new BatchBuilder(schema);
    for (const group of parquet.metadata.row_groups) {
      if (group.num_rows <= 0) continue;
      const cursors: Cursor[] = [];
      for (const reader of readers) {
        const pages = await reader.pages(group);
        const page = nextPage(pages);
        cursors.push({ pages, page, row: 0 });
      }
      for (let left = Number(group.num_rows); left > 0; ) {
        left -= fill(builder, cursors, left);
        expectUnchanged(file);
        if (builder.full) yield builder.take();
      }
    }
    if (builder.rowCount > 0) yield builder.finish();
  } catch (error) {
    throw unreadable(error, file);
  } finally {
    for (const reader of readers) reader.close?.();
    await parquet?.close();
  }
}

interface ColumnReader {
  pages(group: RowGroup): Promise<Iterator<Page>>;
  close?(): void;
}

function columnReader(parquet: OpenParquet, node: SchemaTree, type: LogicalType): ColumnReader {
  const width = isNested(node) ? undefined : plainWidth(node.element);
  if (width !== undefined) return new FlatColumn(parquet, node, width);
  const canonical = isNested(node) && type.kind === "array" ? arrayPrinter(node) : leafOfNode(node).canonical;
  return { pages: (group) => decodedPages(parquet, group, node, canonical) };
}

interface Cursor {
  pages: Iterator<Page>;
  page: Page;
  /** The page's next row. */
  row: number;
}

/** Adds up to `most` rows, and returns how many. */
function fill(builder: BatchBuilder, cursors: readonly Cursor[], most: number): number {
  let rows = 0;
  for (; rows < most && !builder.full; rows++) {
    for (const cursor of cursors) {
      while (cursor.row === cursor.page.rows) {
        cursor.page = nextPage(cursor.pages);
        cursor.row = 0;
      }
      cursor.page.addCell(cursor.row++, builder);
    }
    builder.endRow();
  }
  return rows;
}

function nextPage(pages: Iterator<Page>): Page {
  const { done, value } = pages.next();
  if (done) throw new Error("a column has fewer values than its row group has rows");
  return value;
}

function noColumn({ label }: StoredFile, name: string): TableferryError {
  return new TableferryError("COLUMN_NOT_FOUND", `${label} has no column ${name}`, {
    column: name,
    hint: "Read it as a table of its own.",
  });
}

function unreadable(thrown: unknown, file: StoredFile): TableferryError {
  const error = fileError(thrown, file.path);
  if (error instanceof TableferryError) return error;
  return new TableferryError("BAD_VALUE", `${file.label} can't be read as Parquet: ${(error as Error).message}`, {
    hint: "Check that the file is whole, and that it is Parquet.",
    cause: error,
  });
}
