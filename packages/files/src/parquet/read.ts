// Load this module with import(), so that other formats don't pay for its libraries.
import {
  BatchBuilder,
  type BatchSchema,
  type Column,
  type LogicalType,
  type RowBatch,
  TableferryError,
} from "@tableferry/sdk";
import { parquetSchema, type SchemaTree } from "hyparquet";
import { fileError } from "../errors.js";
import { expectUnchanged, type StoredFile } from "../source/stored-file.js";
import { typeName } from "../type-name.js";
import { columnPages, isNested } from "./column-pages.js";
import { type OpenParquet, openParquet, TYPES_KEY } from "./footer.js";
import { arrayPrinter, hasVariant, jsonPrinter } from "./nested-json.js";
import { type Leaf, leafOf, type Stored } from "./read-values.js";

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
  try {
    parquet = await openParquet(file);
    const { children } = parquetSchema(parquet.metadata);
    const nodes = schema.columns.map(({ name }) => {
      const node = children.find(({ element }) => element.name === name);
      if (node) return node;
      throw new TableferryError("COLUMN_NOT_FOUND", `${file.label} has no column ${name}`, {
        column: name,
        hint: "Read it as a table of its own.",
      });
    });
    const builder = new BatchBuilder(schema);
    for (const group of parquet.metadata.row_groups) {
      if (group.num_rows <= 0) continue;
      const cursors: Cursor[] = [];
      for (const [at, node] of nodes.entries()) {
        const isArray = isNested(node) && schema.columns[at]?.type.kind === "array";
        cursors.push({
          pages: await columnPages(parquet, group, node),
          page: [],
          next: 0,
          canonical: isArray ? arrayPrinter(node) : leafOfNode(node).canonical,
          missing: node.element.repetition_type === "REPEATED" ? "[]" : null,
        });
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
    await parquet?.close();
  }
}

interface Cursor extends Pick<Leaf, "canonical"> {
  pages: Iterator<ArrayLike<unknown>>;
  page: ArrayLike<unknown>;
  next: number;
  /** The cell for a row without a value. */
  missing: string | null;
}

/** Adds up to `most` rows, and returns how many. */
function fill(builder: BatchBuilder, cursors: readonly Cursor[], most: number): number {
  let rows = 0;
  for (; rows < most && !builder.full; rows++) {
    for (const cursor of cursors) {
      while (cursor.next === cursor.page.length) {
        const { done, value } = cursor.pages.next();
        if (done) throw new Error("a column has fewer values than its row group has rows");
        cursor.page = value;
        cursor.next = 0;
      }
      const value = cursor.page[cursor.next++];
      builder.add(value === null || value === undefined ? cursor.missing : cursor.canonical(value as Stored));
    }
    builder.endRow();
  }
  return rows;
}

function unreadable(thrown: unknown, file: StoredFile): TableferryError {
  const error = fileError(thrown, file.path);
  if (error instanceof TableferryError) return error;
  return new TableferryError("BAD_VALUE", `${file.label} can't be read as Parquet: ${(error as Error).message}`, {
    hint: "Check that the file is whole, and that it is Parquet.",
    cause: error,
  });
}
