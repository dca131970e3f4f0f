import {
  driverError,
  isRefusal,
  type ReadRequest,
  type Reconnect,
  type SqlSnapshot,
  TableferryError,
  tableKey,
} from "@tableferry/sdk";
import { endOfLog, toPosition } from "./changes/position.js";
import type { MysqlClient } from "./client.js";
import { takeReadLock } from "./snapshot/read-lock.js";
import { hasIdentity, inspectTables, type SnapshotTables, type TableIdentity } from "./snapshot/table-identity.js";

/** Whether the request may read other tables, which can't be locked because their names are unknown. */
function readsOthers({ query, where = "", subset }: ReadRequest): boolean {
  const conditions = [where, ...(subset?.tables ?? []).flatMap((table) => table.conditions)];
  return query !== undefined || conditions.some((condition) => /\bselect\b/i.test(condition));
}

/** Each reader has its own transaction. They all see the same data, because they begin under a read lock. */
export function snapshot(client: MysqlClient, reconnect: Reconnect<MysqlClient>): SqlSnapshot {
  return {
    async open(requests, readers, { positioned = false } = {}) {
      const ids = [...new Map(requests.map(({ table }) => [tableKey(table), table])).values()];
      // Done before taking the lock, to keep that brief. A swap in between fails its table, which errs on the safe
      // side.
      const { identities, untransactional, seesProcesses } = await inspectTables(client, ids);
      const opened = { token: JSON.stringify(identities), gap: describeGap(untransactional) };
      const unlocked = { ...opened, readers: 1, seal: async () => {} };
      if (readers === 1 && !positioned) return unlocked;
      const tables = requests.some(readsOthers) ? undefined : ids;
      try {
        const lock = await takeReadLock(client, reconnect, tables, seesProcesses, positioned);
        if (!positioned) return { ...opened, seal: lock.release };
        const end = await endOfLog(client).catch((error) => lock.release().then(() => Promise.reject(error)));
        return { ...opened, position: toPosition(end), seal: lock.release };
      } catch (error) {
        if (tables || positioned || TableferryError.from(error).code !== "NO_SNAPSHOT") throw error;
        return unlocked;
      }
    },

    async join(token) {
      // MariaDB frees no locks at a savepoint while a session logs, so turn logging off. This session writes nothing,
      // but may lack the right to.
      if (client.facts.mariadb) {
        await client.query("SET SESSION sql_log_bin = 0").catch((error) => isRefusal(error) || Promise.reject(error));
      }
      await client.query("START TRANSACTION WITH CONSISTENT SNAPSHOT");
      await client.query("SAVEPOINT split");
      const identities: Record<string, TableIdentity | undefined> = JSON.parse(token);
      return {
        async check({ table }) {
          const identity = identities[tableKey(table)];
          if (!identity || (await hasIdentity(client, reconnect, table, identity))) return;
          const message = `${table.database}.${table.name} was swapped or rewritten after the snapshot`;
          throw driverError("SOURCE_CHANGED", client.location.label, message);
        },
        // Frees the metadata locks, which would otherwise block DDL on every table that has been read until the job
        // ends.
        release: async () => void (await client.query("ROLLBACK TO SAVEPOINT split")),
      };
    },
  };
}

function describeGap(tables: SnapshotTables["untransactional"]): string | undefined {
  const [first, ...others] = tables;
  const more = others.length > 0 ? ` and ${others.length} more without transactions` : "";
  return first && `the ${first.engine} table ${first.id.database}.${first.id.name}${more}`;
}
