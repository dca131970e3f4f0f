import { type Column, type ErrorData, type RowBatch, type Source, type Split, TableferryError } from "@tableferry/sdk";
import { freeMemory, returnMemory } from "@tableferry/sdk/internal";
import { isMasked } from "../job/shape/format.js";
import { withoutOriginals } from "../mapping/rows/withhold-values.js";
import type { ShapeSecrets } from "../mapping/shape/row-shaper.js";
import { batchNormalizer, type NormalizerHandlers } from "./batch-normalizer.js";
import { type ChunkPlace, ChunkWriter, type Keeping } from "./kept-rows.js";
import { HASH_WORDS, KEY_HASH, ROW_HASH, RowHasher } from "./row-hasher.js";
import type { TableCheck, TableRead } from "./verify-plan.js";

export type Hash = readonly [low: number, high: number];
export type Cells = (Uint8Array | null)[];

/** What a scan is for. A row's bucket is the low bits of its key's hash. */
export type ScanGoal =
  { kind: "digest"; buckets: number } | ({ kind: "keep" } & Keeping) | { kind: "values"; rows: Hash[] };

export type ScanResult =
  /** For each bucket: its row count, and the sums of both halves of its rows' hashes. Row order doesn't matter. */
  | { kind: "digest"; counts: Float64Array; sums: Int32Array; rejected?: number }
  /** Where values are kept: their columns, and why a copy would stop at one of them, if it would. */
  | { kind: "keep"; chunks: ChunkPlace[]; columns: readonly Column[]; refused?: ErrorData }
  /** For each row that was asked for, its compared values, if the split has it. */
  | { kind: "values"; rows: (Cells | undefined)[] };

/** One read of one split. It is plain data, and can be run again. */
export interface ScanTask extends Omit<TableRead, "splits">, Pick<TableCheck, "columns" | "keyLength"> {
  split: Split;
  goal: ScanGoal;
}

interface Collector {
  handlers?: NormalizerHandlers;
  add(hashes: Int32Array, batch: RowBatch): void;
  result(): ScanResult;
}

/** `connection` is to the task's `side`. If this fails, the connection can only be closed. */
export async function scanRows(
  connection: Pick<Source, "read">,
  task: ScanTask,
  secrets: ShapeSecrets = {},
): Promise<ScanResult> {
  let rejected = 0;
  const collector = collectorFor(task);
  const handlers = { ...collector.handlers, onReject: () => rejected++ };
  const normalize = await batchNormalizer(task, task.columns, secrets, handlers);
  const hasher = new RowHasher(task.places, task.keyLength);
  try {
    for await (const read of withoutOriginals(connection.read(task.read, task.split), isMasked(task.mapping?.shape))) {
      const batch = normalize(read);
      collector.add(hasher.hash(batch), batch);
      returnMemory(read);
    }
  } catch (error) {
    throw TableferryError.from(error).about(task.label);
  }
  const result = collector.result();
  return result.kind === "digest" ? { ...result, rejected } : result;
}

function collectorFor({ goal, places, keyLength }: ScanTask): Collector {
  if (goal.kind === "digest") return digestOf(goal.buckets);
  return goal.kind === "keep" ? keeperOf(goal, places.slice(0, keyLength)) : valuesOf(goal.rows, places);
}

function digestOf(buckets: number): Collector {
  const counts = new Float64Array(buckets);
  const sums = new Int32Array(2 * buckets);
  return {
    add(hashes, { rowCount }) {
      for (let at = 0; at < rowCount * HASH_WORDS; at += HASH_WORDS) {
        const bucket = (hashes[at + KEY_HASH] as number) & (buckets - 1);
        (counts[bucket] as number)++;
        (sums[2 * bucket] as number) += hashes[at + ROW_HASH] as number;
        (sums[2 * bucket + 1] as number) += hashes[at + ROW_HASH + 1] as number;
      }
    },
    result: () => ({ kind: "digest", counts, sums }),
  };
}

function keeperOf(keeping: Keeping, keyPlaces: readonly number[]): Collector {
  const writer = new ChunkWriter(keeping, keyPlaces);
  let columns: readonly Column[] = [];
  let fittedCells = new Int32Array(0);
  let refused: ErrorData | undefined;
  const forValues: NormalizerHandlers = {
    onRefused(bad) {
      refused ??= bad.error().toJSON();
    },
    // Normalising only appends bytes, so these offsets still give the values as they are to be written.
    onFitted({ schema, cells, rowCount }) {
      columns = schema.columns;
      if (fittedCells.length < cells.length) fittedCells = new Int32Array(cells.length);
      fittedCells.set(cells.subarray(0, 2 * rowCount * columns.length));
    },
  };
  return {
    handlers: keeping.withValues ? forValues : {},
    add: (hashes, batch) => writer.add(hashes, batch, fittedCells),
    result() {
      freeMemory(fittedCells);
      return { kind: "keep", chunks: writer.finish(), columns, refused };
    },
  };
}

function valuesOf(wanted: readonly Hash[], places: readonly number[]): Collector {
  const rows: (Cells | undefined)[] = wanted.map(() => undefined);
  const copyRow = (batch: RowBatch, row: number) =>
    places.map((place) => {
      const cell = place < 0 ? null : batch.cell(row, place);
      return cell && new Uint8Array(cell);
    });
  return {
    add(hashes, batch) {
      for (const [index, [low, high]] of wanted.entries()) {
        for (let row = 0, at = ROW_HASH; row < batch.rowCount; row++, at += HASH_WORDS) {
          if (hashes[at] === low && hashes[at + 1] === high) rows[index] ??= copyRow(batch, row);
        }
      }
    },
    result: () => ({ kind: "values", rows }),
  };
}
