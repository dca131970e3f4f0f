import {
  type ChangeEvent,
  type FollowedTable,
  type LoggedTable,
  type Offsets,
  type Position,
  tableKey,
} from "@tableferry/sdk";

/** Tracks where to reopen a lost stream, and filters out the records of its last transaction that were given. */
export class Replay {
  readonly #tables: Map<string, LoggedTable>;
  readonly #offsets = new Map<string, Offsets>();
  /** Schema changes and drops, which update `#tables` only when their transaction commits. */
  #uncommitted: Extract<ChangeEvent, { type: "schema" | "drop" }>[] = [];
  #repeats = new Set<string>();
  /** Counts of records after `position`: `#given` were passed on, and `#seen` have come from the current stream. */
  #given = 0;
  #seen = 0;

  constructor(
    tables: readonly LoggedTable[],
    private position: Position,
  ) {
    this.#tables = new Map(tables.map((table) => [tableKey(table.id), table]));
  }

  /** Resets for a new stream, and returns the tables and position to open it with. */
  rewind(): FollowedTable[] {
    for (const event of this.#uncommitted.splice(0)) this.#repeats.add(JSON.stringify(event));
    this.#seen = 0;
    return [...this.#tables].map(([key, table]) => ({
      table,
      position: this.position,
      offsets: this.#offsets.get(key),
    }));
  }

  /** Returns the part of the event that hasn't been passed on before. */
  pass(event: ChangeEvent): ChangeEvent[] {
    switch (event.type) {
      case "rows": {
        const count = this.#countNew(event.count);
        return count > 0 ? [{ ...event, first: event.first + event.count - count, count }] : [];
      }
      case "truncate":
        return this.#countNew(1) > 0 ? [event] : [];
      case "schema":
      case "drop":
        this.#uncommitted.push(event);
        return this.#repeats.delete(JSON.stringify(event)) ? [] : [event];
      case "commit":
      case "settled":
        return this.#reach(event);
      default:
        return [event];
    }
  }

  #countNew(count: number): number {
    this.#seen += count;
    const fresh = Math.max(0, this.#seen - this.#given);
    this.#given += fresh;
    return fresh;
  }

  #reach(event: Extract<ChangeEvent, { type: "commit" | "settled" }>): ChangeEvent[] {
    if (event.type === "commit") {
      for (const change of this.#uncommitted.splice(0)) {
        if (change.type === "drop") this.#tables.delete(tableKey(change.table));
        else this.#tables.set(tableKey(change.table.id), change.table);
      }
      if (event.offsets) this.#offsets.set(tableKey(event.offsets.table), event.offsets);
      this.#given = this.#given - this.#seen;
      this.#seen = 0;
    }
    if (event.position > this.position) this.position = event.position;
    // The interrupted transaction is still to come, so emit no position that would seem to cover its records.
    if (this.#given > 0) return [];
    if (event.type === "commit") this.#repeats.clear();
    return [{ ...event, position: this.position }];
  }
}
