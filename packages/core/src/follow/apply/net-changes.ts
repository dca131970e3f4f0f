import { ABSENT_CELL, type BatchSchema, type ChangeTransaction, groupBy, type RowBatch } from "@tableferry/sdk";
import type { RowPipeline } from "../../mapping/row-pipeline.js";
import { changesRows } from "../../source/source-log.js";
import type { TableReplica } from "./table-replica.js";

const ZERO = "0".charCodeAt(0);
const MOST_EXACT_DIGITS = 15;

type WriteCall = "write" | "upsert" | "update" | "delete";

/** What identifies a row in a Map. */
type RowName = string | number;

/** The net effect of the pending changes on one key, or in a table without a key, on one set of identical rows. */
interface NetChange {
  /** The row's final values, or for a delete, any row with the key. */
  batch: RowBatch;
  row: number;
  /** 1 to write the row, -1 to delete it, 0 for neither. Without a key: how many copies to add, or to delete. */
  count: number;
  /** Without a key: the other identical rows. They are kept because a batch has no room to repeat one row. */
  equals?: { batch: RowBatch; row: number }[];
  /** The target may already have a row with this key. */
  existed: boolean;
  /** A later update that omits some columns. */
  partial?: { batch: RowBatch; row: number; absent: string };
}

/** What the target's own foreign keys do to a writer's changes. */
export interface KeyEffects {
  /** They neither check nor act. */
  bypassed: boolean;
  /** They alone repeat the cascades that the log leaves out. */
  repeatCascades: boolean;
  /** The target may lack a row that a change names, and must then get that change, so that it can say so. */
  expectsRows?: boolean;
}

/** One table's pending changes, reduced to at most one per row. */
export class NetChanges {
  /** An update may be sent as a delete and an insert: the same effect, with no unique key violated midway. */
  readonly rewritable: boolean;
  /** A cascade in the target may already have changed a row's key by the time its logged update is applied. */
  readonly movedByCascade: boolean;
  /** Whether deletes or updates trigger cascades that the log doesn't show, and so must be applied in source order. */
  readonly inTurn: { deletes: boolean; updates: boolean };
  /** A foreign key that is in force refers to the table. */
  readonly #isParent: boolean;
  readonly #nets = new Map<RowName, NetChange>();
  readonly #keyPipeline: RowPipeline;
  readonly #rowPipeline: RowPipeline;
  readonly #keyPlaces: number[];
  readonly #rowPlaces: number[];

  constructor(
    readonly replica: TableReplica,
    readonly schema: BatchSchema,
    keys: KeyEffects,
  ) {
    const { triggers = [], columns, primaryKey = [] } = replica.target;
    const { referencedBy = [], foreignKeys = [] } = keys.bypassed ? {} : replica.target;
    this.#isParent = referencedBy.length > 0;
    this.#keyPipeline = replica.pipelines.key(schema);
    this.#rowPipeline = replica.pipelines.row(schema);
    this.#keyPlaces = this.#keyPipeline.placesIn(schema);
    this.#rowPlaces = this.#rowPipeline.placesIn(schema);
    const writesAllColumns = this.#rowPlaces.length === columns.filter((column) => !column.generated).length;
    this.rewritable = writesAllColumns && !this.#isParent && triggers.length === 0;
    this.movedByCascade = foreignKeys.some(
      ({ onUpdate, onDelete }) => changesRows(onUpdate) || onDelete?.startsWith("SET"),
    );
    this.inTurn = {
      deletes: keys.repeatCascades && referencedBy.some(({ onDelete }) => changesRows(onDelete)),
      updates: referencedBy.some(
        (key) => changesRows(key.onUpdate) && key.referencedColumns.some((name) => !primaryKey.includes(name)),
      ),
    };
  }

  /** The row's key as a number or a string. Without a key, it covers all columns. */
  nameOf({ data, cells }: RowBatch, row: number): RowName {
    const places = this.#keyPlaces;
    const first = 2 * row * this.schema.columns.length;
    const needsLengths = places.length > 1 || !this.schema.key;
    if (!needsLengths && places.length === 1) {
      const at = first + 2 * (places[0] as number);
      const number = plainNumber(data, cells[at] as number, cells[at + 1] as number);
      if (number >= 0) return number;
    }
    let key = "";
    for (const place of places) {
      const start = cells[first + 2 * place] as number;
      const end = cells[first + 2 * place + 1] as number;
      if (start < 0) key += "-";
      else key += (needsLengths ? `${end - start}:` : ":") + data.toString("latin1", start, end);
    }
    return key;
  }

