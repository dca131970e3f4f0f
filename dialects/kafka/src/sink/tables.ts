import { type Column, type ExistingTable, TableferryError, type TableId, type TableSchema } from "@tableferry/sdk";
import { produce } from "../client/produce.js";
import { ensureTopic, findTopic, LATEST, partitionsOf, sum, type Topic, topicOffsets } from "../client/topics.js";
import { formatOf } from "../url.js";
import { truncationMessage } from "./debezium.js";
import type { Records } from "./ledger-topic.js";
import { isStaging, type Target, topicNameOf } from "./target.js";

/** What the ledger knows of a topic, which outlives the table that is written to it. */
interface TopicState {
  id: string;
  /** How many partitions it had at first. Using any that are added would put a key's changes out of order. */
  partitions: number;
  /** The sum of its end offsets when it last had no rows. */
  emptyAt: number;
  /** It had messages before the table was created, which dropping the table must not cancel. */
  isShared?: boolean;
}

export interface TopicTable {
  table: TableSchema;
  topic: Topic;
  state: TopicState;
}

/** Topics have no columns, so the ledger keeps each table's. Changes show here at once, and wait in `changed`. */
export class Tables {
  readonly changed: Records = new Map();

  constructor(private readonly target: Target) {}

  async find({ name }: TableId): Promise<TopicTable | undefined> {
    const table = await this.#get<TableSchema>(this.#tableKey(name));
    const topic = table && (await findTopic(this.target.cluster, table.options?.topic as string));
    const state = topic && (await this.#stateOf(topic));
    return table && topic && state && { table, topic, state };
  }

  async get(id: TableId): Promise<TopicTable> {
    const found = await this.find(id);
    if (found) return found;
    const message = `the topic ${topicNameOf(this.target.url, id.name)} has been deleted`;
    throw new TableferryError("TABLE_NOT_FOUND", message, { hint: "Run the job again, which starts the table over." });
  }

  async describe(id: TableId): Promise<ExistingTable | undefined> {
    const found = await this.find(id);
    if (!found) return undefined;
    const { table, state } = found;
    const { format } = table.options ?? {};
    const onlyReplaceable = format === (formatOf(this.target.url) ?? format) ? undefined : `a topic of ${format}`;
    return { ...table, id, referencedBy: [], attachments: [], denied: [], onlyReplaceable, isShared: state.isShared };
  }

  async hasRows(id: TableId): Promise<boolean> {
    const found = await this.find(id);
    return found !== undefined && sum(await this.#ends(found.topic)) > found.state.emptyAt;
  }

  async create(table: TableSchema): Promise<void> {
    const { cluster, settings, warn } = this.target;
    const topic = await ensureTopic(cluster, table.options?.topic as string, settings);
    const state = (await this.#stateOf(topic)) ?? { id: topic.id, partitions: topic.leaders.length, emptyAt: 0 };
    this.#set(this.#tableKey(table.id.name), table);
    this.#set(topicKey(topic), state);
    if (isStaging(table.id.name)) return this.empty(table.id);
    if (sum(await this.#ends(topic)) <= state.emptyAt) return;
    warn(`The topic ${topic.name} already has messages, which stay in force. The new ones come after them.`);
    this.#set(topicKey(topic), { ...state, isShared: true });
  }

  /** Messages can't be taken back, so this writes a truncation to every partition. */
  async empty(id: TableId): Promise<void> {
    const { cluster, settings, warn } = this.target;
    const { table, topic, state } = await this.get(id);
    const ends = await this.#ends(topic);
    if (sum(ends) <= state.emptyAt) return;
    if (table.options?.format === "debezium-json") {
      const messages = [truncationMessage(table, `${topic.id} ${ends}`)];
      await produce(
        cluster,
        partitionsOf(topic).map((each) => ({ ...each, messages })),
        settings.compression,
      );
    } else
      warn(`The earlier messages of ${topic.name} stay in force, since only debezium-json can tell of a truncation.`);
    this.#set(topicKey(topic), { ...state, emptyAt: sum(await this.#ends(topic)), isShared: undefined });
  }

  /** The topic stays. */
  async drop(id: TableId): Promise<void> {
    const found = await this.find(id);
    if (found && !found.state.isShared && !isStaging(id.name)) await this.empty(id);
    if (found) this.changed.set(this.#tableKey(id.name), null);
  }

  async rename(from: TableId, id: TableId): Promise<void> {
    this.#set(this.#tableKey(id.name), { ...(await this.get(from)).table, id });
    this.changed.set(this.#tableKey(from.name), null);
  }

  /** Gives the column `from` another name or type. Without `from` it adds one, and without `to` it drops one. */
  async alter(id: TableId, from: string | undefined, to: (old?: Column) => Column | undefined): Promise<void> {
    const { table } = await this.get(id);
    const old = table.columns.find(({ name }) => name === from);
    const column = to(old);
    const others = table.columns.filter((each) => each === old || each.name !== column?.name);
    const columns = old
      ? others.flatMap((each) => (each === old ? (column ?? []) : each))
      : others.concat(column ?? []);
    const key = table.primaryKey?.map((name) => (name === from ? column?.name : name));
    const primaryKey = key?.includes(undefined) ? undefined : key;
    this.#set(this.#tableKey(id.name), { ...table, columns, primaryKey });
  }

  #ends(topic: Topic): Promise<number[]> {
    return topicOffsets(this.target.cluster, topic, LATEST, true);
  }

  async #stateOf(topic: Topic): Promise<TopicState | undefined> {
    const state = await this.#get<TopicState>(topicKey(topic));
    return state?.id === topic.id ? state : undefined;
  }

  async #get<Value>(key: string): Promise<Value | undefined> {
    const text = this.changed.has(key) ? this.changed.get(key) : (await this.target.ledger.topic.read()).get(key);
    return text ? JSON.parse(text) : undefined;
  }

  #set(key: string, value: object): void {
    this.changed.set(key, JSON.stringify(value));
  }

  #tableKey(name: string): string {
    return `table ${topicNameOf(this.target.url, name)}${isStaging(name) ? ` ${name}` : ""}`;
  }
}

const topicKey = ({ name }: Topic) => `topic ${name}`;
