// Finds a topic's columns and key from its first messages. The stream adds any columns that come later.

import { ChangelogColumns, withDeclaredTypes } from "@tableferry/changelog/internal";
import { type Column, type LoggedTable, TableferryError } from "@tableferry/sdk";
import type { Cluster } from "../client/cluster.js";
import { type Cursor, fetchFrom } from "../client/fetch.js";
import { EARLIEST, LATEST, partitionsOf, type Topic, topicOffsets } from "../client/topics.js";
import { MessageDecoder, type ReadSettings } from "./decoder.js";

const MOST_MESSAGES = 100_000;
const MOST_BYTES = 32 << 20;
const MOST_KEYS = 100;
const MOST_SAMPLES = 10_000;
const STEADY_MILLISECONDS = 60_000;

interface Sample {
  table: LoggedTable;
  /** The topic's ends at the time, unless later messages can't change the sample. */
  ends?: string;
  /** Until then it is used even if the topic has grown, since a job that is starting expects one answer. */
  steadyUntil: number;
}

/** A job opens its source many times. */
const samples = new Map<string, Sample>();
const sampleKey = ({ id, name }: Topic, { format, values, onlySchema }: ReadSettings) =>
  JSON.stringify([id, name, format, values, onlySchema]);

/** It has no columns if the topic has no changes, and the URL declares none. */
export async function describeTopic(cluster: Cluster, topic: Topic, settings: ReadSettings): Promise<LoggedTable> {
  const ends = await topicOffsets(cluster, topic, LATEST);
  const key = sampleKey(topic, settings);
  let sample = samples.get(key);
  if (!sample || (sample.ends !== undefined && sample.ends !== ends.join() && Date.now() > sample.steadyUntil)) {
    sample = await takeSample(cluster, topic, ends, settings);
    if (sample.table.columns.length > 0) samples.set(key, sample);
    if (samples.size > MOST_SAMPLES) samples.delete(samples.keys().next().value as string);
  }
  return structuredClone(sample.table);
}

/** To be called once the job has started. */
export function releaseSample(topic: Topic, settings: ReadSettings): void {
  const sample = samples.get(sampleKey(topic, settings));
  if (sample) sample.steadyUntil = 0;
}

async function takeSample(cluster: Cluster, topic: Topic, ends: number[], settings: ReadSettings): Promise<Sample> {
  const decoder = new MessageDecoder(topic.name, settings);
  const found = new ChangelogColumns();
  const starts = await topicOffsets(cluster, topic, EARLIEST);
  const isUnread = ({ partition, offset }: Cursor) => offset < (ends[partition] as number);
  let cursors = partitionsOf(topic).map((each) => ({ ...each, offset: starts[each.partition] as number }));
  let count = 0;
  let bytes = 0;
  let isEnough = false;
  let firstError: unknown;
  while (!isEnough && cursors.some(isUnread)) {
    const fetched = await fetchFrom(cluster, cursors.filter(isUnread));
    // In one order, so that the columns are too.
    for (const { from, messages, next } of fetched.sort((a, b) => a.from.partition - b.from.partition)) {
      from.offset = next;
      for (const message of messages) {
        bytes += message.value?.length ?? 0;
        try {
          const op = decoder.open(from.partition, message);
          if (op) found.note(decoder.envelope, op, count++ < MOST_KEYS ? decoder.keyOf(message) : undefined);
        } catch (error) {
          // The stream deals with it in its turn.
          firstError ??= error;
        }
      }
    }
    const isDeclared = count >= MOST_KEYS && (settings.onlySchema || Boolean(decoder.envelope.fields?.size));
    isEnough = isDeclared || count >= MOST_MESSAGES || bytes >= MOST_BYTES;
    cursors = [...cursors.slice(1), ...cursors.slice(0, 1)];
  }
  const columns = columnsOf(found, topic, settings);
  if (firstError && (columns.length === 0 || TableferryError.from(firstError).code !== "BAD_VALUE")) throw firstError;
  const key = found.key?.every((name) => columns.some((column) => column.name === name)) ? found.key : undefined;
  const options = found.table === undefined ? undefined : { table: found.table };
  const table = {
    id: { name: topic.name },
    columns,
    key,
    onlyInserts: settings.format === "jsonl" || undefined,
    options,
  };
  return { table, ends: isEnough ? undefined : ends.join(), steadyUntil: Date.now() + STEADY_MILLISECONDS };
}

function columnsOf(found: ChangelogColumns, topic: Topic, { values, onlySchema }: ReadSettings): Column[] {
  const { columns } = found;
  // Later messages may not fit a type that was inferred from these.
  const checked = columns.map((column) => ({ ...column, unchecked: true }));
  if (!onlySchema) return withDeclaredTypes(checked, values.schema, topic.name);
  const spelt = (given: string) => columns.find(({ name }) => name.toLowerCase() === given.toLowerCase())?.name;
  const isExact = (given: string) => columns.some(({ name }) => name === given);
  const schema = values.schema?.map(([given, type]): [string, string] => [
    isExact(given) ? given : (spelt(given) ?? given),
    type,
  ]);
  return withDeclaredTypes([], schema, topic.name);
}
