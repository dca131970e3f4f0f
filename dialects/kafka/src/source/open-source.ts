import { withKeyRequired } from "@tableferry/changelog/internal";
import {
  type ChangeSupport,
  type Column,
  type Endpoint,
  type ListedTable,
  type LoggedTable,
  type Source,
  type SourceOptions,
  spellOption,
  TableferryError,
  type TableId,
  type TableSchema,
} from "@tableferry/sdk";
import { didYouMean, fixedSnapshot } from "@tableferry/sdk/internal";
import { Cluster } from "../client/cluster.js";
import { EARLIEST, findTopics, LATEST, offsetsAt, sum } from "../client/topics.js";
import { formatOf, parseKafkaUrl, requiredFormat, sourceSettings } from "../url.js";
import type { ReadSettings } from "./decoder.js";
import { describeTopic } from "./sample.js";
import { TopicStream } from "./stream.js";
import { positionOf } from "./transactions.js";

const UNDECODED: Column = { name: "message", type: { kind: "bytes" }, nativeType: "bytes", nullable: true };

/** Presents each topic as the log of a table that starts empty. Nothing is written to the cluster. */
export async function openSource(endpoint: Endpoint, options: SourceOptions): Promise<Source> {
  const url = parseKafkaUrl(endpoint, options.isTarget ? "target" : "source", options.warn);
  const given = sourceSettings(url);
  const settings = (): ReadSettings => ({ ...given, format: requiredFormat(url), warn: options.warn });
  const cluster = await Cluster.open(url, endpoint, options);

  async function describe(ids: readonly TableId[]): Promise<(LoggedTable | undefined)[]> {
    const topics = await findTopics(
      cluster,
      ids.map(({ name }) => name),
    );
    const tables = [];
    for (const { name } of ids) {
      const topic = topics.get(name);
      tables.push(topic && (await describeTopic(cluster, topic, settings())));
    }
    return tables;
  }

  const changes: ChangeSupport = {
    logsCascades: true,
    check: async () => [],
    describe,
    retain: async () => {},
    position: async () => positionOf(0),
    async open(_, tables, streamOptions) {
      const own = await cluster.another();
      const opening = TopicStream.open(own, tables, { ...settings(), ...streamOptions });
      return opening.catch((error) => own.close().then(() => Promise.reject(error)));
    },
    retainedBytes: async () => undefined,
    release: async () => false,
  };

  return {
    location: { label: url.label, server: url.label },
    listTables: () => listTopics(cluster, given.values.schema !== undefined),
    async describeTables(ids) {
      // Only a listing comes this far without a format.
      if (!formatOf(url)) return ids.map((id) => ({ id, columns: [UNDECODED] }));
      return (await describe(ids)).map((table) => table && schemaOf(table));
    },
    describeQuery: () => Promise.reject(noSql("query")),
    check: async (requests) => requests.map(({ where }) => (where === undefined ? undefined : noSql("where"))),
    hasOnlyTables: true,
    parts: async () => ({ splits: [{ kind: "all" }], size: { rows: 0, bytes: 0 } }),
    async *read() {},
    snapshot: fixedSnapshot(positionOf(0)),
    changes,
    close: cluster.close,
  };
}

/** A topic is a table while it has messages, unless the URL names it or declares its columns. */
async function listTopics(cluster: Cluster, isDeclared: boolean): Promise<ListedTable[]> {
  const { topic: named, prefix, label } = cluster.url;
  const listed = (name: string): ListedTable => ({ id: { name }, kind: "table" });
  if (named !== undefined && (await findTopics(cluster, [named])).has(named)) return [listed(named)];
  const all = [...(await findTopics(cluster, null)).values()].filter(({ isInternal }) => !isInternal);
  if (named !== undefined) {
    const hint = didYouMean(
      named,
      all.map(({ name }) => name),
      "tableferry tables, without the topic, lists the others.",
    );
    throw new TableferryError("TABLE_NOT_FOUND", `there is no topic ${label}`, { hint });
  }
  const topics = all.filter(({ name }) => name.startsWith(prefix));
  // A topic that has no leader just now may well have messages, and isn't this job's concern unless it is chosen.
  const led = isDeclared ? [] : topics.filter(({ leaders }) => leaders.every((id) => cluster.brokers.has(id)));
  const ends = await offsetsAt(cluster, led, LATEST);
  const starts = await offsetsAt(cluster, led, EARLIEST);
  const hasMessages = (name: string) => sum(ends.get(name) ?? [1]) > sum(starts.get(name) ?? []);
  return topics.filter(({ name }) => hasMessages(name)).map(({ name }) => listed(name));
}

function schemaOf({ id, columns, key }: LoggedTable): TableSchema {
  if (columns.length > 0) return { id, columns: withKeyRequired(columns, key), primaryKey: key };
  throw new TableferryError("COLUMN_NOT_FOUND", `the topic ${id.name} has no rows yet, so its columns are unknown`, {
    hint: 'Run again once it has some, or declare them in the URL: ?schema={"id":"bigint","name":"string"}',
  });
}

function noSql(option: "where" | "query"): TableferryError {
  return new TableferryError("NOT_SUPPORTED", `${spellOption(option)} is SQL, which Kafka can't run`, {
    hint: "Leave it out.",
  });
}
