import { connect, startServer } from "@tableferry/testkit";
import { findProgram } from "@tableferry/testkit/internal";
import { onTestFinished, test } from "vitest";
import { LONG, server } from "./databases.js";
import { SETTINGS } from "./start-servers.js";

/** A test that needs another version of PostgreSQL than the usual one. */
export const testVersions = test.skipIf(!LONG || !server("postgres") || !findProgram("micromamba"));

/** A connection to a new server of this version, which goes when the test ends. */
export async function postgresVersion(version, sql) {
  const started = await startServer("postgres", { version: String(version), settings: SETTINGS.postgres });
  onTestFinished(() => started.stop());
  const db = await connect(started.url);
  if (sql) await db.query(sql);
  return Object.assign(db, { engine: "postgres", programs: started.programs });
}
