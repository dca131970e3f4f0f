import type { ChangeTransaction, HeldRows, Position, RelatedRows, RowBatch } from "@tableferry/sdk";
import { OPERATIONS, TableferryError } from "@tableferry/sdk";
import { applyCascade, type Cascading, effectOfDelete, effectOfUpdate, MISSING_COLUMN } from "./apply-cascade.js";
import { CascadeGraph, type Link, referenceOf } from "./cascade-graph.js";
import type { Interruption } from "./interruption.js";
import type { NetChanges } from "./net-changes.js";
import { OrphanSpellings } from "./orphan-spellings.js";
import type { RowsItem, TableReplica } from "./table-replica.js";

const RESPELT = "a cascade may have reached rows that spell their parent's key in another way";

/** Parent values of one link, from one batch: any number that were deleted, or one that was updated. */
interface CascadeBatch {
  link: Link;
  batch: RowBatch;
  rows: number[];
}

/** What a link's cascades may touch. */
interface Reach {
  tables: TableReplica[];
  /** The links whose orphans must be known first. */
  folding: Link[];
  orderMatters: boolean;
}

/**
 * The source's unlogged cascades that a writer has buffered. They are written after its other buffered changes, so a
 * later change to a table that they may reach has to wait for a flush.
 */
export class PendingCascades {
  #graph: CascadeGraph | undefined;
  readonly #reaches = new Map<Link, Reach>();
  #batches: CascadeBatch[] = [];
  readonly #lastBatches = new Map<Link, CascadeBatch>();
  readonly #reached = new Set<TableReplica>();
  /** The last batch can't change places with another, or with any change to the tables that it reaches. */
  #mustFlushNext = false;
  readonly #orphans = new Map<Link, OrphanSpellings>();
  readonly #orphansWanted = new Set<Link>();
  #unsure: { link: Link; reason: string } | undefined;
  /** Tables that already have the cascades before their position, as a newer copy does. The earliest comes last. */
  readonly #ahead: { replica: TableReplica; position: Position }[];

  constructor(private readonly replicas: readonly TableReplica[]) {
    this.#ahead = replicas.map((replica) => ({ replica, position: replica.checkpoint.position }));
    this.#ahead.sort((a, b) => (a.position < b.position ? 1 : -1));
  }

  get hasWork(): boolean {
    return this.#batches.length + this.#orphansWanted.size > 0 || this.#unsure !== undefined;
  }

  /** Forgets all that it knows of the tables, since one is about to be altered or emptied. Nothing may be pending. */
  reset(): void {
    this.#graph = undefined;
    this.#reaches.clear();
    this.#orphans.clear();
  }

