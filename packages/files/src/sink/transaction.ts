import { join } from "node:path";
import {
  type BatchSchema,
  type Column,
  type LedgerChanges,
  NULL_CELL,
  RowBatch,
  type SinkTransaction,
  type TransactionOptions,
} from "@tableferry/sdk";
import { returnMemory } from "@tableferry/sdk/internal";
import type { Manifest } from "../manifest.js";
import { encoderFor } from "./encode/choose-encoder.js";
import { takesCsv } from "./encode/csv-encoder.js";
import type { Encoder } from "./encode/encoder.js";
import { partName } from "./layout.js";
import { OutputFile } from "./output-file.js";
import { makeExactFolders } from "./partition-folders.js";
import { Partitioner } from "./partitioner.js";
import { loadedManifest, manifestOf } from "./tables.js";
import type { Target } from "./target.js";

/** A file that is being written. */
interface Part {
  encoder: Encoder;
  file: OutputFile;
}

/** A table that has rows in the transaction. It has one open part, or else its rows wait for their partitions. */
interface Table {
  name: string;
  manifest: Manifest;
  rows: Part | Partitioner;
  /** The partition folders that it has parts for. */
  partitions: Set<string>;
}

/** Writes scratch files, and commits by renaming them into place. */
export class FileTransaction implements SinkTransaction {
  readonly #tables = new Map<string, Table>();
  /** Each scratch file, with its final path. */
  readonly #files = new Map<OutputFile, string>();

  constructor(
    private readonly target: Target,
    private readonly options: TransactionOptions,
  ) {
    if (options.fence) target.journal.check(options.fence);
  }

  accepts({ table, columns }: BatchSchema): Promise<"csv" | undefined> {
    return this.target.guard(async () => {
      const manifest = manifestOf(this.target.layout, table.name);
      return manifest && takesCsv(manifest) && sameNames(columns, manifest.table.columns) ? "csv" : undefined;
    });
  }

  write(batch: RowBatch): Promise<void> {
    return this.target.guard(async () => {
      if (batch.rowCount === 0) return;
      const table = this.#tables.get(batch.schema.table.name) ?? (await this.#open(batch.schema.table.name));
      const { manifest, rows } = table;
      if (rows instanceof Partitioner) {
        rows.add(inOrder(batch, manifest.table.columns));
        if (rows.full) await this.#writePartitions(table, rows);
        return;
      }
      rows.file.write(await rows.encoder.encode(inOrder(batch, manifest.table.columns)));
      returnMemory(batch);
    });
  }

  commit(changes?: LedgerChanges): Promise<void> {
    return this.target.guard(async () => {
      for (const table of this.#tables.values()) {
        const { rows } = table;
        await (rows instanceof Partitioner ? this.#writePartitions(table, rows) : rows.file.finish(rows.encoder.end()));
        if (table.partitions.size === 0 || table.manifest.keepPartitionColumns) continue;
        // A run that has lost the job must make no folders.
        if (this.options.fence) this.target.journal.check(this.options.fence);
        makeExactFolders(this.target.layout.folderOf(table.name), table.partitions);
      }
      this.#tables.clear();
      const moves = [...this.#files].map(([file, to]) => ({ from: file.path, to }));
      this.target.journal.commit(moves, this.options.fence, changes, () => this.#files.clear());
    });
  }

  async abort(): Promise<void> {
    for (const file of this.#files.keys()) await file.discard();
    this.#files.clear();
    this.#tables.clear();
  }

  async #open(name: string): Promise<Table> {
    const manifest = loadedManifest(this.target.layout, name);
    const rows = manifest.partitionBy ? new Partitioner(manifest) : await this.#startPart({ name, manifest }, "");
    const table = { name, manifest, rows, partitions: new Set<string>() };
    this.#tables.set(name, table);
    return table;
  }

  async #startPart({ name, manifest }: Pick<Table, "name" | "manifest">, partition: string): Promise<Part> {
    const { layout, journal, warn } = this.target;
    const encoder = await encoderFor(manifest, warn);
    const file = await OutputFile.create(journal.scratch(this.options.fence));
    this.#files.set(file, join(layout.folderOf(name), partition, partName(this.options.split ?? 0, manifest)));
    // A single-file target gets its header when its parts are joined.
    file.write(await encoder.start(!layout.isOneFile));
    return { encoder, file };
  }

  async #writePartitions(table: Table, rows: Partitioner): Promise<void> {
    for (const [partition, batches] of rows.take()) {
      table.partitions.add(partition);
      const { encoder, file } = await this.target.guard(() => this.#startPart(table, partition));
      for (const batch of batches) file.write(await encoder.encode(batch));
      await file.finish(encoder.end());
    }
  }
}

function sameNames(given: readonly Column[], columns: readonly Column[]): boolean {
  return given.length === columns.length && given.every(({ name }, at) => name === columns[at]?.name);
}

/** The batch rearranged to these columns, with NULL in those that it lacks. */
function inOrder(batch: RowBatch, columns: readonly Column[]): RowBatch {
  const given = batch.schema.columns;
  if (sameNames(given, columns)) return batch;
  const cells = new Int32Array(2 * batch.rowCount * columns.length).fill(NULL_CELL);
  for (const [to, { name }] of columns.entries()) {
    const from = given.findIndex((column) => column.name === name);
    for (let row = 0; from >= 0 && row < batch.rowCount; row++) {
      const at = 2 * (row * given.length + from);
      const place = 2 * (row * columns.length + to);
      cells[place] = batch.cells[at] as number;
      cells[place + 1] = batch.cells[at + 1] as number;
    }
  }
  return new RowBatch({ ...batch.schema, columns }, batch.data, cells, batch.rowCount, batch.byteLength);
}
