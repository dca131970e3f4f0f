/**
 * A job's watermark: the lowest among the partitions that are neither finished nor idle. Event times are in any one
 * unit. `now` and `idleness` are in another, on a clock that the caller keeps and that never goes back.
 */
export class Watermarks<Partition> {
  /** Undefined until every partition that isn't finished or idle has had an event. */
  current: bigint | undefined;
  /** The highest event time of each unfinished partition. */
  readonly #highest = new Map<Partition, bigint | undefined>();
  /** The partitions that have had no event yet, and so hold the watermark back. */
  readonly #withoutEvents = new Set<Partition>();
  /** The started partitions that aren't idle, with the time of their last activity, oldest first. */
  readonly #active = new Map<Partition, number>();
  /** The partition with the lowest event time, cached so that other partitions' events need no search. */
  #slowest: Partition | undefined;

  constructor(
    private readonly outOfOrderness: bigint,
    private readonly idleness = Infinity,
  ) {}

  /** Until it starts, a partition holds the watermark back and can't go idle. */
  add(partition: Partition): void {
    this.#highest.set(partition, undefined);
    this.#withoutEvents.add(partition);
  }

  start(partition: Partition, now: number): void {
    this.#active.delete(partition);
    this.#active.set(partition, now);
  }

  /** Records an event, and returns whether it is late. */
  observe(partition: Partition, time: bigint, now: number): boolean {
    const late = this.current !== undefined && time < this.current;
    const highest = this.#highest.get(partition);
    if (highest === undefined || time > highest) this.#highest.set(partition, time);
    this.#withoutEvents.delete(partition);
    this.start(partition, now);
    this.#advance(partition);
    return late;
  }

  finish(partition: Partition): void {
    this.#highest.delete(partition);
    this.#leave(partition);
  }

  /** Partitions go idle one by one, so what `afterEach` sees doesn't depend on how often this is called. */
  expire(now: number, afterEach?: () => void): void {
    for (const [partition, heard] of this.#active) {
      if (heard + this.idleness > now) return;
      this.#leave(partition);
      afterEach?.();
    }
  }

  /** When the next partition will go idle if no event comes. */
  get nextExpiry(): number {
    return (this.#active.values().next().value ?? Infinity) + this.idleness;
  }

  #leave(partition: Partition): void {
    this.#withoutEvents.delete(partition);
    this.#active.delete(partition);
    this.#advance(partition);
  }

  #advance(changed: Partition): void {
    if (changed === this.#slowest) this.#slowest = undefined;
    if (this.#withoutEvents.size > 0 || this.#slowest !== undefined) return;
    let lowest: bigint | undefined;
    for (const partition of this.#active.keys()) {
      const highest = this.#highest.get(partition) as bigint;
      if (lowest === undefined || highest < lowest) {
        lowest = highest;
        this.#slowest = partition;
      }
    }
    if (lowest === undefined) return;
    const watermark = lowest - this.outOfOrderness;
    if (this.current === undefined || watermark > this.current) this.current = watermark;
  }
}
