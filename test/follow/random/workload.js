import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "./client.js";
import { dice } from "./dice.js";
import { rowChangesFor, tidy } from "./row-changes.js";
import { insert } from "./rows.js";
import { createTable, firstTables } from "./schema.js";
import { touch } from "./schema-changes.js";

const TURNS_PER_BURST = 40;
/** How long the writers go on, after a stretch's last kill, for a kind of change that hasn't yet succeeded. */
const MOST_EXTRA_TURNS = 500;

/** An application that writes to the source on two connections at once. */
export class Workload {
  /** How many changes of each kind have been committed. */
  done = {};
  #writers = [];
  #isAltering = false;

  constructor(source, seed, note, moreTables = {}) {
    this.source = source;
    this.seed = seed;
    this.note = note;
    this.tables = { ...firstTables(source.engine), ...moreTables };
    this.rowChanges = rowChangesFor(source.engine);
    // Cascades remove many rows at a time, so inserts must be the most common change.
    this.deck = [...Object.keys(this.rowChanges), ...Array(12).fill("insert"), ...Array(3).fill("update")];
  }

  /** Connects, and creates and fills the tables. */
  async open() {
    const { source, tables } = this;
    let number = 0;
    const count = (kind) => {
      this.done[kind] = (this.done[kind] ?? 0) + 1;
    };
    for (const at of [1, 2]) {
      const client = await Client.open(source, (text) => this.note(`/* ${at} */ ${text}`), count);
      this.#writers.push({
        client,
        dice: dice(this.seed * 10 + at),
        tables,
        engine: source.engine,
        nextNumber: () => ++number,
      });
    }
    const [writer] = this.#writers;
    for (const [name, { large }] of Object.entries(tables)) {
      await writer.client.define(createTable(source.engine, tables, name));
      for (let left = large ? 3 : 15; left > 0; left--) await insert(writer, name);
    }
  }

  close() {
    return Promise.all(this.#writers.map(({ client }) => client.connection.close()));
  }

  /** The kinds of change to rows, and of these `schemaChanges`, that have succeeded fewer than `least` times. */
  lacking(schemaChanges, least) {
    const kinds = [
      ...Object.keys(this.rowChanges),
      "rollback",
      "rollback to a savepoint",
      ...Object.keys(schemaChanges),
    ];
    return kinds.filter((kind) => (this.done[kind] ?? 0) < least);
  }

  /** Writes for as long as `work` takes, and then until every kind of change has succeeded `least` times. */
  async during(work, schemaChanges, least) {
    const kinds = Object.keys(schemaChanges);
    let isWorking = true;
    let hasFailed = false;
    const write = async (writer) => {
      while (isWorking && !hasFailed) {
        if (kinds.length > 0 && writer.dice.oneIn(TURNS_PER_BURST)) await this.#burst(writer, schemaChanges, kinds);
        else await this.#changeRows(writer, this.deck);
        // The job needs a share of the processor too.
        await sleep(writer.dice.below(60));
      }
      for (let left = MOST_EXTRA_TURNS; left > 0 && !hasFailed; left--) {
        const kind = writer.dice.pick(this.lacking(schemaChanges, least));
        if (!kind) return;
        if (kind in schemaChanges) await this.#burst(writer, schemaChanges, [kind, writer.dice.pick(kinds)]);
        await this.#changeRows(writer, kind in this.rowChanges ? [kind, "insert"] : this.deck);
      }
    };
    const working = work().finally(() => {
      isWorking = false;
    });
    const all = [working, ...this.#writers.map(write)];
    await Promise.all(all).catch(async (error) => {
      hasFailed = true;
      await Promise.allSettled(all);
      throw error;
    });
  }

  #changeRows(writer, deck) {
    const { client, dice } = writer;
    const change = () => {
      const kind = dice.deal(deck);
      return dice.oneIn(12) ? tidy(writer) : this.rowChanges[kind](writer, kind);
    };
    if (dice.oneIn(5)) return client.attempt(change);
    const hasSavepoints = dice.oneIn(2);
    const changes = async () => {
      for (let left = 1 + dice.below(dice.oneIn(15) ? 20 : 3); left > 0; left--)
        await (hasSavepoints ? client.attempt(change, { undo: dice.oneIn(4) }) : change());
    };
    return client.transaction(changes, dice.oneIn(12) ? "ROLLBACK" : "COMMIT");
  }

  /** Several schema changes with no pause between them, while the other connection goes on changing rows. */
  async #burst(writer, schemaChanges, kinds) {
    const { client, dice, tables } = writer;
    if (this.#isAltering) return;
    this.#isAltering = true;
    const isAtomic = client.isPostgres && dice.oneIn(2);
    const changes = async () => {
      let name;
      for (let left = 2 + dice.below(6); left > 0; left--) {
        if (!tables[name] || dice.oneIn(4)) name = dice.pick(Object.keys(tables));
        const kind = dice.deal(kinds);
        const change = async () => (await schemaChanges[kind](writer, name)) && client.did(kind);
        await (isAtomic ? change() : client.attempt(change));
        await touch(writer, name);
      }
    };
    const before = structuredClone(tables);
    if (!isAtomic) await changes();
    else if (!(await client.transaction(changes, dice.oneIn(8) ? "ROLLBACK" : "COMMIT"))) {
      for (const name of Object.keys(tables)) delete tables[name];
      Object.assign(tables, before);
    }
    this.#isAltering = false;
  }
}
