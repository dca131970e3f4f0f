// Finds the rows whose key the target has in another spelling that it takes for the same, such as `abc` for `ABC`.
// While other rows refer to such a row, it can neither be deleted nor stand beside the right one.
import type { RowBatch } from "@tableferry/sdk";
import { copyChanges } from "../../mapping/rows/slice-batch.js";
import type { References } from "./references.js";
import type { WrongRows } from "./wrong-rows.js";

/** Each is held in memory, and costs a few statements. */
const MOST_ROWS = 10_000;

export interface RespeltRow {
  /** The target's key, and the source's row. */
  from: RowBatch;
  to: RowBatch;
  /** The hashes of both keys, as text. */
  hashes: string[];
}

/** Leaves out what collations and types commonly ignore: case, accents, and spaces or a fraction's zeros at the end. */
function folded(batch: RowBatch, row: number, keyLength: number): string {
  const fold = (text: string) =>
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .trimEnd()
      .toUpperCase()
      .replace(/\.0*$|(\.\d*[1-9])0+$/, "$1");
  return JSON.stringify(Array.from({ length: keyLength }, (_, at) => fold(batch.text(row, at) ?? "")));
}

export async function respeltRows(wrong: WrongRows, references: References): Promise<RespeltRow[]> {
  const { key, compared, target } = wrong.table;
  if (wrong.count("insert") === 0 || wrong.count("delete") > MOST_ROWS) return [];
  const leaving = new Map<string, { from: RowBatch; hash: string }>();
  for (const { batch, keyOf } of wrong.hashedBatches(["delete"], { columns: key, key })) {
    for (let row = 0; row < batch.rowCount; row++) {
      leaving.set(folded(batch, row, key.length), { from: copyChanges(batch, row, 1), hash: String(keyOf(row)) });
    }
  }
  if (leaving.size === 0) return [];

  const found: RespeltRow[] = [];
  const columns = [...new Set([...key, ...compared])];
  const keys = wrong.batches(["insert"], { columns: key });
  for (const { batch, keyOf } of wrong.hashedBatches(["insert"], { columns, key })) {
    const keyBatch: RowBatch = keys.next().value;
    for (let row = 0; row < batch.rowCount; row++) {
      const name = folded(batch, row, key.length);
      const old = leaving.get(name);
      // Only the target knows whether it takes the two for one.
      if (!old || (await references.count(target, key, copyChanges(keyBatch, row, 1))) === 0) continue;
      leaving.delete(name);
      found.push({ from: old.from, to: copyChanges(batch, row, 1), hashes: [old.hash, String(keyOf(row))] });
    }
  }
  return found;
}
