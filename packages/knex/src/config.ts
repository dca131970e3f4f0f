// Reads a knex instance or configuration. It loads no driver, and makes no pool.

import { messageOf } from "@tableferry/sdk";
import knex, { type Knex } from "knex";
import { invalid, notSupported } from "./errors.js";

/** An instance, or what `knex()` takes: a configuration or a connection string. */
export type KnexSetup = Knex | Knex.Config | string;

const EXAMPLE = 'A configuration looks like { client: "pg", connection: { ... } }.';

/** knex writes its warnings to standard output, which may be carrying rows. */
export const SILENT = { warn() {}, error() {}, deprecate() {} };

export function configOf(setup: KnexSetup): Knex.Config {
  if (typeof setup === "string") return { client: schemeOf(setup), connection: setup };
  const given = Object(setup);
  if (given.isTransaction) {
    const hint = "Commit it, and give the knex instance.";
    throw notSupported("a job has connections of its own, and can't work in a knex transaction", hint);
  }
  if (given.toSQL) throw invalid("a query builder is no connection", "Write fromKnex(knex, { query: builder }).");
  const config = typeof setup === "function" ? given.client?.config : given;
  if (!config?.client && !config?.dialect) throw invalid("the knex configuration names no client", EXAMPLE);
  if (config.connectionPool) {
    const hint = "Give a configuration that has the pool's settings as its connection.";
    throw notSupported("a job has connections of its own, and can't use a connectionPool", hint);
  }
  if (!config.connection) {
    const hint = "Add one. If it comes from an environment variable, check that the variable is set.";
    throw invalid("the knex configuration has no connection", hint);
  }
  return config;
}

/** As in knex, a string that is no URL is the path of a SQLite file. */
function schemeOf(text: string): string {
  return /^([a-z][a-z\d+.-]+):/i.exec(text)?.[1]?.toLowerCase() ?? "sqlite3";
}

/** knex's own name for the client's driver. A subclass of a client has its parent's, unless it sets another. */
export function driverOf({ client, dialect }: Knex.Config): string {
  try {
    return knex({ client, dialect, log: SILENT }).client.driverName;
  } catch (cause) {
    throw invalid(`knex refuses the configuration: ${messageOf(cause)}`, EXAMPLE, cause);
  }
}
