// Requests in versions that every broker takes, and that the client has only in later ones.

import { type Connection, createAPI, type Reader, Writer } from "@platformatic/kafka";
import type { Address } from "../url.js";

const API = { offsetFetch: 9, findCoordinator: 10, apiVersions: 18 };

function send<Result>(
  connection: Connection,
  key: number,
  version: number,
  body: Writer,
  parse: (reader: Reader) => Result,
) {
  const parser = (_id: number, _key: number, _version: number, reader: Reader) => parse(reader);
  return createAPI<[], Result>(key, version, () => body, parser, false, false).async(connection);
}

const list = <Item>(reader: Reader, item: () => Item) => reader.readArray(item, false, false);

/** The highest version of each request that the broker takes, by the request's number. */
export function highestVersions(connection: Connection): Promise<Map<number, number>> {
  return send(connection, API.apiVersions, 0, Writer.create(), (reader) => {
    reader.readInt16();
    const ranges = list(reader, () => ({ key: reader.readInt16(), low: reader.readInt16(), high: reader.readInt16() }));
    return new Map(ranges.map(({ key, high }) => [key, high]));
  });
}

export function findCoordinator(connection: Connection, group: string): Promise<Address & { errorCode: number }> {
  return send(connection, API.findCoordinator, 0, Writer.create().appendString(group, false), (reader) => {
    const errorCode = reader.readInt16();
    reader.readInt32();
    return { errorCode, host: reader.readString(false), port: reader.readInt32() };
  });
}

/** A consumer group's offsets in these partitions. One that it has never committed is -1. */
export function groupOffsets(connection: Connection, group: string, topic: string, partitions: number[]) {
  const body = Writer.create().appendString(group, false).appendInt32(1).appendString(topic, false);
  body.appendArray(partitions, (writer, partition) => writer.appendInt32(partition), false, false);
  return send(connection, API.offsetFetch, 1, body, (reader) => {
    reader.readInt32();
    reader.readString(false);
    return list(reader, () => ({
      partition: reader.readInt32(),
      offset: Number(reader.readInt64()),
      metadata: reader.readNullableString(false),
      errorCode: reader.readInt16(),
    }));
  });
}
