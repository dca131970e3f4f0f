import { type LoggedTable, type Position, TableferryError } from "@tableferry/sdk";
import type { OpenedSource } from "../plan/source/select-tables.js";
import type { SourceTable } from "../plan/source/source-table.js";
import { readableTables } from "../plan/source/source-tables.js";
import { openSource } from "../source/connect.js";
import { SharedSnapshot, type SnapshotNeed } from "../source/shared-snapshot.js";
import { sourceChanged, tableHasGone } from "../source/source-log.js";
import { asLogged } from "./check-follow.js";
import type { Subscription } from "./subscription.js";
import type { Part, TableReader } from "./table-reader.js";

const ATTEMPTS = 5;

/** The log position where the changes begin, and the tables' schemas at that position. */
export interface Start {
  position: Position;
  tables: SourceTable[];
  logged: LoggedTable[];
  copy?: { from: OpenedSource; parts: Part[]; time: number; close(): Promise<unknown> };
}

export async function describeLogged({ changes }: Subscription, tables: SourceTable[]): Promise<LoggedTable[]> {
  const described = await changes.describe(tables.map(({ request }) => request.table));
  return tables.map(({ label }, at) => described[at] ?? gone(label));
}

function gone(label: string): never {
  throw tableHasGone().about(label);
}

/** Opens a snapshot with a log position. It retries if DDL changes a table between its description and the snapshot. */
export async function openFirstCopy(subscription: Subscription, wanted: SourceTable[], reader: TableReader) {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    try {
      return await tryFirstCopy(subscription, wanted, reader);
    } catch (error) {
      if (TableferryError.from(error).code !== "SOURCE_CHANGED") throw error;
    }
  }
  throw sourceChanged(`the tables were altered during each of ${ATTEMPTS} snapshots`);
}

async function tryFirstCopy(subscription: Subscription, wanted: SourceTable[], reader: TableReader): Promise<Start> {
  const { dialect, config } = subscription;
  const { context } = reader;
  const logged = await describeLogged(subscription, wanted);
  // Describe the tables again, since the snapshot's check only detects DDL after `logged` was read.
  const byLabel = new Map((await readableTables(subscription, context)).map((table) => [table.label, table]));
  const tables = wanted.map(({ label }, at) =>
    asLogged(byLabel.get(label) ?? gone(label), logged[at] as LoggedTable, context),
  );
  const parts = config.changesOnly ? [] : await reader.plan(subscription.source, tables);

  const requests = tables.map(({ request }) => request);
  const need: SnapshotNeed = { mode: "required", requests, reads: parts.length, logged };
  const snapshot = new SharedSnapshot(subscription, need, context);
  const source = await openSource(subscription, context);
  const close = () => Promise.all([snapshot.close(), source.close()]);
  await snapshot.openFor(source).catch((error) => close().then(() => Promise.reject(error)));
  const copy = { from: { dialect, config, source }, parts, time: snapshot.takenAt, close };
  return { position: snapshot.position as Position, tables, logged, copy };
}
