import { type Split, type TableId, tableKey } from "@tableferry/sdk";
import type { Step, StepOutcome } from "../job/plan-format.js";
import type { Checkpoint } from "./checkpoint.js";
import type { CursorEntry, ForeignKeysEntry, JobEntry, StoredSource, StoredTable } from "./format.js";
import { encode, KEYS, SPLITS_PER_ENTRY } from "./format.js";

/** What earlier runs of a job left in the ledger. */
export class History {
  readonly job: JobEntry | undefined;
  readonly tables: StoredTable[];
  readonly #byKey: Map<string, StoredTable>;

  constructor(readonly entries: ReadonlyMap<string, string> = new Map()) {
    this.job = this.get(KEYS.job);
    this.tables = this.all("table");
    this.#byKey = new Map(this.tables.map((table) => [tableKey(table.routed), table]));
  }

  get<Value>(key: string): Value | undefined {
    const text = this.entries.get(key);
    return text ? JSON.parse(text) : undefined;
  }

  all<Value>(kind: string): Value[] {
    return [...this.entries.keys()].flatMap((key) => (key.startsWith(`${kind}:`) ? (this.get<Value>(key) ?? []) : []));
  }

  /** Parsed afresh on each call, so the caller may change them. */
  get checkpoints(): Checkpoint[] {
    return this.all("checkpoint");
  }

  table(routed: TableId): StoredTable | undefined {
    return this.#byKey.get(tableKey(routed));
  }

  cursor(source: string): CursorEntry | undefined {
    return this.get(KEYS.cursor(source));
  }

  foreignKeys(id: TableId): ForeignKeysEntry | undefined {
    return this.get(KEYS.foreignKeys(id));
  }

  /** Whether a step of one of these kinds has started, even if it only recorded its intent. */
  began(table: StoredTable, ...kinds: Step["kind"][]): boolean {
    return table.steps.some(({ kind, key }) => kinds.includes(kind) && this.entries.has(key));
  }

  finished(table: StoredTable, ...kinds: Step["kind"][]): boolean {
    return table.steps.some(({ kind, key }) => kinds.includes(kind) && Boolean(this.entries.get(key)));
  }

  /** Whether this job made the table. */
  created(table: StoredTable): boolean {
    return table.action === "create" && this.began(table, "create");
  }

  splits({ label, splits }: StoredSource): Split[] {
    const parts = Math.ceil(splits / SPLITS_PER_ENTRY);
    return Array.from({ length: parts }, (_, part) => this.get<Split[]>(KEYS.splits(label, part)) ?? []).flat();
  }

  /** The outcome of each split, or undefined for one that isn't done. */
  outcomes({ label, splits }: StoredSource): (StepOutcome | undefined)[] {
    const whole = this.get<StepOutcome>(KEYS.split(label, "whole"));
    const voided = this.entries.has(KEYS.split(label, "emptied"));
    return Array.from({ length: splits }, (_, split) => {
      if (whole) return split === 0 ? whole : { rows: 0, at: whole.at };
      return voided ? undefined : this.get(KEYS.split(label, split));
    });
  }

  rows(sources: readonly StoredSource[]): number {
    return sources.flatMap((source) => this.outcomes(source)).reduce((sum, outcome) => sum + (outcome?.rows ?? 0), 0);
  }

  isLoaded(source: StoredSource): boolean {
    return !this.outcomes(source).includes(undefined);
  }

  isComplete(table: StoredTable): boolean {
    return (
      table.sources.every((source) => this.isLoaded(source)) && table.steps.every(({ key }) => this.entries.get(key))
    );
  }

  /** The last time that any work is known to have been done. */
  get activeAt(): number {
    const outcomes = [...this.all<StepOutcome>("split"), ...this.all<StepOutcome>("step")];
    return outcomes.reduce((latest, { at }) => Math.max(latest, at), this.job?.activeAt ?? 0);
  }
}

/** The keys of all of a table's ledger entries, apart from its cursors and foreign keys. */
export function keysOf(table: StoredTable): string[] {
  const upTo = (count: number) => Array.from({ length: count }, (_, at) => at);
  return [
    KEYS.table(table.routed),
    ...table.steps.map(({ key }) => key),
    ...table.sources.flatMap(({ label, splits }) => [
      ...upTo(Math.ceil(splits / SPLITS_PER_ENTRY)).map((part) => KEYS.splits(label, part)),
      ...[...upTo(splits), "emptied" as const, "whole" as const].map((split) => KEYS.split(label, split)),
    ]),
  ];
}

export const removing = (keys: Iterable<string>) => Object.fromEntries([...keys].map((key) => [key, null]));

/** The ledger changes that make these tables start over in the next run. */
export function markingStale(tables: readonly StoredTable[], reason: string): Record<string, string> {
  return Object.fromEntries(tables.map((table) => [KEYS.table(table.routed), encode({ ...table, stale: reason })]));
}