  /** The table has been given rows that `write` didn't see. */
  noteUncheckedRows(replica: TableReplica): void {
    for (const link of this.#graph?.from(replica) ?? []) this.#orphans.delete(link);
  }

  /** Whether the buffered cascades must be written before this change. */
  mustPrecede(replica: TableReplica, batch: RowBatch, row: number): boolean {
    if (!this.#reached.has(replica)) return false;
    // A row that is deleted by its key outlived the cascades, and no longer cares what they did to it.
    return this.#mustFlushNext || !batch.schema.key || batch.operations?.[row] !== OPERATIONS.DELETE;
  }

  /** Buffers one cascade, or returns false if a flush must come first. `changed` has the tables with buffered rows. */
  add(replica: TableReplica, { batch, position }: RowsItem, row: number, changed: ReadonlyMap<TableReplica, unknown>) {
    const link = this.#linkOf(replica, batch);
    const operation = batch.operations?.[row];
    if (operation === OPERATIONS.INSERT) {
      this.#orphans.get(link)?.add(textsOf(batch, row));
      return true;
    }
    const reach = this.#reachOf(link);
    for (const each of reach.folding) if (!this.#orphans.has(each)) this.#orphansWanted.add(each);
    const mayHaveNewOrphans = reach.folding.some(({ child }) => changed.has(child));
    if (this.#mustFlushNext || this.#orphansWanted.size > 0 || mayHaveNewOrphans || !this.#advanceTo(position))
      return false;

    if (!link.columns) this.#unsure ??= { link, reason: MISSING_COLUMN };
    const orphans = this.#orphans.get(link);
    if (link.isMasked ? orphans?.isEmpty === false : orphans?.mayRespell(textsOf(batch, row)))
      this.#unsure ??= { link, reason: RESPELT };
    this.#mustFlushNext = operation !== OPERATIONS.DELETE || reach.orderMatters;
    const last = this.#lastBatches.get(link);
    if (last?.batch === batch && !this.#mustFlushNext) last.rows.push(row);
    else {
      const cascades = { link, batch, rows: [row] };
      this.#batches.push(cascades);
      this.#lastBatches.set(link, cascades);
      for (const table of reach.tables) this.#reached.add(table);
    }
    return true;
  }

  /** Writes the cascades. `written` are the changes that the transaction has just been given. */
  async write(transaction: ChangeTransaction, written: readonly NetChanges[]): Promise<Interruption | undefined> {
    if (!this.hasWork && this.#orphans.size === 0) return undefined;
    const related = relatedRowsOf(transaction);
    const batches = this.#batches;
    this.#batches = [];
    this.#lastBatches.clear();
    this.#reached.clear();
    this.#mustFlushNext = false;
    for (const cascades of batches) {
      this.#unsure ??= await this.#apply(cascades, related).catch((error) =>
        Promise.reject(TableferryError.from(error).about(cascades.link.child.checkpoint.source)),
      );
      await transaction.flush();
    }
    if (this.#unsure)
      return { kind: "recopy", source: this.#unsure.link.child.checkpoint.source, reason: this.#unsure.reason };

    for (const changes of written) {
      for (const link of this.#graph?.from(changes.replica).filter((each) => this.#orphans.has(each)) ?? []) {
        for (const batch of changes.written(link.key.columns)) {
          await this.#findOrphans(link, related, await related.hold(batch));
          await transaction.flush();
        }
      }
    }
    for (const link of this.#orphansWanted) await this.#findOrphans(link, related);
    this.#orphansWanted.clear();
    return undefined;
  }

  async #apply({ link, batch, rows }: CascadeBatch, related: RelatedRows) {
    const pipeline = link.child.pipelines.columns(batch.schema, link.key.columns);
    const heldColumns = link.columns?.map(({ name }) => name) ?? [];
    const cascading: Cascading = {
      related,
      below: ({ child }) => this.#graph?.to(child).filter((lower) => !this.#isAhead(lower.child)) ?? [],
      recopyReason: (lower) => (this.#orphans.get(lower)?.isEmpty === false ? RESPELT : undefined),
    };
    const [first = 0] = rows;
    let effect = effectOfDelete(link);
    if (batch.operations?.[first] === OPERATIONS.UPDATE_BEFORE) {
      const changed = link.key.referencedColumns.flatMap((name, at) =>
        batch.cell(first + 1, at)?.equals(batch.cell(first, at) as Buffer)
          ? []
          : [[name.toLowerCase(), heldColumns[at]] as const],
      );
      effect = effectOfUpdate(link, new Map(changed));
      if (link.key.onUpdate === "CASCADE")
        cascading.values = await related.hold(pipeline.applyToRows(batch, [first + 1]));
    }
    const held = await related.hold(pipeline.applyToRows(batch, rows));
    return effect && applyCascade(link, effect, { held, heldColumns }, cascading);
  }

  async #findOrphans(link: Link, related: RelatedRows, among?: HeldRows): Promise<void> {
    const spellings = this.#orphans.get(link) ?? new OrphanSpellings();
    this.#orphans.set(link, spellings);
    const reference = referenceOf(link);
    const { columns } = link.child.source;
    const isText = link.key.columns.map((name) => columns.find((each) => each.name === name)?.type.kind === "text");
    // Text that the target keeps as bytes can't be read back, and so may be any spelling.
    const spelling = (value: string, at: number) => (link.columns?.[at]?.type.kind === "bytes" ? "\ufffd" : value);
    for (const values of reference ? await related.orphans(reference, OrphanSpellings.MOST, among) : [])
      spellings.add(values.map(spelling).filter((_, at) => isText[at]));
  }

  #linkOf(child: TableReplica, { schema: { cascade } }: RowBatch): Link {
    this.#graph ??= new CascadeGraph(this.replicas);
    const link = this.#graph.from(child).find(({ key }) => key === cascade);
    if (!link) throw new TableferryError("INTERNAL", "a cascade came by a foreign key that its table doesn't have");
    return link;
  }

  #reachOf(link: Link): Reach {
    const graph = this.#graph as CascadeGraph;
    let reach = this.#reaches.get(link);
    if (!reach) {
      const links = graph.reach(link);
      reach = {
        tables: links.map(({ child }) => child),
        // A target that was given no first copy lacks parents, so its orphans say nothing.
        folding: links.filter((each) => each.sourceFoldsText && referenceOf(each) && !each.child.mayLackRows),
        orderMatters: links.some((each) => graph.nullsOtherKeys(each)),
      };
      this.#reaches.set(link, reach);
    }
    return reach;
  }

  /** Lets cascades reach the tables whose position has come. Returns false if earlier ones must be written first. */
  #advanceTo(position: Position): boolean {
    for (let next = this.#ahead.at(-1); next && next.position <= position; next = this.#ahead.at(-1)) {
      if (this.#batches.length > 0) return false;
      this.#ahead.pop();
    }
    return true;
  }

  #isAhead(replica: TableReplica): boolean {
    return this.#ahead.some((each) => each.replica === replica);
  }
}

export function relatedRowsOf({ related }: ChangeTransaction): RelatedRows {
  if (related) return related;
  throw new TableferryError("INTERNAL", "the target has replicaSupport, but its transactions have no related rows");
}

function textsOf(batch: RowBatch, row: number): string[] {
  return batch.schema.columns.flatMap(({ type }, at) => (type.kind === "text" ? (batch.text(row, at) ?? "") : []));
}
