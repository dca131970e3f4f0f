// The catalog lists only the triggers, routines and events on which the login has some right.

import type { Definition } from "@tableferry/sdk";
import type { MysqlClient } from "../client.js";
import { quote } from "../syntax.js";

/** Any one of these rights on the database shows all objects of the kind. */
const SHOWN_BY = {
  triggers: ["TRIGGER"],
  events: ["EVENT"],
  routines: ["EXECUTE", "CREATE ROUTINE", "ALTER ROUTINE", "SHOW_ROUTINE", "SHOW CREATE ROUTINE"],
};
const GRANT = /^GRANT (.+?) ON (?:\*|`((?:[^`]|``)*)`)\.\* TO /;

/** One definition that stands for the kinds which this login may not see, if there are any. */
export async function unseenDefinitions(client: MysqlClient): Promise<Definition[]> {
  const { database = "" } = client.location;
  const held = new Set<string>();
  for (const row of await client.query("SHOW GRANTS")) {
    const [, rights, pattern] = GRANT.exec(Object.values(row)[0] ?? "") ?? [];
    if (rights === undefined || (pattern !== undefined && !matches(pattern, database))) continue;
    for (const right of rights.split(",")) held.add(right.trim());
    if (pattern === undefined && /\bSELECT\b/.test(rights)) held.add("SHOW_ROUTINE");
  }
  const unseen = Object.entries(SHOWN_BY).filter(([, rights]) => !rights.some((right) => held.has(right)));
  if (held.has("ALL PRIVILEGES") || unseen.length === 0) return [];
  const grant = `GRANT ${unseen.map(([, [right]]) => right).join(", ")} ON ${quote.name(database)}.*`;
  const name = unseen.map(([kind]) => kind).join(", ");
  const neverCarried = `this login can't see whether there are any. Run ${grant} TO the login`;
  return [{ kind: "any", name, affects: "behaviour", neverCarried }];
}

/** A grant names its databases as `LIKE` does. */
function matches(pattern: string, database: string): boolean {
  const source = pattern.replaceAll("``", "`").replace(/\\(.)|./gsu, (character, escaped?: string) => {
    if (character === "%") return ".*";
    return character === "_" ? "." : `\\u{${(escaped ?? character).codePointAt(0)?.toString(16)}}`;
  });
  return new RegExp(`^${source}$`, "su").test(database);
}
