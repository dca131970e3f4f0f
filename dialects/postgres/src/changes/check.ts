// Checks that the server, the login and the tables allow following.

import { spellOption, TableferryError, type TableId } from "@tableferry/sdk";
import { fromTables } from "../catalog/from-tables.js";
import type { PostgresClient } from "../client.js";
import { quote } from "../syntax.js";
import { noFreeSlot } from "./slots.js";
import type { TableState } from "./storage.js";

const SERVER = `SELECT current_setting('wal_level') AS level, pg_is_in_recovery() AS standby, current_user AS login,
  current_setting('max_replication_slots')::int > (SELECT count(*) FROM pg_replication_slots) AS slot,
  current_setting('max_wal_senders')::int AS senders, (SELECT count(*) FROM pg_stat_replication) AS sending,
  has_database_privilege(current_database(), 'CREATE') AS creates,
  EXISTS (SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolreplication)
    OR rolname IN ('rds_replication', 'rds_superuser') AND pg_has_role(oid, 'USAGE')) AS replicates`;

const unavailable = (message: string, hint: string) => new TableferryError("LOG_UNAVAILABLE", message, { hint });
const label = (id: TableId) => `${id.schema}.${id.name}`;

export async function checkServer(client: PostgresClient): Promise<TableferryError[]> {
  const [server = {}] = await client.catalog<Record<string, string>>(SERVER);
  const login = quote.name(server.login ?? "");
  return [
    client.facts.pooled && (await checkProxy(client)),
    server.standby === "t" &&
      unavailable("the source is a standby, which can't publish tables", "Connect to the primary."),
    server.level !== "logical" &&
      unavailable(
        `the source's wal_level is ${server.level}, and must be logical`,
        "Run ALTER SYSTEM SET wal_level = logical; and restart the server. On RDS and Aurora set rds.logical_replication to 1, on Cloud SQL set cloudsql.logical_decoding to on, and on Azure set wal_level to logical.",
      ),
    server.slot !== "t" && noFreeSlot(),
    Number(server.sending) >= Number(server.senders) &&
      unavailable(
        `the source has no free WAL sender, with max_wal_senders at ${server.senders}`,
        `Run ALTER SYSTEM SET max_wal_senders = ${Number(server.senders) + 10}; and restart the server.`,
      ),
    server.replicates !== "t" &&
      unavailable(
        `the login ${server.login} may not read the source's log`,
        `Run ALTER ROLE ${login} REPLICATION; or, on RDS and Aurora, GRANT rds_replication TO ${login};`,
      ),
    server.creates !== "t" &&
      unavailable(
        `the login ${server.login} may not create a publication`,
        `Run GRANT CREATE ON DATABASE ${quote.name(client.location.database ?? "")} TO ${login};`,
      ),
  ].filter((problem) => problem !== false);
}

/** Some proxies pass a replication connection on and some don't, so one is tried. */
async function checkProxy(client: PostgresClient): Promise<TableferryError | false> {
  try {
    const sender = await client.replication();
    await sender.command("IDENTIFY_SYSTEM").finally(() => sender.close());
    return false;
  } catch (thrown) {
    const { code, message } = TableferryError.from(thrown);
    if (code === "ABORTED") throw thrown;
    const cause = `the source is reached through a pooler or proxy, and a connection for its log failed (${message})`;
    return unavailable(cause, "Use the server's own host and port.");
  }
}

export async function checkRights(client: PostgresClient, ids: readonly TableId[]): Promise<TableferryError[]> {
  const rows = await client.catalog<Record<"at" | "login" | "owner" | "owns" | "filtered", string>>(`
    SELECT at, current_user AS login, pg_get_userbyid(relowner) AS owner, pg_has_role(relowner, 'USAGE') AS owns,
      row_security_active(c.oid) AS filtered ${fromTables(ids)} ORDER BY at`);
  return rows.flatMap(({ at, login, owner, owns, filtered }) => {
    const id = ids[Number(at) - 1] as TableId;
    return [
      owns !== "t" &&
        unavailable(
          `only its owner, ${owner}, may publish it`,
          `Run GRANT ${quote.name(owner)} TO ${quote.name(login)}; or ALTER TABLE ${quote.table(id)} OWNER TO ${quote.name(login)};`,
        ),
      filtered === "t" &&
        unavailable(
          "row security hides rows from this login, while the log carries them all",
          `Run ALTER ROLE ${quote.name(login)} BYPASSRLS;`,
        ),
    ].flatMap((problem) => (problem ? problem.about(label(id)) : []));
  });
}

/** Why publishing these tables would lose changes, or make the application's own updates fail. */
export function checkTables(states: readonly TableState[], wholeRows: boolean): TableferryError[] {
  const parents = new Map(states.flatMap(({ parts, table }) => parts.slice(1).map(({ oid }) => [oid, table.id])));
  return states.flatMap(
    (state) => checkTable(state, wholeRows, parents.get(state.marks.oid))?.about(label(state.table.id)) ?? [],
  );
}

/** Whether the application's own updates and deletes fail while the table is in a publication. */
export function publishingBreaksWrites({ parts, generatedBlocksFull }: TableState): boolean {
  return parts.some((part) => !part.identified || (part.whole && generatedBlocksFull));
}

function checkTable(state: TableState, wholeRows: boolean, parent?: TableId): TableferryError | undefined {
  const { kind, parts, generatedBlocksFull } = state;
  const alter = (these: typeof parts, how: string) =>
    these.map(({ id }) => `ALTER TABLE ${quote.table(id)} ${how};`).join(" ");
  if (kind !== "r" && kind !== "p") {
    return unavailable("the log has no changes of a view or a foreign table", "Follow the tables that it reads.");
  }
  if (parent)
    return unavailable(
      `its changes arrive under ${label(parent)}, whose partition it is`,
      "Follow only one of the two.",
    );
  const unlogged = parts.filter((part) => !part.logged);
  if (unlogged.length > 0)
    return unavailable("the log has no changes of an unlogged table", `Run ${alter(unlogged, "SET LOGGED")}`);
  if (generatedBlocksFull && (wholeRows || publishingBreaksWrites(state))) {
    const cause =
      "it has a generated column, so publishing it with REPLICA IDENTITY FULL would make its updates and deletes fail";
    const leaveOut = `Leave the table out with ${spellOption("exclude")}.`;
    const useKey = `Give it a primary key with no generated column, and run ${alter(parts, "REPLICA IDENTITY DEFAULT")}`;
    return unavailable(cause, wholeRows ? `A read needs whole old rows. ${leaveOut}` : useKey);
  }
  const lacking = parts.filter((part) => !(wholeRows ? part.whole : part.identified));
  if (lacking.length === 0) return undefined;
  const fix = alter(lacking, "REPLICA IDENTITY FULL");
  return wholeRows
    ? unavailable("the log doesn't carry its old rows whole", `Run ${fix}`)
    : unavailable(
        "it has no replica identity, so publishing it would make its updates and deletes fail",
        `Give it a primary key as its replica identity, or run ${fix}`,
      );
}
