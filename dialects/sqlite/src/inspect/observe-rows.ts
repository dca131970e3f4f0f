import type { LogicalType } from "@tableferry/sdk";
import type { SqliteClient } from "../client.js";
import type { Stored, StoredRow } from "../values.js";
import { ColumnProfile, type Findings } from "./column-profile.js";

/** The types that the columns' declared types suggest. */
export type Hints = (LogicalType | undefined)[];

/** What each column of the query holds. */
export async function observeRows(client: SqliteClient, sql: string, hints: Hints): Promise<Findings[]> {
  const profiles = hints.map((hint) => new ColumnProfile(hint, client.timeUnit));
  await visitAll(client, sql, (row) => {
    for (let at = 0; at < row.length; at++) profiles[at]?.observe(row[at] as Stored | null);
  });
  return profiles.map((profile) => profile.findings);
}

export async function visitAll(client: SqliteClient, sql: string, visit: (row: StoredRow) => void): Promise<void> {
  let rows = 0;
  const pauses = client.scan(sql, (row) => {
    visit(row);
    return ++rows % 20_000 === 0;
  });
  while (!(await pauses.next()).done);
}
