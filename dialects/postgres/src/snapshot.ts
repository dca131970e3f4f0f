import { randomBytes } from "node:crypto";
import { isRefusal, type Reconnect, type SnapshotReads, type SqlSnapshot } from "@tableferry/sdk";
import { createSlot } from "./changes/slots.js";
import type { FinalQuery, PostgresClient } from "./client.js";
import { snapshotGone } from "./errors.js";
import { type ChangedTable, changedTablesQuery, expectNoChange } from "./snapshot/changed-tables.js";
import { quote } from "./syntax.js";

const REPEATABLE = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ";
/** The token that tells a single reader to hold its own transaction. Any other token names an exported snapshot. */
const OWN = "own";
const POOLER_WAIT_MILLISECONDS = 3000;

export function snapshot(client: PostgresClient, reconnect: Reconnect<PostgresClient>): SqlSnapshot {
  const seal = async () => {};

  /** Whether a pooler can spare a second server connection. Connecting runs a query, which waits if it can't. */
  const hasSecondSession = () =>
    reconnect(AbortSignal.timeout(POOLER_WAIT_MILLISECONDS)).then(
      (other) => other.close().then(() => true),
      () => false,
    );

  return {
    async open(_requests, _readers, options) {
      if (options?.positioned) return { ...(await openPositioned(client)), staysOpen: true, seal };
      client.beginLater(REPEATABLE);
      const [exported] = await client.query("SELECT pg_export_snapshot() AS name").catch((error) => {
        if (isRefusal(error)) return [];
        throw error;
      });
      if (exported?.name && (!client.facts.pooled || (await hasSecondSession()))) {
        return { token: exported.name, staysOpen: true, seal };
      }
      await client.finish();
      return { token: OWN, readers: 1, seal };
    },
    join: (token) => (token === OWN ? joinOwn(client) : joinExported(client, token)),
  };
}

/**
 * Only creating a slot gives a snapshot with a log position. This connection imports it, so the slot can be dropped at
 * once.
 */
async function openPositioned(client: PostgresClient): Promise<{ token: string; position: string }> {
  const sender = await client.replication();
  try {
    const name = `tableferry_snapshot_${randomBytes(8).toString("hex")}`;
    const slot = await createSlot(client, sender, { name, temporary: true }, "EXPORT_SNAPSHOT");
    await client.begin(`${REPEATABLE}; SET TRANSACTION SNAPSHOT ${quote.literal(slot.snapshot)}`);
    const [exported] = await client.query<{ name: string }>("SELECT pg_export_snapshot() AS name");
    return { token: exported?.name ?? "", position: slot.position };
  } finally {
    await sender.close();
  }
}

/** Each split has a transaction of its own, so a reader holds no lock and no pooled session between splits. */
async function joinExported(client: PostgresClient, name: string): Promise<SnapshotReads> {
  const release = async () => {
    if (client.inTransaction) await client.finish();
  };
  const importing = `${REPEATABLE}; SET TRANSACTION SNAPSHOT ${quote.literal(name)}`;
  client.beginLater(importing);
  await client.finish().catch(async (error) => {
    if (!isRefusal(error)) throw error;
    await release();
    throw error.code === "NO_SNAPSHOT" ? error : snapshotGone(error);
  });
  let finalQuery: FinalQuery<ChangedTable> | undefined;
  return {
    async before({ subset }) {
      const query = await changedTablesQuery(client);
      client.beginLater(importing);
      // A subset is read with several statements.
      finalQuery = subset ? undefined : client.finishWithCopy<ChangedTable>(query);
    },
    async check() {
      const changed = finalQuery?.rows ?? (await client.finish<ChangedTable>(await changedTablesQuery(client)));
      expectNoChange(changed, client.location.label);
    },
    release,
  };
}

async function joinOwn(client: PostgresClient): Promise<SnapshotReads> {
  await client.begin(REPEATABLE);
  // The first query fixes what the transaction sees.
  await client.query("SELECT 1; SAVEPOINT split");
  return {
    check: async () =>
      expectNoChange(await client.query<ChangedTable>(await changedTablesQuery(client)), client.location.label),
    release: async () => void (await client.query("ROLLBACK TO split")),
  };
}
