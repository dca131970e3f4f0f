import { setTimeout as sleep } from "node:timers/promises";
import type { Ddl } from "../../contracts/ddl.js";
import type { Ledger } from "../../contracts/ledger.js";
import { takenOverError } from "../../errors/driver-error.js";
import { TableferryError } from "../../errors/error.js";
import { fieldOf, type SqlClient, sendSoon } from "../connection/client.js";
import type { FullTarget, NamedLocks } from "../target/target.js";
import { whileLocked } from "../target/while-locked.js";
import type { LedgerTables } from "./ledger-tables.js";

export function sqlLedger(
  tables: LedgerTables,
  client: SqlClient,
  target: FullTarget,
  ddl: Ddl,
  exists: () => Promise<boolean[]>,
): Ledger {
  const { literal, name, columns } = tables.quote;
  const { locks } = target;
  const transaction = async (work: () => Promise<unknown>) => {
    await target.begin({ checkReferences: false });
    await work();
    await target.commit();
  };

  const dropLedger = () =>
    ddl.execute(tables.schemas.flatMap(({ id }) => ddl.dropTable(id))).catch((error) => {
      // If another login owns the ledger, leaving it empty does no harm.
      if (TableferryError.from(error).code !== "PERMISSION_DENIED") throw error;
    });

  let seized: string | undefined;
  async function seize(own: NamedLocks, name: string): Promise<void> {
    if (seized === name) return;
    if (seized !== undefined) await own.release(seized);
    while (!(await own.take(name))) await own.evict?.(name).then(() => sleep(50));
    seized = name;
  }

  return {
    seize: locks?.evict && ((name) => seize(locks, name)),
    lock: locks && ((job) => locks.take(job)),
    isLocked: locks && (async (job) => ((await locks.take(job)) ? locks.release(job).then(() => false) : true)),

    async jobs() {
      if ((await exists()).includes(false)) return [];
      // A newer format may have other columns.
      const rows = await client.query(`SELECT * FROM ${tables.jobs}`);
      return rows.map((row) => ({
        job: fieldOf(row, "job") ?? "",
        run: fieldOf(row, "run") ?? "",
        format: Number(fieldOf(row, "format_version")),
      }));
    },

    entries: (job, keys) => tables.read({ job }, keys),

    // The lock keeps one job from dropping the ledger while another is being added.
    add: ({ job, run, format }) =>
      whileLocked(target, "ledger", async () => {
        const present = await exists();
        const missing = tables.schemas.filter((_, at) => !present[at]).map((draft) => ddl.design(draft).table);
        if (missing.length > 0) {
          await ddl.execute(missing.flatMap((table) => [...ddl.createTable(table), ...ddl.createKeys(table)]));
        }
        const values = `${literal(job)}, ${literal(run)}, ${format}`;
        await client
          .query(`INSERT INTO ${tables.jobs} (${columns(tables.schemas[0].columns)}) VALUES (${values})`)
          .catch((error) => {
            throw TableferryError.from(error).code === "CONSTRAINT_VIOLATION" ? takenOverError(error) : error;
          });
      }),

    async takeOver({ job, run, format }) {
      const set = `${tables.pairs({ run })}, ${name("format_version")} = ${format}`;
      await client.query(`UPDATE ${tables.jobs} SET ${set} ${tables.where({ job })}`);
    },

    update: (claim, changes) =>
      transaction(async () => {
        await tables.enter(claim);
        await tables.write(claim, changes);
      }),

    remove: (claim) =>
      whileLocked(target, "ledger", async () => {
        if ((await exists()).includes(false)) return dropLedger();
        const rows = await client.query(`SELECT ${name("job")} FROM ${tables.jobs}`);
        const jobs = rows.map((row) => fieldOf(row, "job"));
        if (jobs.includes(claim.job))
          await transaction(async () => {
            await tables.enter(claim);
            for (const table of [tables.entries, tables.jobs]) {
              await sendSoon(client, `DELETE FROM ${table} ${tables.where({ job: claim.job })}`);
            }
          });
        if (jobs.every((job) => job === claim.job)) await dropLedger();
      }),
  };
}