  /** The indexes of the columns that the log omitted from the row, as a string. Empty if the row is complete. */
  absentIn({ cells }: RowBatch, row: number): string {
    const first = 2 * row * this.schema.columns.length;
    let absent = "";
    for (const place of this.#rowPlaces) if (cells[first + 2 * place] === ABSENT_CELL) absent += `${place},`;
    return absent;
  }

  has(key: RowName): boolean {
    return this.#nets.has(key);
  }

  /** Whether the target has a row with this one's key. Earlier changes must have been flushed. */
  async isInTarget({ related }: ChangeTransaction, batch: RowBatch, row: number): Promise<boolean> {
    if (!related) return false;
    const { columns } = this.#keyPipeline.mapping.write;
    const held = await related.hold(this.#keyPipeline.applyToRows(batch, [row]));
    const match = {
      table: this.replica.target,
      columns,
      held,
      heldColumns: columns.map(({ name }) => name),
      collated: true,
    };
    return (await related.holdMatching(match, columns)).rows > 0;
  }

  /** Without a key: whether rows like this one are waiting to be deleted. */
  isDeleting(key: RowName): boolean {
    return !this.schema.key && (this.#nets.get(key)?.count ?? 0) < 0;
  }

  insert(key: RowName, batch: RowBatch, row: number): void {
    const { origin, keepsRows = false } = this.replica.checkpoint;
    if (this.schema.key) this.#put(key, batch, row, 1, origin === "shared" || keepsRows);
    else this.#addCount(key, batch, row, 1);
  }

  delete(key: RowName, batch: RowBatch, row: number): void {
    if (this.schema.key) this.#put(key, batch, row, -1, true);
    else this.#addCount(key, batch, row, -1);
  }

  /** Adds an update that keeps the row's key. Returns false if the pending changes must be flushed first. */
  update(key: RowName, batch: RowBatch, row: number): boolean {
    const absent = this.absentIn(batch, row);
    if (absent === "") {
      this.#put(key, batch, row, 1, true);
      return true;
    }
    const net = this.#nets.get(key) ?? { batch, row, count: 0, existed: true };
    if (net.partial && net.partial.absent !== absent) return false;
    net.partial = { batch, row, absent };
    this.#nets.set(key, net);
    return true;
  }

  #put(key: RowName, batch: RowBatch, row: number, count: number, existed: boolean): void {
    const net = this.#nets.get(key);
    if (!net) this.#nets.set(key, { batch, row, count, existed, partial: undefined });
    else if (count < 0 && !net.existed) this.#nets.delete(key);
    else Object.assign(net, { batch, row, count, partial: undefined });
  }

  #addCount(key: RowName, batch: RowBatch, row: number, step: number): void {
    const net = this.#nets.get(key);
    if (!net) this.#nets.set(key, { batch, row, count: step, existed: false });
    else {
      net.count += step;
      net.equals ??= [];
      net.equals.push({ batch, row });
    }
  }

  /** Writes everything but a parent table's deletes, which wait until its child tables are written. */
  async writeRows(transaction: ChangeTransaction): Promise<void> {
    const { rewritable } = this;
    const deleted: NetChange[] = [];
    const replaced: NetChange[] = [];
    const inserted: NetChange[] = [];
    const updates: (NetChange & { absent: string })[] = [];
    for (const net of this.#nets.values()) {
      const replaces = net.count > 0 && net.existed;
      if (net.count < 0 || (replaces && rewritable)) deleted.push(net);
      if (net.count > 0) (replaces && !rewritable ? replaced : inserted).push(net);
      if (net.partial) updates.push({ ...net.partial, count: 1, existed: true });
    }
    if (!this.#isParent) await this.#send(transaction, "delete", this.#keyPipeline, deleted);
    await this.#send(transaction, "upsert", this.#rowPipeline, replaced);
    await this.#send(transaction, "write", this.#rowPipeline, inserted);
    const partials = groupBy(updates, ({ absent }) => absent);
    for (const [absent, group] of partials)
      await this.#send(transaction, "update", this.#pipelineWithout(absent), group);
  }

  async writeLateDeletes(transaction: ChangeTransaction): Promise<void> {
    if (!this.#isParent) return;
    const deleted = [...this.#nets.values()].filter((net) => net.count < 0);
    await this.#send(transaction, "delete", this.#keyPipeline, deleted);
  }

  /** The rows that are inserted or updated, in batches of only these columns. */
  written(names: readonly string[]): RowBatch[] {
    const pipeline = this.replica.pipelines.columns(this.schema, names);
    const nets = [...this.#nets.values()].filter((net) => net.count > 0);
    return [...rowsByBatch(nets)].map(([batch, rows]) => pipeline.applyToRows(batch, rows));
  }

  /** Updates one row in place, perhaps changing its key. `before` and `after` are the same if there is no old row. */
  async move(
    transaction: ChangeTransaction,
    batch: RowBatch,
    before: number,
    after: number,
    mayBeMissing = false,
  ): Promise<void> {
    const absent = this.absentIn(batch, after);
    const newRow = () => this.#pipelineWithout(absent).applyToRows(batch, [after]);
    await transaction.move(this.#keyPipeline.applyToRows(batch, [before]), newRow());
    if (!this.schema.key) return;
    if ((this.replica.mayLackRows || mayBeMissing) && absent === "") await transaction.upsert(newRow());
    else if (this.movedByCascade) await transaction.update(newRow());
  }

  #pipelineWithout(absent: string): RowPipeline {
    return this.replica.pipelines.row(this.schema, absent.split(",").filter(Boolean).map(Number));
  }

  async #send(transaction: ChangeTransaction, call: WriteCall, pipeline: RowPipeline, nets: readonly NetChange[]) {
    for (const [batch, rows] of rowsByBatch(nets)) await transaction[call](pipeline.applyToRows(batch, rows));
  }
}

/**
 * The number that these bytes are the only spelling of, or else -1. A Map finds a number several times as fast as a new
 * string.
 */
function plainNumber(data: Buffer, start: number, end: number): number {
  if (start < 0 || end === start || end - start > MOST_EXACT_DIGITS || data[start] === ZERO) return -1;
  let number = 0;
  for (let at = start; at < end; at++) {
    const digit = (data[at] as number) - ZERO;
    if (digit < 0 || digit > 9) return -1;
    number = 10 * number + digit;
  }
  return number;
}

function rowsByBatch(nets: readonly NetChange[]): Map<RowBatch, number[]> {
  const byBatch = new Map<RowBatch, number[]>();
  const add = ({ batch, row }: Pick<NetChange, "batch" | "row">) => {
    const rows = byBatch.get(batch);
    if (rows) rows.push(row);
    else byBatch.set(batch, [row]);
  };
  for (const net of nets) {
    add(net);
    net.equals?.slice(0, Math.abs(net.count) - 1).forEach(add);
  }
  return byBatch;
}
